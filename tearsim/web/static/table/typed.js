// Helpers from the unchecked scripts whose types tsc infers too narrowly, for the checked scripts to import.
import * as page from "../common/page.js";
import * as parts from "../common/parts.js";
import * as choices from "./choices.js";
import * as link from "./link.js";

export const fill = /** @type {(node: any, children: unknown, stamp?: unknown) => void} */ (parts.fill);

/** What the server offers: sheets, decks, bots and limits. @type {Record<string, any>} */
export const offers = choices.shelves;

/** @type {(path: string, options?: Record<string, unknown>) => Promise<any>} */
export const call = link.call;

/** @type {typeof call} */
export const ask = page.ask;
