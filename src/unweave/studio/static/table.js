// The table of all pages. The server draws it, and `data-at` says which field or value a cell is.

export const addressOf = (cell) => JSON.parse(cell.dataset.at);
export const pathOf = (address) => address.filter((step) => typeof step === "string");

export class Table {
  #holder;
  #columns = [];
  #rows = [];
  #lit = [];

  /** `on` has the handlers `point(columns)`, `heading(cell)`, `cell(page, cell, item)` and `page(page)`. */
  constructor(holder, on) {
    this.#holder = holder;
    holder.addEventListener("mouseover", ({ target }) => {
      const cell = target.closest("[data-at]");
      on.point(cell ? this.columnsAt(pathOf(addressOf(cell))) : []);
    });
    holder.addEventListener("mouseleave", () => on.point([]));
    holder.addEventListener("click", ({ target }) => {
      const [cell, body] = [target.closest("[data-at]"), target.closest("tbody")];
      const page = this.#rows[[...this.#bodies].indexOf(body)];
      if (cell && body) on.cell(page, cell, target.closest(".item"));
      else if (cell) on.heading(cell);
      else if (body) on.page(page);
    });
    holder.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.click());
  }

  show({ table, columns, rows, pages }) {
    // The server has escaped all text from pages, and the page's policy would run no inline script anyway.
    this.#holder.innerHTML = table;
    this.#rows = rows;
    this.#lit = [];
    this.#columns = columns.map((column) => ({ ...column, cells: [] }));
    const byPath = new Map(this.#columns.map((column) => [JSON.stringify(column.path), column]));
    for (const cell of this.#holder.querySelectorAll("[data-at]")) {
      byPath.get(JSON.stringify(pathOf(addressOf(cell))))?.cells.push(cell);
    }
    for (const heading of this.#holder.querySelectorAll("thead th")) heading.tabIndex = 0;
    // In an element of its own, the name of a wide list can stay in view.
    for (const group of this.#holder.querySelectorAll("th.group")) {
      group.replaceChildren(Object.assign(document.createElement("span"), { textContent: group.textContent }));
    }
    for (const { page, hasProblems } of pages) this.#bodyOf(page)?.classList.toggle("troubled", hasProblems);
  }

  /** The indexes of the columns at `path` or inside it. */
  columnsAt(path) {
    const isInside = (column) => path.every((name, depth) => column.path[depth] === name);
    return this.#columns.flatMap((column, index) => (isInside(column) ? [index] : []));
  }

  light(columns) {
    if (String(columns) === String(this.#lit)) return;
    for (const index of this.#lit) for (const cell of this.#columns[index].cells) cell.classList.remove("lit");
    this.#lit = columns.filter((index) => index in this.#columns);
    for (const { cells, hue } of this.#lit.map((index) => this.#columns[index])) {
      for (const cell of cells) {
        cell.classList.add("lit");
        cell.style.setProperty("--hue", hue);
      }
    }
  }

  /** Scrolls sideways to the first lit column. */
  revealLit() {
    const heading = this.#columns[this.#lit[0]]?.cells[0];
    if (!heading) return;
    const [box, view] = [heading, this.#holder].map((each) => each.getBoundingClientRect());
    if (box.left < view.left || box.right > view.right) this.#holder.scrollLeft += box.left - view.left - view.width / 3;
  }

  markPage(page) {
    for (const body of this.#bodies) body.classList.toggle("current", body === this.#bodyOf(page));
  }

  revealPage(page) {
    const [body, head] = [this.#bodyOf(page), this.#holder.querySelector("thead")];
    if (body) this.#holder.scrollTop = body.offsetTop - head.offsetHeight;
  }

  choose(cell) {
    this.#holder.querySelector(".chosen")?.classList.remove("chosen");
    cell?.classList.add("chosen");
  }

  get #bodies() {
    return this.#holder.querySelectorAll("tbody");
  }

  #bodyOf(page) {
    return this.#bodies[this.#rows.indexOf(page)];
  }
}
