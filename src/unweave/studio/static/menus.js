// The one popover, and the menus that it shows. Text from pages enters only as text nodes.

import { pathOf } from "./table.js";

const MARGIN = 8;
const FORMATS = { csv: "CSV", xlsx: "Excel", jsonl: "JSON Lines", json: "JSON", parquet: "Parquet", sqlite: "SQLite" };

const popover = document.getElementById("popover");

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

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
  const lines = offers.map(({ kind, value }, index) =>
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

function cellButtons({ at, value }, on) {
  return make(
    "div",
    { className: "row wraps" },
    value !== undefined && button("Wrong", () => on.edit({ kind: "reject", at, value }), "danger"),
    button("Pick the right one", () => on.askFor(at)),
    value !== undefined && button("None here", () => on.edit({ kind: "correct", at, value: null })),
  );
}

/** For a click in the page. `on` has the handlers `edit(edit)`, `askFor(address)` and, if it can be, `widen()`. */
export function openAddMenu(box, node, { holder, offers, cells: [cell] }, on) {
  const name = textBox("Name of the field", offers[0].name);
  const listName = textBox("Name of the list", "items");
  const listRow = row(make("label", { className: "aside" }, "In the new list"), listName);
  const record = holder.length ? `in each of ${holder.at(-1)}` : "on each page";
  const shape = make(
    "select",
    { ariaLabel: "How many values", onchange: () => (listRow.hidden = shape.value !== "records") },
    new Option(`One value ${record}`, "one"),
    new Option(`Several values ${record}`, "many"),
    new Option("First field of a new list of records", "records"),
  );
  listRow.hidden = true;
  const [list, chosen] = offerList(offers, (offer) => {
    if (offers.some((other) => other.name === name.value)) name.value = offer.name;
  });
  const present = cell ? [make("h3", {}, "A value of ", code(pathOf(cell.at))), cellButtons(cell, on), make("hr")] : [];
  const add = () =>
    on.edit({ kind: "add", node, value: chosen().value, name: name.value, shape: shape.value, list_name: listName.value });
  const widen = on.widen && button("Wider", on.widen);
  open(box, [...present, make("h3", {}, "New field"), list, row(shape), listRow, row(name, widen, submit("Add"))], add);
}

/** For a click in the page while the right value of the cell `at` is asked for. */
export function openCorrectMenu(box, at, { offers }, on) {
  const [list, chosen] = offerList(offers);
  const buttons = row(submit("Use this value"), on.widen && button("Wider", on.widen));
  const correct = () => on.edit({ kind: "correct", at, value: chosen().value });
  open(box, [make("h3", {}, "The right value of ", code(pathOf(at))), list, buttons], correct);
}

/** For a cell of the table. `value` is undefined if it is empty, and null for all that it holds. */
export function openCellMenu(box, cell, on) {
  open(box, [make("h3", {}, cell.value === undefined ? "No value of " : "A value of ", code(pathOf(cell.at))), cellButtons(cell, on)]);
}

/** For a heading of the table. `column` is missing for a list of records. */
export function openFieldMenu(box, path, column, on) {
  const name = textBox("Name of the field", path.at(-1));
  const facts = column ? ` ${column.type}, ${Math.round(100 * column.filled)}% filled` : " list";
  const remove = button("Delete", () => on.edit({ kind: "delete", path }), "danger");
  const title = make("h3", {}, code(path), make("span", { className: "aside" }, facts));
  const rename = () => (name.value === path.at(-1) ? closeMenu() : on.edit({ kind: "rename", path, name: name.value }));
  open(box, [title, row(name, submit("Rename"), remove)], rename);
}

export function openDownloadMenu(box, onChoice) {
  const buttons = Object.entries(FORMATS).map(([format, label]) => button(label, () => onChoice(format)));
  open(box, [make("h3", {}, "The data of all pages"), make("div", { className: "row wraps" }, ...buttons)]);
}
