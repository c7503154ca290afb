// Live checks: asked for after each change, and listed so that each points at its icons.
import { ask, html } from "../common/page.js";
import { counted } from "../common/parts.js";
import { button } from "../common/button.js";
import { attempt } from "./controls.js";

const WAIT_SECONDS = 0.15;
const RETRY_SECONDS = 3;

/** Keep `desk.findings` up with the draft, one request at a time. */
export function keepChecking(desk) {
  let [timer, asking] = [null, false];
  const soon = (seconds) => {
    clearTimeout(timer);
    timer = setTimeout(check, seconds * 1000);
  };
  async function check() {
    if (asking) return;
    asking = true;
    const { draft } = desk;
    let findings;
    await attempt(
      async () => (findings = await ask("api/check", { body: { draft: desk.sentBare } })),
      (trouble) => (findings = { trouble, faults: [], errors: [], warnings: [] }),
    );
    asking = false;
    const { backgrounds = desk.backgrounds } = findings;
    if (JSON.stringify(backgrounds) !== JSON.stringify(desk.backgrounds)) desk.set("backgrounds", backgrounds);
    desk.set("findings", { ...findings, draft });
    if (desk.draft !== draft) soon(0);
    else if (findings.trouble) soon(RETRY_SECONDS);
  }
  desk.on("draft", () => soon(WAIT_SECONDS));
}

function verdictOf(findings) {
  if (!findings) return ["waiting", "Checking…"];
  const { trouble, faults, errors, warnings } = findings;
  if (trouble) return ["error", "Not checked"];
  if (faults.length) return ["error", "Not a valid sheet yet"];
  if (!findings.draft.icons.length) return ["waiting", "Nothing to check yet"];
  const parts = [
    errors.length && counted(errors.length, "error"),
    warnings.length && counted(warnings.length, "warning"),
  ];
  return [
    errors.length ? "error" : warnings.length ? "warning" : "fine",
    parts.filter(Boolean).join(", ") || "All checks pass",
  ];
}

export function checkList(desk, stage) {
  const [summary, list] = [html("h2", { role: "status" }), html("div", { class: "findings" })];
  const node = html("div", { class: "checks stack" }, summary, list);
  const item =
    (grade) =>
    ({ icons, message }) => {
      if (!icons.length) return html("p", { class: `finding ${grade}` }, message);
      const [point, leave] = [() => stage.spotlight(icons), () => stage.spotlight([])];
      const show = () => {
        desk.set("tab", "edit");
        stage.reveal(icons);
        stage.board.element.focus({ preventScroll: true });
      };
      return button(message, show, {
        class: `finding ${grade}`,
        onpointerenter: point,
        onfocus: point,
        onpointerleave: leave,
        onblur: leave,
      });
    };
  desk.on("draft findings", () => (node.ariaBusy = desk.findings?.draft !== desk.draft));
  desk.on("findings", () => {
    [summary.className, summary.textContent] = verdictOf(desk.findings);
    if (!desk.findings) return;
    const { trouble, faults, errors, warnings, draft } = desk.findings;
    const note = (words) => html("p", { class: "faint" }, words);
    stage.spotlight([]);
    list.replaceChildren(
      ...(trouble ? [note(`${trouble} Your draft is safe in this page.`)] : []),
      ...(faults.length
        ? [note("Your draft is kept, but can't be saved, torn or printed until this is fixed or undone.")]
        : []),
      ...[...faults, ...errors].map(item("error")),
      ...(draft.icons.length ? warnings : []).map(item("warning")),
    );
  });
  return node;
}
