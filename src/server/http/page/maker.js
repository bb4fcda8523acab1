// The view that makes a new list. Nothing is saved until the user has seen the words.

import * as api from "./api.js";
import { draw, startBoard, suitsGame } from "./board.js";
import { $, element, entitle, inTurn, linkTo } from "./dom.js";
import * as drafts from "./draft.js";
import { fillForm, requestFrom, startForm, typed } from "./form.js";
import { gapsIn } from "./game.js";
import { changeNotes, gapsNote, generationNotes, showNotes } from "./notes.js";
import { announce, button, dismiss, notify, reporting } from "./notice.js";
import { save } from "./saving.js";
import { startSharing } from "./sharing.js";
import { capitalize, count, shortName } from "./text.js";

const view = $("#result");
const queue = inTurn();

/** The draft on screen. */
let shown;
/** Withdraws the request in progress. */
let pending;

export function showMaker() {
  const kept = !shown && drafts.lastInView();
  if (kept) fillForm(kept.fields);
  shown ||= kept;
  render();
}

function showProgress({ message, done, total }) {
  $("#progress-text").textContent = `${capitalize(message)}…`;
  if (done && total) $("#progress").value = done / total;
  else $("#progress").removeAttribute("value");
}

function setWorking(isWorking) {
  $("#working").hidden = !isWorking;
  $("#welcome").hidden = isWorking || Boolean(shown);
  view.inert = isWorking;
  if (isWorking) $("#working").scrollIntoView({ block: "nearest" });
}

async function make() {
  pending?.abort();
  const mine = (pending = new AbortController());
  const fields = typed();
  const request = requestFrom(fields);
  dismiss();
  showProgress({ message: "choosing words" });
  setWorking(true);
  let result;
  try {
    await api.loadOptions();
    result = await api.generate(request, { onProgress: showProgress, signal: mine.signal });
  } finally {
    if (pending === mine) setWorking(false);
  }
  open(drafts.newDraft(fields, request, result));
  announce(`${count(result.words.length, "word")}, with ${count($(".notes", view).childElementCount, "note")}.`);
}

function open(draft) {
  drafts.keepInView((shown = draft));
  render();
  $("#result-title").focus();
}

function render(fresh) {
  drawUnsaved();
  if (!$("#maker").hidden) entitle(shown && `${shown.metadata.topic} (new list)`);
  if (!shown) return;
  const draft = shown;
  const list = drafts.asList(draft);
  const { topic, seed, model_used, source } = draft.metadata;
  const isSaved = draft.saved && !drafts.isEdited(draft);
  const isForGame = list.isFilled || (!draft.request.count && suitsGame(list.words));
  const origin = source === "dictionary" ? "the dictionary" : source === "model" ? shortName(model_used) : model_used;
  const filler = list.filler.length ? `, ${list.filler.length} of them filler` : "";
  view.hidden = false;
  $("#welcome").hidden = true;
  $("#result-title").textContent = topic;
  $(".size", view).textContent = count(list.words.length, "word");
  $(".about", view).textContent = `${filler} · from ${origin} · seed ${seed}`;
  $("#save").textContent = isSaved ? "Saved ✓" : "Save list";
  $(".undo", view).ariaDisabled = !draft.past.length;
  showNotes(view, [
    ...(isSaved ? draft.saved.notes : []),
    ...generationNotes(draft),
    gapsNote(gapsIn(list.words), () => change(draft, drafts.fill), !isForGame),
  ]);
  draw(view, { ...list, fresh, isForGame }, {
    verb: "Swap",
    symbol: "↻",
    run: (word) => change(draft, drafts.swap, word),
    setClue: (word, clue) => change(draft, drafts.setClue, word, clue),
  });
}

/** The other lists that were edited and not saved. */
function drawUnsaved() {
  const others = drafts.editedDrafts().filter(({ key }) => key !== shown?.key);
  const reopen = (draft) => {
    dismiss();
    fillForm(draft.fields);
    open(draft);
  };
  const discard = (draft) => {
    drafts.forget(draft);
    drawUnsaved();
    notify(`Discarded “${draft.metadata.topic}”.`, { undo: () => (drafts.keep(draft), drawUnsaved()) });
  };
  const item = (draft) => {
    const { topic } = draft.metadata;
    const label = `Discard ${topic}`;
    return element("li", {}, button(() => reopen(draft), {}, topic), button(() => discard(draft), { "aria-label": label, title: label }, "×"));
  };
  $("#unsaved").hidden = !others.length;
  $("#unsaved ul").replaceChildren(...others.map(item));
}

function change(draft, edit, ...values) {
  return queue(async () => {
    const done = await edit(draft, ...values);
    if (!done) return;
    drafts.keep(draft);
    render(done.fresh);
    if (draft === shown) notify(done.text, { undo: draft.past.length ? () => change(draft, drafts.undo) : undefined });
  });
}

async function saveDraft(draft) {
  const outcome = await save(draft);
  if (!outcome) return;
  const { name, text, changed } = outcome;
  const mark = (marks) => {
    drafts.keep(Object.assign(draft, marks));
    render();
  };
  const { settled, saved } = draft;
  const undo = async () => {
    await api.undo(name);
    mark({ settled, saved });
    notify("The save was undone.");
  };
  const notes = [{ text, link: { href: linkTo(name), label: "Open the saved list" }, isQuiet: true }, ...changeNotes(outcome)];
  mark({ settled: JSON.stringify(draft.state), saved: { name, notes } });
  notify(text, { undo: changed ? () => queue(undo) : undefined });
}

function exported(format) {
  const { words, filler, clues } = drafts.asList(shown);
  const { topic, level, spelling } = shown.request;
  return api.exportUnsaved({ topic, format, words, filler, clues, level, spelling });
}

export function startMaker() {
  startForm(reporting(make));
  startBoard(view);
  startSharing(view, { exported, settle: () => queue(() => {}) });
  $("#save").onclick = reporting(() => queue(saveDraft.bind(null, shown)));
  $(".undo", view).onclick = reporting(() => change(shown, drafts.undo));
  $("#cancel").onclick = () => {
    pending.abort();
    announce("Cancelled.");
    $("#topic").focus();
  };
  addEventListener("storage", drawUnsaved);
}
