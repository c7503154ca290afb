// The dialog that every page uses.
import { busy, button } from "./button.js";
import { _ } from "./language.js";
import { html, Refusal } from "./page.js";

/**
 * A modal dialog. `actions` maps labels to functions, and the last is the one that Enter takes. Each gets a signal
 * that aborts when the dialog closes. The dialog closes when its action ends, unless that throws a Refusal: then it
 * shows the reason and stays.
 *
 * Resolves, once closed, to what the action gave. The promise's `node` is the element, whose `returnValue` is
 * "cancel" after the cancel button and "" after Escape.
 *
 * @param {string} title
 * @param {unknown} content
 * @param {Record<string, (signal: AbortSignal) => any>} actions
 * @param {{cancel?: string | false | null, wide?: boolean, className?: string}} options `cancel` is that button's label.
 * @returns {Promise<any> & {node: HTMLDialogElement}}
 */
export function dialog(title, content, actions = {}, { cancel, wide = false, className = "" } = {}) {
  const labels = Object.keys(actions);
  const problem = html("p", { class: "problem", role: "alert" });
  const closing = new AbortController();
  /** @type {unknown} */
  let outcome;

  /** @param {string} label */
  async function run(label) {
    try {
      outcome = await actions[label](closing.signal);
      node.close("done");
    } catch (error) {
      if (error instanceof Refusal) problem.textContent = error.message;
      else if (error !== closing.signal.reason) throw error;
    }
  }

  const cancelLabel = cancel ?? (labels.length ? _("Cancel") : _("Close"));
  const dismiss = cancel !== null && cancelLabel && button(cancelLabel, () => node.close("cancel"));
  const heading = html("div", { class: "dialog-head" }, html("h2", {}, title), labels.length === 0 && dismiss);
  let body = [heading, content];
  if (labels.length) {
    const last = labels[labels.length - 1];
    const submit = html("button", { class: "primary" }, last);
    const others = labels.slice(0, -1).map((label) => button(label, () => run(label)));
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      busy(submit, () => run(last));
    };
    const foot = html("div", { class: "row dialog-foot" }, dismiss, others, submit);
    body = [html("form", { class: "stack", onsubmit }, body, problem, foot)];
  }
  /** @type {HTMLDialogElement} */
  const node = html("dialog", { class: `panel ${wide ? "wide" : ""} ${className}`, "aria-label": title }, body);
  document.body.append(node);
  node.showModal();
  const closed = new Promise((resolve) =>
    node.addEventListener("close", () => {
      closing.abort();
      node.remove();
      resolve(outcome);
    }),
  );
  return Object.assign(closed, { node });
}

/** Whether the answer to a question was `yes`. @param {string} question @param {string} yes @param {unknown} details */
export async function confirmed(question, yes, details = null) {
  const content = details ? html("p", {}, details) : null;
  return Boolean(await dialog(question, content, { [yes]: () => true }, { className: "question" }));
}

/** A dialog with nothing to decide, as its element. @param {string} title @param {string} className @param {unknown[]} content */
export const openDialog = (title, className, ...content) => dialog(title, content, {}, { className }).node;
