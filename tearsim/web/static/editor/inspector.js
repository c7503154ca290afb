// The picked icons: what they are, and buttons for all that the handles and keys can do.
import { html } from "../common/page.js";
import { TURN_STEP } from "./actions.js";
import { button, numberBox, sign, signButton } from "./controls.js";
import { LEAST_SIZE, MOST_SIZE } from "./edits.js";
import { lookPicture } from "./pictures.js";
import { lookOf } from "./shapes.js";

export function inspector(desk, actions) {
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
  );
  const hint = html("div", { class: "hint" });

  const update = () => {
    const icons = desk.pickedIcons;
    const [first] = icons;
    controls.hidden = !first;
    hint.hidden = Boolean(first);
    if (!first) return hint.replaceChildren(...hintFor(desk));
    const shared = (key) => (icons.every((icon) => icon[key] === first[key]) ? first[key] : "");
    size.value = shared("size");
    angle.value = shared("rotate");
    name.textContent = icons.length > 1 ? `${icons.length} icons` : first.id;
    name.title = icons.length > 1 ? "" : (first.notes ?? "");
    picture.replaceChildren(shared("kind") && lookPicture(desk.view, lookOf(first)));
    const all = desk.draft.icons.filter((icon) => icon.kind === shared("kind")).length;
    alike.hidden = all <= icons.length;
    alike.textContent = `Pick all ${all}`;
  };
  size.addEventListener("change", () => (size.value ? actions.resize(() => size.valueAsNumber) : update()));
  angle.addEventListener("change", () => (angle.value ? actions.turn(() => angle.valueAsNumber) : update()));
  desk.on("draft picked", update);
  return html("div", { class: "inspector" }, controls, hint);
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
