// Starts the page, and shows the view that the address names: #/, #/lists or #/lists/NAME.

import { $, dismiss, reporting } from "./dom.js";
import { showEditor, showLibrary, startLibrary } from "./library.js";
import { startMaker } from "./maker.js";

async function route() {
  const [, section, name] = location.hash.split("/");
  const current = section !== "lists" ? "maker" : name ? "editor" : "library";
  for (const id of ["maker", "library", "editor"]) $(`#${id}`).hidden = id !== current;
  $("#to-maker").setAttribute("aria-current", current === "maker" ? "page" : "false");
  $("#to-library").setAttribute("aria-current", current === "maker" ? "false" : "page");
  document.title = current === "maker" ? "Wrdler" : "Saved lists · Wrdler";
  dismiss();
  $(current === "maker" ? "#topic" : `#${current} h1`).focus();
  if (current === "library") await showLibrary();
  if (current === "editor") await showEditor(decodeURIComponent(name));
}

$("#dismiss").onclick = dismiss;
addEventListener("hashchange", reporting(route));
startLibrary();
reporting(route)();
reporting(startMaker)();
