// What set-up and practice both choose: the sheet, the deck, real paper and a handicap.
import { _, N_, ngettext, pgettext, formatNumber } from "../common/language.js";
import { fetchSheet } from "./requests.js";
import { button } from "../common/button.js";
import { openDialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { checkbox, select } from "./controls.js";
import { becomeHost, call, insist, link } from "./link.js";

const UPLOAD_SECONDS = 120;
const BUILT_IN = new Map([["meadow", N_("Meadow")], ["den", N_("Den")], ["built-in", N_("The built-in cards")], [null, N_("The sheet’s usual cards")]]);
export const REAL_PAPER = { minutes: 2, from_edge: true, neck: true, meter: true };

/** What the server offers. Filled before any screen is shown. */
export const shelves = {};

export async function loadShelves() {
  Object.assign(shelves, await insist("site"));
}

/** The sheet's drawing and the deck's cards. */
export const openBox = ({ sheet, deck, layout = "" }) => fetchSheet("preview", { sheet, deck: deck ?? "", layout });

/** The choices, with the sheet or deck on offer in place of one that the server does not have. */
export function available(choices) {
  const pick = (what, labels) => (labels.includes(choices[what]) ? choices[what] : shelves.offered[what]);
  return { ...choices, sheet: pick("sheet", shelves.sheets), deck: pick("deck", [null, ...shelves.decks]) };
}

export const report = (title, text) => openDialog(title, "report", html("p", {}, text));

async function upload(what, file, { sheet }, change) {
  try {
    await becomeHost();
    const { label, warnings } = await call(`upload/${what}`, { query: { name: file.name, sheet }, body: file, seconds: UPLOAD_SECONDS });
    await loadShelves();
    change({ [what]: label });
    if (warnings.length) report(_("About this file"), warnings.join("\n"));
  } catch (refusal) {
    if (!refusal.code) throw refusal;
    report(_("This file can’t be used"), refusal.message);
  }
}

function picker(what, labels, accept, choices, change, sheetName) {
  const onchange = () => input.files.length && upload(what, input.files[0], choices, change).then(() => (input.value = ""));
  const input = html("input", { type: "file", accept, hidden: true, "data-upload": what, onchange });
  const options = labels.map((label) => [label, BUILT_IN.has(label) ? _(BUILT_IN.get(label)) : label]);
  if (!labels.includes(choices[what])) options.push([choices[what], sheetName || choices[what]]); // a shared game
  return html(
    "div",
    { class: "picker" },
    select(what === "sheet" ? _("Sheet") : _("Deck"), options, choices[what], (label) => change({ [what]: label })),
    link.view.may_host && [button(_("Own file…"), () => input.click(), { key: `own ${what}`, "aria-label": what === "sheet" ? _("Own sheet file") : _("Own deck file") }), input],
  );
}

/** `change` gets the choices that differ. */
export const boxFields = (choices, change, sheet) => [
  picker("sheet", shelves.sheets, ".json,.svg", choices, change, sheet?.name),
  picker("deck", [null, ...shelves.decks], ".json,.csv,.xlsx,.ods", choices, change),
];

export function paperFields(chosen, change, rules) {
  const choices = { ...chosen, from_edge: chosen.from_edge ?? rules.from_edge };
  const { neck } = shelves.paper;
  const field = (key, label, hint) => checkbox(label, hint, choices[key], (on) => change({ [key]: on }));
  const isByTheBook = !choices.from_edge && !choices.neck && !choices.meter;
  const turnAll = () => change({ from_edge: isByTheBook, neck: isByTheBook, meter: isByTheBook });
  return html(
    "fieldset",
    { class: "stack" },
    html("legend", {}, _("House rules")),
    field("from_edge", _("Start at an edge"), _("A tear starts at an edge or an earlier tear.")),
    field("neck", _("No thin necks"), _("A piece needs paper {width} mm wide between its icons.", { width: neck })),
    field("meter", _("Tearing meter"), _("You may tear {length} mm in a round.", { length: Math.round(meterOf(choices, rules)) })),
    html("div", { class: "row" }, button(_("By the book"), turnAll, { "aria-pressed": String(isByTheBook) }), html("small", { class: "faint" }, _("None of the three"))),
  );
}

export const meterOf = ({ minutes }, rules) => shelves.paper.speed * 60 * (minutes ?? shelves.paper.longest) * rules.meter_scale;

export const minuteWords = (minutes) => ngettext("{count} minute", "{count} minutes", minutes);

export const handWords = (hand) => ({ steady: _("Steady hand"), average: _("Average hand"), shaky: _("Shaky hand"), child: _("Child’s hand") })[hand];

export function handField(hand, onPick) {
  const hands = shelves.hands.map(({ name, sigma }) => [name, `${handWords(name)} (±${formatNumber(sigma)} mm)`]);
  return select(_("Handicap"), [[null, pgettext("handicap", "None")], ...hands], hand, onPick);
}
