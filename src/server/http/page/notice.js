// The one message at the foot of the window, which says what just happened.

import { $, element } from "./dom.js";
import { sentence } from "./text.js";

/** How long a notice with nothing to act on stays. */
const NOTICE_MS = 8000;

let timer;

/** Tells a screen reader what the eye can already see. */
export function announce(text) {
  $("#announcer").textContent = text;
}

/** `action` is `{ label, run }`, and `undo` is short for the commonest one. */
export function notify(text, { undo, action = undo && { label: "Undo", run: undo }, isProblem = false } = {}) {
  dismiss();
  $("#notice-text").textContent = text;
  $("#notice").classList.toggle("problem", isProblem);
  $("#notice").hidden = false;
  $("#notice-action").hidden = !action;
  $("#notice-action").textContent = action?.label;
  $("#notice-action").onclick = reporting(() => {
    dismiss();
    return action.run();
  });
  announce(text);
  if (!action && !isProblem) timer = setTimeout(dismiss, NOTICE_MS);
}

export function dismiss() {
  clearTimeout(timer);
  $("#notice").hidden = true;
}

/** Wraps a handler so that its failure is shown, with `action` if there is one, unless the user cancelled it. */
export function reporting(handler, action) {
  return async (...values) => {
    try {
      await handler(...values);
    } catch (error) {
      if (error.name !== "AbortError") notify(sentence(error.message), { action, isProblem: true });
    }
  };
}

/** A button that shows that it is at work, and takes no second press meanwhile. */
export function button(run, attributes, ...children) {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.onclick = reporting(async () => {
    if (node.classList.contains("busy")) return;
    node.classList.add("busy");
    try {
      await run();
    } finally {
      node.classList.remove("busy");
    }
  });
  return node;
}
