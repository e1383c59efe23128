// The studio's page: it keeps the server's last state, and connects the sample, the table and the menus.

import { ask, download } from "./api.js";
import { counted, ignoreSecondClicks, make, part } from "./dom.js";
import { Headings } from "./headings.js";
import * as menus from "./menus.js";
import { Sample, numberOf, parentOf } from "./sample.js";
import { Table, addressOf, keyOf, pathOf } from "./table.js";

const HINT = "Click a value in the page, or select a part of its text, to add a field. Click the table to change it.";

let state = null;
/** The pages of the tab with what is unusual on them, the most unusual first. */
let checks = [];
/** The address of the cell whose right value the next click in the page gives. */
let asked = null;
let selectedColumns = [];
let queue = Promise.resolve();
let waiting = 0;

const sample = new Sample(part("stage"), {
  point(columns) {
    light(columns);
    table.revealLit();
  },
  pick: (element, textPart) => (element ? inTurn(() => pick(element, textPart)) : dismiss()),
  key: onKey,
});

const table = new Table(part("table"), {
  point: light,
  rows: (limits) => ask("rows", { revision: state.revision, limits }),
  later: inTurn,
  page: (page) => inTurn(() => turnTo(page)),
  cell(page, cell, item) {
    stopAsking();
    if (page === state.page) sample.revealLit();
    else showPage(page);
    const isEmpty = !cell.querySelector("div");
    menus.openCellMenu(cell.getBoundingClientRect(), { at: addressOf(cell), item, isEmpty }, actions);
    table.choose(cell);
  },
});

const headings = new Headings(part("table"), {
  open(heading) {
    const [path, siblings] = [addressOf(heading), headings.siblingsOf(heading)];
    const column = state.columns.find((each) => keyOf(each.path) === keyOf(path));
    const field = { path, column, index: siblings.indexOf(heading), count: siblings.length };
    menus.openFieldMenu(heading.getBoundingClientRect(), field, actions);
    table.choose(heading);
    sample.revealLit();
  },
  select(paths) {
    selectedColumns = paths;
    part("tools").hidden = paths.length > 0;
    part("selection").hidden = !paths.length;
    part("selected").textContent = `${counted(paths.length, "field")} selected`;
  },
  move: (path, index) => actions.edit({ kind: "move", path, index }),
});

