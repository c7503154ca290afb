// Asking the editor's server.
import { ask } from "../common/page.js";

/** @type {(route: string, body: object) => Promise<any>} */
export const post = (route, body) => ask(`/api/${route}`, /** @type {object} */ ({ body }));
