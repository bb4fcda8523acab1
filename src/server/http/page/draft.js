// A new list under review: its edits, the way back through them, and its keeping until it is saved.

import * as api from "./api.js";
import { GAME_LENGTHS, PER_LENGTH, gapsIn, isPlayed, ofLength } from "./game.js";
import { inBrowser, inTab } from "./storage.js";
import { count, named } from "./text.js";

const KEY = "draft:";
/** As many as a saved list can undo. */
const UNDO_DEPTH = 100;

/** The edited drafts that the browser would not keep, by key. They last until the page is left. */
const unkept = new Map();
addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());

/** Plain data, so that it can be stored. An edit replaces `state`, and all else only grows. */
export function newDraft(fields, request, { words, weak, difficulties, clues = {}, warnings, metadata }) {
  // A swap must draw from the same ranking, even if a better model has finished downloading since.
  const model_name = api.options.models.includes(metadata.model_used) ? metadata.model_used : request.model_name;
  const state = { words, swappedOut: [], own_clues: {}, isFilled: false };
  return {
    fields, weak, difficulties, clues, warnings, metadata, state,
    key: `${KEY}${Date.now()}-${metadata.seed}`,
    request: { ...request, seed: metadata.seed, model_name },
    past: [],
    /** The state that was generated or last saved, and `{ name, notes }` of that save. */
    settled: JSON.stringify(state),
    saved: null,
  };
}

export const isEdited = (draft) => JSON.stringify(draft.state) !== draft.settled;

/** The draft in view outlasts a reload. One with unsaved edits also outlasts a new topic, and the tab. */
export function keep(draft) {
  forget(draft);
  if (isEdited(draft) && !inBrowser.set(draft.key, draft)) unkept.set(draft.key, draft);
  if (inTab.get("draft")?.key === draft.key) keepInView(draft);
}

export function forget({ key }) {
  inBrowser.remove(key);
  unkept.delete(key);
}

export const keepInView = (draft) => inTab.set("draft", draft);
export const lastInView = () => inTab.get("draft");

export function editedDrafts() {
  const kept = inBrowser.keys().filter((key) => key.startsWith(KEY)).sort().map(inBrowser.get);
  return [...kept.filter(Boolean), ...unkept.values()];
}

/** The draft with the fields of a saved list. */
export function asList({ state, weak, difficulties, clues }) {
  const own = Object.entries(state.own_clues).filter(([, clue]) => clue);
  const filler = state.words.filter((word) => weak.includes(word) && !state.own_clues[word]);
  return { ...state, filler, difficulties, clues: { ...clues, ...Object.fromEntries(own) } };
}

/** The request that gives the draft's words, without those that were swapped out and `more`. */
export function requestOf({ request, state }, { more = [], isForGame = state.isFilled } = {}) {
  const unwanted = [...state.swappedOut, ...more];
  const shape = isForGame && { count: null, lengths: null, words_per_length: PER_LENGTH, include: state.words.filter(isPlayed) };
  const { include, exclude, ...rest } = { ...request, ...shape };
  return { ...rest, include: include.filter((entry) => !unwanted.includes(entry.toUpperCase())), exclude: [...exclude, ...unwanted] };
}

/** Asks for the game's quota around the draft's words. Those of other lengths are excluded, to keep out their families. */
function gameRequestOf(draft, more = []) {
  return requestOf(draft, { more: [...more, ...draft.state.words.filter((word) => !isPlayed(word))], isForGame: true });
}

/** Each edit returns `{ text, fresh }`: what it did, and the words that it brought in. */
function edit(draft, changes, text, fresh = []) {
  draft.past = [...draft.past, { state: draft.state, text }].slice(-UNDO_DEPTH);
  draft.state = { ...draft.state, ...changes };
  return { text, fresh };
}

/** Resolves to the words that `request` gives and the draft lacks, filler last, and learns their facts. */
async function offers(draft, request) {
  const next = await api.generate(request);
  // A Space that answered the first time may have failed this time.
  if (next.metadata.source !== draft.metadata.source) draft.warnings = [...new Set([...draft.warnings, ...next.warnings])];
  const words = next.words.filter((word) => !draft.state.words.includes(word));
  const weak = words.filter((word) => next.weak.includes(word));
  draft.weak = [...new Set([...draft.weak, ...weak])];
  draft.difficulties = { ...next.difficulties, ...draft.difficulties };
  draft.clues = { ...next.clues, ...draft.clues };
  return [...words.filter((word) => !weak.includes(word)), ...weak];
}

/** The same request without the unwanted words yields the same list, and the next best in their place. */
export async function swap(draft, word) {
  const { words, swappedOut, isFilled } = draft.state;
  if (!words.includes(word)) return null;
  const request = isFilled && isPlayed(word) ? gameRequestOf(draft, [word]) : requestOf(draft, { more: [word], isForGame: false });
  const fresh = (await offers(draft, request)).filter((offer) => request.count || offer.length === word.length).slice(0, 1);
  const text = fresh.length ? `Swapped ${word} for ${fresh[0]}.` : `Removed ${word}; no other word can take its place.`;
  return edit(draft, { words: words.flatMap((each) => (each === word ? fresh : each)), swappedOut: [...swappedOut, word] }, text, fresh);
}

export async function fill(draft) {
  const { words } = draft.state;
  const offered = await offers(draft, gameRequestOf(draft));
  const fresh = gapsIn(words).flatMap((gap, index) => ofLength(offered, GAME_LENGTHS[index]).slice(0, gap));
  if (!fresh.length) throw new Error("there are no more words to be had for this topic");
  return edit(draft, { words: [...words, ...fresh], isFilled: true }, `Added ${count(fresh.length, "word")}: ${named(fresh)}.`, fresh);
}

export function setClue(draft, word, clue) {
  return edit(draft, { own_clues: { ...draft.state.own_clues, [word]: clue } }, `Changed the meaning of ${word}.`);
}

export function undo(draft) {
  const last = draft.past.pop();
  if (!last) return null;
  const fresh = last.state.words.filter((word) => !draft.state.words.includes(word));
  draft.state = last.state;
  return { text: `Undone: ${last.text}`, fresh };
}
