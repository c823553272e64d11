// Add the controls to a page. Nothing here downloads Python or runs a reader's code.

import { migrateStore } from "./storage/migration.js";
import { persistAnswers } from "./ui/answers.js";
import { buildPrepareRequest, Cell } from "./ui/cell.js";
import { createElement, queryAll } from "./ui/dom.js";
import { addOwnDataPanel } from "./ui/own-data.js";
import { showWork } from "./ui/work-panel.js";
import { scheduleBackgroundStart } from "./worker/background-start.js";
import { setPrepareRequestBuilder } from "./worker/python.js";

/** @type {(import("./ui/cell.js").Source & {index: number})[]} Written by live.py. */
const publishedCells = JSON.parse(document.getElementById("live-cells")?.textContent ?? "[]");
/** @type {Cell[]} */
const page = [];
const workAreas = queryAll(".exercise-work");

/** Give an editor to each exercise above an element. @param {Element | null} element */
function addWorkCells(element) {
  const isAbove = (/** @type {Element} */ workArea) =>
    !element || workArea.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  for (const workArea of workAreas.splice(0, workAreas.filter(isAbove).length)) {
    const block = /** @type {HTMLElement} */ (workArea.closest("[data-exercise]"));
    const label = block.dataset.exercise ?? "";
    const title = block.querySelector(".caption-number")?.textContent?.trim() ?? "Exercise";
    const input = createElement("div", { class: "cell_input" });
    const cell = createElement("div", { class: "cell docutils container live-work" }, input);
    workArea.replaceChildren(cell);
    page.push(new Cell({ label, title, kind: "work", book: "" }, cell, page));
  }
}

for (const { index, ...source } of publishedCells) {
  const [element = null] = queryAll(`.live-cell-${index}`);
  if (element) addWorkCells(element);
  const cell = new Cell(source, element, page);
  page.push(cell);
  if (element?.classList.contains("tag_own-data")) addOwnDataPanel(cell);
}
addWorkCells(null);
showWork();
persistAnswers();
migrateStore();
setPrepareRequestBuilder(() => buildPrepareRequest(page));
if (page.length) scheduleBackgroundStart();
document.documentElement.dataset.live = "ready";
