// Small things that a tab remembers through a reload, such as its options. The draft itself is in keeping.js.

/**
 * What `read` gave when this tab last left the same work, if it has.
 * @param {import("./types.js").Desk} desk
 * @param {string} name
 * @param {() => unknown} read
 */
export function keptThroughReload(desk, name, read) {
  const key = () => `tearsim-${name} ${desk.work}`;
  addEventListener("pagehide", () => sessionStorage.setItem(key(), JSON.stringify(read())));
  return JSON.parse(sessionStorage.getItem(key()) ?? "null");
}
