// Small helpers for the document. Text always goes in as text: the page's policy forbids parsing it as HTML.

import { sentence } from "./text.js";

export const $ = (selector, within = document) => within.querySelector(selector);

/** A child that is false, null or undefined is left out. */
export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter(Boolean));
  return node;
}

/**
 * Shows a dialog until its form has been submitted with success, and resolves to what `submit` made of the pressed
 * button's value; or to undefined, if it was cancelled. A failure is shown in the dialog, with what was typed intact.
 */
export function ask(dialog, submit) {
  const problem = $(".problem", dialog);
  problem.textContent = "";
  dialog.showModal();
  return new Promise((resolve) => {
    let work;
    $(".cancel", dialog).onclick = () => dialog.close();
    // The event comes late, by when the dialog may be asking again.
    dialog.onclose = () => dialog.open || resolve(work);
    $("form", dialog).onsubmit = async (event) => {
      event.preventDefault();
      if (work) return;
      try {
        const answer = await (work = Promise.resolve(event.submitter.value).then(submit));
        dialog.close();
        resolve(answer);
      } catch (error) {
        work = undefined;
        problem.textContent = sentence(error.message);
      }
    };
  });
}

/** Returns a function that runs tasks one after another, so that each sees what the last one did. */
export function inTurn() {
  let last = Promise.resolve();
  return (task) => (last = last.then(task, task));
}

export const linkTo = (name) => `#/lists/${encodeURIComponent(name)}`;

export function entitle(title) {
  document.title = title ? `${title} · Wrdler` : "Wrdler";
}
