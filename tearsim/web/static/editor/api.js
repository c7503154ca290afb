// Asking the editor's server. Addresses are relative, so the editor works under any path.
import { ask, Refusal } from "../common/page.js";

/**
 * It waits and asks again while the site is busy. After `signal` aborts, it throws that signal's reason.
 * @type {(route: string, body: object, signal?: AbortSignal) => Promise<any>}
 */
export async function post(route, body, signal) {
  for (;;) {
    try {
      return await ask(`api/${route}`, /** @type {object} */ ({ body, signal })).finally(() =>
        signal?.throwIfAborted(),
      );
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "busy")) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}
