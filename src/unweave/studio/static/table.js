// The table of a template's pages. The server draws it, and `data-at` says which field or value a cell is.
// The rows of a page are fetched when they come near the view, and so is more of a long list.

import { make } from "./dom.js";

// The room that is kept for a page that was never drawn, and how far beyond the view rows are drawn, in pixels.
const PAGE_HEIGHT = 60;
const AHEAD = 500;

export const addressOf = (cell) => JSON.parse(cell.dataset.at);
export const pathOf = (address) => address.filter((step) => typeof step === "string");
export const keyOf = JSON.stringify;

export class Table {
  #holder;
  #on;
  #state = null;
  /** For each page: its `body`, the `limit` on the items of its lists, and whether it `isDrawn`. */
  #parts = new Map();
  #lit = [];
  #litCells = [];
  #current = null;
  #observer;

  /**
   * `on` has the handlers `point(columns)`, `cell(page, cell, item)` and `page(page)`. Its `rows(limits)` fetches
   * rows, and `later(task)` runs a task once no edit is under way.
   */
  constructor(holder, on) {
    this.#holder = holder;
    this.#on = on;
    this.#observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && on.later(() => this.#drawNear()),
      { root: holder, rootMargin: `${AHEAD}px 100000px` },
    );
    holder.addEventListener("mouseover", ({ target }) => {
      const cell = target.closest("[data-at]");
      on.point(cell ? this.columnsAt(pathOf(addressOf(cell))) : []);
    });
    holder.addEventListener("mouseleave", () => on.point([]));
    holder.addEventListener("click", ({ target }) => {
      const [cell, body, item] = ["td[data-at]", "tbody", ".item"].map((selector) => target.closest(selector));
      if (cell) on.cell(Number(body.dataset.page), cell, item && [...item.parentElement.children].indexOf(item));
      else if (body) on.page(Number(body.dataset.page));
    });
  }

  /** Replaces the table all at once. If it has the same pages as before, the same rows stay in view. */
  async show(state) {
    const isSame = this.#parts.has(state.page);
    const near = isSame ? [...this.#parts].filter(([, { body }]) => this.#isNear(body)) : [];
    const limits = state.columns.length ? near.map(([page, { limit }]) => [page, limit]) : [];
    const drawn = limits.length ? await this.#on.rows(limits) : [];
    const anchor = near.find(([, { body }]) => body.offsetTop + body.offsetHeight > this.#holder.scrollTop);
    const offset = anchor && this.#holder.scrollTop - anchor[1].body.offsetTop;
    const left = isSame ? this.#holder.scrollLeft : 0;
    const heights = new Map([...this.#parts].map(([page, { body }]) => [page, body.offsetHeight - body.rows[0].offsetHeight]));

    this.#observer.disconnect();
    [this.#state, this.#lit, this.#litCells] = [state, [], []];
    const pages = state.columns.length ? state.pages : [];
    this.#parts = new Map(pages.map(({ page, source }) => [page, this.#placeholder(page, source, heights.get(page))]));
    limits.forEach(([page, limit], index) => this.#fill(page, limit, drawn[index]));
    // The server has escaped all text from pages, and the page's policy would run no inline script anyway.
    const head = make("thead", { innerHTML: state.head });
    const bodies = [...this.#parts.values()].map(({ body }) => body);
    this.#holder.replaceChildren(make("table", { className: "nested" }, head, ...bodies));
    this.#holder.style.setProperty("--head-height", `${head.offsetHeight}px`);
    this.#holder.scrollLeft = left;
    if (anchor && limits.length) this.#holder.scrollTop = this.#parts.get(anchor[0]).body.offsetTop + offset;
    else await this.revealPage(state.page);
  }

  /** The indexes of the columns at `path` or inside it. */
  columnsAt(path) {
    const isInside = (column) => path.every((name, depth) => column.path[depth] === name);
    return this.#state.columns.flatMap((column, index) => (isInside(column) ? [index] : []));
  }

  light(columns) {
    if (String(columns) === String(this.#lit)) return;
    for (const cell of this.#litCells) cell.classList.remove("lit");
    this.#lit = columns.filter((index) => index in this.#state.columns);
    this.#litCells = this.#lit.flatMap((index) => {
      const cells = this.#cellsOf(index);
      for (const cell of cells) {
        cell.classList.add("lit");
        cell.style.setProperty("--hue", this.#state.columns[index].hue);
      }
      return cells;
    });
  }

  /** Scrolls sideways to the first lit column. */
  revealLit() {
    const [heading] = this.#litCells;
    if (!heading) return;
    const [box, view] = [heading, this.#holder].map((each) => each.getBoundingClientRect());
    if (box.left < view.left || box.right > view.right) this.#holder.scrollLeft += box.left - view.left - view.width / 3;
  }

  markPage(page) {
    this.#current = page;
    for (const [other, { body }] of this.#parts) body.classList.toggle("current", other === page);
  }

  markProblems(checks) {
    for (const { page, hasProblems } of checks) this.#parts.get(page)?.body.classList.toggle("troubled", hasProblems);
  }

  async revealPage(page) {
    const { body } = this.#parts.get(page) ?? {};
    const scroll = () => (this.#holder.scrollTop = body.offsetTop - this.#holder.querySelector("thead").offsetHeight);
    if (!body) return;
    scroll();
    await this.#drawNear();
    scroll();
  }

  /** Scrolls to the changed cell after the chosen one, or else to the first, and returns its page. */
  async revealNextChange() {
    const chosen = this.#holder.querySelector("td.chosen");
    const from = chosen ? Number(chosen.closest("tbody").dataset.page) : -1;
    const pages = this.#state.pages.filter(({ changes }) => changes).map(({ page }) => page);
    for (const [turn, page] of [...pages.filter((page) => page >= from), ...pages].entries()) {
      const { body, limit, isDrawn } = this.#parts.get(page);
      if (!isDrawn || body.querySelector(".more")) await this.#draw([[page, Math.max(limit, this.#reachOf(page))]]);
      const cells = [...body.querySelectorAll(".changed")];
      const next = cells[turn ? 0 : cells.indexOf(chosen) + 1];
      if (next) {
        next.scrollIntoView({ block: "center", inline: "nearest" });
        return [page, next];
      }
    }
    return [];
  }

  choose(cell) {
    this.#holder.querySelector(".chosen")?.classList.remove("chosen");
    cell?.classList.add("chosen");
  }

  #reachOf(page) {
    return this.#state.pages.find((each) => each.page === page).lastChange + 1;
  }

  #cellsOf(index) {
    const { path } = this.#state.columns[index];
    const cells = this.#holder.querySelectorAll(`[data-at$="${CSS.escape(keyOf([path.at(-1)]).slice(1))}"]`);
    const isOwn = (cell) => keyOf(pathOf(addressOf(cell))) === keyOf(path);
    return [...cells].filter(isOwn);
  }

  #placeholder(page, source, height = PAGE_HEIGHT) {
    const colSpan = this.#state.columns.length;
    const band = make("th", { colSpan, className: "source" }, make("span", {}, source));
    const room = make("td", { colSpan, style: `height: ${height}px` });
    const body = make("tbody", {}, make("tr", {}, band), make("tr", {}, room));
    body.dataset.page = page;
    body.classList.toggle("current", page === this.#current);
    this.#observer.observe(room);
    return { body, limit: this.#state.firstItems, isDrawn: false };
  }

  #isNear(element) {
    const [box, view] = [element, this.#holder].map((each) => each.getBoundingClientRect());
    return box.bottom > view.top - AHEAD && box.top < view.bottom + AHEAD;
  }

  async #drawNear() {
    const due = [...this.#parts].flatMap(([page, { body, limit, isDrawn }]) => {
      if (!this.#isNear(body)) return [];
      if (!isDrawn) return [[page, limit]];
      return [...body.querySelectorAll(".more")].some((more) => this.#isNear(more)) ? [[page, 2 * limit]] : [];
    });
    if (!due.length) return;
    await this.#draw(due);
    // Rows that are lower than the room kept for them bring others into view.
    await this.#drawNear();
  }

  /** Rows that arrive above the view must not push away those in it. */
  async #draw(limits) {
    const drawn = await this.#on.rows(limits);
    const top = this.#holder.scrollTop + this.#holder.querySelector("thead").offsetHeight + 1;
    const { body } = [...this.#parts.values()].findLast(({ body }) => body.offsetTop <= top) ?? {};
    const offset = body && this.#holder.scrollTop - body.offsetTop;
    limits.forEach(([page, limit], index) => this.#fill(page, limit, drawn[index]));
    if (body) this.#holder.scrollTop = body.offsetTop + offset;
  }

  #fill(page, limit, { html, changes }) {
    const part = Object.assign(this.#parts.get(page), { limit, isDrawn: true });
    const chosen = part.body.querySelector(".chosen")?.dataset.at;
    part.body.innerHTML = html;
    const earlier = new Map(changes.map(({ at, was }) => [keyOf(at), was]));
    for (const cell of earlier.size || chosen ? part.body.querySelectorAll("[data-at]") : []) {
      const was = earlier.get(keyOf(addressOf(cell)));
      cell.classList.toggle("chosen", cell.dataset.at === chosen);
      cell.classList.toggle("changed", was !== undefined);
      if (was) cell.append(make("del", { title: "Before the last edit" }, was));
    }
    for (const more of part.body.querySelectorAll(".more")) this.#observer.observe(more);
  }
}
