// The dialog that turns SVG files into kinds of the designer's own.
import { ask, html, Refusal } from "../common/page.js";
import { counted, titled } from "../common/parts.js";
import { attempt, button, choice, dialog, field, numberBox, signButton } from "./controls.js";
import { sideOf, withKind, withoutKind } from "./edits.js";
import { lookPicture, pictureOf } from "./pictures.js";

export async function openKinds(desk, files = []) {
  const imports = new Set();
  const removed = new Set();
  const list = html("div", { class: "stack" });
  const addFiles = (added) => {
    for (const file of added) {
      const entry = importRow(desk, file, () => imports.delete(entry));
      imports.add(entry);
      list.append(entry.node);
    }
  };
  const chooser = html("input", { type: "file", accept: ".svg,image/svg+xml", multiple: true, hidden: true });
  chooser.addEventListener("change", () => {
    addFiles([...chooser.files]);
    chooser.value = "";
  });
  addFiles(files);
  const words =
    "Each SVG file becomes a kind of icon. Weapons, monsters and bosses go on the front; treasure and curses on the back.";
  const content = [
    html("p", { class: "faint" }, words),
    html(
      "div",
      { class: "row" },
      Object.keys(desk.draft.paper.kinds ?? {}).map((name) => ownChip(desk, name, removed)),
    ),
    html(
      "div",
      { class: "row" },
      button("Choose SVG files…", () => chooser.click()),
      chooser,
    ),
    list,
  ];
  await dialog("Your own icons", content, {
    async Done() {
      const kinds = [];
      for (const entry of imports) kinds.push(await entry.read());
      const twice = kinds.find((kind, n) => kinds.findIndex(({ name }) => name === kind.name) < n);
      if (twice) throw new Refusal({ code: "bad-input", message: `Two files are both named ${twice.name}.` });
      const rest = [...removed].reduce(withoutKind, desk.draft);
      const draft = kinds.reduce((sofar, kind) => withKind(desk, sofar, kind), rest);
      if (draft !== desk.draft) desk.change(draft);
    },
  });
}

/** A kind that the sheet already has. It can be removed once no icon is of it. */
function ownChip(desk, name, removed) {
  const used = desk.draft.icons.filter((icon) => icon.kind === name).length;
  const remove = signButton("bin", `Remove ${name}`, () => {
    removed.add(name);
    chip.remove();
  });
  const chip = html(
    "span",
    { class: "chip" },
    pictureOf(desk, name),
    name,
    used ? html("small", {}, counted(used, "icon")) : remove,
  );
  return chip;
}

function importRow(desk, file, onDrop) {
  const name = html("input", {
    value: file.name
      .replace(/\.svg$/i, "")
      .trim()
      .toLowerCase(),
    required: true,
    maxlength: 100,
  });
  const known = () => desk.view.kinds[name.value.trim().toLowerCase()];
  const card = desk.stock.cards.find(({ id }) => id === name.value); // a card is often named for its monster or boss
  const categories = Object.keys(desk.stock.sizes).map((key) => [key, titled(key)]);
  const category = choice([["", "Choose…"], ...categories], known()?.category ?? card?.type);
  category.required = true;
  const value = numberBox(known()?.value || 1, { min: 1, step: 1, required: true });
  const [portrait, told] = [html("span", { class: "portrait" }), html("div", { class: "told" })];
  const replaces = html("p", { class: "faint" }, "This replaces the kind of that name, and the art of its icons.");
  const valueField = field("Value", value);
  const update = () => {
    value.disabled = !category.value || sideOf(desk.stock, category.value) === "front";
    valueField.classList.toggle("unused", value.disabled);
    replaces.hidden = !known();
  };
  const readAs = (kind) => ask(`/api/kind?${new URLSearchParams({ file: file.name, ...kind })}`, { body: file });
  const read = () =>
    readAs({ name: name.value, category: category.value, value: value.disabled ? "" : value.valueAsNumber });
  const drop = signButton("bin", `Leave out ${file.name}`, () => {
    onDrop();
    node.remove();
  });
  const fields = [portrait, field("Name", name), field("Category", category), valueField, drop];
  const node = html("div", { class: "import", role: "group", "aria-label": file.name, oninput: update }, fields, told);
  update();
  attempt(
    async () => {
      const { look, remarks } = await readAs({ name: "preview", category: "weapon" });
      portrait.append(lookPicture({ kinds: { look } }, "look"));
      told.append(replaces, ...remarks.map((remark) => html("p", { class: "faint" }, remark)));
    },
    (words) => told.append(html("p", { class: "problem" }, words)),
  );
  return { node, read };
}

/** SVG files dropped anywhere on the page open the dialog, where a browser would leave the page for them. */
export function acceptDrops(desk) {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    const chooser = document.querySelector("dialog input[type=file]");
    if (chooser) Object.assign(chooser, { files: event.dataTransfer.files }).dispatchEvent(new Event("change"));
    else if (!document.querySelector("dialog")) openKinds(desk, [...event.dataTransfer.files]);
  });
}
