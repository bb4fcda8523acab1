// The words of a list, new or saved, with their meanings.

import * as api from "./api.js";
import { $, ask, element } from "./dom.js";
import { GAME_LENGTHS, isPlayed, lengthName, ofLength } from "./game.js";
import { button } from "./notice.js";
import { inBrowser } from "./storage.js";
import { capitalize, count } from "./text.js";

/** Until the user has chosen, a list of up to this many words shows its meanings. */
const SHORT_LIST = 40;

const MARKS = {
  flagged: ["blocked", "The safety rules now block it, so downloads and printing leave it out"],
  filler: ["filler", "Only loosely on topic: it is here to fill the list"],
};

let wantsMeanings = inBrowser.get("meanings");

/** Whether the words are, or are on their way to being, a list for the game. */
export const suitsGame = (words) =>
  GAME_LENGTHS.every((length) => ofLength(words, length).length) && 4 * words.filter(isPlayed).length >= 3 * words.length;

/**
 * Draws `list` in `view`: in the game's three columns if `isForGame`, and otherwise in its own order. Each word has a
 * button that calls `run(word)`, and a new meaning goes to `setClue(word, text)`. The focus keeps its place.
 */
export function draw(view, list, actions) {
  const board = $(".board", view);
  const buttons = () => [...board.querySelectorAll("button")];
  const place = buttons().indexOf(document.activeElement);
  const group = (title, words, kind) => {
    const heading = title && element("h2", {}, title, " ", element("span", {}, count(words.length, "word")));
    const rows = element("ul", {}, ...words.map((word) => row(word, list, actions)));
    return element("section", { class: `card ${kind}`, "aria-label": title ?? "Words" }, heading, rows);
  };
  const columns = list.isForGame ? GAME_LENGTHS : [];
  const rest = list.words.filter((word) => !columns.includes(word.length));
  board.replaceChildren(
    ...columns.map((length) => group(capitalize(lengthName(length)), ofLength(list.words, length), "column")),
    ...(rest.length ? [group(list.isForGame ? "Other lengths" : null, rest, "wide")] : []),
  );
  showMeanings(view, wantsMeanings ?? list.words.length <= SHORT_LIST);
  for (const first of board.querySelectorAll("li:first-child")) makeTabStop(first);
  if (place >= 0) (buttons()[place] ?? [...board.querySelectorAll(".act")].at(-1))?.focus({ preventScroll: true });
}

function levelOf(difficulty) {
  const [least, most] = api.options.medium_difficulty;
  if (difficulty < least) return "easy";
  return difficulty <= most ? "medium" : "hard";
}

function row(word, list, { verb, symbol, run, setClue }) {
  const difficulty = list.difficulties[word];
  const level = levelOf(difficulty);
  const mark = Object.keys(MARKS).find((mark) => list[mark]?.includes(word));
  const [clue, isOwn] = [list.clues[word], Boolean(list.own_clues[word])];
  const bar = element("span", { class: "bar", title: `Difficulty ${difficulty.toFixed(2)} of 1` });
  bar.style.setProperty("--difficulty", difficulty);
  const label = `${verb} ${word}`;
  const meaning = { class: `meaning ${isOwn ? "own" : clue ? "" : "none"}`, tabindex: -1, title: `Edit the meaning of ${word}` };
  return element(
    "li",
    { class: [level, mark, list.fresh?.includes(word) && "fresh"].filter(Boolean).join(" ") },
    element(
      "div",
      {},
      element("span", { class: "name" }, element("b", { class: "word" }, word), " ", mark && element("span", { class: "tag", title: MARKS[mark][1] }, MARKS[mark][0])),
      bar,
      element("span", { class: "level" }, level),
      button(() => run(word), { class: "act", tabindex: -1, "aria-label": label, title: label }, symbol),
    ),
    button(() => editClue(word, clue ?? "", isOwn, setClue), meaning, clue ?? "Add a meaning"),
  );
}

async function editClue(word, clue, isOwn, setClue) {
  $("#clue-word").textContent = word;
  $("#clue-text").value = clue;
  $("#clue-clear").hidden = !isOwn;
  const text = await ask($("#clue"), (choice) => (choice === "clear" ? "" : $("#clue-text").value.trim()));
  if (text !== undefined && text !== clue && (text || isOwn)) await setClue(word, text);
}

function showMeanings(view, areShown) {
  $(".meanings input", view).checked = areShown;
  $(".board", view).classList.toggle("terse", !areShown);
}

/** Tab stops at one row of each column, where there would be 75; the arrow keys move within. */
function makeTabStop(item) {
  for (const each of item.parentNode.querySelectorAll("button")) each.tabIndex = item.contains(each) ? 0 : -1;
}

export function startBoard(view) {
  $(".meanings input", view).onchange = ({ target }) => {
    inBrowser.set("meanings", (wantsMeanings = target.checked));
    showMeanings(view, wantsMeanings);
  };
  const board = $(".board", view);
  board.addEventListener("keydown", (event) => move(board, event));
  board.addEventListener("focusin", ({ target }) => makeTabStop(target.closest("li")));
}

function move(board, event) {
  // A held Enter would go on to act on the word that takes this one's place.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  const kind = event.target.matches(".act") ? ".act" : ".meaning";
  const grid = [...board.querySelectorAll("ul")].map((column) => [...column.querySelectorAll(kind)]);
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
