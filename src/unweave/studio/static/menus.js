// The one popover, and the menus that it shows.

import { make, part } from "./dom.js";
import { pathOf } from "./table.js";

const MARGIN = 8;
const FLAT_FORMATS = { csv: "CSV", xlsx: "Excel", parquet: "Parquet" };
const NESTED_FORMATS = { jsonl: "JSON Lines", json: "JSON", sqlite: "SQLite" };

const popover = part("popover");

const row = (...children) => make("div", { className: "row" }, ...children);
const code = (path) => make("code", {}, path.join("."));
const button = (label, onclick, className = "") => make("button", { type: "button", onclick, className }, label);
const submit = (label) => make("button", { className: "primary" }, label);
const textBox = (label, value) => make("input", { type: "text", ariaLabel: label, value, spellcheck: false });

function open(box, children, onSubmit) {
  popover.replaceChildren(...children.filter(Boolean));
  popover.onsubmit = (event) => {
    event.preventDefault();
    onSubmit?.();
  };
  popover.hidden = false;
  const { offsetWidth: width, offsetHeight: height } = popover;
  const fitsBelow = box.bottom + height + 2 * MARGIN < innerHeight;
  const within = (place, room) => `${Math.max(MARGIN, Math.min(place, room - MARGIN))}px`;
  popover.style.left = within(box.left, innerWidth - width);
  popover.style.top = within(fitsBelow ? box.bottom + MARGIN : box.top - MARGIN - height, innerHeight - height);
  const first = popover.querySelector("input[type=text]") ?? popover.querySelector("button");
  first?.focus();
  first?.select?.();
}

export const holdsMenu = (element) => popover.contains(element);

export function closeMenu() {
  popover.hidden = true;
}

/** Radio buttons for the values of a click, and a function that gives the chosen one. */
function offerList(offers, onChange) {
  const radios = offers.map((offer, index) =>
    make("input", { type: "radio", name: "offer", checked: !index, onchange: () => onChange?.(offer) }),
  );
  const lines = offers.map(({ kind, place: { value } }, index) =>
    make(
      "label",
      { title: value },
      radios[index],
      make("span", { className: "value" }, value),
      make("span", { className: "aside" }, kind),
    ),
  );
  return [make("div", { className: "offers" }, ...lines), () => offers[radios.findIndex((radio) => radio.checked)]];
}

function cellButtons({ at, item, isEmpty }, on) {
  return make(
    "div",
    { className: "row wraps" },
    !isEmpty && button("Wrong", () => on.edit({ kind: "reject", at, item }), "danger"),
    button("Pick the right one", () => on.askFor(at)),
    !isEmpty && button("None here", () => on.edit({ kind: "correct", at, place: null })),
  );
}

/** For a click in the page. `on` has the handlers `edit(edit)`, `askFor(address)` and, if it can be, `widen()`. */
export function openAddMenu(box, { offers, destinations, listName: suggested, cells: [cell] }, on) {
  const name = textBox("Name of the field", offers[0].name);
  const listName = textBox("Name of the list", suggested);
  const listRow = row(make("label", { className: "aside" }, "In the new list"), listName);
  const options = destinations.map((each) => destinationOption(each, destinations[0].holder));
  const select = make("select", { ariaLabel: "How many values" }, ...options);
  const destination = () => destinations[select.selectedIndex];
  select.onchange = () => (listRow.hidden = destination().shape !== "records");
  select.onchange();
  const [list, chosen] = offerList(offers, (offer) => {
    if (offers.some((other) => other.name === name.value)) name.value = offer.name;
  });
  const present = cell ? [make("h3", {}, "A value of ", code(pathOf(cell.at))), cellButtons(cell, on), make("hr")] : [];
  const add = () =>
    on.edit({ kind: "add", place: chosen().place, name: name.value, list_name: listName.value, ...destination() });
  const widen = on.widen && button("Wider", on.widen);
  open(box, [...present, make("h3", {}, "New field"), list, row(select), listRow, row(name, widen, submit("Add"))], add);
}

