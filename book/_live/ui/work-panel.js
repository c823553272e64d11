// The panel of saved work: progress, the reader's name, and the file's buttons.

import * as store from "../storage/store.js";
import * as workFile from "../storage/work-file.js";
import { bindField } from "./answers.js";
import { createButton, createElement, formatCount, queryAll } from "./dom.js";
import { IS_MARKED } from "./edition.js";
import { monitorStorage } from "./work-banner.js";
import { loadWorkFile } from "./work-loader.js";
import { openPrintView } from "./work-print.js";

/** @type {store.Kind[]} An entry of any of these kinds counts an exercise as complete. */
const PROGRESS_KINDS = IS_MARKED ? ["solved"] : ["answers", "drafts", "quizzes", "writing"];
const PROGRESS_WORD = IS_MARKED ? "solved" : "answered";

/** @typedef {Record<string, {exercises: string[], cells: string[]}>} Contents */

/** @type {Promise<Contents | null> | undefined} */
let contents;

function readContents() {
  contents ??= fetch(new URL("../contents.json", import.meta.url), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => null);
  return contents;
}

/** @param {string[]} exercises */
const countComplete = (exercises) =>
  exercises.filter((label) => PROGRESS_KINDS.some((kind) => store.get(kind, label))).length;

/** Put each chapter's count beside it in the table of contents. */
async function showCounts() {
  if (!contents && !PROGRESS_KINDS.some((kind) => store.entries(kind).length)) return;
  const pages = Object.entries((await readContents()) ?? {});
  for (const link of queryAll(".bd-sidebar-primary a.reference.internal")) {
    const { pathname } = /** @type {HTMLAnchorElement} */ (link);
    const exercises = pages.find(([page]) => pathname.endsWith(`/${page}.html`))?.[1].exercises;
    link.querySelector(".live-count")?.remove();
    const completeCount = countComplete(exercises ?? []);
    if (!completeCount) continue;
    const count = `${completeCount}/${exercises?.length}`;
    const hiddenText = createElement("span", { class: "visually-hidden" }, ` ${PROGRESS_WORD}`);
    link.append(createElement("span", { class: "live live-count" }, ` ${count}`, hiddenText));
  }
}

/** List the entries whose label this edition lacks. @param {HTMLElement} list */
async function showOrphanedEntries(list) {
  const entries = /** @type {const} */ (["code", "writing", "answers"]).flatMap((kind) =>
    store.entries(kind).map(([label, text]) => ({ kind, label, text })),
  );
  const pages = entries.length ? await readContents() : {};
  if (!pages) return;
  const labels = new Set(Object.values(pages).flatMap((page) => page.cells));
  const orphans = entries.filter(
    ({ kind, label }) => !labels.has(kind === "answers" ? label.replace(/\/\d+$/, "") : label),
  );
  list.hidden = !orphans.length;
  list.replaceChildren(
    createElement("summary", {}, `${formatCount(orphans.length, "piece")} of your work set aside`),
    createElement(
      "p",
      {},
      "A loaded file replaced it, or its cell has changed since you wrote it.",
    ),
    ...orphans.flatMap(({ kind, label, text }) => [
      createElement("p", {}, createElement("b", {}, label)),
      createElement("pre", { tabindex: "0" }, text),
      createButton("Delete", () => store.set(kind, label, null), label),
    ]),
  );
}

/** Return the buttons, which report in `status`. @param {HTMLElement} status */
function makeButtons(status) {
  const fileInput = createElement("input", { type: "file", accept: ".json", hidden: "" });
  fileInput.addEventListener("change", async () => {
    const file = fileInput.files?.[0];
    if (file) await loadWorkFile(file, status);
    fileInput.value = "";
  });
  const saveWork = () => {
    const fileName = workFile.save();
    const advice = "Saved with no name. To hand the file in, type your name and save again.";
    status.textContent = workFile.getName() ? `Saved as ${fileName}.` : advice;
  };
  const printWork = () =>
    openPrintView().catch(({ message }) => {
      status.textContent = `Your work cannot be printed: ${message}.`;
    });
  const clearWork = () => {
    if (!confirm("Clear your name and your work in every chapter? This cannot be undone.")) return;
    workFile.clear();
    status.textContent = "Your work is cleared.";
  };
  return [
    createButton("Save work to a file", saveWork),
    createButton("Load work", () => fileInput.click()),
    createButton("Print work", printWork),
    createButton("Clear work", clearWork),
    fileInput,
  ];
}

/** @param {string[]} exercises */
function makePanel(exercises) {
  const count = createElement("b");
  const meter = createElement("progress", { max: `${exercises.length}`, "aria-hidden": "true" });
  const nameInput = createElement("input", {
    type: "text",
    autocomplete: "name",
    maxlength: "100",
  });
  bindField(nameInput, "student", "name");
  const status = createElement("p", { role: "status" });
  const reminder = createElement("span", {}, "You have work that is not in a saved file yet.");
  const orphanList = createElement("details", { hidden: "" });
  const questionIds = queryAll("[data-question]:not([data-exercise] *)").map(
    ({ dataset }) => dataset.question ?? "",
  );

  const update = () => {
    meter.value = countComplete(exercises);
    count.textContent = `${meter.value} of ${formatCount(exercises.length, "exercise")} ${PROGRESS_WORD}`;
    const answeredCount = questionIds.filter((id) => store.get("quizzes", id)).length;
    if (!IS_MARKED && questionIds.length) {
      count.append(`, and ${answeredCount} of ${formatCount(questionIds.length, "question")}`);
    }
    reminder.hidden = !workFile.hasUnexportedWork();
    showOrphanedEntries(orphanList);
  };
  update();
  store.onChange(debounce(update));
  return createElement(
    "div",
    { class: "live live-panel", role: "group", "aria-label": "Your work" },
    exercises.length ? createElement("p", { class: "live-solved" }, count, meter) : "",
    createElement("label", { class: "live-name" }, "Your name ", nameInput),
    createElement("div", { class: "live-bar" }, ...makeButtons(status), reminder),
    status,
    orphanList,
  );
}

/** Coalesce consecutive calls of `update` into one. @param {() => unknown} update */
function debounce(update) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(update);
  };
}

export function showWork() {
  const blocks = queryAll("[data-exercise]");
  const exercises = blocks.map((block) => block.dataset.exercise ?? "");
  if (blocks.length) blocks[0].before(makePanel(exercises));
  document.querySelector(".your-work")?.replaceChildren(makePanel([]));
  monitorStorage();
  showCounts();
  store.onChange(debounce(showCounts));
}
