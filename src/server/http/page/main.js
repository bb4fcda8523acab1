// Starts the page, and shows the view that the address names: #/, #/lists or #/lists/NAME.

import * as api from "./api.js";
import { $, entitle, linkTo } from "./dom.js";
import { showChange, showEditor, startEditor } from "./editor.js";
import { showLibrary, startLibrary } from "./library.js";
import { showMaker, startMaker } from "./maker.js";
import { dismiss, reporting } from "./notice.js";

let current;

async function show() {
  const [, section, name] = location.hash.split("/");
  const previous = current;
  current = section !== "lists" ? "maker" : name ? "editor" : "library";
  for (const dialog of document.querySelectorAll("dialog[open]:not(#unlock)")) dialog.close();
  for (const id of ["maker", "library", "editor"]) $(`#${id}`).hidden = id !== current;
  $("#to-maker").setAttribute("aria-current", current === "maker" ? "page" : "false");
  $("#to-library").setAttribute("aria-current", current === "maker" ? "false" : "page");
  entitle(current === "maker" ? "" : "Saved lists");
  dismiss();
  scrollTo(0, 0);
  $(current === "maker" ? "#topic" : `#${current} h1`).focus();

  const { hash } = location;
  await api.loadOptions();
  if (hash !== location.hash) return;
  if (current === "maker") showMaker();
  if (current === "library") await showLibrary(previous === "editor");
  if (current === "editor") await showEditor(decodeURIComponent(name));
}

const route = reporting(show, { label: "Try again", run: () => route() });

/** The first click of two may move another word, or another button, under the pointer. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(.undo)")) return;
  event.preventDefault();
  event.stopPropagation();
}

function undoByKey(event) {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey && !event.repeat;
  const button = $(`#${current} .undo`);
  if (isUndo && !event.target.closest("input, dialog") && button?.offsetParent) button.click();
}

history.scrollRestoration = "manual";
$("#dismiss").onclick = dismiss;
addEventListener("click", ignoreSecondClick, true);
addEventListener("keydown", undoByKey);
addEventListener("hashchange", route);
startMaker();
startEditor();
startLibrary(async (change) => {
  history.pushState(null, "", linkTo(change.name));
  await route();
  await showChange(change);
});
route();
