// The views of what has been saved: every list, and one list to edit.

import * as api from "./api.js";
import { draw, equip, leftOut, loadSettings, warn } from "./board.js";
import { $, capitalize, count, element, inTurn, notify, reporting, sentence } from "./dom.js";

const editor = $("#editor");
const queue = inTurn();

let summaries = [];
/** The name of the list that the editor is for, and that list once it has come. */
let wanted, shown;

const titleOf = (name) => name.split("_").map(capitalize).join(" ");

export async function showLibrary() {
  summaries = await api.lists();
  drawLibrary();
}

function drawLibrary() {
  const filter = $("#filter").value.trim().toLowerCase();
  const matches = summaries.filter(({ name }) => `${name} ${titleOf(name)}`.toLowerCase().includes(filter));
  $("#lists").replaceChildren(...matches.map(card));
  $("#no-lists").hidden = matches.length > 0;
  $("#no-lists").textContent = summaries.length ? "No list has that name." : "Nothing here yet. Make a new list and save it.";
}

function card({ name, counts, playable, problem }) {
  const [four, five, six] = counts;
  const link = element(
    "a",
    { class: "card", href: `#/lists/${encodeURIComponent(name)}` },
    element("b", {}, titleOf(name)),
    element("span", { class: "facts" }, `${count(four + five + six, "word")}: ${four} of four letters, ${five} of five, ${six} of six`),
    element("span", { class: playable ? "ready" : "unready" }, playable ? "✓ Ready to play" : sentence(problem)),
  );
  return element("li", {}, link);
}

export async function showEditor(name) {
  wanted = name;
  shown = null;
  $("h1", editor).textContent = titleOf(name);
  for (const part of [".facts", ".warnings", ".board"]) $(part, editor).replaceChildren();
  await refresh(name, []);
}

async function refresh(name, warnings) {
  const [list] = await Promise.all([api.read(name), loadSettings()]);
  if (name !== wanted) return;
  shown = list;
  $(".facts", editor).textContent = `${count(list.words.length, "word")} in ${list.name}.txt · changes are saved as you make them`;
  warn(editor, [...warnings, ...leftOut(list)]);
  draw(editor, list, { verb: "Remove", symbol: "×", run: (word) => remove(name, word) });
}

function remove(name, word) {
  return queue(async () => {
    await refresh(name, leftOut(await api.remove(name, [word])));
    notify(`Removed ${word}.`, { undo: () => add(name, [word]) });
  });
}

function add(name, words) {
  return queue(async () => {
    const change = await api.add(name, words);
    await refresh(name, leftOut(change));
    notify(change.added.length ? `Added ${change.added.join(", ")}.` : "No new words were added.");
  });
}

export function startLibrary() {
  $("#filter").oninput = drawLibrary;
  $("#add").onsubmit = reporting(async (event) => {
    event.preventDefault();
    await add(wanted, $("#add input").value.split(/[\s,;]+/).filter(Boolean));
    $("#add").reset();
  });
  equip(editor, () => ({ topic: titleOf(wanted), words: shown?.words ?? [] }));
}
