// What this device remembers between visits. Where the browser forbids storage, it lasts until the page closes.

const fallback = new Map();

/** @param {string} key @param {unknown} otherwise @returns {any} */
export function recall(key, otherwise = null) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(`tearsim.${key}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** @template T @param {string} key @param {T} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`tearsim.${key}`, JSON.stringify(value));
    fallback.delete(key);
  } catch {
    fallback.set(key, value);
  }
  return value;
}

// Plain http has no crypto.randomUUID.
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

/** The secret by which the server knows this device, on every page of the site. @returns {string} */
export const deviceToken = () => recall("token") ?? remember("token", randomId());
