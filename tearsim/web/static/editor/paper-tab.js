// The Paper tab: the sheet's shape, its backgrounds, and scans to place icons over.

import { button } from "../common/button.js";
import { html } from "../common/page.js";
import { titled } from "../common/parts.js";
import { choice, field, numberBox, sign, signButton } from "./controls.js";
import { tidy, withPage } from "./edits.js";
import { SHAPES, withShape } from "./outline.js";
import { turnedScan, turnOf } from "./scan-turning.js";
import { editSheet } from "./sheet-form.js";
import { chooseButton, upload } from "./uploads.js";

/** @import { OutlineTool } from "./outline.js" */
/** @import { Desk, Draft, Json } from "./types.js" */

const SIDES = ["front", "back"];
const HINTS = {
  points: "Drag a point to move it, or drag a side to add a point.",
  draw: "Click point after point, or drag for a curve. End on the first point.",
};

/** @type {(title: string, ...content: unknown[]) => HTMLElement} */
const section = (title, ...content) => html("section", { class: "stack" }, html("h2", {}, title), content);

/**
 * The draft with one key of its `background` or `scans` set, or removed if there is no value.
 * @type {(draft: Draft, part: string, key: string, value?: unknown) => Draft}
 */
export function withPart(draft, part, key, value) {
  const entries = Object.entries({ ...draft.paper[part], [key]: value }).filter(([, kept]) => kept);
  return { ...draft, paper: { ...draft.paper, [part]: entries.length ? Object.fromEntries(entries) : undefined } };
}

/**
 * @param {Desk} desk
 * @param {OutlineTool} tool
 * @param {Json} board
 */
export function paperTab(desk, tool, board) {
  const scans = SIDES.map((side) => scanControls(desk, board, side));
  const words = "A scan of a printed sheet lies under the icons at true size. It is saved, but never printed.";
  return html(
    "div",
    { class: "stack sections live" },
    shapeSection(desk, tool, board),
    backgroundSection(desk, board),
    section("Scans", html("p", { class: "faint" }, words), scans),
  );
}

/** @type {(desk: Desk, tool: OutlineTool, board: Json) => HTMLElement} */
function shapeSection(desk, tool, board) {
  const about = html("span", {});
  /** @param {string} mode */
  const begin = (mode) => () => {
    tool.setMode(mode);
    board.element.focus({ preventScroll: true });
  };
  const shapes = Object.entries(SHAPES).map(([name, shape]) => button(name, () => desk.change(withShape(desk, shape))));
  const resting = html(
    "div",
    { class: "stack" },
    button([about, sign("pen")], () => editSheet(desk), {
      class: "summary",
      "aria-label": "Name, page size and words",
    }),
    html(
      "div",
      { class: "pair" },
      button("Draw an outline", begin("draw")),
      button("Move its points", begin("points")),
    ),
    html("div", { class: "trio" }, shapes),
  );
  const hint = html("p", { class: "finding remedy" });
  const remove = button("Remove point", () => tool.removePoint());
  const done = button("Done", () => tool.finish(), { class: "primary" });
  const working = html("div", { class: "stack" }, hint, html("div", { class: "pair" }, remove, done));
  desk.on("outlining", () => {
    [resting.hidden, working.hidden] = [Boolean(tool.mode), !tool.mode];
    hint.textContent = tool.mode === "draw" ? HINTS.draw : HINTS.points;
    remove.toggleAttribute("disabled", !tool.canRemove);
  });
  desk.on("draft", () => {
    const [left, top, right, bottom] = desk.view.bounds;
    about.textContent = `${desk.draft.paper.name || "Untitled sheet"}, ${tidy(right - left)} × ${tidy(bottom - top)} mm`;
  });
  return section("Name and shape", resting, working);
}

/**
 * @param {Desk} desk
 * @param {Json} board
 */
