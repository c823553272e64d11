// Start Pyodide from files whose hashes have been verified.
//
// Pyodide is given a blob: URL for each file, so it fetches nothing from the network. Where it
// appends or expects a file name, the name goes in the URL's fragment, which fetch ignores.

import { mountBytecodeCache } from "./bytecode-cache.js";
import { downloadFile, pruneCache, readCachedFile } from "./download.js";
import { listFiles } from "./manifest.js";

/**
 * @typedef {import("./manifest.js").Manifest} Manifest
 * @typedef {Record<string, Promise<Blob>>} BlobsByName
 * @typedef {(name: string, mimeType?: string) => Promise<string>} CreateUrl
 */

const STALL_TIMEOUT_MS = 30_000;
const STANDARD_LIBRARY = "python_stdlib.zip";

/**
 * Return Pyodide with every package installed, or undefined if that needs a download
 * that `allowDownload` forbids. The book's own archive is always allowed.
 * @param {Manifest} manifest
 * @param {boolean} allowDownload
 * @param {(loadedBytes: number, totalBytes: number) => void} onProgress
 */
export async function boot(manifest, allowDownload, onProgress) {
  const files = [...manifest.pyodide, manifest.companion];
  const cachedBlobs = await Promise.all(files.map(readCachedFile));
  const missingFiles = files.filter((_, index) => !cachedBlobs[index]);
  if (!allowDownload && missingFiles.some((file) => file !== manifest.companion)) return undefined;

  const totalBytes = missingFiles.reduce((sum, { size = 0 }) => sum + size, 0);
  let loadedBytes = 0;
  /** @param {number} byteCount */
  const onChunk = (byteCount) => {
    loadedBytes += byteCount;
    onProgress(loadedBytes, totalBytes);
  };
  onProgress(0, totalBytes);
  const blobs = files.map(
    async (file, index) => cachedBlobs[index] ?? downloadFile(file, STALL_TIMEOUT_MS, onChunk),
  );
  const blobsByName = Object.fromEntries(files.map(({ name }, index) => [name, blobs[index]]));
  // Awaiting the downloads too reports the first failure at once.
  const [pyodide] = await Promise.all([startPython(manifest, blobsByName), ...blobs]);
  pruneCache(listFiles(manifest)).catch(() => {});
  return pyodide;
}

/** @param {Manifest} manifest @param {BlobsByName} blobs */
async function startPython(manifest, blobs) {
  /** @type {string[]} */
  const objectUrls = [];
  /** @type {CreateUrl} */
  const createUrl = async (name, type) => {
    const url = URL.createObjectURL(new Blob([await blobs[name]], { type }));
    objectUrls.push(url);
    return url;
  };
  const pyodide = await loadInterpreter(manifest.lock, createUrl);
  const [cacheDirectory] = await Promise.all([
    mountBytecodeCache(pyodide.FS),
    installPackages(pyodide, manifest, blobs, createUrl),
  ]);
  for (const url of objectUrls) URL.revokeObjectURL(url);

  const buildId = [...manifest.pyodide, manifest.companion].map(({ sha256 }) => sha256).join();
  pyodide.pyimport("page_kernel.bytecode_cache").enable_bytecode_cache(cacheDirectory, buildId);
  const browser = pyodide.pyimport("page_kernel.browser");
  browser.free_extension_files();
  browser.configure_libraries();
  return pyodide;
}

/** @param {Manifest["lock"]} lock @param {CreateUrl} createUrl */
async function loadInterpreter(lock, createUrl) {
  // If pyodide.asm.js is imported first, as with a bundler, loadPyodide does not fetch it.
  await import(await createUrl("pyodide.asm.js", "text/javascript"));
  const { loadPyodide } = await import(await createUrl("pyodide.mjs", "text/javascript"));
  const lockFile = structuredClone(lock);
  for (const entry of Object.values(lockFile.packages)) {
    entry.file_name = `${await createUrl(entry.file_name)}#/${entry.file_name}`;
  }
  return loadPyodide({
    indexURL: `${await createUrl("pyodide.asm.wasm", "application/wasm")}#/`,
    stdLibURL: await createUrl(STANDARD_LIBRARY),
    lockFileURL: URL.createObjectURL(new Blob([JSON.stringify(lockFile)])),
    env: { HOME: "/home/reader", MPLBACKEND: "module://matplotlib_inline.backend_inline" },
  });
}

/**
 * Install the shared libraries, and then each archive as soon as it has arrived.
 * @param {any} pyodide @param {Manifest} manifest @param {BlobsByName} blobs
 * @param {CreateUrl} createUrl
 */
async function installPackages(pyodide, manifest, blobs, createUrl) {
  /** loadPackage reports a failure only to its callback. @param {string[]} packages */
  const loadPackages = async (packages) => {
    /** @type {string[]} */
    const errors = [];
    const errorCallback = (/** @type {string} */ message) => errors.push(message);
    await pyodide.loadPackage(packages, { messageCallback() {}, errorCallback });
    if (errors.length) throw new Error(`Could not start Python. ${errors.join(" ")}`);
  };
  /** @param {string} name */
  const loadWheel = async (name) => loadPackages([`${await createUrl(name)}#/${name}`]);
  /** @param {string} name @param {string} pathName A key of sysconfig.get_paths(). */
  const unpackArchive = async (name, pathName) =>
    pyodide.unpackArchive(await (await blobs[name]).arrayBuffer(), "zip", {
      extractDir: pyodide.pyimport("sysconfig").get_path(pathName),
    });

  await loadPackages(Object.keys(manifest.lock.packages));
  await unpackArchive(STANDARD_LIBRARY, "stdlib"); // so that its bytecode can be cached
  await unpackArchive(manifest.companion.name, "purelib");
  const wheelNames = Object.keys(blobs).filter((name) => name.endsWith(".whl"));
  await Promise.all(wheelNames.map(loadWheel));
}
