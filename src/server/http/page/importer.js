// Importing a file, with a preview of what would be read from it.

import * as api from "./api.js";
import { $, ask, element } from "./dom.js";
import { changeNotes, showNotes } from "./notes.js";
import { count, named, sentence } from "./text.js";

/** The server's limit on a request. */
const MAX_BYTES = 1 << 20;
/** How long typing must pause before the preview follows it. */
const PAUSE_MS = 300;
/** The server would take only the game's lengths. */
const ANY_LENGTH = "3-15";

const dialog = $("#import");
const form = $("form", dialog);
const fields = form.elements;

/** The list that the dialog was opened for, if any. */
let into;
/** Counts the previews, so that only the latest is shown. */
let latest = 0;
let timer;

function upload(query) {
  const [file] = fields.file.files;
  if (file.size > MAX_BYTES) throw new Error(`${file.name} is over 1 MB, which is too large to import here`);
  const name = into?.name ?? fields.list.value.trim();
  if (!name) throw new Error("give the list a name");
  return api.upload(name, file, { column: fields.column.value, lengths: fields.lengths.value.trim() || ANY_LENGTH, ...query });
}

/** Resolves to the change, or to nothing if it was cancelled. With no `list`, the user names one. */
export function importFile(list) {
  into = list;
  form.reset();
  $(".title", dialog).textContent = list ? `Import into “${list.title}”` : "Import a file";
  fields.list.closest("label").hidden = Boolean(list);
  form.oninput = ({ target }) => {
    clear();
    if (target === fields.file) chooseFile();
    timer = setTimeout(preview, target.type === "text" ? PAUSE_MS : 0);
  };
  offerColumns([]);
  clear();
  return ask(dialog, () => upload());
}

function chooseFile() {
  offerColumns([]);
  // A name that the user typed is kept. Changing the default shows only in a field that they have not touched.
  fields.list.defaultValue = fields.file.files[0]?.name.replace(/\.\w+$/, "") ?? "";
}

/** Nothing can be imported until its preview is on screen. */
function clear() {
  latest++;
  clearTimeout(timer);
  fields.confirm.disabled = true;
  fields.confirm.textContent = "Import";
  $("#preview").hidden = true;
  $(".problem", dialog).textContent = "";
}

async function preview() {
  if (!fields.file.files.length) return;
  const mine = latest;
  try {
    const reading = await upload({ dry_run: true });
    if (mine === latest) showPreview(reading);
  } catch (error) {
    // The cause may be in the choice of column, and the rest of its message is about the command line.
    const [cause, advice] = error.message.split(/[;,] [^;]*--column/);
    const all = advice === undefined ? null : await upload({ dry_run: true, column: "all" }).catch(() => ({ columns: [] }));
    if (mine !== latest) return;
    if (all) offerColumns(all.columns.length ? all.columns : ["The first on each line"]);
    $(".problem", dialog).textContent = sentence(cause) + (all ? " Choose the column that has the words." : "");
  }
}

function offerColumns(columns) {
  const chosen = columns.length ? fields.column.value : "";
  const choices = [["", "Automatic"], ...columns.map((heading, index) => [index + 1, heading]), ["all", "All columns"]];
  fields.column.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
  fields.column.value = chosen;
  fields.column.closest("label").hidden = !columns.length;
}

function showPreview(reading) {
  const { words, clues, added, clued, list, columns, read_columns, clue_columns } = reading;
  if (columns.length > 1) offerColumns(columns);
  const from = (headings) => (headings.length ? ` from ${named(headings.map((heading) => `“${heading}”`))}` : "");
  const meanings = Object.keys(clues).length;
  $("#preview > p").textContent = [
    `${count(words.length, "word")}${from(read_columns)}`,
    meanings ? `, and ${count(meanings, "meaning")}${from(clue_columns)}. ` : ". ",
    list ? `“${list.title}” has ${count(list.total, "word")}, and gains ${added.length}.` : "They make a new list.",
  ].join("");
  $("#preview dl").replaceChildren(...words.map((word) => element("div", {}, element("dt", {}, word), element("dd", {}, clues[word]))));
  $("#preview dl").classList.toggle("terse", !meanings);
  showNotes(dialog, changeNotes(reading));
  $("#preview").hidden = false;
  fields.confirm.disabled = !added.length && !clued.length;
  fields.confirm.textContent = `Import ${count(words.length, "word")}`;
}