function backgroundSection(desk, board) {
  const names = desk.stock.sceneries.map((/** @type {string} */ name) => [name, titled(name)]);
  const scenery = /** @type {HTMLSelectElement} */ (choice([["", "Automatic"], ...names]));
  scenery.addEventListener("change", () =>
    desk.change({ ...desk.draft, paper: { ...desk.draft.paper, scenery: scenery.value || undefined } }),
  );
  const pictures = SIDES.map((side) => {
    const choose = chooseButton(
      [sign("picture"), `${titled(side)}…`],
      { accept: desk.stock.pictures },
      async ([file]) => {
        const { data } = await upload("background", file);
        desk.change(withPart(desk.draft, "background", side, data));
        board.setSide(side);
      },
    );
    choose.ariaLabel = `Picture for the ${side}`;
    const remove = signButton("bin", `Remove the ${side} picture`, () =>
      desk.change(withPart(desk.draft, "background", side)),
    );
    desk.on("draft", () => remove.toggleAttribute("hidden", !desk.draft.paper.background?.[side]));
    return html("div", { class: "go-on" }, choose, remove);
  });
  desk.on("draft", () => {
    scenery.value = desk.draft.paper.scenery ?? "";
  });
  const own = html("div", { class: "field" }, html("span", {}, "Or a picture of your own"));
  own.append(html("div", { class: "pair" }, pictures));
  return section("Background", field("Scenery", scenery), own);
}

/** @type {(desk: Desk, scan: () => Json, put: (scan: Json) => void) => HTMLElement} */
function turnControls(desk, scan, put) {
  let queue = Promise.resolve();
  /** Turns wait for each other, or a quick second click would be lost. @param {() => Json} change */
  const turn = (change) => {
    const work = async () => {
      const before = scan();
      const after = before && (await turnedScan(before, change(), desk.view.bounds));
      if (after && before === scan()) put(after);
    };
    queue = queue.then(work, work);
  };
  /** @param {number} step */
  const quarter = (step) => () => turn(() => ({ quarters: (turnOf(scan()).quarters + step) % 4 }));
  const box = /** @type {HTMLInputElement} */ (numberBox(0, { min: -45, max: 45, step: 0.1, required: true }));
  box.addEventListener("change", () => {
    const skew = box.valueAsNumber;
    if (box.reportValidity()) turn(() => ({ skew }));
  });
  desk.on("draft", () => {
    if (scan()) box.valueAsNumber = turnOf(scan()).skew;
  });
  const quarters = [
    signButton("left", "Turn the scan left", quarter(3)),
    signButton("right", "Turn the scan right", quarter(1)),
  ];
  return html("div", { class: "go-on turning" }, field("Straighten, ° clockwise", box), quarters);
}

/**
 * @param {Desk} desk
 * @param {Json} board
 * @param {string} side
 */
function scanControls(desk, board, side) {
  const scan = () => desk.draft.paper.scans?.[side];
  /** @param {Json} [changed] */
  const put = (changed) => {
    desk.change(withPart(desk.draft, "scans", side, changed));
    board.setSide(side);
  };
  const sizeOf = () => [0, 1].map((n) => tidy(scan().box[n + 2] - scan().box[n]));
  const choose = chooseButton(`Scan of the ${side}…`, { accept: desk.stock.pictures }, async ([file]) =>
    put((await upload("scan", file, { paper: desk.view.bounds })).scan),
  );
  const boxes = /** @type {HTMLInputElement[]} */ (
    [-2000, -2000, 10].map((min) => numberBox(null, { min, max: 2000, required: true }))
  );
  const onchange = () => {
    if (!boxes.every((box) => box.reportValidity())) return;
    const [left, top, width] = boxes.map((box) => box.valueAsNumber);
    const [across, down] = sizeOf();
    put({ ...scan(), box: [left, top, left + width, top + (width * down) / across].map(tidy) });
  };
  const labels = ["Left, mm", "Top, mm", "Width, mm"];
  const fitPaper = () => {
    const size = sizeOf();
    desk.change(withPart(withPage(desk.draft, size), "scans", side, { ...scan(), box: [0, 0, ...size] }));
  };
  const placing = html(
    "div",
    { class: "stack" },
    html(
      "div",
      { class: "trio", onchange },
      boxes.map((box, n) => field(labels[n], box)),
    ),
    turnControls(desk, scan, put),
    button("Make the paper this scan's size", fitPaper, { class: "link" }),
  );
  const remove = signButton("bin", `Remove the ${side} scan`, () => put());
  desk.on("draft", () => {
    placing.hidden = remove.hidden = !scan();
    for (const [n, box] of scan() ? boxes.entries() : [])
      box.valueAsNumber = [scan().box[0], scan().box[1], sizeOf()[0]][n];
  });
  const about = { class: "stack", role: "group", "aria-label": `${titled(side)} scan` };
  return html("div", about, html("div", { class: "go-on" }, choose, remove), placing);
}
