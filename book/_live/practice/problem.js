// Fetch a generator's variants, and render one. The cards' own scripts do the marking.

import { createElement } from "../ui/dom.js";

/** @typedef {{id: string, title: string, chapter: number, objective: string, url: string}} Generator */
/**
 * Written by practice_bank.py. The strings are HTML.
 * @typedef {Record<"statement" | "hint" | "solution" | "cardKind" | "cardBody", string> & {index: number}} Variant
 */

/** @type {Map<string, any>} */
const filesByName = new Map();

/** @param {string} name */
async function fetchFile(name) {
  if (!filesByName.has(name)) {
    const url = new URL(`../../practice/${name}.json`, import.meta.url);
    const response = await fetch(url, { cache: "no-cache" });
    if (!response.ok) throw new Error(`HTTP ${response.status} for ${url}`);
    filesByName.set(name, await response.json());
  }
  return filesByName.get(name);
}

/** @param {string} generatorId @returns {Promise<[Variant[], Record<string, string>]>} */
export const fetchVariantsAndCards = (generatorId) =>
  Promise.all([fetchFile(generatorId), fetchFile("empty-cards")]);

/** Unlike innerHTML, this lets scripts run on insertion. @param {string} html */
const parseHtml = (html) => document.createRange().createContextualFragment(html);

/**
 * @param {Generator} generator @param {Variant} variant @param {Record<string, string>} cards
 * @param {(result: "right" | "wrong") => void} onResult
 *   Called for each definite verdict, and with "wrong" when the solution is opened.
 */
export function renderProblem(generator, variant, cards, onResult) {
  const card = parseHtml(cards[variant.cardKind]);
  card.querySelector("slot")?.replaceWith(parseHtml(variant.cardBody));
  card.firstElementChild?.addEventListener("companion-answer", (event) => {
    const { verdict } = /** @type {CustomEvent} */ (event).detail;
    if (verdict === "right" || verdict === "wrong") onResult(verdict);
  });

  const hint = createElement("details", { class: "hint" }, createElement("summary", {}, "Hint"));
  hint.append(parseHtml(variant.hint));
  const statement = createElement(
    "div",
    { class: "practice-statement" },
    parseHtml(variant.statement),
    hint,
  );

  const summary = createElement("summary", {}, "Solution");
  summary.addEventListener("click", () => onResult("wrong"));
  const link = createElement("a", { href: generator.url }, `chapter ${generator.chapter}`);
  const source = createElement("p", {}, "From ", link, `: ${generator.title}.`);
  const solution = createElement("details", { class: "solution" }, summary);
  solution.append(parseHtml(variant.solution), source);
  return [statement, card, solution];
}
