// Persist first attempts. Each is one entry, "GENERATOR/VARIANT/TIME": "right" or "wrong".
// An entry never changes, so tabs and saved files merge by union.

import * as store from "../storage/store.js";

/** @typedef {import("./schedule.js").Attempt} Attempt */

/** @param {Attempt} attempt */
const formatLabel = ({ generatorId, variantIndex, time }) =>
  `${generatorId}/${variantIndex}/${time}`;

/** @type {Map<string, Attempt>} What this page has shown, by label; skips are not stored. */
const shownAttempts = new Map();

/** @param {Attempt} attempt */
export function recordShown(attempt) {
  shownAttempts.set(formatLabel(attempt), attempt);
}

/** @param {Attempt} attempt */
export const getResult = (attempt) => store.get("practice", formatLabel(attempt));

/** Store `result`, unless `attempt` has one. @param {Attempt} attempt @param {string} result */
export function recordResult(attempt, result) {
  if (getResult(attempt) === null) store.set("practice", formatLabel(attempt), result);
}

/** @type {Map<string, Attempt>} A parsed copy of the store, which is slow to enumerate. */
const storedAttempts = new Map();

/** @param {string} label @param {string | null} result */
function cacheEntry(label, result) {
  const [, generatorId, index, time] = label.match(/^(.+)\/(\d+)\/(\d+)$/) ?? [];
  const attempt = { generatorId, variantIndex: Number(index), time: Number(time), result };
  if (generatorId && result !== null) storedAttempts.set(label, attempt);
  else storedAttempts.delete(label);
}

function reloadCache() {
  storedAttempts.clear();
  for (const [label, result] of store.entries("practice")) cacheEntry(label, result);
}

reloadCache();
store.onChange(({ kind, label }) => {
  if (!kind) reloadCache();
  else if (kind === "practice" && label) cacheEntry(label, store.get("practice", label));
});

/** Return the stored attempts and this page's skips, oldest first. */
export function listAttempts() {
  const skipped = [...shownAttempts].filter(([label]) => !storedAttempts.has(label));
  return [...storedAttempts.values(), ...skipped.map(([, attempt]) => attempt)].sort(
    (a, b) => a.time - b.time,
  );
}
