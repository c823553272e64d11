// Show the reader's work in a tab of its own, laid out for printing.

import * as store from "../storage/store.js";
import { getBoxText, getName } from "../storage/work-file.js";
import { createButton, createElement } from "./dom.js";

/**
 * The entries of outline.json, which live.py writes. `cells` maps labels to titles.
 * @typedef {{text: string, options?: Record<string, string>}} Prompt
 * @typedef {{label: string, caption: string, title: string, prompts: Record<string, Prompt>}} Item
 * @typedef {{title: string, items: Item[], cells: Record<string, string>}} Page
 */

/** @param {string} label @param {Prompt} prompt */
function getAnswer(label, { options }) {
  if (options) return options[store.get("quizzes", label) ?? ""];
  return getBoxText(label);
}

/** Return the code and writing stored under `label`. @param {string} label */
function renderTexts(label) {
  const [code, writing] = [store.get("code", label), store.get("writing", label)];
  return [
    ...(code?.trim() ? [createElement("pre", {}, code)] : []),
    ...(writing?.trim() ? [createElement("blockquote", {}, writing)] : []),
  ];
}

/** Return the elements of the work on `item`; none if it is unanswered. @param {Item} item */
function renderWork(item) {
  const answers = Object.entries(item.prompts).flatMap(([label, prompt]) => {
    const answer = getAnswer(label, prompt);
    const question = prompt.options ? [prompt.text, createElement("br")] : [`${prompt.text}: `];
    return answer ? [createElement("p", {}, ...question, createElement("b", {}, answer))] : [];
  });
  return [...answers, ...renderTexts(item.label)];
}

/** @param {string} heading @param {HTMLElement[]} content */
const renderEntry = (heading, content) =>
  createElement("article", {}, createElement("h3", {}, heading), ...content);

/** Return the section for `page`, or nothing if it has no work. @param {Page} page */
function renderPage({ title, items, cells }) {
  const contents = items.map(renderWork);
  const entries = [
    ...items.map((item, index) => ({ ...item, content: contents[index] })),
    ...Object.entries(cells).map(([label, caption]) => {
      return { caption, title: "(edited)", content: renderTexts(label) };
    }),
  ]
    .filter(({ content }) => content.length)
    .map(({ caption, title, content }) => renderEntry(`${caption} ${title}`, content));
  if (!entries.length) return [];
  const unanswered = items.filter((_, index) => !contents[index].length);
  const captions = unanswered.map(({ caption }) => caption).join(", ");
  const checkbox = createElement("input", { type: "checkbox", checked: "" });
  return createElement(
    "section",
    {},
    createElement("h2", {}, title),
    createElement("label", {}, checkbox, " Include in the printout"),
    ...entries,
    captions && createElement("p", { class: "note" }, `Not answered: ${captions}.`),
  );
}

/** Open the printable page. Throws if the tab is blocked or the outline cannot be fetched. */
export async function openPrintView() {
  // Before any await, or a pop-up blocker would refuse it.
  const view = open();
  if (!view) throw new Error("the browser blocked the new tab");
  /** @type {Page[]} */
  const pages = await fetch(new URL("../outline.json", import.meta.url), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => {
      view.close();
      throw new Error("the list of questions could not be downloaded");
    });
  const title = getName() ? `Work of ${getName()}` : "Work with no name";
  const date = new Date().toLocaleDateString("en-GB", { dateStyle: "long" });
  const sections = pages.flatMap(renderPage);
  view.document.documentElement.lang = "en";
  view.document.head.append(
    createElement("title", {}, title),
    createElement("meta", { name: "viewport", content: "width=device-width" }),
    createElement("link", {
      rel: "stylesheet",
      href: new URL("../work-print.css", import.meta.url).href,
    }),
  );
  view.document.body.append(
    createButton("Print", () => view.print()),
    createElement("h1", {}, title),
    createElement("p", { class: "note" }, `Inference from One Sample, ${date}`),
    ...(sections.length ? sections : [createElement("p", {}, "No question is answered yet.")]),
  );
}
