// A game that its maker has shared, and printing.

import { button } from "../common/button.js";
import { confirmed, dialog } from "../common/dialog.js";
import { _, pgettext } from "../common/language.js";
import { html, saveAs } from "../common/page.js";
import { toast } from "../common/toast.js";
import { complain } from "./link.js";
import { call } from "./typed.js";

/** @typedef {{id: string, url: string, qr: string, name: string, label: string, mine: boolean}} Share */

const PRINTING_SECONDS = 180;
const LETTER_REGIONS = /^(BZ|CA|CL|CO|CR|GT|MX|NI|PA|PH|PR|SV|US|VE)$/;

/** @param {Response} response */
const read = (response) => response.blob();

/** Ask for the paper size, and download the PDF. @param {string} route @param {string} name */
export function printGame(route, name) {
  /** @param {string} page */
  const download = (page) => async () =>
    saveAs(await call(route, { query: { page }, read, seconds: PRINTING_SECONDS }), `${name || "tearsim"}.pdf`);
  const sizes = Object.entries({ [pgettext("paper size", "Letter")]: download("letter"), A4: download("a4") });
  if (LETTER_REGIONS.test(new Intl.Locale(navigator.language).maximize().region ?? "")) sizes.reverse();
  const help = html("p", {}, _("You get a PDF of the sheet, cards and rules. Print it on both sides, at actual size."));
  return dialog(_("Print"), help, Object.fromEntries(sizes), { className: "question" });
}

/** @param {Share} share */
export function sharePanel({ id, url, qr, name, mine }) {
  const download = () => call(`shares/${id}/file`, { read }).then((file) => saveAs(file, `${name || "tearsim"}.json`));
  async function takeDown() {
    if (!(await confirmed(_("Take this game down?"), _("Take it down"), _("Its link will stop working.")))) return;
    await call(`shares/${id}/remove`, { body: {} });
    addEventListener("hashchange", () => toast(_("The game has been taken down.")), { once: true });
    location.hash = "#/home";
  }
  const buttons = [
    button(_("Print"), () => printGame(`shares/${id}/pdf`, name)),
    button(_("Download"), () => download().catch(complain)),
    mine && button(_("Take it down"), () => takeDown().catch(complain)),
  ];
  return html(
    "section",
    { class: "panel stack invite share" },
    html("div", { class: "row more" }, buttons),
    html("img", { src: qr, alt: _("QR code of the link") }),
    html("a", { href: url, translate: "no" }, url),
  );
}

/** Links to the games that this visitor has shared; false if there are none. */
export async function ownShares() {
  /** @type {{shares: Share[]}} */
  const { shares } = await call("shares");
  const links = shares.map(({ id, name }) => html("a", { href: `#/shared/${id}` }, html("bdi", {}, name || id)));
  return links.length > 0 && [html("h3", {}, _("Your shared games")), html("div", { class: "row links" }, links)];
}
