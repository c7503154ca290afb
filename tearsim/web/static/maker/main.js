// The make-a-game page: print the drawing page, photograph it, mend and name the drawings, and make the game.

import { button, primary } from "../common/button.js";
import { confirmed } from "../common/dialog.js";
import { _, loadLanguage } from "../common/language.js";
import { languageSwitch } from "../common/language-switch.js";
import { isSupported } from "../common/old-browser.js";
import { html, Refusal, saveAs } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { toast } from "../common/toast.js";
import { addPhotographs, drawDrawings, photographNodes, readPhotographs } from "./drawings.js";
import { capitalised, choiceField, textField } from "./fields.js";
import { followJob, gameNodes, makingNodes, shareNodes } from "./game.js";
import { ask, fill } from "./typed.js";
import { forget, kept, openWork } from "./work.js";

/** @import { Categories } from "./drawings.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {{paper: string, categories: Categories}} */
let choices;
let canShare = false;

/** The parts that change while the page is open. */
const [photographs, making, game] = [0, 1, 2].map(() => html("div", { class: "stack" }));
const drawings = html("div", { class: "drawings" });
const shares = html("section", { class: "panel stack" });

const paper = () => kept("paper") ?? choices.paper;

/** @type {(title: string, ...content: unknown[]) => HTMLElement} */
const step = (title, ...content) => html("section", { class: "panel stack step" }, html("h2", {}, title), content);

/** @type {(label: string, field: Node) => HTMLElement} */
const labelled = (label, field) => html("label", { class: "stack" }, label, field);

function redraw() {
  fill(photographs, photographNodes(redraw), 0);
  drawDrawings(drawings, choices.categories, redraw);
  const nodes = makingNodes(choices.categories, redraw);
  // The bar moves by itself, so that Stop is not replaced under a finger.
  const bar = nodes.find((node) => node instanceof HTMLProgressElement);
  const value = bar?.getAttribute("value");
  bar?.removeAttribute("value");
  fill(making, nodes, 0);
  if (value) making.querySelector("progress")?.setAttribute("value", value);
  if (game.dataset.job !== String(kept("game")?.job)) {
    game.dataset.job = String(kept("game")?.job);
    fill(game, gameNodes(paper, canShare ? () => showShares(true) : null));
  }
}

async function showShares(isNew = false) {
  if (!canShare) return;
  fill(shares, shareNodes((await ask("api/shares")).shares, showShares));
  if (isNew) shares.scrollIntoView({ behavior: "smooth" });
}

function printStep() {
  const papers = [
    ["a4", "A4"],
    ["letter", _("US Letter")],
  ];
  async function download() {
    saveAs(await ask(`api/drawing-page?page=${paper()}`, { read: (response) => response.blob() }), "drawing-page.pdf");
  }
  return step(
    _("Print and draw"),
    html("p", {}, _("Draw one big thing in each box, and colour it in. Boxes may stay empty.")),
    html(
      "div",
      { class: "row choices" },
      button(_("Get the drawing page"), download),
      choiceField("paper", _("Paper"), papers, choices.paper),
    ),
  );
}

function photographStep() {
  const onchange = () => {
    addPhotographs([...picker.files], redraw);
    picker.value = "";
  };
  const picker = html("input", {
    type: "file",
    accept: "image/*,.heic,.heif,.pdf",
    multiple: true,
    hidden: true,
    onchange,
  });
  return step(
    _("Take a photograph"),
    html("p", {}, _("Photograph the whole page, with all four corner squares. Several pages can make one game.")),
    picker,
    primary(_("Add a photograph"), () => picker.click(), { key: "photograph" }),
    photographs,
    drawings,
  );
}

function namingStep() {
  const words = Object.entries(choices.categories).map(([name, [one, many]]) =>
    html(
      "div",
      { class: "pair" },
      textField(`word/${name}`, capitalised(one), { placeholder: one, autocapitalize: "none" }),
      textField(`words/${name}`, capitalised(many), { placeholder: many, autocapitalize: "none" }),
    ),
  );
  const styles = [
    ["kids", _("Children")],
    ["meadow", _("Teens and adults")],
  ];
  return step(
    _("Name the game"),
    labelled(_("Title"), textField("title", _("Title"), { placeholder: _("Our Game") })),
    labelled(_("Made by"), textField("author", _("Made by"), { maxlength: 100 })),
    labelled(_("Players"), choiceField("preset", _("Players"), styles, "kids")),
    html(
      "details",
      {},
      html("summary", {}, _("Your own words for the categories")),
      html("div", { class: "stack" }, words),
    ),
  );
}

async function startAgain() {
  if (!(await confirmed(_("Remove these drawings and this game, and start a new one?"), _("Start again")))) return;
  const job = kept("job");
  forget("");
  build();
  if (job) await ask(`api/jobs/${job.id}/stop`, { body: {} });
}

function build() {
  document.title = _("Make a game");
  drawings.replaceChildren();
  delete game.dataset.job;
  const home = html("a", { href: siteUrl("play/"), "aria-label": _("Home") }, "←");
  const more = [
    button(_("Start again"), startAgain),
    html("a", { class: "button", href: siteUrl("editor/") }, _("Full editor")),
  ];
  main.replaceChildren(
    html("header", {}, home, html("h1", {}, _("Make a game")), languageSwitch(load)),
    printStep(),
    photographStep(),
    namingStep(),
    step(_("Print and play"), making, game),
    shares,
    html("div", { class: "row choices" }, more),
  );
  redraw();
}

async function load() {
  const [site, given] = await Promise.all([ask("api/site"), ask(`api/choices?locale=${navigator.language}`)]);
  [canShare, choices] = [site.sharing, given];
  build();
  readPhotographs(redraw);
  followJob(redraw);
  await showShares();
}

function onChangeElsewhere() {
  if (!choices) return;
  build();
  followJob(redraw);
}

addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message);
});
main.addEventListener("input", redraw);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  addPhotographs([...(event.dataTransfer?.files ?? [])], redraw);
});
if (isSupported) Promise.all([loadLanguage(), openWork(onChangeElsewhere)]).then(load);