const actions = {
  /** An edit is meant for the table on the screen. If one before it changes that, as a key held down does, it is void. */
  edit(edit) {
    const { revision } = state;
    inTurn(() => revision === state.revision && change(edit));
  },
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

async function pick(element, textPart = {}) {
  const found = await ask("pick", { page: state.page, selection: { node: numberOf(element), ...textPart } });
  const parent = parentOf(element);
  if (!found.offers.length) return parent ? pick(parent) : dismiss();
  const wider = textPart.text ? element : parent;
  const on = { ...actions, widen: wider && (() => inTurn(() => pick(wider))) };
  if (asked) menus.openCorrectMenu(sample.boxOf(element), asked, found, on);
  else menus.openAddMenu(sample.boxOf(element), found, on);
  sample.choose(element);
}

async function offerLeftOut() {
  const search = (name) => ask("left_out", { page: state.page, name });
  menus.openLeftOutMenu(part("more").getBoundingClientRect(), await search(""), { ...actions, search, later: inTurn });
}

async function change(edit) {
  await show(await ask("change", { page: state.page, revision: state.revision, edit }));
  say(state.message);
  if (state.edited.length) {
    table.light(table.columnsAt(state.edited));
    table.revealLit();
  }
  await check();
}

async function openTab(tab) {
  await show(await ask("state", { tab }));
  say(HINT, "");
  await check();
}

async function check() {
  checks = await ask("checks", { page: state.page });
  const sourceOf = (page) => state.pages.find((each) => each.page === page).source;
  part("pages").replaceChildren(
    ...checks.map(({ page }, rank) => new Option(`${rank + 1} of ${checks.length} · ${sourceOf(page)}`, page)),
  );
  table.markProblems(checks);
  showChecks();
}

async function save(conflict = "ask") {
  dismiss();
  const answer = await ask("save", { conflict });
  if (answer.taken) {
    menus.openReplaceMenu(part("save").getBoundingClientRect(), answer, (choice) => inTurn(() => save(choice)));
  } else {
    showSaved(answer.output, false);
    say(answer.message);
  }
}

async function saveData(format) {
  dismiss();
  const name = `${currentTab().template}.${format}`;
  say("Extracting…", "");
  say(`Downloaded ${name}. ${await download(name, format, state.page)}`);
}

async function turnTo(page) {
  showPage(page);
  await table.revealPage(page);
}

function step(way) {
  inTurn(() => {
    const next = checks[checks.findIndex(({ page }) => page === state.page) + way];
    return next && turnTo(next.page);
  });
}

async function goToNextChange() {
  const [page, cell] = await table.revealNextChange();
  if (cell && page !== state.page) showPage(page);
  table.choose(cell);
}

const currentTab = () => state.tabs.find(({ pages }) => pages.includes(state.page));

async function show(fresh) {
  state = fresh;
  const { columns, pages } = state;
  const { template } = currentTab();
  const changes = pages.reduce((sum, page) => sum + page.changes, 0);
  document.title = `${template ?? "Other pages"} · unweave studio`;
  part("tabs").replaceChildren(...state.tabs.map(tabButton));
  part("extent").textContent = `${counted(columns.length, "field")} from ${counted(pages.length, "page")}`;
  Object.assign(part("changes"), { textContent: `${counted(changes, "cell")} changed`, hidden: !changes });
  part("undo").disabled = !state.canUndo;
  part("redo").disabled = !state.canRedo;
  part("download").disabled = part("table").hidden = part("clear").hidden = !columns.length;
  part("empty").hidden = columns.length > 0 || !template;
  part("unfit").hidden = Boolean(template);
  part("more").hidden = !template;
  showSaved(state.output, state.unsaved);
  await table.show(state);
  headings.prepare();
  showPage(state.page);
}

function tabButton(tab, index) {
  const onclick = () => inTurn(() => openTab(index));
  const size = make("span", { className: "aside" }, String(tab.pages.length));
  return make("button", { role: "tab", ariaSelected: tab === currentTab(), onclick }, tab.template ?? "Other pages", size);
}

function showSaved(output, isUnsaved) {
  part("save").textContent = `Save ${output}`;
  part("save").classList.toggle("unsaved", isUnsaved);
}

function showPage(page) {
  dismiss();
  stopAsking();
  state.page = page;
  table.markPage(page);
  sample.show(page, part("online").checked);
  showChecks();
}

function showChecks() {
  const rank = checks.findIndex(({ page }) => page === state.page);
  if (rank < 0) return;
  const { anomalies, hasProblems } = checks[rank];
  part("pages").value = state.page;
  part("previous").disabled = rank === 0;
  part("next").disabled = rank === checks.length - 1;
  const remarks = anomalies.length ? `Worth a look: ${anomalies.join(" ")}` : "Nothing here looks unusual.";
  Object.assign(part("anomalies"), { textContent: remarks, title: anomalies.join("\n") });
  part("anomalies").classList.toggle("warning", hasProblems);
}

function onKey(event) {
  const key = (event.ctrlKey || event.metaKey ? "Ctrl+" : "") + event.key.toLowerCase();
  const action = {
    escape: () => (dismiss(), stopAsking(), headings.clear()),
    "Ctrl+s": () => inTurn(() => save()),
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

part("undo").onclick = () => inTurn(() => state.canUndo && change("undo"));
part("redo").onclick = () => inTurn(() => state.canRedo && change("redo"));
part("clear").onclick = () => actions.edit({ kind: "keep", paths: [] });
part("more").onclick = () => inTurn(offerLeftOut);
part("keep").onclick = () => actions.edit({ kind: "keep", paths: selectedColumns });
part("delete").onclick = () => actions.edit({ kind: "delete", paths: selectedColumns });
part("unselect").onclick = () => headings.clear();
part("changes").onclick = () => inTurn(goToNextChange);
part("save").onclick = () => inTurn(() => save());
part("download").onclick = ({ target }) =>
  menus.openDownloadMenu(target.getBoundingClientRect(), (format) => inTurn(() => saveData(format)));
part("previous").onclick = () => step(-1);
part("next").onclick = () => step(1);
part("pages").onchange = ({ target: { value } }) => inTurn(() => turnTo(Number(value)));
part("online").onchange = () => inTurn(() => showPage(state.page));
ignoreSecondClicks(document);
addEventListener("keydown", onKey);
addEventListener("mousedown", ({ target }) => {
  if (target === part("changes")) menus.closeMenu();
  else if (!menus.holdsMenu(target)) dismiss();
});

inTurn(() => openTab(0));
