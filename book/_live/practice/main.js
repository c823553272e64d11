// The Practice page. sphinx_ext/practice.py writes its markup.

import * as store from "../storage/store.js";
import { queryAll } from "../ui/dom.js";
import { getResult, listAttempts, recordResult, recordShown } from "./attempts.js";
import { parseChapters } from "./chapters.js";
import { fetchVariantsAndCards, renderProblem } from "./problem.js";
import { renderProgress } from "./progress.js";
import { chooseGenerator, chooseVariant } from "./schedule.js";

/** @typedef {import("./schedule.js").Attempt} Attempt */

/** @type {Record<string, string>} */
const RESULT_MESSAGES = {
  right: "Right at the first attempt.",
  wrong: "One like this will come back soon.",
};

const [root] = queryAll(".practice");
const [errorMessage, session, problemArea, nextButton, resultMessage] = queryAll(
  ".practice-error, .practice-session, .practice-problem, .practice-next, .practice-result",
);
const chapterSelect = /** @type {HTMLSelectElement} */ (root.querySelector("select"));
/** @type {import("./problem.js").Generator[]} */
const generators = JSON.parse(root.dataset.generators ?? "");
const lastChapter = Math.max(...generators.map(({ chapter }) => chapter));
let latestRequestId = 0;

function getSelectedGenerators() {
  const chapters = parseChapters(chapterSelect.value, lastChapter);
  return generators.filter(({ chapter }) => chapters?.includes(chapter));
}

/** The history entry holds the current attempt, so that Back and reload restore it. */
const getCurrentAttempt = () => /** @type {Attempt | undefined} */ (history.state?.attempt);

function renderStatus() {
  const attempt = getCurrentAttempt();
  resultMessage.textContent = RESULT_MESSAGES[(attempt && getResult(attempt)) ?? ""] ?? "";
  renderProgress(getSelectedGenerators(), listAttempts());
}

/** Show a new problem, or that of `restored` if it still exists. @param {Attempt} [restored] */
async function showProblem(restored) {
  const requestId = ++latestRequestId;
  const selected = getSelectedGenerators();
  const ids = selected.map(({ id }) => id);
  const attempts = listAttempts().filter(({ generatorId }) => ids.includes(generatorId));
  if (restored && !ids.includes(restored.generatorId)) restored = undefined;
  const generatorId = restored?.generatorId ?? chooseGenerator(ids, attempts);
  const files = await fetchVariantsAndCards(generatorId).catch(() => null);
  if (requestId !== latestRequestId) return;

  session.hidden = false;
  errorMessage.textContent = files
    ? ""
    : "The next problem could not be loaded. Check your connection, then try another problem.";
  if (files) {
    const [variants, cards] = files;
    const restoredVariant = variants.find(({ index }) => index === restored?.variantIndex);
    const variant = restoredVariant ?? chooseVariant(generatorId, variants, attempts);
    const time = restored?.time ?? Date.now();
    const attempt = { generatorId, variantIndex: variant.index, time, result: null };
    recordShown(attempt);
    history.replaceState({ attempt }, "");
    const generator = selected[ids.indexOf(generatorId)];
    problemArea.replaceChildren(
      ...renderProblem(generator, variant, cards, (result) => recordResult(attempt, result)),
    );
  }
  renderStatus();
}

/** Return chapters 1 to the last that has been practised. */
function getDefaultChapters() {
  const practised = new Set(listAttempts().map(({ generatorId }) => generatorId));
  const chapters = generators.filter(({ id }) => practised.has(id)).map(({ chapter }) => chapter);
  const last = Math.max(1, ...chapters);
  return last === 1 ? "1" : `1-${last}`;
}

/** Select the chapters in the URL, and return a message if they are invalid. */
function selectInitialChapters() {
  const requested = new URLSearchParams(location.search).get("chapters");
  if (requested === null || !parseChapters(requested, lastChapter)) {
    chapterSelect.value = getDefaultChapters();
    return requested && `This link asks for chapters that are not from 1 to ${lastChapter}.`;
  }
  if (![...chapterSelect.options].some(({ value }) => value === requested)) {
    const text = requested.replaceAll("-", " to ").replaceAll(",", ", ");
    chapterSelect.append(new Option(`Chapters ${text}, mixed`, requested));
  }
  chapterSelect.value = requested;
  return null;
}

chapterSelect.addEventListener("change", () => {
  history.replaceState(history.state, "", `?chapters=${chapterSelect.value}`);
  showProblem();
});
nextButton.addEventListener("click", async () => {
  await showProblem();
  problemArea.focus({ preventScroll: true });
  root.scrollIntoView();
});
store.onChange(({ kind }) => {
  if (!kind || kind === "practice") renderStatus();
});

const linkError = selectInitialChapters();
await showProblem(getCurrentAttempt());
if (linkError) errorMessage.textContent ||= linkError;
