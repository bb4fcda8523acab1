// Saving a new list, and asking what to do when there is already one of that name.

import * as api from "./api.js";
import { $, ask } from "./dom.js";
import { asList, requestOf } from "./draft.js";
import { count, fold, named } from "./text.js";

/** The saved list that a name or topic means. The server knows best, but takes some topics for paths. */
async function existing(name) {
  const [lists, found] = await Promise.all([api.lists(), api.read(name).catch(() => null)]);
  if (lists.some((list) => list.name === found?.name)) return found;
  const namesake = lists.find(({ title }) => title.toLowerCase() === name.toLowerCase());
  return namesake && api.read(namesake.name);
}

function send(draft, save_as, replace) {
  const { words, filler, own_clues } = asList(draft);
  return api.save({ request: { ...requestOf(draft), save_as, replace }, words, filler, clues: own_clues, metadata: draft.metadata });
}

/** Resolves to the server's change with a `text` that says what the list now holds; or to nothing, if cancelled. */
export async function save(draft) {
  const list = await existing(draft.saved?.name ?? draft.metadata.topic);
  const change = await (list ? choose(draft, list) : send(draft));
  return change && { ...change, text: describe(change, change.name === list?.name) };
}

function choose(draft, list) {
  const { words, swappedOut } = draft.state;
  const others = list.words.filter((word) => !words.includes(word));
  const unwanted = others.filter((word) => [...swappedOut, ...draft.request.exclude.map(fold)].includes(word));
  const theirs = named([...new Set([...unwanted, ...others])]);
  const isStricter = draft.request.audience === "kids" && list.audience !== "kids";
  $("#clash-title").textContent = `“${list.title}” is already saved, with ${count(list.total, "word")}`;
  $("#if-replaced").textContent = `It will hold just the ${count(words.length, "word")} on screen${others.length ? `, and lose ${theirs}` : ""}.`;
  $("#if-added").textContent = [
    `It gains up to ${count(words.filter((word) => !list.words.includes(word)).length, "new word")}, and keeps its own`,
    unwanted.length ? `, even ${named(unwanted)}, which you left out.` : ".",
    isStricter && others.length ? " Those were not chosen for young kids." : "",
  ].join("");
  $("#new-name").value = "";
  // Enter would otherwise press the form's first button, which is Replace.
  $("#new-name").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    $("#clash [value=new]").click();
  };
  return ask($("#clash"), async (choice) => {
    if (choice !== "new") return send(draft, list.name, choice === "replace");
    const name = $("#new-name").value.trim();
    if (!name) throw new Error("give the new list a name");
    if (await existing(name)) throw new Error(`there is already a list named “${name}”`);
    return send(draft, name);
  });
}

function describe({ list, added, removed }, didExist) {
  const holds = count(list.total, "word");
  if (!didExist) return `Saved ${holds} as “${list.title}”.`;
  return `Saved. “${list.title}” now holds ${holds}: ${added.length} added, ${removed.length} removed.`;
}
