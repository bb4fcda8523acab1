// The view of one saved list. Every change is made at once, and the server can undo it.

import * as api from "./api.js";
import { draw, startBoard, suitsGame } from "./board.js";
import { $, ask, entitle, inTurn, linkTo } from "./dom.js";
import { chosenModel } from "./form.js";
import { importFile } from "./importer.js";
import { changeNotes, gapsNote, showNotes } from "./notes.js";
import { notify, reporting } from "./notice.js";
import { startSharing } from "./sharing.js";
import { count, entries, fold, named, sentence } from "./text.js";

const view = $("#editor");
const queue = inTurn();

/** The list in view: its `name` and `title`, and then the `list` itself or the `failure` to read it. */
let shown;

export function showEditor(name) {
  shown = { name, title: "" };
  $("#add").reset();
  render();
  return refresh();
}

/** Another tab, or Claude, may have changed the list. */
function refresh(target = shown) {
  return queue(async () => {
    const now = await read(target.name);
    // Redrawing for nothing would lose the click that gave the window its focus.
    const gist = ({ list, failure, last }) => JSON.stringify([list, failure?.message, last]);
    if (gist(now) !== gist(target)) update(target, now);
  });
}

async function read(name) {
  try {
    return { list: await api.read(name) };
  } catch (failure) {
    if (!failure.status) throw failure;
    return { failure, last: await api.lastChange(name).catch(() => null) };
  }
}

function update(target, { list, failure, last }, change) {
  Object.assign(target, { list, failure, last, name: list?.name ?? target.name, title: list?.title ?? (target.title || target.name) });
  if (target !== shown || view.hidden) return;
  history.replaceState(null, "", linkTo(target.name));
  render(change);
}

function render(change) {
  const { title, list, failure } = shown;
  const isMissing = failure?.status === 404;
  entitle(isMissing ? `${title} (not found)` : title);
  $("h1", view).textContent = title;
  for (const part of view.querySelectorAll(".facts, .actions, .tools, .board")) part.hidden = !list;
  const notes = change ? changeNotes(change) : [];
  if (!list) return showNotes(view, [failure && absence(isMissing), ...notes]);

  const about = [
    list.filler.length > 0 && `, ${list.filler.length} of them filler`,
    list.flagged.length > 0 && `, and ${list.flagged.length} blocked`,
    list.audience === "kids" && " · for young kids",
    ` · in ${list.name}.txt, saved as you go`,
  ];
  $(".size", view).textContent = count(list.total - list.flagged.length, "word");
  $(".about", view).textContent = about.filter(Boolean).join("");
  const isForGame = suitsGame(list.words);
  showNotes(view, [...notes, ...faults(list, isForGame)]);
  draw(view, { ...list, isForGame, fresh: change?.added }, { verb: "Remove", symbol: "×", run: (word) => remove([word]), setClue });
}

function absence(isMissing) {
  const link = { href: "#/lists", label: "See the saved lists" };
  if (!isMissing) return { text: sentence(shown.failure.message), action: { label: "Delete it", run: discard } };
  const action = { label: "Bring it back", run: undo };
  if (shown.last?.action === "delete") return { text: "This list was deleted.", action, link };
  return { text: shown.last?.action === "rename" ? "This list has been renamed." : "There is no such list.", link };
}

function faults(list, isForGame) {
  const { flagged, needs_fix, playable, gaps } = list;
  const fix = () => apply(api.fix, () => "Fixed the file.");
  const fill = () => apply((name) => api.fill(name, chosenModel()), describe);
  return [
    flagged.length > 0 && {
      text: `The safety rules now block ${named(flagged)}. Downloads and printing leave blocked words out, but the game still plays them.`,
      action: { label: "Remove blocked words", run: () => remove(flagged) },
    },
    needs_fix && {
      text: `This file was edited by hand, and the game ${playable ? "misses some of its words" : "can’t read it as it is"}.`,
      action: { label: "Fix the file", run: fix },
    },
    gapsNote(gaps, fill, !isForGame),
    ...changeNotes(list),
  ];
}

function describe({ added, removed, clued }) {
  const meanings = clued.filter((word) => !added.includes(word));
  const parts = [
    added.length > 0 && `Added ${named(added)}.`,
    removed.length > 0 && `Removed ${added.length ? "the filler " : ""}${named(removed)}.`,
    meanings.length > 0 && `Changed the meaning of ${named(meanings)}.`,
  ];
  return parts.filter(Boolean).join(" ") || "No words were changed.";
}

/** Makes a change to the list that is in view now, when its turn comes. */
function apply(make, tell = describe, target = shown) {
  return queue(async () => {
    const change = await make(target.name);
    if (!change) return null;
    target.name = change.name;
    update(target, change.list ? change : await read(change.name), change);
    notify(tell(change), { undo: change.changed && !change.undone ? () => undo(target) : undefined });
    return change;
  });
}

const remove = (words) => apply((name) => api.remove(name, words));
const setClue = (word, clue) => apply((name) => api.add(name, { clues: { [word]: clue } }));
const discard = () => apply(api.discard, () => `Deleted “${shown.title}”.`);

function undo(target = shown) {
  const make = async (name) => {
    // There is no redo, so one press too many must not cost the whole list.
    const { created } = await api.lastChange(name);
    return created ? ask($("#unmake"), () => api.undo(name)) : api.undo(name);
  };
  const tell = ({ list, undone, added, removed }) => {
    if (!list) return "Undone.";
    if (undone === "rename" || undone === "delete") return `Undone: “${list.title}” is back.`;
    const parts = [added.length > 0 && `put back ${named(added)}`, removed.length > 0 && `took out ${named(removed)}`];
    return `Undone: ${parts.filter(Boolean).join(", and ") || "the list is as it was before"}.`;
  };
  return apply(make, tell, target);
}

/** What is refused stays in the box, to be corrected. */
async function add(event) {
  event.preventDefault();
  const box = $("#add input");
  const text = box.value;
  const words = entries(text);
  const hint = words.some((entry) => /\s/.test(entry)) ? " Put commas between words; a phrase can’t be added." : "";
  const { list } = await apply((name) => api.add(name, { words }), (change) => describe(change) + hint);
  const isRefused = (entry) => !list?.words.includes(fold(entry).replace(/^\W+|\W+$/g, ""));
  if (box.value === text) box.value = words.filter(isRefused).join(", ");
}

function rename() {
  $("#rename-text").value = shown.title;
  const make = (name) => ask($("#rename"), () => api.rename(name, $("#rename-text").value));
  return apply(make, ({ list }) => `Renamed to “${list.title}”.`);
}

/** Shows what an import that began elsewhere did, once its list is in view. */
export const showChange = (change) => apply(() => change);

export function startEditor() {
  startBoard(view);
  startSharing(view, { exported: (format) => api.exportSaved(shown.name, format), settle: refresh });
  $("#add").onsubmit = reporting(add);
  $(".undo", view).onclick = reporting(() => undo());
  $(".rename", view).onclick = reporting(rename);
  $(".delete", view).onclick = reporting(discard);
  $(".import", view).onclick = reporting(() => apply(() => importFile(shown)));
  addEventListener("focus", reporting(() => view.hidden || !shown || refresh()));
}
