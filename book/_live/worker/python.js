// The page's side of the worker: the request queue, and preparation while it is empty.

/**
 * @typedef {Record<string, any>} Message
 * @typedef {object} Job
 * @property {Message} request
 * @property {boolean} background Whether the reader did not ask for it.
 * @property {(message: Message) => void} onMessage
 * @property {(reply: Message) => void} resolve
 */

/** Whether this is a phone or a tablet, which has less memory. */
export const IS_TOUCH_DEVICE = matchMedia("(pointer: coarse)").matches;

// The page peaks at 1.6 GB with a 50 MB file (tests/site/bench_memory.py). With 10 MB it
// stays under 1.5 GB in WebKit, near which iOS is reported to terminate a tab.
export const MAX_FILE_BYTES = IS_TOUCH_DEVICE ? 10e6 : 50e6;

// Typing sends these, so they download nothing and need no preparation afterwards.
const EDITOR_ACTIONS = ["complete", "signature"];

/** @type {Worker | undefined} */
let worker;
/** @type {Job[]} The first is in progress. */
const jobs = [];
/** @type {Map<string, File>} Held here, since a terminated worker loses its files. */
const files = new Map();
/** @type {WeakSet<File>} */
let sentFiles = new WeakSet();
let hasStarted = false;
let needsPreparation = false;
/** @type {(() => Message) | undefined} */
let buildPrepareRequest;

/** Make a reader's file available to their code. @param {File} file */
export function addFile(file) {
  files.set(file.name, file);
}

/** @param {string} name */
export function hasFile(name) {
  return files.has(name);
}

/** Return whether Python has started and has no job other than preparation. */
export function isReady() {
  return hasStarted && jobs.every(({ request }) => request.action === "prepare");
}

/** Return whether the reader is waiting for a reply. */
export function isBusy() {
  return jobs.some((job) => !job.background);
}

/** @param {() => Message} builder Builds the request that runs the next unedited cell. */
export function setPrepareRequestBuilder(builder) {
  buildPrepareRequest = builder;
}

/**
 * Send a request to the kernel. The reply has `stopped` or `failed` if it did not finish.
 * @param {Message} request
 * @param {(message: Message) => void} onMessage Receives progress and output.
 * @returns {Promise<Message>}
 */
export function sendRequest(request, onMessage = () => {}) {
  return new Promise((resolve) => {
    const wasBusy = isBusy();
    jobs.push({ request, background: EDITOR_ACTIONS.includes(request.action), onMessage, resolve });
    if (jobs.length === 1) sendNextJob();
    else if (wasBusy || !hasStarted) onMessage({ type: "waiting", starting: !wasBusy });
  });
}

/** Start Python and run the book's cells in the background, if its files are cached. */
export function startInBackground() {
  if (worker) return;
  addBackgroundJob({ action: "start" });
  sendNextJob();
}

/** Terminate the worker and start another: a static site cannot interrupt Python. */
export function stop() {
  shutDown();
  startInBackground();
}

/** Terminate the worker, which frees its memory. @param {Message} reply For unfinished jobs. */
export function shutDown(reply = { stopped: true }) {
  worker?.terminate();
  worker = undefined;
  sentFiles = new WeakSet();
  hasStarted = needsPreparation = false;
  for (const job of jobs.splice(0)) job.resolve(reply);
}

/** @param {Message} request */
function addBackgroundJob(request) {
  jobs.push({ request, background: true, onMessage() {}, resolve() {} });
}

function createWorker() {
  const newWorker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  newWorker.onmessage = ({ data }) => worker === newWorker && handleMessage(data);
  newWorker.onerror = ({ message }) =>
    worker === newWorker &&
    shutDown({ failed: message || "Could not start Python from this site." });
  return newWorker;
}

function sendNextJob() {
  if (!jobs.length && needsPreparation && buildPrepareRequest) {
    addBackgroundJob(buildPrepareRequest());
  }
  if (!jobs.length) return;
  worker ??= createWorker();
  const { request, background } = jobs[0];
  const newFiles = background ? [] : [...files.values()].filter((file) => !sentFiles.has(file));
  worker.postMessage({ request, background, files: newFiles });
  for (const file of newFiles) sentFiles.add(file);
}

/** @param {Message} message */
function handleMessage(message) {
  if (message.type === "failed") shutDown({ failed: message.text });
  else if (message.type === "reply") finishJob(message.reply);
  else jobs[0].onMessage(message);
}

/** @param {Message} reply */
function finishJob(reply) {
  const { request, resolve } = /** @type {Job} */ (jobs.shift());
  hasStarted = !reply.unavailable;
  if (request.action === "prepare") needsPreparation = !reply.done;
  else if (!EDITOR_ACTIONS.includes(request.action)) needsPreparation = hasStarted;
  resolve(reply);
  sendNextJob();
}
