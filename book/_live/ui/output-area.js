// A cell's output, the book's or Python's, and the notice that says when it is out of date.

import { createButton, createElement } from "./dom.js";
import { renderMessage } from "./output.js";

export class OutputArea {
  output = createElement("div", { class: "live-output" });
  #notice = createElement("p", { class: "live live-notice", hidden: "" });
  #noticeText = createElement("span");
  /** @type {string | null} The input key that the output belongs to; null if it fits none. */
  #key = "";
  #isAborted = false;
  #hasPublishedOutput;
  /** @type {{key: string, differs: boolean, hasOutput: boolean} | undefined} */
  #run;
  #lastResult = { key: "", content: "" };

  /** @param {HTMLElement} element The cell's. @param {string} title @param {() => void} onRun */
  constructor(element, title, onRun) {
    this.element = element;
    this.title = title;
    let container = element.querySelector(".cell_output");
    this.#hasPublishedOutput = Boolean(container);
    this.alt = container?.querySelector("img")?.alt;
    if (!container) {
      container = createElement("div", { class: "cell_output live-only" });
      element.append(container);
    }
    // Inside the book's figure, so that it keeps the caption.
    (container.querySelector("figure") ?? container).prepend(this.output);
    this.#notice.append(this.#noticeText, createButton("Update", onRun, title));
    container.before(this.#notice);
  }

  get isLive() {
    return this.element.classList.contains("live-ran");
  }

  /**
   * Start a run. The old output stays until there is a new one, so the page does not jump.
   * @param {string} key @param {boolean} differs Whether the reader's code takes part.
   */
  begin(key, differs) {
    this.#run = { key, differs, hasOutput: false };
    if (!this.#notice.hidden) this.#noticeText.textContent = "Out of date, and updating… ";
  }

  /** @param {import("../worker/python.js").Message} message */
  append(message) {
    if (!this.#run) return;
    this.#replaceOldOutput();
    renderMessage(this.output, message, `Figure drawn by ${this.title}`);
  }

  /**
   * @param {HTMLElement[]} downloadLinks
   * @returns {boolean} Whether the previous run had the same key and another output.
   */
  finish(downloadLinks) {
    if (!this.#run) return false;
    this.#replaceOldOutput();
    const { key, differs } = this.#run;
    this.#run = undefined;
    if (this.alt && !differs) this.output.querySelector("img")?.setAttribute("alt", this.alt);
    const previous = this.#lastResult;
    const images = Array.from(this.output.querySelectorAll("img"), (image) => image.src);
    this.#lastResult = { key, content: [this.output.textContent, ...images].join() };
    this.output.append(...downloadLinks);
    return previous.key === key && previous.content !== this.#lastResult.content;
  }

  /** End a run that was stopped, or in which Python crashed. */
  abort() {
    if (this.#run?.hasOutput) this.#isAborted = true;
    this.#run = undefined;
  }

  invalidate() {
    if (this.isLive) this.#key = null;
  }

  /** Show the book's output, and ignore the rest of a run that is in progress. */
  showPublished() {
    this.#run = undefined;
    this.#clear("", false);
  }

  /**
   * Show or hide the notice.
   * @param {string} key The cell's present input key.
   * @param {Node | string} editedCell The first cell whose edit the key includes.
   * @returns {boolean} Whether the output did not belong to `key`.
   */
  update(key, editedCell) {
    const wasOutdated = key !== this.#key;
    if (wasOutdated && key === "") this.showPublished(); // no edit is left, so the book's is right
    const hasOutput = this.isLive ? this.output.hasChildNodes() : this.#hasPublishedOutput;
    const isOutdated = key !== this.#key;
    const isStale = hasOutput && (isOutdated || this.#isAborted);
    this.element.classList.toggle("live-stale", isStale);
    this.#notice.hidden = !isStale;
    if (!isStale) this.#noticeText.replaceChildren();
    else if (!isOutdated) this.#noticeText.textContent = "Incomplete: this run did not finish. ";
    else if (this.isLive) {
      this.#noticeText.textContent = "Out of date: the code or data have changed since this ran. ";
    } else {
      const text = "Out of date: this is the book's output, from before your change to ";
      this.#noticeText.replaceChildren(text, editedCell, ". ");
    }
    return wasOutdated;
  }

  #replaceOldOutput() {
    if (!this.#run || this.#run.hasOutput) return;
    this.#run.hasOutput = true;
    this.#clear(this.#run.key, true);
    this.element.classList.toggle("live-differs", this.#run.differs);
  }

  /** @param {string} key @param {boolean} isLive */
  #clear(key, isLive) {
    for (const link of this.output.querySelectorAll("a")) URL.revokeObjectURL(link.href);
    this.output.replaceChildren();
    this.#key = key;
    this.#isAborted = false;
    this.#notice.hidden = true;
    this.element.classList.remove("live-stale");
    this.element.classList.toggle("live-ran", isLive);
  }
}
