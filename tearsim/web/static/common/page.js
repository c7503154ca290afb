// Building HTML safely, asking the server, and downloads.
import { deviceToken } from "./store.js";
import { _, currentLanguage } from "./language.js";

/** An HTML element. `on...` keys are listeners, false and null are left out, and strings stay text. */
export function html(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

/** The server said no, with a `code`; or it could not be reached, and the code is "offline". */
export class Refusal extends Error {
  constructor({ code, message, ...details }) {
    super(message);
    this.code = code;
    Object.assign(this, details);
  }
}

/** GET, or POST if there is a `body`: a Blob as it is, anything else as JSON. Gives JSON, or what `read` makes. */
export async function ask(path, { body, read = (response) => response.json(), ...options } = {}) {
  const sending = body === undefined ? {} : { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  let refusal;
  try {
    const response = await fetch(path, { ...options, ...sending, headers: { "accept-language": currentLanguage(), "x-tearsim-token": deviceToken(), ...options.headers } });
    if (response.ok) return await read(response);
    // A proxy's own refusals are not JSON.
    if (response.status === 413) refusal = { code: "over-limit", message: _("That is more than this site’s web server accepts. Try a smaller file.") };
    if (response.status === 429) refusal = { code: "busy", message: _("The site is busy. Try again in a moment.") };
    refusal = (await response.json()).error ?? refusal;
  } catch (error) {
    if (!(error instanceof TypeError || error instanceof DOMException || error instanceof SyntaxError)) throw error;
  }
  throw new Refusal(refusal ?? { code: "offline", message: _("tearsim can't be reached. Is it still running?") });
}

export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
