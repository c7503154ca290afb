// Helpers from the unchecked scripts whose types tsc infers too narrowly, for the checked scripts to import.
import * as parts from "../common/parts.js";
import * as choices from "./choices.js";
import * as controls from "./controls.js";
import * as link from "./link.js";

/** @type {(label: any, work: () => unknown, attributes?: Record<string, unknown>) => HTMLButtonElement} */
export const button = parts.button;

export const fill = /** @type {(node: any, children: unknown, stamp?: unknown) => void} */ (parts.fill);

/** @type {Record<string, any>} */
export const shelves = choices.shelves;

export const confirmed = /** @type {(question: string, yes: string, details?: string | null) => Promise<boolean>} */ (
  controls.confirmed
);

/** @type {(path: string, options?: Record<string, unknown>) => Promise<any>} */
export const call = link.call;
