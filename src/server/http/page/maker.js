// The view that makes a new list. Nothing is saved until the user has seen the words.

import * as api from "./api.js";
import { draw, equip, leftOut, loadSettings, warn } from "./board.js";
import { $, announce, capitalize, count, dismiss, element, inTurn, notify, reporting } from "./dom.js";

const form = $("#request");
const view = $("#result");
const queue = inTurn();

/** The list on screen: the server's result, its `request`, and the words `swappedOut`. */
let shown;
/** Withdraws the request in progress. */
let pending;

const shortName = (model) => model.split("/").at(-1);

function readForm() {
  const { proper_nouns, exclude_saved, include, exclude, ...rest } = Object.fromEntries(new FormData(form));
  const entries = (text) => text.split(/[\s,;]+/).filter(Boolean);
  return {
    ...rest,
    include: entries(include),
    exclude: entries(exclude),
    proper_nouns: Boolean(proper_nouns),
    exclude_saved: Boolean(exclude_saved),
    save: false,
  };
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
}

async function make(event) {
  event.preventDefault();
  pending?.abort();
  const mine = (pending = new AbortController());
  const request = readForm();
  dismiss();
  showProgress({ message: "choosing words" });
  setWorking(true);
  try {
    const { models } = await loadSettings();
    const result = await api.generate(request, { onProgress: showProgress, signal: mine.signal });
    // A swap must draw from the same ranking, even if a better model has finished downloading since.
    const { seed, model_used } = result.metadata;
    const model_name = models.includes(model_used) ? model_used : request.model_name;
    shown = { ...result, request: { ...request, seed, model_name }, swappedOut: [] };
  } finally {
    if (pending === mine) setWorking(false);
  }
  render();
  view.hidden = false;
  $("#result-title").focus();
  announce(`${count(shown.words.length, "word")}, with ${count(shown.warnings.length, "warning")}.`);
}

function render() {
  const { topic, seed, model_used, source } = shown.metadata;
  const weak = shown.words.filter((word) => shown.weak.includes(word)).length;
  const facts = [
    count(shown.words.length, "word") + (weak ? `, ${weak} only loosely on topic` : ""),
    source === "dictionary" ? "from the dictionary" : `from ${source === "model" ? shortName(model_used) : model_used}`,
    `seed ${seed}`,
  ];
  $("#result-title").textContent = topic;
  $(".facts", view).textContent = facts.join(" · ");
  $("#save").textContent = "Save list";
  warn(view, shown.warnings);
  draw(view, shown, { verb: "Swap", symbol: "↻", run: (word) => queue(swap.bind(null, shown, word)) });
}

function without(request, words) {
  const include = request.include.filter((entry) => !words.includes(entry.toUpperCase()));
  return { ...request, include, exclude: [...request.exclude, ...words] };
}

/** The same request without the unwanted words yields the same list, and the next best in their place. */
async function swap(list, word) {
  if (!list.words.includes(word)) return;
  const unwanted = [...list.swappedOut, word];
  const next = await api.generate(without(list.request, unwanted));
  const offers = next.words.filter((offer) => offer.length === word.length && !list.words.includes(offer));
  const fresh = offers.find((offer) => !next.weak.includes(offer)) ?? offers[0];
  if (!fresh) throw new Error(`there is no other word to put in place of ${word}`);

  // A Space that answered the first time may have failed this time.
  if (next.metadata.source !== list.metadata.source) list.warnings = [...new Set([...list.warnings, ...next.warnings])];
  list.difficulties[fresh] = next.difficulties[fresh];
  if (next.weak.includes(fresh)) list.weak.push(fresh);
  const put = (from, to, swappedOut) => {
    Object.assign(list, { words: list.words.map((each) => (each === from ? to : each)), fresh: to, swappedOut });
    render();
  };
  put(word, fresh, unwanted);
  const undo = () => queue(() => put(fresh, word, list.swappedOut.filter((each) => each !== word)));
  notify(`Swapped ${word} for ${fresh}.`, { undo });
}

async function save(list) {
  const { request, swappedOut, words, metadata } = list;
  const change = await api.save({ request: without(request, swappedOut), words, metadata });
  if (list !== shown) return;
  const problems = leftOut(change);
  warn(view, [...list.warnings, ...problems]);
  if (!problems.length) $("#save").textContent = "Saved ✓";
  notify(`Saved ${count(change.added.length, "new word")} to ${change.name}.txt.`);
}

export async function startMaker() {
  form.onsubmit = reporting(make);
  $("#save").onclick = reporting(() => queue(save.bind(null, shown)));
  $("#cancel").onclick = () => {
    pending.abort();
    announce("Cancelled.");
    $("#topic").focus();
  };
  for (const example of document.querySelectorAll(".examples button")) {
    example.onclick = () => {
      $("#topic").value = example.textContent;
      form.requestSubmit();
    };
  }
  equip(view, () => ({ topic: shown.metadata.topic, words: shown.words }));

  const { models, remote } = await loadSettings();
  if (remote) $("#model option").textContent = "The remote Space";
  const label = (model) => (model === "dictionary" ? "Dictionary (no model)" : shortName(model));
  $("#model").append(...models.map((model) => element("option", { value: model }, label(model))));
}
