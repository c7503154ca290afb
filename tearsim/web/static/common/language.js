// Translation of what players read. A page is in English until it awaits `loadLanguage`.
// Nothing is awaited at the top level: Safari 15 runs the importers of such a module too early.

/** @typedef {Record<string, unknown>} Values */

const LANGUAGE_KEY = "tearsim-language";

/** As `page_catalogue` in language.py gives it. */
let languageCatalogue = {
  language: "en",
  offered: /** @type {Record<string, string>} */ ({ en: "English" }),
  plurals: /** @type {number[]} */ ([]),
  messages: /** @type {Record<string, string[] | undefined>} */ (Object.create(null)),
};

export const currentLanguage = () => languageCatalogue.language;

/** Each language's own name, by code. */
export const offeredLanguages = () => languageCatalogue.offered;

/**
 * Fetch the language that this device chose, or else the browser's. If that fails, the page stays as it is.
 * @param {string} [path] Answers with `page_catalogue()`.
 * @param {string | null} [code]
 */
export async function loadLanguage(path = "api/language", code = chosenLanguage()) {
  const headers = code ? { "accept-language": code } : undefined;
  const loaded = await fetch(path, { headers })
    .then((response) => (response.ok ? response.json() : null))
    .catch(() => null);
  if (!loaded) return;
  languageCatalogue = { ...loaded, messages: Object.assign(Object.create(null), loaded.messages) };
  document.documentElement.lang = loaded.language;
}

/**
 * Remember a switch's choice on this device, and load it. The caller then redraws or reloads the page.
 * @param {string} code
 * @param {string} [path]
 */
export async function chooseLanguage(code, path) {
  try {
    localStorage.setItem(LANGUAGE_KEY, code);
  } catch {
    // Storage is blocked, so the choice lasts until the page is closed.
  }
  await loadLanguage(path, code);
}

function chosenLanguage() {
  try {
    return localStorage.getItem(LANGUAGE_KEY);
  } catch {
    return null;
  }
}

/**
 * The message in the current language, with its `{placeholders}` filled in.
 * @param {string} message
 * @param {Values} [values]
 */
export function _(message, values = {}) {
  return gettextParts(message, values).join("");
}

/**
 * As `_`, but as a list in which values may be nodes, for a sentence with a link or a picture in it.
 * @param {string} message
 * @param {Values} values
 */
export function gettextParts(message, values) {
  return filledParts(languageCatalogue.messages[message]?.[0] ?? message, values);
}

/**
 * For an English text that has several meanings. `context` tells the translator which.
 * @param {string} context
 * @param {string} message
 * @param {Values} [values]
 */
export function pgettext(context, message, values = {}) {
  return filledParts(languageCatalogue.messages[`${context}\x04${message}`]?.[0] ?? message, values).join("");
}

/**
 * The form that goes with `count`, which also fills `{count}`.
 * @param {string} one
 * @param {string} many
 * @param {number} count
 * @param {Values} [values]
 */
export function ngettext(one, many, count, values = {}) {
  const size = Math.ceil(Math.abs(count));
  const form = languageCatalogue.plurals[size < 100 ? size : 100 + (size % 100)];
  const text = languageCatalogue.messages[one]?.[form] ?? (Math.abs(count) === 1 ? one : many);
  return filledParts(text, { count, ...values }).join("");
}

/**
 * Marks a constant for the catalogues. It is translated by `_` when it is shown.
 * @param {string} message
 */
export const N_ = (message) => message;

/**
 * `1,234.5` or `1.234,5`.
 * @param {number} number
 * @param {Intl.NumberFormatOptions} [options]
 */
export const formatNumber = (number, options) => number.toLocaleString(currentLanguage(), options);

/**
 * `a, b and c`.
 * @param {Iterable<string>} items
 */
export function formatList(items) {
  // British English, like language.py, puts no comma before "and".
  return new Intl.ListFormat(currentLanguage() === "en" ? "en-GB" : currentLanguage()).format(items);
}

/**
 * Braces in a value stay as they are. A fraction is written as the language writes it.
 * @param {string} text
 * @param {Values} values
 * @returns {(string | Node)[]}
 */
function filledParts(text, values) {
  return text.split(/\{(\w+)\}/).map((part, place) => {
    if (place % 2 === 0) return part;
    const value = values[part] ?? `{${part}}`;
    if (typeof value === "number" && !Number.isInteger(value)) return formatNumber(value);
    return typeof value === "object" && "nodeType" in value ? /** @type {Node} */ (value) : String(value);
  });
}
