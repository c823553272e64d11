// A form whose questions depend on its answers. It is rebuilt after each choice, by a
// function that declares each question in turn and receives the current answer.

import { createButton, createElement } from "./dom.js";

/** @typedef {Record<string, string>} Answers */

export class Questionnaire {
  /** @type {HTMLElement[]} */
  sections = [];
  /** @type {Answers} The answers to the declared questions, defaults included. */
  declared = {};
  /** Why the answers cannot be submitted, or the empty string. */
  error = "";

  /** @param {Answers} answers Updated in place. @param {(focusKey: string) => void} rebuild */
  constructor(answers, rebuild) {
    this.answers = answers;
    this.rebuild = rebuild;
  }

  /** @param {string} title */
  addSection(title) {
    this.sections.push(createElement("fieldset", {}, createElement("legend", {}, title)));
  }

  /** Start a new row of the section's grid, with optional content. @param {Node[]} children */
  addRow(...children) {
    this.sections.at(-1)?.append(createElement("div", { class: "live-bar" }, ...children));
  }

  /**
   * @template T
   * @param {string} key @param {string} label
   * @param {T[]} options
   * @param {{initial?: T, format?: (option: T) => unknown, isWide?: boolean}} settings
   * @returns {T}
   */
  askChoice(key, label, options, { initial, format = String, isWide = false } = {}) {
    const texts = options.map((option) => String(format(option)));
    const selected = options[texts.indexOf(this.answers[key])] ?? initial ?? options[0];
    const select = createElement("select", {}, ...texts.map((text) => new Option(text, text)));
    select.selectedIndex = options.indexOf(selected);
    select.addEventListener("change", () => this.#update(key, select.value));
    this.#addField(key, label, select).classList.toggle("live-wide", isWide);
    return selected;
  }

  /** @param {string} key @param {string} label @param {Record<string, string>} attributes */
  askText(key, label, attributes = {}) {
    const input = createElement("input", attributes);
    input.value = this.answers[key] ?? input.value;
    input.addEventListener("input", () => {
      this.answers[key] = input.value;
    });
    this.#addField(key, label, input);
    return input.value.trim();
  }

  /** @param {string} key @param {string} label @param {Record<string, string>} attributes */
  askNumber(key, label, attributes = {}) {
    const text = this.askText(key, label, { type: "number", step: "any", ...attributes });
    return text ? Number(text) : null;
  }

  /**
   * Declare a count of at least 1, which the buttons of `addCountButtons` change.
   * @param {string} key @param {number} maximum
   */
  getCount(key, maximum) {
    const count = Math.max(1, Math.min(Number.parseInt(this.answers[key], 10) || 1, maximum));
    this.declared[key] = `${count}`;
    return count;
  }

  /** @param {string} key @param {string} noun @param {number} maximum */
  addCountButtons(key, noun, maximum) {
    const count = this.getCount(key, maximum);
    const makeButton = (/** @type {string} */ text, /** @type {number} */ step) =>
      Object.assign(
        createButton(text, () => this.#update(key, `${count + step}`)),
        { name: key },
      );
    this.addRow(
      ...(count < maximum ? [makeButton(`Add another ${noun}`, 1)] : []),
      ...(count > 1 ? [makeButton(`Remove the last ${noun}`, -1)] : []),
    );
  }

  /** @param {unknown[]} values @param {string} message The error if any are equal. */
  requireDistinct(values, message) {
    if (new Set(values).size < values.length) this.error ||= message;
  }

  /** @param {string} key @param {string} answer */
  #update(key, answer) {
    this.answers[key] = answer;
    this.rebuild(key);
  }

  /** @param {string} key @param {string} text @param {HTMLInputElement | HTMLSelectElement} control */
  #addField(key, text, control) {
    control.name = key;
    this.declared[key] = control.value;
    const label = createElement("label", {}, createElement("span", {}, text), control);
    this.sections.at(-1)?.append(label);
    return label;
  }
}

/**
 * @template T
 * @param {(questionnaire: Questionnaire) => T} declare
 * @param {Answers} answers
 * @param {{submitText: string, onSubmit: (result: T) => void, onChange: (answers: Answers) => void}} handlers
 */
export function makeForm(declare, answers, { submitText, onSubmit, onChange }) {
  const fields = createElement("div");
  const error = createElement("strong", { class: "live-failed", role: "alert" });
  const submit = createElement("button", { class: "live-run" }, submitText);
  const form = createElement(
    "form",
    {},
    fields,
    createElement("div", { class: "live-bar" }, submit, error),
  );

  function evaluate() {
    const questionnaire = new Questionnaire(answers, rebuild);
    return { result: declare(questionnaire), questionnaire };
  }

  /** @param {string} [focusKey] */
  function rebuild(focusKey) {
    fields.replaceChildren(...evaluate().questionnaire.sections);
    error.textContent = "";
    if (focusKey === undefined) return;
    /** @type {HTMLElement | null} */ (
      fields.querySelector(`[name="${CSS.escape(focusKey)}"]`)
    )?.focus();
    saveAnswers();
  }

  const saveAnswers = () => onChange(evaluate().questionnaire.declared);
  form.addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) saveAnswers();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { result, questionnaire } = evaluate();
    onChange(questionnaire.declared);
    error.textContent = questionnaire.error;
    if (!questionnaire.error) onSubmit(result);
  });
  rebuild();
  return form;
}
