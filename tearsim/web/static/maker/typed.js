// Types for shared functions that declare none.

import * as page from "../common/page.js";
import * as parts from "../common/parts.js";

/** @type {(path: string, options?: {body?: object, read?: (response: Response) => unknown}) => Promise<any>} */
export const ask = page.ask;

/** @type {(node: Element, children: unknown, stamp?: any) => void} */
export const fill = parts.fill;
