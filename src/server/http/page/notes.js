// The notes above a list. The server writes for those who call it, so its warnings are put in a teacher's words here.

import { $, element } from "./dom.js";
import { needs } from "./game.js";
import { button } from "./notice.js";
import { sentence, shortName } from "./text.js";

/** The warnings about where the words came from. Each gives the cause in a plain clause. */
const SOURCE_WARNINGS = [
  [/^This list is from the dictionary.*?, because (.+?)[:.] /s, (cause) => cause],
  [/^Used the dictionary instead of the Space/, () => "the remote Space gave no list"],
  [/^\S+ is not available: (.+?)\.(?: |$)/s, (cause, model) => `${model} is not available: ${cause}`],
  [/^\S+ had to be made ready again/, () => "it could be made ready again after a fault"],
];

/** The page's own names for what the server's warnings mention. */
const REWORDINGS = [
  // The page never asks a generation to save, so this would only contradict its Save button.
  [/ and was not saved(?=, because)/, ""],
  [/Call again/, "Try again"],
  [/\b(with|of) include(?: or selected_file)?\b/g, "$1 “Words to include”"],
  [/\bof exclude\b/, "of “Words to leave out”"],
  [/, and are marked weak/, ""],
  [/^\S+\.txt(?= still has)/, "The saved list"],
];

const reworded = (text) => REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), text);

/** A note is `{ text, details, action, link, isQuiet }`, of which only `text` is needed. */
export function showNotes(view, notes) {
  const list = $(".notes", view);
  const hadFocus = list.contains(document.activeElement);
  list.replaceChildren(...notes.filter(Boolean).map(drawNote));
  if (hadFocus) $(".title", view).focus();
}

function drawNote({ text, details, action, link, isQuiet }) {
  return element(
    "li",
    { class: isQuiet ? "quiet" : "" },
    element("p", {}, text, link && " ", link && element("a", { href: link.href }, link.label)),
    action && button(action.run, {}, action.label),
    details && element("details", {}, element("summary", {}, "Details"), ...details.map((line) => element("p", {}, line))),
  );
}

/** However many models failed, they make one sentence. */
export function generationNotes({ warnings, metadata }) {
  const isDictionary = metadata.source === "dictionary";
  const causeIn = (warning) => {
    const [pattern, explain] = SOURCE_WARNINGS.find(([pattern]) => pattern.test(warning)) ?? [];
    return explain?.(pattern.exec(warning)[1], isDictionary ? "the language model" : "a better model");
  };
  const onSource = warnings.filter(causeIn);
  const notes = warnings.filter((warning) => !causeIn(warning)).map((warning) => ({ text: sentence(reworded(warning)) }));
  if (!onSource.length) return notes;
  const source = isDictionary ? "the built-in dictionary" : shortName(metadata.model_used);
  const text = `These words come from ${source}, because ${causeIn(onSource.at(-1))}.`;
  return [{ text, details: onSource.map(reworded), isQuiet: true }, ...notes];
}

/** What a change to a saved list did not do, or what its file has besides words. */
export function changeNotes({ warnings = [], skipped, generation }) {
  const skips = skipped.map(({ text, reason }) => `Skipped “${text}”: ${reason}.`);
  return [
    ...(generation ? generationNotes(generation).filter((note) => note.details) : []),
    ...warnings.map((warning) => ({ text: sentence(reworded(warning)) })),
    ...(skips.length > 3 ? [{ text: `Skipped ${skips.length} entries.`, details: skips }] : skips.map((text) => ({ text }))),
  ];
}

/** `isQuiet` is for a list that was not made for the game. */
export function gapsNote(gaps, fill, isQuiet) {
  const text = `The game can’t play this list: it needs ${needs(gaps)}.`;
  return gaps.some(Boolean) && { text, action: { label: "Fill the gaps", run: fill }, isQuiet };
}
