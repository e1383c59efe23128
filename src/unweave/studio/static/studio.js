// The studio's page: it keeps the server's last state, and connects the sample, the table and the menus.

import { ask, download } from "./api.js";
import * as menus from "./menus.js";
import { Sample, numberOf, parentOf } from "./sample.js";
import { Table, addressOf, pathOf } from "./table.js";

const HINT = "Click a value in the page, or select a part of its text, to add a field. Click the table to change it.";

const part = (id) => document.getElementById(id);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

let state = null;
/** The address of the cell whose right value the next click in the page gives. */
let asked = null;
let queue = Promise.resolve();
let waiting = 0;

const sample = new Sample(part("stage"), {
  point(columns) {
    light(columns);
    table.revealLit();
  },
  pick: (element, selected) => (element ? inTurn(() => pick(element, selected)) : dismiss()),
  key: onKey,
});

const table = new Table(part("table"), {
  point: light,
  page: (page) => inTurn(() => turnTo(page)),
  heading(cell) {
    const path = addressOf(cell);
    const column = state.columns.find((each) => JSON.stringify(each.path) === JSON.stringify(path));
    menus.openFieldMenu(cell.getBoundingClientRect(), path, column, actions);
    table.choose(cell);
    sample.revealLit();
  },
  cell(page, cell, item) {
    stopAsking();
    if (page === state.page) sample.revealLit();
    else showPage(page);
    const value = cell.querySelector("div") ? (item?.textContent ?? null) : undefined;
    menus.openCellMenu(cell.getBoundingClientRect(), { at: addressOf(cell), value }, actions);
    table.choose(cell);
  },
});

const actions = {
  edit: (edit) => inTurn(() => change(edit)),
  askFor(address) {
    menus.closeMenu();
    asked = address;
    say(`Click or select the right value of ${pathOf(address).join(".")} in the page. Esc cancels.`, "asking");
  },
};

/** Runs `task` after those before it, since each request builds on the answer to the last. */
function inTurn(task) {
  document.body.ariaBusy = String(++waiting > 0);
  queue = queue
    .then(task)
    .catch((error) => say(error.message, "failed"))
    .finally(() => (document.body.ariaBusy = String(--waiting > 0)));
}

function say(message, tone = "done") {
  Object.assign(part("message"), { textContent: message, className: tone });
}

function light(columns) {
  sample.light(columns);
  table.light(columns);
}

function dismiss() {
  menus.closeMenu();
  sample.choose(null);
  table.choose(null);
}

function stopAsking() {
  if (asked) say(HINT, "");
  asked = null;
}

async function pick(element, selected) {
  const node = numberOf(element);
  const found = await ask("pick", { page: state.page, node, selected });
  const parent = parentOf(element);
  if (!found.offers.length) return parent ? pick(parent, "") : dismiss();
  const on = { ...actions, widen: parent && (() => inTurn(() => pick(parent, ""))) };
  if (asked) menus.openCorrectMenu(sample.boxOf(element), asked, found, on);
  else menus.openAddMenu(sample.boxOf(element), node, found, on);
  sample.choose(element);
}

async function change(edit) {
  show(await ask("change", { page: state.page, revision: state.revision, edit }));
  say(state.message);
  if (state.changed?.length) {
    table.light(table.columnsAt(state.changed));
    table.revealLit();
  }
}

async function save() {
  const { message, unsaved } = await ask("save", { page: state.page });
  part("save").classList.toggle("unsaved", unsaved);
  say(message);
}

async function saveData(format) {
  dismiss();
  const name = `${state.template}.${format}`;
  say("Extracting…", "");
  say(`Downloaded ${name}. ${await download(name, format)}`);
}

/** A page of another template brings its own table. */
async function turnTo(page) {
  if (state.rows.includes(page)) showPage(page);
  else show(await ask("state", { page }));
  table.revealPage(state.page);
}

function step(way) {
  inTurn(() => {
    const next = state.pages[state.pages.findIndex(({ page }) => page === state.page) + way];
    return next && turnTo(next.page);
  });
}

function show(fresh) {
  state = fresh;
  const { template, columns, rows, pages } = state;
  document.title = `${template} · unweave studio`;
  part("template").textContent = template;
  part("extent").textContent = `${counted(columns.length, "field")} from ${counted(rows.length, "page")}`;
  part("undo").disabled = !state.canUndo;
  part("redo").disabled = !state.canRedo;
  part("save").textContent = `Save ${state.output}`;
  part("save").classList.toggle("unsaved", state.unsaved);
  part("table").hidden = part("clear").hidden = !columns.length;
  part("empty").hidden = columns.length > 0;
  part("pages").replaceChildren(
    ...pages.map(({ page, source }, rank) => new Option(`${rank + 1} of ${pages.length} · ${source}`, page)),
  );
  table.show(state);
  showPage(state.page);
}

function showPage(page) {
  dismiss();
  stopAsking();
  state.page = page;
  const rank = state.pages.findIndex((each) => each.page === page);
  const { doubts, hasProblems } = state.pages[rank];
  part("pages").value = page;
  part("previous").disabled = rank === 0;
  part("next").disabled = rank === state.pages.length - 1;
  part("doubts").textContent = doubts.length ? `Worth a look: ${doubts.join(" ")}` : "Nothing here looks unusual.";
  part("doubts").classList.toggle("warning", hasProblems);
  table.markPage(page);
  sample.show(page, part("dressed").checked);
}

function onKey(event) {
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key.toLowerCase();
  const action = {
    escape: () => (dismiss(), stopAsking()),
    "Ctrl+s": () => inTurn(save),
    "Ctrl+z": () => part(event.shiftKey ? "redo" : "undo").click(),
    "[": () => step(-1),
    "]": () => step(1),
  }[key];
  const isTyping = event.target.matches("#popover input[type=text]") && !["escape", "Ctrl+s"].includes(key);
  if (action && !isTyping) {
    event.preventDefault();
    action();
  }
}

part("undo").onclick = () => actions.edit("undo");
part("redo").onclick = () => actions.edit("redo");
part("clear").onclick = () => actions.edit({ kind: "delete", path: [] });
part("save").onclick = () => inTurn(save);
part("download").onclick = ({ target }) =>
  menus.openDownloadMenu(target.getBoundingClientRect(), (format) => inTurn(() => saveData(format)));
part("previous").onclick = () => step(-1);
part("next").onclick = () => step(1);
part("pages").onchange = ({ target: { value } }) => inTurn(() => turnTo(Number(value)));
part("dressed").onchange = () => inTurn(() => showPage(state.page));
addEventListener("keydown", onKey);
addEventListener("mousedown", ({ target }) => menus.holdsMenu(target) || dismiss());

inTurn(async () => {
  show(await ask("state", {}));
  table.revealPage(state.page);
  say(HINT, "");
});
