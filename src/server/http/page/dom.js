// Small helpers for the document. Text always goes in as text: the page's policy forbids parsing it as HTML.

/** How long a notice with nothing to act on stays. */
const NOTICE_MS = 8000;

export const $ = (selector, within = document) => within.querySelector(selector);

export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sentence = (text) => capitalize(text) + (/[.!?]$/.test(text) ? "" : ".");

/** Tells a screen reader what the eye can already see. */
export function announce(text) {
  $("#announcer").textContent = text;
}

let noticeTimer;

/** Shows one message at the foot of the window, with a way back if `undo` is given. */
export function notify(text, { undo, isProblem = false } = {}) {
  dismiss();
  $("#notice-text").textContent = text;
  $("#notice").classList.toggle("problem", isProblem);
  $("#notice").hidden = false;
  $("#undo").hidden = !undo;
  $("#undo").onclick = reporting(() => {
    dismiss();
    return undo();
  });
  announce(text);
  if (!undo && !isProblem) noticeTimer = setTimeout(dismiss, NOTICE_MS);
}

export function dismiss() {
  clearTimeout(noticeTimer);
  $("#notice").hidden = true;
}

/** Wraps a handler so that its failure is shown, unless the user cancelled it. */
export function reporting(handler) {
  return async (...values) => {
    try {
      await handler(...values);
    } catch (error) {
      if (error.name !== "AbortError") notify(sentence(error.message), { isProblem: true });
    }
  };
}

/** Returns a function that runs tasks one after another, so that each sees what the last one did. */
export function inTurn() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}
