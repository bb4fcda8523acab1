// What a new list and a saved one share: three columns of words, warnings, downloads and printing.

import * as api from "./api.js";
import { $, count, element, reporting, sentence } from "./dom.js";

const GAME_LENGTHS = { 4: "Four letters", 5: "Five letters", 6: "Six letters" };
/** How long a download has to start before its data is freed. */
const DOWNLOAD_MS = 60_000;

let settings;

/** The server's options, fetched once they are first needed. */
export async function loadSettings() {
  return (settings ??= await api.options());
}

function levelOf(difficulty) {
  const [least, most] = settings.medium_difficulty;
  if (difficulty < least) return "easy";
  return difficulty <= most ? "medium" : "hard";
}

/**
 * Draws `list` in `view`. Each word has one button, which `action` describes as `{ verb, symbol, run }`.
 * If a word's button had the focus, the button now in its place takes it.
 */
export function draw(view, list, action) {
  const buttons = () => [...view.querySelectorAll(".board button")];
  const place = buttons().indexOf(document.activeElement);
  const columns = Object.entries(GAME_LENGTHS).map(([length, title]) => {
    const words = list.words.filter((word) => word.length === Number(length));
    const heading = element("h2", {}, title, " ", element("span", {}, count(words.length, "word")));
    const rows = element("ul", {}, ...words.map((word) => row(word, list, action)));
    return element("section", { class: "card", "aria-label": title }, heading, rows);
  });
  $(".board", view).replaceChildren(...columns);
  // One stop for Tab in each column, where there would be 75; the arrow keys move within.
  for (const first of view.querySelectorAll(".board li:first-child button")) first.tabIndex = 0;
  if (place >= 0) (buttons()[place] ?? buttons().at(-1))?.focus();
}

function row(word, list, action) {
  const difficulty = list.difficulties[word];
  const level = levelOf(difficulty);
  const isWeak = list.weak?.includes(word);
  const label = `${action.verb} ${word}`;
  const button = element("button", { type: "button", tabindex: -1, "aria-label": label, title: label }, action.symbol);
  button.onclick = reporting(async () => {
    item.classList.add("busy");
    await action.run(word).finally(() => item.classList.remove("busy"));
  });
  const bar = element("span", { class: "bar", title: `Difficulty ${difficulty.toFixed(2)} of 1` });
  bar.style.setProperty("--difficulty", difficulty);
  const item = element(
    "li",
    { class: [level, isWeak ? "weak" : "", word === list.fresh ? "fresh" : ""].join(" ") },
    element("b", { class: "word" }, word),
    isWeak ? element("span", { class: "tag", title: "Only loosely on topic: it is here to fill the list" }, "weak") : "",
    bar,
    element("span", { class: "level" }, level),
    button,
  );
  return item;
}

export function warn(view, warnings) {
  $(".warnings", view).replaceChildren(...warnings.map((text) => element("li", {}, sentence(text))));
}

/** What a change to a saved list did not do, as warnings. */
export const leftOut = (change) => [
  ...(change.warnings ?? []),
  ...change.skipped.map(({ text, reason }) => `Skipped “${text}”: ${reason}`),
];

/** Gives `view` its download menu, print button and arrow keys. `current` returns `{ topic, words }`. */
export function equip(view, current) {
  $(".actions", view).append($("#sharing").content.cloneNode(true));
  $(".print", view).onclick = () => print();

  const menu = $(".menu", view);
  const close = () => {
    menu.open = false;
    $("summary", menu).focus();
  };
  menu.onkeydown = (event) => void (event.key === "Escape" && close());
  addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  for (const button of menu.querySelectorAll("button")) {
    button.onclick = reporting(async () => {
      close();
      const { topic, words } = current();
      const { name, blob } = await api.exported(topic, words, button.value);
      const href = URL.createObjectURL(blob);
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
    });
  }

  const board = $(".board", view);
  board.addEventListener("keydown", (event) => move(board, event));
  board.addEventListener("focusin", ({ target }) => {
    for (const button of target.closest("ul")?.querySelectorAll("button") ?? []) button.tabIndex = button === target ? 0 : -1;
  });
}

function move(board, event) {
  const grid = [...board.querySelectorAll("ul")].map((column) => [...column.querySelectorAll("button")]);
  const x = grid.findIndex((column) => column.includes(event.target));
  const y = grid[x]?.indexOf(event.target);
  const steps = {
    ArrowUp: [x, y - 1],
    ArrowDown: [x, y + 1],
    ArrowLeft: [x - 1, y],
    ArrowRight: [x + 1, y],
    Home: [x, 0],
    End: [x, Infinity],
  };
  if (x < 0 || !(event.key in steps) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [toX, toY] = steps[event.key];
  grid[toX]?.[Math.min(toY, grid[toX].length - 1)]?.focus();
}
