// The studies' data files. Python cannot await a download, so they are loaded between requests.

import { downloadFile, readCachedFile } from "./download.js";

const DATA_STALL_TIMEOUT_MS = 10_000;

export class DatasetStore {
  /** @type {Map<string, Uint8Array>} */
  #contents = new Map();
  /** @type {Map<string, string>} */
  #errorMessages = new Map();
  // After a failure, a rate-limited host is asked again only if Python needs the file.
  #shouldDownload = true;

  /** @param {import("./download.js").PinnedFile[]} files */
  constructor(files) {
    this.files = files;
  }

  /** Load the missing files: from the cache, or if allowed the network. @param {boolean} allowDownload */
  async load(allowDownload) {
    const shouldDownload = allowDownload && this.#shouldDownload;
    if (shouldDownload) this.#shouldDownload = false;
    const missingFiles = this.files.filter(({ name }) => !this.#contents.has(name));
    await Promise.all(missingFiles.map((file) => this.#loadFile(file, shouldDownload)));
  }

  /** Return a file's content, or the reason why it is missing. @param {string} name */
  read(name) {
    const content = this.#contents.get(name);
    if (!content) this.#shouldDownload = true;
    return content ?? this.#errorMessages.get(name) ?? `${name} has not been downloaded.`;
  }

  /** @param {import("./download.js").PinnedFile} file @param {boolean} shouldDownload */
  async #loadFile(file, shouldDownload) {
    try {
      let blob = await readCachedFile(file);
      if (shouldDownload) blob ??= await downloadFile(file, DATA_STALL_TIMEOUT_MS);
      if (blob) this.#contents.set(file.name, new Uint8Array(await blob.arrayBuffer()));
    } catch (error) {
      this.#errorMessages.set(file.name, /** @type {Error} */ (error).message);
    }
  }
}
