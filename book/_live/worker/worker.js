// The thread that Python runs in. It handles one request at a time: see python.js.

import { boot } from "./boot.js";
import { saveBytecodeCache } from "./bytecode-cache.js";
import { DatasetStore } from "./datasets.js";
import { fetchManifest } from "./manifest.js";

const WORKING_DIRECTORY = "/work";
const PROGRESS_INTERVAL_MS = 100;

/** @type {{pyodide: any, kernel: any, datasets: DatasetStore} | undefined} */
let runtime;
let lastProgressTime = -Infinity;
let pendingSave = Promise.resolve();

/** @param {number} loaded @param {number} total In bytes. */
function postProgress(loaded, total) {
  if (loaded < total && performance.now() - lastProgressTime < PROGRESS_INTERVAL_MS) return;
  lastProgressTime = performance.now();
  postMessage({ type: "loading", loaded, total });
}

/** @param {boolean} allowDownload */
async function startRuntime(allowDownload) {
  postMessage({ type: "loading", loaded: 0, total: 0 });
  const manifest = await fetchManifest();
  const pyodide = await boot(manifest, allowDownload, postProgress);
  if (!pyodide) return undefined;
  const datasets = new DatasetStore(manifest.datasets);
  pyodide.pyimport("page_kernel.browser").connect_datasets(datasets);
  pyodide.FS.mkdir(WORKING_DIRECTORY);
  pyodide.FS.chdir(WORKING_DIRECTORY);
  // A reader's file must not shadow a module.
  pyodide.runPython("import sys; sys.path.remove('')");
  const post = (/** @type {string} */ message) => postMessage(JSON.parse(message));
  return { pyodide, datasets, kernel: pyodide.pyimport("page_kernel.kernel").Kernel(post) };
}

/**
 * @param {object} message
 * @param {{action: string}} message.request
 * @param {File[]} message.files The reader's files that this worker does not have yet.
 * @param {boolean} message.background If true, nothing is requested from another host.
 */
async function handleRequest({ request, files, background }) {
  runtime ??= await startRuntime(!background);
  if (!runtime) return { unavailable: true };
  const { pyodide, kernel, datasets } = runtime;
  if (request.action === "start") {
    pyodide.runPython("import scipy.stats"); // slow, and a reader's code usually needs it
    return {};
  }

  await datasets.load(!background);
  for (const file of files) {
    const content = new Uint8Array(await file.arrayBuffer());
    pyodide.FS.writeFile(`${WORKING_DIRECTORY}/${file.name}`, content, { canOwn: true });
  }
  const reply = JSON.parse(kernel.handle_request(JSON.stringify(request))) ?? {};
  reply.files = reply.files?.map(
    (/** @type {string} */ path) =>
      new File([pyodide.FS.readFile(path)], path.slice(path.lastIndexOf("/") + 1)),
  );
  return reply;
}

addEventListener("message", async ({ data }) => {
  try {
    const reply = await handleRequest(data);
    postMessage({ type: "reply", reply });
    pendingSave = pendingSave.then(() => runtime && saveBytecodeCache(runtime.pyodide));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    const text = runtime ? `Python failed, perhaps for lack of memory (${message}).` : message;
    postMessage({ type: "failed", text });
  }
});
