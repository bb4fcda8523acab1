// The view of every saved list.

import * as api from "./api.js";
import { $, element, linkTo } from "./dom.js";
import { needs } from "./game.js";
import { importFile } from "./importer.js";
import { reporting } from "./notice.js";
import { inTab } from "./storage.js";
import { count, fold, sentence } from "./text.js";

const byTitle = new Intl.Collator(undefined, { numeric: true });

let summaries = [];

/** `isReturn` is true on coming back from a list, which restores the search, the scrolling and the focus. */
export async function showLibrary(isReturn) {
  const place = (isReturn && inTab.get("place")) || { filter: "", top: 0 };
  $("#filter").value = place.filter;
  summaries = (await api.lists()).sort((one, other) => byTitle.compare(one.title, other.title));
  drawLibrary();
  if ($("#library").hidden || !place.href) return;
  [...$("#lists").querySelectorAll("a")].find((link) => link.href === place.href)?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}

function drawLibrary() {
  const terms = fold($("#filter").value).split(/\s+/);
  const matches = summaries.filter(({ name, title }) => terms.every((term) => fold(`${title} ${name}`).includes(term)));
  $("#lists").replaceChildren(...matches.map(card));
  $("#no-lists").hidden = matches.length > 0;
  $("#no-lists").textContent = summaries.length ? "No list has that name." : "Nothing here yet. Make a new list and save it, or import a file.";
}

function card({ name, title, total, filler, flagged, audience, gaps, needs_fix, playable, problem }) {
  const facts = [count(total, "word") + (filler.length ? `, ${filler.length} of them filler` : ""), audience === "kids" && "for young kids"];
  const obstacle = () => {
    if (gaps.some(Boolean)) return `For the game it needs ${needs(gaps)}.`;
    return needs_fix ? "Its file needs fixing before the game can play it." : sentence(problem);
  };
  const link = element(
    "a",
    { class: "card", href: linkTo(name) },
    element("b", {}, title),
    element("span", { class: "facts" }, facts.filter(Boolean).join(" · ")),
    element("span", { class: playable ? "ready" : "unready" }, playable ? "✓ Ready to play" : obstacle()),
    flagged.length > 0 && element("span", { class: "problem" }, `It has ${count(flagged.length, "blocked word")}.`),
  );
  link.onclick = () => void inTab.set("place", { filter: $("#filter").value, top: scrollY, href: link.href });
  return element("li", {}, link);
}

/** `onImport` is given the change that an import made. */
export function startLibrary(onImport) {
  $("#filter").oninput = drawLibrary;
  $("#library .import").onclick = reporting(async () => {
    const change = await importFile();
    if (change) await onImport(change);
  });
}
