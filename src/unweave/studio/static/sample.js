// The sample page, in a frame that runs no script. This module listens to it from outside.

import { ignoreSecondClicks, make } from "./dom.js";
import { makeLegible } from "./legibility.js";

const NUMBERED = "[data-unweave-node]";
const MARKED = "[data-unweave-field]";
// Sites are laid out for a wider window than the stage, so a page gets at least this width and is scaled down.
const PAGE_WIDTH = 900;
// After so many milliseconds a page is shown without the pictures that are still on their way.
const PICTURES_WAIT = 3000;
const STYLES = `
  * { cursor: crosshair !important; user-select: text !important; scroll-behavior: auto !important }
  img { pointer-events: auto !important }
  [data-unweave-pointed] { outline: 2px dashed #2f54c9 !important; outline-offset: 1px !important }
  [data-unweave-chosen] { outline: 2px solid #2f54c9 !important; outline-offset: 2px !important }
  [data-unweave-field][data-unweave-lit] {
    outline: 3px solid oklch(58% 0.19 var(--unweave-hue)) !important;
    background-color: oklch(86% 0.13 var(--unweave-hue) / 45%) !important;
  }
  unweave-mark[data-unweave-field][data-unweave-lit] {
    background-color: oklch(86% 0.13 var(--unweave-hue)) !important;
  }`;

const columnsOf = (mark) => mark.dataset.unweaveField.split(" · ").map(Number);

export class Sample {
  #stage;
  #on;
  #frame = null;
  #loading = null;
  #page = null;
  #scale = 1;

  /** `on` has the handlers `point(columns)`, `pick(element, part)` and `key(event)`. */
  constructor(stage, on) {
    this.#stage = stage;
    this.#on = on;
    new ResizeObserver(() => {
      this.#scale = Math.min(1, stage.clientWidth / PAGE_WIDTH);
      stage.style.setProperty("--scale", this.#scale);
    }).observe(stage);
  }

  /** Loads a page behind the shown one and then swaps them, so that nothing flickers or loses its place. */
  show(page, online) {
    const frame = document.createElement("iframe");
    frame.sandbox = "allow-same-origin";
    frame.title = "Sample page";
    frame.className = "loading";
    frame.src = `sample/${page}${online ? "?online" : ""}`;
    const isParsed = () => frame.contentDocument?.readyState === "interactive";
    const swap = () => frame === this.#loading && this.#swap(frame, page);
    frame.addEventListener("load", swap);
    if (online) setTimeout(() => isParsed() && swap(), PICTURES_WAIT);
    this.#loading?.remove();
    this.#loading = frame;
    this.#stage.ariaBusy = "true";
    // Until the swap, a click would be taken for one on the new page.
    if (this.#frame) this.#frame.inert = page !== this.#page;
    this.#stage.append(frame);
  }

  light(columns) {
    for (const mark of this.#all(MARKED)) {
      mark.toggleAttribute("data-unweave-lit", columnsOf(mark).some((column) => columns.includes(column)));
    }
  }

  /** Scrolls to the first lit value, unless one is in view. */
  revealLit() {
    const marks = this.#all("[data-unweave-lit]");
    const isInView = (box) => box.bottom > 0 && box.top < this.#frame.clientHeight;
    if (!marks.some((mark) => isInView(mark.getBoundingClientRect()))) marks[0]?.scrollIntoView({ block: "center" });
  }

  choose(element) {
    this.#flagOnly("data-unweave-chosen", element);
  }

  /** Where an element of the frame stands in the window. */
  boxOf(element) {
    const [box, frame] = [element, this.#stage].map((each) => each.getBoundingClientRect());
    const scale = this.#scale;
    return new DOMRect(frame.x + box.x * scale, frame.y + box.y * scale, box.width * scale, box.height * scale);
  }

  #all(selector) {
    return [...(this.#frame?.contentDocument?.querySelectorAll(selector) ?? [])];
  }

  #flagOnly(attribute, element) {
    for (const other of this.#all(`[${attribute}]`)) other.removeAttribute(attribute);
    element?.setAttribute(attribute, "");
  }

  #swap(frame, page) {
    const inside = frame.contentDocument;
    if (inside) {
      inside.head.append(make("style", { textContent: STYLES }));
      makeLegible(inside);
      const old = page === this.#page && this.#frame.contentWindow;
      if (old) frame.contentWindow.scrollTo(old.scrollX, old.scrollY);
      this.#listen(inside);
    }
    this.#frame?.remove();
    [this.#frame, this.#page, this.#loading] = [frame, page, null];
    frame.className = "";
    this.#stage.ariaBusy = "false";
  }

  #listen(inside) {
    ignoreSecondClicks(inside);
    inside.addEventListener("mouseover", ({ target }) => {
      const mark = target.closest(MARKED);
      this.#flagOnly("data-unweave-pointed", target === mark ? null : target.closest(`body ${NUMBERED}`));
      this.#on.point(mark ? columnsOf(mark) : []);
    });
    inside.documentElement.addEventListener("mouseleave", () => {
      this.#flagOnly("data-unweave-pointed", null);
      this.#on.point([]);
    });
    inside.addEventListener("click", (event) => {
      event.preventDefault();
      this.#on.pick(...meaningOf(event, inside));
    });
    inside.addEventListener("keydown", this.#on.key);
  }
}

/** The element that a click means, and the part of its text if it is not all. */
function meaningOf({ target, clientX: x, clientY: y }, inside) {
  const selection = inside.getSelection();
  const range = new Range();
  let text = selection.toString().trim();
  if (text) {
    const chosen = selection.getRangeAt(0);
    const holder = chosen.commonAncestorContainer;
    target = holder.nodeType === Node.ELEMENT_NODE ? holder : holder.parentElement;
    range.setEnd(chosen.startContainer, chosen.startOffset);
  } else if (target.localName === "unweave-mark") {
    text = target.textContent;
    range.setEndBefore(target);
  } else if (!isOnText(inside, x, y)) {
    // A picture often lies under an empty link or a shade.
    target = inside.elementsFromPoint(x, y).find((element) => element.localName === "img") ?? target;
  }
  const element = target.closest(`body ${NUMBERED}`) ?? (text ? target.closest("body") : null);
  if (!text || !element) return [element, {}];
  range.setStart(element, 0);
  return [element, { text, before: range.toString().replace(/\s/g, "").length }];
}

function isOnText(inside, x, y) {
  const node = inside.caretPositionFromPoint(x, y)?.offsetNode;
  if (node?.nodeType !== Node.TEXT_NODE) return false;
  const range = new Range();
  range.selectNode(node);
  return [...range.getClientRects()].some((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}

export const numberOf = (element) => Number(element.dataset.unweaveNode);
export const parentOf = (element) => element.parentElement?.closest(`body ${NUMBERED}`);
