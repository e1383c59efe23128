// The sample page, in a frame that runs no script. This module listens to it from outside.

const NUMBERED = "[data-unweave-node]";
const MARKED = "[data-unweave-field]";
// Sites are laid out for a wider window than the stage, so a page gets at least this width and is scaled down.
const PAGE_WIDTH = 900;
const STYLES = `
  * { cursor: crosshair !important; user-select: text !important; scroll-behavior: auto !important }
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

  /** `on` has the handlers `point(columns)`, `pick(element, selected)` and `key(event)`. */
  constructor(stage, on) {
    this.#stage = stage;
    this.#on = on;
    new ResizeObserver(() => {
      this.#scale = Math.min(1, stage.clientWidth / PAGE_WIDTH);
      stage.style.setProperty("--scale", this.#scale);
    }).observe(stage);
  }

  /** Loads a page behind the shown one and then swaps them, so that nothing flickers or loses its place. */
  show(page, dressed) {
    const frame = document.createElement("iframe");
    frame.sandbox = "allow-same-origin";
    frame.title = "Sample page";
    frame.className = "loading";
    frame.src = `sample/${page}${dressed ? "?dressed" : ""}`;
    frame.addEventListener("load", () => this.#swap(frame, page), { once: true });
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
      inside.head.append(Object.assign(document.createElement("style"), { textContent: STYLES }));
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
      this.#pick(event.target, inside.getSelection());
    });
    inside.addEventListener("keydown", this.#on.key);
  }

  #pick(target, selection) {
    let selected = selection.toString().trim();
    if (selected) {
      const holder = selection.getRangeAt(0).commonAncestorContainer;
      target = holder.nodeType === Node.ELEMENT_NODE ? holder : holder.parentElement;
    } else if (target.localName === "unweave-mark") {
      selected = target.textContent;
    }
    this.#on.pick(target.closest(`body ${NUMBERED}`) ?? (selected ? target.closest("body") : null), selected);
  }
}

export const numberOf = (element) => Number(element.dataset.unweaveNode);
export const parentOf = (element) => element.parentElement?.closest(`body ${NUMBERED}`);
