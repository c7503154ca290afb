// What set-up and practice both choose: the sheet, the deck, real paper and a handicap.
import { button } from "../common/button.js";
import { openDialog } from "../common/dialog.js";
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { checkbox, select } from "./controls.js";
import { becomeHost, call, insist, link } from "./link.js";

const UPLOAD_SECONDS = 120;
export const REAL_PAPER = { minutes: 2, from_edge: true, neck: true, meter: true };

/** What the server offers. Filled before any screen is shown. */
export const shelves = {};

export async function loadShelves() {
  Object.assign(shelves, await insist("shelves"));
}

/** The sheet's drawing and the deck's cards. */
export const openBox = ({ sheet, deck, layout = "" }) => insist("box", { query: { sheet, deck: deck ?? "", layout }, seconds: UPLOAD_SECONDS });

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
    if (warnings.length) report(`About this ${what}`, warnings.join("\n"));
  } catch (refusal) {
    if (!refusal.code) throw refusal;
    report(`This ${what} can’t be used`, refusal.message);
  }
}

function picker(what, labels, accept, choices, change) {
  const onchange = () => input.files.length && upload(what, input.files[0], choices, change).then(() => (input.value = ""));
  const input = html("input", { type: "file", accept, hidden: true, "data-upload": what, onchange });
  const options = labels.map((label) => [label, label === null ? "The sheet’s usual cards" : label.includes(".") ? label : titled(label)]);
  return html(
    "div",
    { class: "picker" },
    select(titled(what), options, choices[what], (label) => change({ [what]: label })),
    link.view.may_host && [button("Own file…", () => input.click(), { key: `own ${what}`, "aria-label": `Own ${what} file` }), input],
  );
}

/** `change` gets the choices that differ. */
export const boxFields = (choices, change) => [
  picker("sheet", shelves.sheets, ".json,.svg", choices, change),
  picker("deck", [null, ...shelves.decks], ".json,.csv,.xlsx,.ods", choices, change),
];

export function paperFields(choices, change) {
  const { neck, speed, longest } = shelves.paper;
  const field = (key, label, hint) => checkbox(label, hint, choices[key], (on) => change({ [key]: on }));
  const isByTheBook = !choices.from_edge && !choices.neck && !choices.meter;
  const turnAll = () => change({ from_edge: isByTheBook, neck: isByTheBook, meter: isByTheBook });
  return html(
    "fieldset",
    { class: "stack" },
    html("legend", {}, "House rules for real paper"),
    field("from_edge", "Start at an edge", "or at an earlier tear"),
    field("neck", "No thin necks", `a piece needs paper ${neck} mm wide between its icons`),
    field("meter", "Tearing meter", `${meterOf(choices)} mm a round: ${speed} mm a second${choices.minutes ? "" : `, as for ${longest} minutes`}`),
    html("div", { class: "row" }, button("By the book", turnAll, { "aria-pressed": String(isByTheBook) }), html("small", { class: "faint" }, "None of the three")),
  );
}

export const meterOf = ({ minutes }) => shelves.paper.speed * 60 * (minutes ?? shelves.paper.longest);

export const handWords = (hand) => (hand === "child" ? "child’s hand" : `${hand} hand`);

export function handField(hand, onPick) {
  const hands = shelves.hands.map(({ name, sigma }) => [name, `${titled(handWords(name))}, ${sigma} mm wobble`]);
  return select("Handicap", [[null, "None"], ...hands], hand, onPick);
}
