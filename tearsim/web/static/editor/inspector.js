// The picked icons: what they are, and buttons for all that the handles and keys can do.
import { boxOf, middleOf } from "../draw/lines.js";
import { html } from "../common/page.js";
import { TURN_STEP } from "./actions.js";
import { button } from "../common/button.js";
import { numberBox, sign, signButton } from "./controls.js";
import { LEAST_SIZE, MOST_SIZE, tidy } from "./edits.js";
import { lookPicture } from "./pictures.js";
import { lookOf } from "./shapes.js";

const MOST_PLACE = 5000;

export function inspector(desk, actions) {
  const places = ["From the left", "From the top"].map((label) =>
    numberBox(null, { min: -MOST_PLACE, max: MOST_PLACE, "aria-label": `${label} in millimetres`, title: `${label}, to its middle` }),
  );
  const middle = () => middleOf(boxOf(desk.pickedIcons.map((icon) => icon.at)));
  const behind = button([sign("behind"), "Snap behind a front icon"], () => actions.snapBehind(), { title: "B" });
  const strays = button("Some icons are off the paper. Shrink the layout to fit it.", () => actions.fitToPaper(), { class: "finding remedy" });
  const size = numberBox(null, { min: LEAST_SIZE, max: MOST_SIZE, "aria-label": "Size in millimetres" });
  const angle = numberBox(null, { "aria-label": "Turn in degrees" });
  const [picture, name] = [html("span", { class: "portrait" }), html("h2", { "aria-live": "polite" })];
  const alike = button("", () => actions.pickAll(desk.pickedIcons[0].kind), { class: "link" });
  const stepper = (label, less, input, more) =>
    html("div", { class: "stepper" }, html("span", {}, label), less, input, more);
  const controls = html(
    "div",
    { class: "stack" },
    html("div", { class: "named" }, picture, name, alike),
    html("div", { class: "stepper place" }, html("span", {}, "At, mm"), places.map((box, n) => html("label", {}, "xy"[n], box))),
    stepper(
      "Size, mm",
      signButton("less", "Smaller", () => actions.resize((old) => old - 1), "−"),
      size,
      signButton("more", "Larger", () => actions.resize((old) => old + 1), "+"),
    ),
    stepper(
      "Turn, °",
      signButton("left", "Turn left", () => actions.turn((old) => old - TURN_STEP), "Shift+R"),
      angle,
      signButton("right", "Turn right", () => actions.turn((old) => old + TURN_STEP), "R"),
    ),
    html(
      "div",
      { class: "pair" },
      button([sign("copy"), "Duplicate"], () => actions.duplicate(), { title: "D" }),
      button([sign("bin"), "Delete"], () => actions.remove(), { title: "Delete" }),
    ),
    behind,
  );
  const hint = html("div", { class: "hint" });

  const update = () => {
    const icons = desk.pickedIcons;
    const [first] = icons;
    strays.hidden = !actions.hasStrays;
    controls.hidden = !first;
    hint.hidden = Boolean(first);
    if (!first) return hint.replaceChildren(...hintFor(desk));
    const shared = (key) => (icons.every((icon) => icon[key] === first[key]) ? first[key] : "");
    behind.hidden = first.side !== "back";
    middle().forEach((at, n) => (places[n].value = tidy(at)));
    size.value = shared("size");
    angle.value = shared("rotate");
    name.textContent = icons.length > 1 ? `${icons.length} icons` : first.id;
    name.title = icons.length > 1 ? "" : (first.notes ?? "");
    picture.replaceChildren(shared("kind") && lookPicture(desk.view, lookOf(first)));
    const all = desk.draft.icons.filter((icon) => icon.kind === shared("kind")).length;
    alike.hidden = all <= icons.length;
    alike.textContent = `Pick all ${all}`;
  };
  size.addEventListener("change", () => (size.value ? actions.resize(() => size.valueAsNumber, null) : update()));
  angle.addEventListener("change", () => (angle.value ? actions.turn(() => angle.valueAsNumber, null) : update()));
  places.forEach((box, n) =>
    box.addEventListener("change", () =>
      box.value && box.reportValidity() ? actions.shift([0, 0].with(n, box.valueAsNumber - middle()[n])) : update(),
    ),
  );
  desk.on("draft picked", update);
  return html("div", { class: "stack" }, html("div", { class: "inspector live" }, controls, hint), strays);
}

function hintFor(desk) {
  if (desk.draft.icons.length) {
    const words = "Drag it to move it. Its corners resize it, and its knob turns it.";
    return [html("h2", {}, "Pick an icon"), html("p", { class: "faint" }, words)];
  }
  return [
    html("h2", {}, "A blank sheet"),
    html("p", { class: "faint" }, "Add icons from the palette, or start from a whole layout."),
    button("Generate one…", () => desk.set("tab", "generate")),
  ];
}
