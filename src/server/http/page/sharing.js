// Downloading and printing the list in view.

import { $, element } from "./dom.js";
import { notify, reporting } from "./notice.js";
import { sentence } from "./text.js";

/** How long a download has to start before its data is freed. */
const DOWNLOAD_MS = 60_000;

/** Gives `view` its download menu and print button. `settle` brings the view up to date before either is used. */
export function startSharing(view, { exported, settle }) {
  $(".actions", view).append($("#sharing").content.cloneNode(true));
  $(".print", view).onclick = reporting(async () => {
    await settle();
    print();
  });

  const menu = $(".menu", view);
  const close = () => {
    menu.open = false;
    $("summary", menu).focus();
  };
  menu.onkeydown = (event) => void (event.key === "Escape" && close());
  addEventListener("click", (event) => (menu.open &&= menu.contains(event.target)));
  for (const button of menu.querySelectorAll("button")) {
    button.onclick = reporting(async () => {
      close();
      await settle();
      const { name, blob, warning } = await exported(button.value);
      const href = URL.createObjectURL(blob);
      element("a", { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
      const advice = button.value === "worksheet" ? " Open it to print it." : "";
      notify(`Downloaded ${name}.${advice}${warning ? ` ${sentence(warning)}` : ""}`, { isProblem: Boolean(warning) });
    });
  }
}
