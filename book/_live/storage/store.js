// The reader's work, kept in the browser. The format is on the page "Saved work".
//
// Each entry has its own key, so two tabs never overwrite each other's entries.

/** @typedef {"code" | "answers" | "drafts" | "quizzes" | "writing" | "solved"} ExerciseKind */
/** @typedef {ExerciseKind | "forms" | "practice"} WorkKind */
/** @typedef {WorkKind | "student" | "unread" | "backup"} Kind */
/** @typedef {{kind?: string, label?: string, from?: "tab" | "file"}} Change */

// The number is that of the key layout, which both versions of the file format share.
const PREFIX = "one-sample/1/";

/** @type {Map<string, string | null>} Writes that storage rejected, kept in memory. */
const unsaved = new Map();

const events = new EventTarget();

/** @param {Change} detail */
function dispatchChange(detail) {
  events.dispatchEvent(new CustomEvent("change", { detail }));
}

/** @param {(change: Change) => void} listener */
export function onChange(listener) {
  events.addEventListener("change", (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/** @param {Kind} kind @param {string} label */
export function get(kind, label) {
  const key = `${PREFIX}${kind}/${label}`;
  if (unsaved.has(key)) return unsaved.get(key) ?? null;
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {Kind} kind @param {string} label @param {string | null} value */
export function set(kind, label, value) {
  if (get(kind, label) === value) return;
  stage(kind, label, value);
  commit({ kind, label });
}

/**
 * Make one of many changes, which `commit` then stores and dispatches together.
 * @param {Kind} kind @param {string} label @param {string | null} value
 */
export function stage(kind, label, value) {
  unsaved.set(`${PREFIX}${kind}/${label}`, value);
}

/** @param {Change} change */
export function commit(change) {
  // Rejected writes are retried, since quota may have been freed.
  for (const [key, text] of unsaved) {
    try {
      if (text === null) localStorage.removeItem(key);
      else localStorage.setItem(key, text);
      unsaved.delete(key);
    } catch {}
  }
  dispatchChange(change);
}

/** @param {Kind} kind @returns {[string, string][]} Each label and its value. */
export function entries(kind) {
  const keys = new Set(unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {}
  const start = `${PREFIX}${kind}/`;
  const matchingKeys = [...keys].filter((key) => key.startsWith(start));
  return matchingKeys.sort().flatMap((key) => {
    const label = key.slice(start.length);
    const value = get(kind, label);
    return value === null ? [] : [[label, value]];
  });
}

export const hasUnsaved = () => [...unsaved.values()].some((value) => value !== null);

addEventListener("storage", ({ key }) => {
  if (key !== null && !key.startsWith(PREFIX)) return;
  const [, kind, label] = key?.slice(PREFIX.length).match(/^(\w+)\/(.*)$/s) ?? [];
  dispatchChange({ kind, label, from: "tab" });
});
// A page restored from the back/forward cache has missed the storage events.
addEventListener("pageshow", ({ persisted }) => persisted && dispatchChange({ from: "tab" }));
