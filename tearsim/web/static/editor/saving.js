// Saving, with a question before anything on disk is replaced that the editor didn't put there.
import { ask, html, Refusal } from "../common/page.js";
import { counted } from "../common/parts.js";
import { toast } from "../common/toast.js";
import { attempt, dialog, field } from "./controls.js";

let queue = Promise.resolve();

/** Saves wait their turn, or a second Ctrl+S would take the first one's file for an outside change. */
const inTurn = (work) => (queue = queue.then(work, work));

export function save(desk) {
  return inTurn(() => (desk.file.name ? attempt(() => writeAsking(desk, desk.file.name)) : askName(desk)));
}

export const saveAs = (desk) => inTurn(() => askName(desk));

/** Take up the file as it is on disk, as a step that can be undone. */
export async function reopen(desk) {
  const { file, draft, remarks, damaged } = await ask("/api/open");
  if (damaged) throw new Refusal({ code: "bad-input", message: remarks.join("\n") });
  desk.saved = draft;
  desk.change(draft);
  desk.set("file", file);
}

function askName(desk) {
  const { name: current, suggestion, folder } = desk.file;
  const name = html("input", { value: current ?? suggestion, required: true, spellcheck: "false" });
  const where = html(
    "p",
    { class: "faint" },
    `As ${desk.stock.formats.map((form) => `.${form}`).join(" or ")}, in ${folder}`,
  );
  const closed = dialog("Save as", [field("File name", name), where], {
    Save() {
      const typed = name.value.trim();
      return writeAsking(desk, /\.[a-z]{2,5}$/i.test(typed) ? typed : `${typed}.json`, { named: true });
    },
  });
  name.setSelectionRange(0, name.value.lastIndexOf("."));
  return closed;
}

async function writeAsking(desk, name, { named = false } = {}) {
  try {
    await write(desk, name, false);
  } catch (error) {
    if (error.code !== "exists" && error.code !== "changed") throw error;
    const replace = () => write(desk, name, true).then(() => true);
    const actions = {
      "Replace it": replace,
      ...(error.code === "changed" && { "Load it instead": () => reopen(desk).then(() => true) }),
      "New name…": () => "rename",
    };
    const words = `${error.message} Saving under this name would replace what is in it.`;
    const outcome = await dialog("Replace the file?", html("p", {}, words), actions);
    if (outcome !== true && named) throw error; // back to the name, which is still open
    if (outcome === "rename") await askName(desk);
  }
}

async function write(desk, name, overwrite) {
  const {
    draft,
    file: { folder, name: current, stamp },
  } = desk;
  const body = { draft: desk.sent, name, folder, stamp: name === current ? stamp : null, overwrite };
  const file = await ask("/api/save", { body }).catch((error) => {
    throw ["exists", "changed"].includes(error.code)
      ? error
      : new Refusal({ code: error.code, message: `Not saved: ${error.message}` });
  });
  desk.saved = draft;
  desk.set("file", file);
  const errors = desk.findings?.draft === draft && desk.findings.errors.length;
  toast(`Saved ${file.name}${errors ? `, with ${counted(errors, "error")} still to fix` : ""}.`);
}
