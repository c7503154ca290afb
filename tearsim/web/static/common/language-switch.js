// The button that changes this device's language.
import { button, signButton } from "./button.js";
import { openDialog } from "./dialog.js";
import { _, chooseLanguage, currentLanguage, offeredLanguages } from "./language.js";
import { html } from "./page.js";

const GLOBE = "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18";

/** @param {() => unknown} redraw Called once another language is loaded. @param {string} [path] As for `loadLanguage`. */
export function languageSwitch(redraw, path) {
  function open() {
    const choices = Object.entries(offeredLanguages()).map(([code, name]) => {
      const choose = async () => {
        const before = currentLanguage();
        await chooseLanguage(code, path);
        node.close();
        if (currentLanguage() !== before) await redraw();
      };
      return button(name, choose, { lang: code, "aria-pressed": String(code === currentLanguage()) });
    });
    const note = html(
      "p",
      { class: "faint" },
      _("The translations were made by a language model, and may have mistakes."),
    );
    const node = openDialog(_("Language"), "question", html("div", { class: "stack" }, choices), note);
  }
  return signButton(GLOBE, _("Language"), open, { key: "language" });
}
