// The form that asks for a list.

import * as api from "./api.js";
import { $, element } from "./dom.js";
import { inBrowser } from "./storage.js";
import { entries, shortName } from "./text.js";

const form = $("#request");
const fields = form.elements;

export const chosenModel = () => fields.model_name.value || null;

/** The fields as they were typed, which `fillForm` puts back. */
export const typed = () => Object.fromEntries(new FormData(form));

export function requestFrom({ proper_nouns, exclude_saved, include, exclude, ...rest }) {
  return {
    ...Object.fromEntries(Object.entries(rest).filter(([, value]) => value)),
    include: entries(include),
    exclude: entries(exclude),
    proper_nouns: Boolean(proper_nouns),
    exclude_saved: Boolean(exclude_saved),
    clues: true,
    save: false,
  };
}

export function fillForm(values) {
  for (const field of form.querySelectorAll("[name]")) {
    if (field.type === "checkbox") field.checked = field.name in values;
    else if (field.name in values) field.value = values[field.name];
  }
  if (fields.model_name.selectedIndex < 0) fields.model_name.value = "";
  showDefaults();
}

/** A total takes the place of the quota for each length, and allows any length. */
function showDefaults() {
  const hasCount = fields.count.value !== "";
  fields.words_per_length.disabled = hasCount;
  fields.count.placeholder = `${fields.words_per_length.value || fields.words_per_length.defaultValue} per length`;
  fields.lengths.placeholder = hasCount ? "Any" : "4-6";
}

function listModels() {
  const { models, remote } = api.options;
  const option = (model) => element("option", { value: model }, model === "dictionary" ? "Dictionary (no model)" : shortName(model));
  fields.model_name.replaceChildren(element("option", { value: "" }, remote ? "The remote Space" : "Automatic"), ...models.map(option));
}

export function startForm(submit) {
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  // A browser cannot point to a bad field that is folded away, and would say nothing.
  form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  form.oninput = showDefaults;
  fields.spelling.value = inBrowser.get("spelling") ?? "us";
  fields.spelling.onchange = () => inBrowser.set("spelling", fields.spelling.value);
  for (const example of document.querySelectorAll(".examples button")) {
    example.onclick = () => {
      fields.topic.value = example.textContent;
      form.requestSubmit();
    };
  }
  addEventListener("options", listModels);
  showDefaults();
}
