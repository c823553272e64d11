// Version 1 keyed a quiz choice by the text of its question and of its option.

import * as store from "./store.js";

/** @typedef {Record<string, {id: string, options: Record<string, string>}>} MigrationTable */

/** @returns {Promise<MigrationTable>} Each question's wordings are in order, newest first. */
async function fetchTable() {
  const response = await fetch(new URL("version-1-quizzes.json", import.meta.url));
  if (!response.ok) throw new Error(`HTTP status ${response.status} for ${response.url}`);
  return response.json();
}

/**
 * Return `quizzes` with ids in place of texts. An entry stays as it is if the table does
 * not have it, or if its question already has another choice.
 * @param {Record<string, string>} quizzes
 */
export async function migrateQuizzes(quizzes) {
  if (!Object.keys(quizzes).some((label) => label.includes(" "))) return quizzes;
  const migrated = { ...quizzes };
  for (const [text, { id, options }] of Object.entries(await fetchTable())) {
    if (!Object.hasOwn(migrated, text) || !Object.hasOwn(options, migrated[text])) continue;
    const optionId = options[migrated[text]];
    migrated[id] ??= optionId;
    if (migrated[id] === optionId) delete migrated[text];
  }
  return migrated;
}

/** Migrate the choices in the browser's storage. After a failure, the next page tries again. */
export async function migrateStore() {
  const before = Object.fromEntries(store.entries("quizzes"));
  const after = await migrateQuizzes(before).catch(() => before);
  const migratedLabels = Object.keys(before).filter((label) => !Object.hasOwn(after, label));
  if (!migratedLabels.length) return;
  for (const label of migratedLabels) store.stage("quizzes", label, null);
  for (const [label, value] of Object.entries(after)) {
    // A choice made while the table was being fetched is the later one.
    if (store.get("quizzes", label) === null) store.stage("quizzes", label, value);
  }
  store.commit({ from: "file" });
}
