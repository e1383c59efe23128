// Small helpers for building the page. Text from sample pages enters only as text nodes.

export const part = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

let isFirstClickFinal = false;

/**
 * Drops the second half of a double-click on a button that makes an edit. By then the button may be gone, and the
 * click would go to whatever lay beneath it, in this document or in a frame.
 */
export function ignoreSecondClicks(document) {
  const screen = (event) => {
    if (event.detail === 1) {
      isFirstClickFinal = Boolean(event.target.closest?.("#popover button, #selection button, #clear"));
    } else if (event.detail > 1 && isFirstClickFinal) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  };
  for (const type of ["mousedown", "click"]) document.addEventListener(type, screen, { capture: true });
}
