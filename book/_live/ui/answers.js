// Persist what is entered in boxes, quizzes and writing areas, and which exercises are solved.

import * as store from "../storage/store.js";
import { createElement, queryAll } from "./dom.js";
import { IS_MARKED } from "./edition.js";

/** @param {Element} card @param {string} question @param {string | null} value */
function restoreCard(card, question, value) {
  const detail = { question, value: value ?? "" };
  card.dispatchEvent(new CustomEvent("companion-restore", { detail }));
}

/**
 * @param {store.Kind} kind @param {string} label
 * @param {(value: string | null) => void} render Called now if there is a value, and on each change.
 */
function watchEntry(kind, label, render) {
  let rendered = store.get(kind, label);
  if (rendered !== null) render(rendered);
  store.onChange(() => {
    const value = store.get(kind, label);
    if (value === rendered) return;
    rendered = value;
    render(value);
  });
}

/**
 * Keep a text field and a stored entry equal.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {store.Kind} kind @param {string} label
 */
export function bindField(field, kind, label) {
  field.addEventListener("input", () => store.set(kind, label, field.value || null));
  watchEntry(kind, label, (value) => {
    if (field.value !== (value ?? "")) field.value = value ?? "";
  });
}

/**
 * Persist an answer box: its last checked answer, and any draft typed since.
 * @param {HTMLElement} box @param {string} label
 * @param {(isCorrect: boolean) => void} onVerdict Called for the checked answer, never a draft.
 */
function persistAnswer(box, label, onVerdict) {
  const input = /** @type {HTMLInputElement} */ (box.querySelector("input"));
  const readEntry = () => [store.get("answers", label), store.get("drafts", label)];
  let rendered = readEntry();

  const render = () => {
    const [answer, draft] = rendered;
    restoreCard(box, "", answer);
    onVerdict(box.querySelector('[data-verdict="right"]') !== null);
    if (draft === null) return;
    restoreCard(box, "", null); // clears the verdict
    input.value = draft;
  };
  if (rendered.some((value) => value !== null)) render();
  store.onChange(({ from }) => {
    const entry = readEntry();
    if (entry.every((value, index) => value === rendered[index])) return;
    rendered = entry;
    if (from) render();
  });

  input.addEventListener("input", () => {
    const isUnchanged = input.value === (store.get("answers", label) ?? "");
    store.set("drafts", label, isUnchanged ? null : input.value);
  });
  box.addEventListener("companion-answer", (event) => {
    const { value, verdict } = /** @type {CustomEvent} */ (event).detail;
    store.set("answers", label, value || null);
    store.set("drafts", label, null);
    onVerdict(verdict === "right");
  });
}

/**
 * Return an exercise's writing area. It starts folded if `isOptional` and empty.
 * @param {string} label @param {string} caption @param {boolean} isOptional
 */
function createWritingArea(label, caption, isOptional) {
  const title = isOptional ? "Your working or explanation" : "Your answer, in words";
  const textarea = createElement("textarea", { rows: "4", "aria-label": `${title}: ${caption}` });
  bindField(textarea, "writing", label);
  const details = createElement(
    "details",
    { class: "live live-writing" },
    createElement("summary", {}, title),
    textarea,
  );
  details.open = !isOptional;
  watchEntry("writing", label, (value) => {
    if (value) details.open = true;
  });
  return details;
}

/** Return the checkbox of an exercise that only the reader can mark. @param {string} label */
function createSolvedCheckbox(label) {
  const checkbox = createElement("input", { type: "checkbox" });
  checkbox.addEventListener("change", () => setSolved(label, checkbox.checked));
  watchEntry("solved", label, (value) => {
    checkbox.checked = value !== null;
  });
  return createElement("label", { class: "live live-tick" }, checkbox, " I have solved this one");
}

/** @param {string} label @param {boolean} isSolved */
function setSolved(label, isSolved) {
  if (IS_MARKED) store.set("solved", label, isSolved ? "yes" : null);
}

/** @param {HTMLElement} block */
function persistExercise(block) {
  const label = block.dataset.exercise ?? "";
  const boxes = queryAll(".companion-ask", block);
  const verdicts = boxes.map(() => false);
  boxes.forEach((box, index) => {
    persistAnswer(box, index ? `${label}/${index + 1}` : label, (isCorrect) => {
      verdicts[index] = isCorrect;
      // After the exercise's other boxes are restored.
      queueMicrotask(() => setSolved(label, verdicts.every(Boolean)));
    });
  });

  const [question] = queryAll(`fieldset[data-question="${label}"]`, block);
  if (question) {
    const updateSolvedState = () =>
      setSolved(label, question.querySelector('[role=status][data-verdict="right"]') !== null);
    watchEntry("quizzes", label, () => queueMicrotask(updateSolvedState));
    return;
  }
  const caption = block.querySelector(".caption-number")?.textContent?.trim() ?? "";
  const anchor =
    boxes.at(-1)?.closest(".cell") ?? queryAll(".exercise, .exercise-work", block).at(-1);
  anchor?.after(createWritingArea(label, caption, boxes.length > 0));
  if (IS_MARKED && !boxes.length) block.append(createSolvedCheckbox(label));
}

/** @param {HTMLElement} card */
function persistQuiz(card) {
  for (const { dataset } of queryAll("fieldset", card)) {
    const question = dataset.question ?? "";
    watchEntry("quizzes", question, (value) => restoreCard(card, question, value));
  }
  card.addEventListener("companion-answer", (event) => {
    const { question, value } = /** @type {CustomEvent} */ (event).detail;
    store.set("quizzes", question, value);
  });
}

export function persistAnswers() {
  queryAll("[data-exercise]").forEach(persistExercise);
  queryAll(".cell .companion-quiz").forEach(persistQuiz);
}
