// Making the game in the site's queue, and what to do with it then: print it, play it, share it.

import { button, primary } from "../common/button.js";
import { cardNode } from "../common/cards.js";
import { confirmed } from "../common/dialog.js";
import { _, formatList, ngettext } from "../common/language.js";
import { html, Refusal, saveAs } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { iconArt, svg } from "../draw/art.js";
import { backgroundNodes } from "../draw/paper.js";
import { isReading, orderedDrawings } from "./drawings.js";
import { ask } from "./typed.js";
import { keep, kept } from "./work.js";

/** @import { Categories } from "./drawings.js" */
/** @typedef {{id: string, url: string, qr: string, name: string}} Share */

const RETRY_MILLISECONDS = 2000;

/** The last answer about the job, or why it failed. @type {{ahead?: number, fraction?: number, problem?: string}} */
let news = {};

/** @param {Categories} categories */
function order(categories) {
  const words = Object.entries(categories)
    .map(([name]) => [name, [kept(`word/${name}`)?.trim(), kept(`words/${name}`) ?? ""]])
    .filter(([, [word]]) => word);
  return {
    title: kept("title") ?? "",
    author: kept("author") ?? "",
    preset: kept("preset") ?? "kids",
    words: Object.fromEntries(words),
    drawings: orderedDrawings(),
  };
}

/** Changes whenever the order does, and is much shorter. @param {Categories} categories */
const stamp = (categories) =>
  JSON.stringify(order(categories), (key, value) => (key === "picture" ? value.length : value));

let isFollowing = false;

/** Asks after the job until it ends. It runs on while the phone sleeps or is offline. @param {() => void} redraw */
export async function followJob(redraw) {
  if (isFollowing) return;
  isFollowing = true;
  for (let job = kept("job"); job; job = kept("job")) {
    try {
      const answer = await ask(`api/jobs/${job.id}`);
      news = answer.state === "done" ? {} : answer;
      if (answer.state === "done" && kept("job")?.id === job.id) {
        keep({ job: null, game: { ...answer.result, job: job.id, stamp: job.stamp } });
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      news = { problem: error.code === "cancelled" ? "" : error.message };
      if (["offline", "busy", "too-many"].includes(error.code)) {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
      } else keep({ job: null });
    }
    redraw();
  }
  isFollowing = false;
}

/** The button that makes the game, or how far that has come. @param {Categories} categories @param {() => void} redraw */
export function makingNodes(categories, redraw) {
  const problem = html("p", { class: "problem", role: "alert" }, news.problem);
  if (kept("job")) {
    const { ahead, fraction } = news;
    const state = ahead
      ? ngettext("Waiting: {count} game is ahead of yours.", "Waiting: {count} games are ahead of yours.", ahead)
      : _("Balancing the game. It takes a few minutes, and you can leave this page and come back.");
    const stop = button(_("Stop"), () => ask(`api/jobs/${kept("job").id}/stop`, { body: {} }));
    return [html("p", { role: "status" }, state), html("progress", { value: fraction }), problem, stop];
  }

  async function make() {
    const made = stamp(categories);
    const { job } = await ask("api/game", { body: order(categories) });
    keep({ job: { id: job, stamp: made } });
    news = {};
    redraw();
    followJob(redraw);
  }

  const drawn = orderedDrawings().map(({ category }) => category);
  const missing = Object.entries(categories).flatMap(([name, [, many]]) => (drawn.includes(name) ? [] : [many]));
  const game = kept("game");
  const isStale = game && game.stamp !== stamp(categories);
  if (game?.finished && !isStale) return [];
  const notes = [
    drawn.length && missing.length && _("Built-in pictures will be used for: {list}.", { list: formatList(missing) }),
    isStale && _("The game below doesn’t have your latest changes."),
    game && !game.finished && _("The game below is not fully balanced."),
  ];
  return [
    notes.filter(Boolean).map((note) => html("p", { class: "note" }, note)),
    problem,
    primary(game ? _("Make the game again") : _("Make the game"), make, { disabled: !drawn.length || isReading() }),
  ];
}

/** @param {Record<string, any>} sheet @param {"front" | "back"} side */
function face(sheet, side) {
  const [left, top, right, bottom] = sheet.bounds;
  const icons = sheet.icons.filter((/** @type {{side: string}} */ icon) => icon.side === side);
  return svg(
    "svg",
    { viewBox: `${left} ${top} ${right - left} ${bottom - top}`, "aria-hidden": "true" },
    ...backgroundNodes(sheet, side),
    ...icons.map((/** @type {object} */ icon) => iconArt(sheet, icon)),
  );
}

/** @param {() => string} paper @param {(() => Promise<void>) | null} onShared Null where the site shares nothing. */
export function gameNodes(paper, onShared) {
  const game = kept("game");
  if (!game) return [];
  const { sheet, cards } = game;
  const body = new Blob([game.file], { type: "application/json" });

  async function print() {
    const pdf = await ask(`api/game-pdf?page=${paper()}`, { body, read: (response) => response.blob() });
    saveAs(pdf, `${sheet.name}.pdf`);
  }

  async function play() {
    const name = encodeURIComponent(`${sheet.name.replace(/[/\\]/g, " ")}.json`);
    const { label } = await ask(`api/upload/sheet?name=${name}`, { body });
    location.href = siteUrl(`play/#/play/${encodeURIComponent(label)}`);
  }

  async function share() {
    const { shares } = await ask("api/shares");
    const key = `shared/${game.job}`;
    if (!shares.some((/** @type {Share} */ { id }) => id === kept(key))) {
      keep({ [key]: (await ask("api/shares", { body })).id });
    }
    await onShared?.();
  }

  const deck = cards.map((/** @type {object} */ card) => cardNode(sheet, card));
  return [
    html("h3", {}, sheet.name),
    html("div", { class: "pair faces" }, face(sheet, "front"), face(sheet, "back")),
    html("details", {}, html("summary", {}, _("Cards")), html("div", { class: "deck" }, deck)),
    html(
      "div",
      { class: "row choices" },
      primary(_("Play"), play),
      button(_("Get the PDF"), print),
      onShared && button(_("Share"), share),
    ),
    html("p", { class: "faint" }, _("Print at 100%, on both sides. Each player needs a sheet to tear.")),
    button(_("Save the game’s file"), () => saveAs(body, `${sheet.name}.json`), { class: "quiet" }),
  ];
}

/** @param {Share[]} shares @param {() => Promise<void>} onRemoved */
export function shareNodes(shares, onRemoved) {
  /** @param {Share} share */
  function shareNode({ id, url, qr, name }) {
    async function remove() {
      if (!(await confirmed(_("Take this game down? Its link will stop working."), _("Take down")))) return;
      await ask(`api/shares/${id}/remove`, { body: {} });
      await onRemoved();
    }
    const link = html("a", { href: url }, url);
    return html(
      "div",
      { class: "boxed stack share" },
      html("h3", {}, name),
      link,
      html("img", { src: qr, alt: "" }),
      button(_("Take down"), remove),
    );
  }
  const about = html("p", {}, _("Anyone with the link can play or print the game. It is not listed anywhere."));
  return shares.length ? [html("h2", {}, _("Your shared games")), about, shares.map(shareNode)] : [];
}
