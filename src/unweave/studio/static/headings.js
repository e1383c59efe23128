// The headings of the table: a click opens a menu, their boxes select several, and dragging one moves its column.

import { make } from "./dom.js";
import { addressOf, keyOf } from "./table.js";

// A press that moves fewer pixels is a click. Within so many of an edge, the table scrolls along with a drag.
const DRAG_DISTANCE = 6;
const EDGE = 40;

export class Headings {
  #holder;
  #on;
  #lastTicked = null;
  #hasDragged = false;

  /** `on` has the handlers `open(heading)`, `select(paths)` and `move(path, index)`. */
  constructor(holder, on) {
    this.#holder = holder;
    this.#on = on;
    holder.addEventListener("click", (event) => {
      const heading = event.target.closest("thead th");
      if (!heading || this.#hasDragged) return;
      const box = heading.querySelector("input");
      const isTicking = event.ctrlKey || event.metaKey || event.shiftKey;
      if (event.target === box) this.#tick(heading, box.checked, event.shiftKey);
      else if (isTicking) this.#tick(heading, !box.checked, event.shiftKey);
      else on.open(heading);
    });
    holder.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.click());
    holder.addEventListener("pointerdown", (event) => this.#followDrag(event));
  }

  /** To be called for each new table. */
  prepare() {
    for (const heading of this.#all) {
      const box = make("input", { type: "checkbox", ariaLabel: `Select ${addressOf(heading).join(".")}` });
      // In an element of its own, the name of a wide list can stay in view.
      heading.replaceChildren(make("span", {}, box, make("span", {}, heading.textContent)));
      heading.tabIndex = 0;
    }
    this.clear();
  }

  clear() {
    for (const heading of this.#all) heading.querySelector("input").checked = false;
    this.#lastTicked = null;
    this.#on.select([]);
  }

  /** The headings in the same list as `heading`, itself among them, from left to right. */
  siblingsOf(heading) {
    const holderOf = (each) => keyOf(addressOf(each).slice(0, -1));
    return this.#all.filter((other) => holderOf(other) === holderOf(heading));
  }

  get #all() {
    return [...this.#holder.querySelectorAll("thead th")];
  }

  #tick(heading, isTicked, isRange) {
    const [one, other] = [heading, (isRange && this.#lastTicked) || heading].map((each) => each.getBoundingClientRect());
    const [left, right] = [Math.min(one.left, other.left) - 1, Math.max(one.right, other.right) + 1];
    const columns = this.#all.filter((each) => each.matches(".field"));
    const boxOf = (each) => each.querySelector("input");
    for (const column of columns) {
      const box = column.getBoundingClientRect();
      if (box.left >= left && box.right <= right) boxOf(column).checked = isTicked;
    }
    for (const group of this.#all.filter((each) => each.matches(".group"))) {
      const path = addressOf(group);
      const inside = columns.filter((column) => keyOf(addressOf(column).slice(0, path.length)) === keyOf(path));
      boxOf(group).checked = inside.every((column) => boxOf(column).checked);
    }
    this.#lastTicked = heading;
    this.#on.select(columns.filter((column) => boxOf(column).checked).map(addressOf));
  }

  #followDrag({ target, button, clientX: startX }) {
    const heading = target.closest("thead th");
    this.#hasDragged = false;
    if (!heading || button) return;
    const siblings = this.siblingsOf(heading);
    const others = siblings.filter((each) => each !== heading);
    const drag = new AbortController();
    let index = siblings.indexOf(heading);
    const markGap = (gap) =>
      others.forEach((other, place) => {
        other.classList.toggle("drop-before", place === gap);
        other.classList.toggle("drop-after", place === others.length - 1 && gap === others.length);
      });
    const follow = ({ clientX: x, pointerId }) => {
      if (!this.#hasDragged && Math.abs(x - startX) < DRAG_DISTANCE) return;
      this.#hasDragged = true;
      heading.setPointerCapture(pointerId);
      heading.classList.add("dragged");
      const view = this.#holder.getBoundingClientRect();
      this.#holder.scrollLeft += Math.max(0, x - view.right + EDGE) + Math.min(0, x - view.left - EDGE);
      const boxes = others.map((other) => other.getBoundingClientRect());
      index = boxes.filter((box) => box.left + box.width / 2 < x).length;
      markGap(index);
    };
    const end = ({ type }) => {
      drag.abort();
      markGap(-1);
      heading.classList.remove("dragged");
      if (type === "pointerup" && index !== siblings.indexOf(heading)) this.#on.move(addressOf(heading), index);
    };
    addEventListener("pointermove", follow, drag);
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, drag);
  }
}
