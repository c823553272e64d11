// Save the reader's work to a file, load it and clear it.

import { createDownloadLink } from "../ui/dom.js";
import { migrateQuizzes } from "./migration.js";
import * as store from "./store.js";

/** @typedef {{name: string} & Record<store.WorkKind, Record<string, string>>} Work */

const FORMAT = "inference-from-one-sample/work";
const VERSION = 2;
/** @type {store.WorkKind[]} */
const REQUIRED_KINDS = ["code", "answers", "quizzes", "solved"];
/** @type {store.WorkKind[]} */
const KINDS = ["writing", "drafts", "forms", "practice", ...REQUIRED_KINDS];
const MAX_BYTES = 5_000_000;
const MAX_SLUG_LENGTH = 50;

/** @param {string} name */
const normalizeName = (name) => name.normalize().trim().replace(/\s+/g, " ");

export const getName = () => normalizeName(store.get("student", "name") ?? "");

const hasWork = () => KINDS.some((kind) => store.entries(kind).length);

/** Whether the browser holds work that has changed since it was last written to a file. */
export const hasUnexportedWork = () => store.get("backup", "exported") === null && hasWork();

store.onChange(({ kind, from }) => {
  const isLocalEdit = !from && [...KINDS, "student"].includes(kind ?? "");
  if (isLocalEdit) store.set("backup", "exported", null);
});

/** Return a file name that contains the student's name, and is valid on any system. */
function getFileName() {
  const words =
    getName()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const slug = [...words.join("-")].slice(0, MAX_SLUG_LENGTH).join("");
  return `one-sample-work${slug && `-${slug}`}.json`;
}

/** Download all the work as one file, and return its name. Empty optional fields are omitted. */
export function save() {
  const fields = KINDS.filter(
    (kind) => REQUIRED_KINDS.includes(kind) || store.entries(kind).length,
  ).map((kind) => [kind, Object.fromEntries(store.entries(kind))]);
  const header = { format: FORMAT, version: VERSION, name: getName(), saved: new Date() };
  const work = { ...header, ...Object.fromEntries(fields) };
  const text = `${JSON.stringify(work, null, 2)}\n`;
  createDownloadLink(new File([text], getFileName(), { type: "application/json" })).click();
  store.set("backup", "exported", "yes");
  return getFileName();
}

/** Whether merging `work` might mix two people's work or names. @param {Work} work */
export function hasNameConflict(work) {
  const name = getName();
  if (name.toLowerCase() === work.name.toLowerCase()) return false;
  return hasWork() || Boolean(name && work.name);
}

/** Return the text that a box shows: its draft, or else its answer. @param {string} label */
export const getBoxText = (label) =>
  store.get("drafts", label)?.trim() || store.get("answers", label)?.trim() || null;

/**
 * Stage the answers and drafts of `work`, except at boxes that are already solved.
 * @param {Work} work @returns {number} How many of the browser's answers were displaced.
 */
function stageBoxes({ answers, drafts }) {
  let displacedCount = 0;
  for (const label of Object.keys({ ...answers, ...drafts })) {
    const existing = getBoxText(label);
    if (existing !== null && store.get("solved", label)) continue;
    store.stage("answers", label, answers[label] ?? null);
    store.stage("drafts", label, drafts[label] ?? null);
    if (existing !== null && existing !== getBoxText(label)) {
      stageDisplacedCopy("answers", label, existing);
      displacedCount += 1;
    }
  }
  return displacedCount;
}

/** Add `work` to what is in the browser. @param {Work} work */
export function merge(work) {
  // The loaded work is already in a file, so it adds nothing to export.
  if (!hasUnexportedWork()) store.stage("backup", "exported", "yes");
  if (!getName()) store.stage("student", "name", work.name || null);
  let displacedCount = stageBoxes(work);
  for (const kind of KINDS.filter((kind) => kind !== "answers" && kind !== "drafts")) {
    for (const [label, value] of Object.entries(work[kind])) {
      const existing = store.get(kind, label);
      if (existing === value) continue;
      if (kind === "code") store.stage("unread", label, "yes");
      if ((kind === "code" || kind === "writing") && existing !== null) {
        stageDisplacedCopy(kind, label, existing);
        displacedCount += 1;
      }
      store.stage(kind, label, value);
    }
  }
  store.commit({ from: "file" });
  const countedKinds = KINDS.filter((kind) => kind !== "solved" && kind !== "practice");
  const entryCount = countedKinds.flatMap((kind) => Object.keys(work[kind])).length;
  return { entryCount, displacedCount };
}

export function clear() {
  for (const kind of /** @type {const} */ ([...KINDS, "student", "unread", "backup"])) {
    for (const [label] of store.entries(kind)) store.stage(kind, label, null);
  }
  store.commit({ from: "file" });
}

/**
 * Keep `text` under `label` with a numeric suffix, which no cell or exercise has.
 * @param {store.WorkKind} kind @param {string} label @param {string} text
 */
function stageDisplacedCopy(kind, label, text) {
  let suffix = 1;
  while (![null, text].includes(store.get(kind, `${label}~${suffix}`))) suffix += 1;
  store.stage(kind, `${label}~${suffix}`, text);
}

/** @param {unknown} value */
const isStringMap = (value) =>
  value instanceof Object &&
  !Array.isArray(value) &&
  Object.values(value).every((entry) => typeof entry === "string");

/**
 * Validate and migrate `file`. An error's message is a predicate for the file's name.
 * @param {File} file @returns {Promise<Work>}
 */
export async function read(file) {
  if (file.size > MAX_BYTES) throw new Error("is over 5 MB, too large to be saved work");
  let content;
  try {
    content = JSON.parse(await file.text());
  } catch {
    throw new Error("is damaged, or is not a file of saved work");
  }
  if (content?.format !== FORMAT) throw new Error("is not a file of work from this book");
  if (content.version > VERSION) throw new Error("was saved by a newer edition of this book");
  const optionalKinds = KINDS.filter((kind) => !REQUIRED_KINDS.includes(kind));
  const work = { name: "", ...Object.fromEntries(optionalKinds.map((k) => [k, {}])), ...content };
  const isValid =
    Number.isInteger(work.version) &&
    work.version >= 1 &&
    typeof work.name === "string" &&
    KINDS.every((kind) => isStringMap(work[kind]));
  if (!isValid) throw new Error("is damaged");
  // If the table cannot be fetched, migrateStore converts these entries later.
  const quizzes = await migrateQuizzes(work.quizzes).catch(() => work.quizzes);
  return { ...work, name: normalizeName(work.name), quizzes };
}