function destinationOption({ shape, holder }, nearest) {
  const where = holder.length ? `in each of ${holder.at(-1)}` : "on each page";
  const labels = {
    one: `One value ${where}`,
    many: `Several values ${where}`,
    records: "First field of a new list of records",
  };
  return new Option(labels[shape], holder.length === nearest.length ? shape : `${shape} in ${holder.join(".")}`);
}

/** The columns that the table leaves out. `on.search(name)` finds them, and Enter adds the first under that name. */
export function openLeftOutMenu(box, columns, on) {
  const search = Object.assign(textBox("Find a column", ""), { placeholder: "Find by name, such as price" });
  const list = make("div", { className: "columns" });
  let listed = "";
  const add = ({ path }, name = path.at(-1)) => on.edit({ kind: "restore", path, name });
  const line = (column) =>
    make(
      "button",
      { type: "button", onclick: () => add(column) },
      code(column.path),
      make("span", { className: "aside" }, column.samples.join(" · ")),
    );
  const fill = () => {
    const none = listed ? "No column that is left out fits this name." : "No column is left out.";
    list.replaceChildren(...(columns.length ? columns.map(line) : [make("p", { className: "aside" }, none)]));
  };
  const refresh = async () => {
    const name = search.value.trim();
    if (name !== listed) [columns, listed] = [await on.search(name), name];
    fill();
  };
  search.oninput = () => on.later(refresh);
  fill();
  const addFirst = () => on.later(() => refresh().then(() => listed && columns.length && add(columns[0], listed)));
  open(box, [make("h3", {}, "Columns that are left out"), row(search), list], addFirst);
}

/** For a click in the page while the right value of the cell `at` is asked for. */
export function openCorrectMenu(box, at, { offers }, on) {
  const [list, chosen] = offerList(offers);
  const buttons = row(submit("Use this value"), on.widen && button("Wider", on.widen));
  const correct = () => on.edit({ kind: "correct", at, place: chosen().place });
  open(box, [make("h3", {}, "The right value of ", code(pathOf(at))), list, buttons], correct);
}

/** For a cell of the table. `item` is the index of one of its values, or null for all. */
export function openCellMenu(box, cell, on) {
  open(box, [make("h3", {}, cell.isEmpty ? "No value of " : "A value of ", code(pathOf(cell.at))), cellButtons(cell, on)]);
}

/** For a heading of the table. `column` is missing for a list of records. It is at `index` among `count`. */
export function openFieldMenu(box, { path, column, index, count }, on) {
  const name = textBox("Name of the field", path.at(-1));
  const facts = column ? ` ${column.type}, ${Math.round(100 * column.filled)}% filled` : " list";
  const remove = button("Delete", () => on.edit({ kind: "delete", paths: [path] }), "danger");
  const title = make("h3", {}, code(path), make("span", { className: "aside" }, facts));
  const rename = () => (name.value === path.at(-1) ? closeMenu() : on.edit({ kind: "rename", path, name: name.value }));
  const mover = (label, to) => to >= 0 && to < count && button(label, () => on.edit({ kind: "move", path, index: to }));
  const moves = row(mover("Move left", index - 1), mover("Move right", index + 1), remove);
  open(box, [title, row(name, submit("Rename")), moves], rename);
}

export function openDownloadMenu(box, onChoice) {
  const buttons = (formats) =>
    row(...Object.entries(formats).map(([format, label]) => button(label, () => onChoice(format))));
  const flat = [make("h3", {}, "This table, from all its pages"), buttons(FLAT_FORMATS)];
  open(box, [...flat, make("h3", {}, "All templates, with their nesting"), buttons(NESTED_FORMATS)]);
}

/** For a save that would replace the file `taken`. `onChoice` gets "beside" or "replace". */
export function openReplaceMenu(box, { taken, free }, onChoice) {
  const question = make("h3", {}, code([taken]), " holds other work. Replace it?");
  const beside = button(`Save as ${free}`, () => onChoice("beside"), "primary");
  const buttons = [beside, button("Replace", () => onChoice("replace"), "danger"), button("Cancel", closeMenu)];
  open(box, [question, make("div", { className: "row wraps" }, ...buttons)]);
}
