// What this device remembers between visits. Where the browser forbids storage, it lasts until the page closes.

const fallback = new Map();

export function recall(key, otherwise = null) {
  try {
    return fallback.get(key) ?? JSON.parse(localStorage.getItem(`tearsim.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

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
