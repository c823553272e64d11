// Load a file of saved work, and ask first if it may be another person's.

import * as workFile from "../storage/work-file.js";
import { createButton, createElement, formatCount } from "./dom.js";

/** @param {workFile.Work} work @param {HTMLElement} status */
function mergeWork(work, status) {
  const { entryCount, displacedCount } = workFile.merge(work);
  status.textContent = `Loaded ${formatCount(entryCount, "piece")} of work. No code was run.`;
  if (displacedCount) status.append(" The work that it replaced is set aside below.");
}

/** Offer to replace, merge or cancel. @param {workFile.Work} work @param {HTMLElement} status */
function askAboutNames(work, status) {
  const describeName = (/** @type {string} */ name) => (name ? `the name ${name}` : "no name");
  const replace = () => {
    if (workFile.hasUnexportedWork()) workFile.save();
    workFile.clear();
    mergeWork(work, status);
  };
  const cancelButton = createButton("Cancel", () => status.replaceChildren("Nothing was loaded."));
  const replaceText = workFile.hasUnexportedWork()
    ? "Save the work here, then replace it"
    : "Replace the work here";
  status.replaceChildren(
    `The file has ${describeName(work.name)}, and the work here has ${describeName(workFile.getName())}.`,
    createElement(
      "span",
      { class: "live-bar" },
      createButton(replaceText, replace),
      createButton("Both are mine: merge them", () => mergeWork(work, status)),
      cancelButton,
    ),
  );
  cancelButton.focus();
}

/** Load `file`, and report the outcome in `status`. @param {File} file @param {HTMLElement} status */
export async function loadWorkFile(file, status) {
  try {
    const work = await workFile.read(file);
    if (workFile.hasNameConflict(work)) askAboutNames(work, status);
    else mergeWork(work, status);
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    status.textContent = `${file.name} ${message}. Your work here is unchanged.`;
  }
}
