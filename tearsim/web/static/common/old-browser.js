// A message in place of a blank page. Load it by a script tag of its own: an old browser can't parse the other scripts.
import { _, loadLanguage } from "./language.js";

/** Safari has both since 15.4, Chrome since 97 and Firefox since 104. */
export const isSupported = "HTMLDialogElement" in globalThis && "findLast" in Array.prototype;

if (!isSupported) {
  loadLanguage().then(() => {
    const message = document.createElement("p");
    message.className = "panel";
    message.textContent = _("This browser is too old for tearsim. Update it, or use another device.");
    document.body.textContent = "";
    document.body.append(message);
  });
}
