// The list of files that Python in the page needs. live.py writes it as runtime.json.

/**
 * @typedef {import("./download.js").PinnedFile} PinnedFile
 * @typedef {object} Manifest
 * @property {{info: object, packages: Record<string, {file_name: string}>}} lock
 *   A Pyodide lock file that lists only the shared libraries.
 * @property {PinnedFile[]} pyodide The interpreter and its packages.
 * @property {PinnedFile} companion The archive of the book's packages, served by the site.
 * @property {PinnedFile[]} datasets
 */

/** @param {string} url */
const resolveUrl = (url) => new URL(url, new URL("..", import.meta.url)).href;

/** @returns {Promise<Manifest>} */
export async function fetchManifest() {
  const response = await fetch(resolveUrl("runtime.json"), { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) throw new Error("Could not reach this book's site.");
  const manifest = await response.json();
  for (const file of listFiles(manifest)) file.urls = file.urls.map(resolveUrl);
  return manifest;
}

/** @param {Manifest} manifest */
export function listFiles({ pyodide, companion, datasets }) {
  return [...pyodide, companion, ...datasets];
}
