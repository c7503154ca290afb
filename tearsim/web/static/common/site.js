// Addresses within the site, which may stand under a path behind a proxy.

/** @param {string} path Relative to the site's root. */
export function siteUrl(path = "") {
  const root = document.querySelector('meta[name="tearsim-root"]')?.getAttribute("content");
  return new URL(path, new URL(root || "./", location.href)).href;
}
