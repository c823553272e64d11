// Download files, verify their SHA-256 hashes and cache them.

/**
 * @typedef {object} PinnedFile
 * @property {string} name
 * @property {string[]} urls The primary URL, then its mirrors.
 * @property {string} sha256
 * @property {number} [size] In bytes.
 */

const CACHE_NAME = "one-sample-python";
const SITE_DIRECTORY = new URL("..", import.meta.url).href;

// Undefined on plain HTTP or if storage is blocked. The HTTP cache is used instead.
const cachePromise = globalThis.caches?.open(CACHE_NAME).catch(() => undefined);

// Shared by all downloads: on one connection, a file may wait while others arrive.
let lastChunkTime = 0;

/** @param {PinnedFile} file */
const getCacheKey = (file) => `${SITE_DIRECTORY}sha256/${file.sha256}`;

/**
 * Return the cached copy, if there is one and its hash matches. Makes no network request.
 * @param {PinnedFile} file
 */
export async function readCachedFile(file) {
  const cache = await cachePromise;
  try {
    const response = cache
      ? await cache.match(getCacheKey(file))
      : await fetch(file.urls[0], { cache: "only-if-cached", mode: "same-origin" });
    return response && (await verifyHash(await response.blob(), file.sha256));
  } catch {
    return undefined;
  }
}

/**
 * Download a file from the first of its URLs that serves the right hash, and cache it.
 * @param {PinnedFile} file
 * @param {number} stallTimeoutMs How long to wait for the next chunk.
 * @param {(byteCount: number) => void} [onChunk]
 */
export async function downloadFile(file, stallTimeoutMs, onChunk = () => {}) {
  const cache = await cachePromise;
  const failures = [];
  for (const url of file.urls) {
    /** @param {RequestCache} cacheMode */
    const fetchVerifiedBlob = async (cacheMode) =>
      verifyHash(await fetchBlob(url, cacheMode, stallTimeoutMs, onChunk), file.sha256);
    try {
      // "reload" replaces a corrupt copy in the HTTP cache.
      if (!cache)
        return await fetchVerifiedBlob("no-cache").catch(() => fetchVerifiedBlob("reload"));
      const blob = await fetchVerifiedBlob("no-store");
      // If the storage quota is exceeded, the next page downloads the file again.
      await cache.put(getCacheKey(file), new Response(blob)).catch(() => {});
      return blob;
    } catch (error) {
      failures.push(`${new URL(url).host} (${/** @type {Error} */ (error).message})`);
    }
  }
  throw new Error(`Could not download ${file.name} from ${failures.join(" or ")}.`);
}

/** Delete this site's cache entries other than `files`. @param {PinnedFile[]} files */
export async function pruneCache(files) {
  const cache = await cachePromise;
  const currentKeys = new Set(files.map(getCacheKey));
  for (const { url } of (await cache?.keys()) ?? []) {
    if (url.startsWith(SITE_DIRECTORY) && !currentKeys.has(url)) await cache?.delete(url);
  }
}

/**
 * @param {string} url
 * @param {RequestCache} cacheMode
 * @param {number} stallTimeoutMs
 * @param {(byteCount: number) => void} onChunk
 */
async function fetchBlob(url, cacheMode, stallTimeoutMs, onChunk) {
  const controller = new AbortController();
  lastChunkTime = performance.now();
  const stallCheck = setInterval(() => {
    if (performance.now() - lastChunkTime > stallTimeoutMs) controller.abort();
  }, 1000);
  try {
    const response = await fetch(url, { signal: controller.signal, cache: cacheMode });
    if (!response.ok) throw new Error(`HTTP status ${response.status}`);
    const byteCounter = new TransformStream({
      transform(chunk, stream) {
        lastChunkTime = performance.now();
        onChunk(chunk.length);
        stream.enqueue(chunk);
      },
    });
    return new Blob([await new Response(response.body?.pipeThrough(byteCounter)).arrayBuffer()]);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    throw new Error(`no data for ${stallTimeoutMs / 1000} seconds`);
  } finally {
    clearInterval(stallCheck);
  }
}

/**
 * Verify with Subresource Integrity, since crypto.subtle is unavailable on plain HTTP.
 * @param {Blob} blob @param {string} sha256 In hexadecimal.
 */
async function verifyHash(blob, sha256) {
  const digest = sha256.replace(/../g, (hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const url = URL.createObjectURL(blob);
  try {
    await fetch(url, { integrity: `sha256-${btoa(digest)}` });
    return blob;
  } catch {
    throw new Error("its SHA-256 hash is not that of the published file");
  } finally {
    URL.revokeObjectURL(url);
  }
}
