// One cell of the page: its code, its buttons and its output.

import * as store from "../storage/store.js";
import * as python from "../worker/python.js";
import { createButton, createDownloadLink, createElement, formatCount } from "./dom.js";
import { Editor } from "./editor.js";
import { OutputArea } from "./output-area.js";
import { Status } from "./status.js";

/**
 * @typedef {object} Source
 * @property {string} label The key under which the reader's work is stored.
 * @property {string} title
 * @property {"chapter" | "work" | "solution"} kind
 * @property {string} book The code as published.
 * @property {boolean} [figure] Whether the cells below run without this one.
 */

const UNREAD_NOTICE = "Loaded from a file. Read it before you run it.";

/** The request that runs the next of the book's own cells ahead of need. @param {Cell[]} page */
export function buildPrepareRequest(page) {
  return { action: "prepare", cells: page.map((cell) => cell.serialize()) };
}

/** @type {Promise<python.Message>} */
let lastEditorReply = Promise.resolve({});

/**
 * Send the editor's requests one at a time. Typing starts no download, and waits for no run.
 * @param {python.Message} request
 */
function sendRequestIfReady(request) {
  lastEditorReply = lastEditorReply.then(() =>
    python.isReady() ? python.sendRequest(request) : {},
  );
  return lastEditorReply;
}

export class Cell {
  /** @type {Editor | undefined} */
  editor;
  #typedCode = ""; // the last code that this tab wrote
  #stoppedCode = ""; // an exercise's code, if Python was terminated while it ran
  #revision = 0; // rises when the same code gives other values, as with a new file
  #area;

  /**
   * @param {Source} source
   * @param {HTMLElement | null} element Null if the book does not show the cell.
   * @param {Cell[]} page All the cells, in order.
   */
  constructor(source, element, page) {
    this.source = source;
    this.element = element ?? createElement("div");
    this.page = page;
    const { title, label, kind } = source;
    this.code = store.get("code", label) ?? source.book;

    this.runButton = createButton("Run", () => this.run(), title);
    this.runButton.className = "live-run";
    this.editButton = createButton("Edit", () => this.#edit(), title);
    this.resetButton = createButton("Reset", () => this.reset(), title);
    this.status = new Status(title, this.runButton);
    this.bar = createElement(
      "div",
      { class: "live live-bar" },
      this.runButton,
      this.editButton,
      this.resetButton,
      this.status.element,
      createElement(
        "span",
        { class: "live-keys" },
        "Shift+Enter runs; Esc leaves; Ctrl+Space completes",
      ),
      createElement("span", { class: "live-title" }, kind === "chapter" ? title : ""),
    );
    this.input = this.element.querySelector(".cell_input") ?? createElement("div");
    this.input.append(this.bar);
    this.element.dataset.label = label;
    this.#area = new OutputArea(this.element, title, () => this.#runFromNotice());
    this.output = this.#area.output;

    if (kind === "work" || this.edited) this.#openEditor();
    this.#updateControls();
    this.#updateStaleness();
    if (this.unread) this.status.setText(UNREAD_NOTICE);
    store.onChange(({ from }) => from && this.#syncFromStore(from));
  }

  get edited() {
    return this.code !== this.source.book;
  }

  /** Code from a file is never run on behalf of another cell. */
  get unread() {
    return this.edited && store.get("unread", this.source.label) !== null;
  }

  /** Why the cells below run without the reader's code of this cell, if they do. */
  get #withheldReason() {
    if (this.unread) return "unread";
    return this.edited && this.code === this.#stoppedCode ? "stopped" : "";
  }

  /** The fields of page_kernel's Cell. */
  serialize() {
    const reason = this.#withheldReason;
    if (!reason) return { ...this.source, code: this.code };
    const withheld = { withheld_code: this.code, withheld_reason: reason };
    return { ...this.source, code: this.source.book, ...withheld };
  }

  /** Build a request about this cell. @param {string} action */
  buildRequest(action) {
    return { action, cells: this.page.map((cell) => cell.serialize()), label: this.source.label };
  }

  /** @returns {Promise<python.Message>} */
  async run() {
    if (this.status.busy) return {};
    if (!this.code.trim()) {
      this.status.setText("Type some Python first.");
      return {};
    }
    store.set("unread", this.source.label, null);
    this.#stoppedCode = "";
    this.#updatePageStaleness();
    const request = this.buildRequest("run");
    const differs = this.edited || this.#getEditsAbove().some((cell) => !cell.#withheldReason);
    const startTime = performance.now();
    /** @type {python.Message | undefined} The cell that Python was last running. */
    let current;
    this.#area.begin(this.#getInputKey(), differs);
    const reply = await this.status.sendRequest(request, (message) => {
      if (message.type !== "started") this.#area.append(message);
      else current = request.cells.find(({ label }) => label === message.label);
    });

    if (reply.stopped || reply.failed) {
      this.#area.abort();
      // An endless loop in an exercise must not hang every exercise below it.
      const [cell] = this.#findCells([current?.label]);
      if (current?.kind === "work") cell.#stoppedCode = current.code;
    } else {
      const hasChanged = this.#area.finish(reply.files.map(createDownloadLink));
      if (hasChanged) this.#revision += 1;
      reply.downstream = this.#getChapterCellsBelow().map((cell) => cell.source.label);
      this.#reportRun(reply, (performance.now() - startTime) / 1000);
    }
    this.#updateControls();
    this.#updatePageStaleness();
    return reply;
  }

  /** Run the cells with these labels in order, until one fails. @param {string[]} labels */
  async runOthers(labels) {
    const cells = this.#findCells(labels).filter((cell) => cell.input.isConnected && !cell.unread);
    for (const [index, cell] of cells.entries()) {
      const stop = createButton("Stop", python.stop);
      this.status.setText(
        `Running ${index + 1} of ${formatCount(cells.length, "cell")} below… `,
        stop,
      );
      if (!(await cell.run()).ok) return this.status.setText("Stopped at ", cell.createLink(), ".");
    }
    const last = cells.at(-1)?.createLink() ?? "";
    this.status.setText(
      "The cells below, as far as ",
      last,
      ", now show the results of this code.",
    );
  }

  /** Replace the code. @param {string} code */
  write(code) {
    this.#openEditor().value = code;
    this.#saveCode(code);
    if (!this.status.busy) this.status.setText(""); // it described the old code
  }

  /** Mark this cell's output, and all below it, as out of date: a file has changed. */
  invalidate() {
    this.#revision += 1;
    this.#area.invalidate();
    this.#updatePageStaleness();
  }

  /** Restore the book's code and output. */
  reset() {
    if (this.status.busy) python.stop();
    const { code, edited } = this;
    this.#area.showPublished();
    this.#saveCode(this.source.book);
    if (this.editor) this.editor.value = this.code;
    if (this.source.kind !== "work") this.#closeEditor();
    this.runButton.focus();
    const undo = this.#createUndoButton("Undo", code);
    // Deferred, so that it overwrites the "Stopped" status of an interrupted run.
    setTimeout(() => (edited ? this.status.setText("Reset. ", undo) : this.status.setText("")));
  }

  createLink() {
    this.element.id ||= `cell-${this.page.indexOf(this)}`;
    return createElement("a", { href: `#${this.element.id}` }, this.source.title);
  }

  /** @param {string[]} labels */
  #findCells(labels) {
    return this.page.filter((cell) => labels.includes(cell.source.label));
  }

  /** The edited cells that precede this one in a run, withheld ones included. */
  #getEditsAbove() {
    if (this.source.kind === "solution") return [];
    const index = this.page.indexOf(this); // -1 during construction
    return (index < 0 ? this.page : this.page.slice(0, index)).filter(
      ({ edited, code, source }) =>
        edited &&
        !source.figure &&
        (source.kind === "work" ? code.trim() : source.kind === "chapter"),
    );
  }

  #getChapterCellsBelow() {
    if (this.source.figure || this.source.kind !== "chapter") return [];
    const below = this.page.slice(this.page.indexOf(this) + 1);
    return below.filter(({ source, input }) => source.kind === "chapter" && input.isConnected);
  }

  /** A string that changes whenever this cell's output may. It is "" for the book's output. */
  #getInputKey() {
    const inputs = this.#getEditsAbove()
      .filter((cell) => !cell.#withheldReason)
      .map((cell) => [cell.source.label, cell.code, cell.#revision]);
    return inputs.length || this.edited ? JSON.stringify([inputs, this.code]) : "";
  }

  #updatePageStaleness() {
    for (const cell of this.page) cell.#updateStaleness();
  }

  #updateStaleness() {
    if (this.status.busy) return;
    const edit = this.#getEditsAbove().find((cell) => !cell.#withheldReason);
    if (!this.#area.update(this.#getInputKey(), edit?.createLink() ?? "this cell")) return;
    if (this.status.element.querySelector(".live-report")) this.status.setText("");
    this.#updateControls();
  }

  #runFromNotice() {
    // Loaded code must be seen before it runs, and its cell may be folded.
    const isFolded = !this.runButton.checkVisibility?.();
    if (this.unread) this.input.closest("details")?.setAttribute("open", "");
    this.runButton.focus();
    if (!(this.unread && isFolded)) this.run();
  }

  /** @param {python.Message} reply @param {number} seconds */
  #reportRun(reply, seconds) {
    const { output } = this;
    const error = output.querySelector(".live-error pre")?.textContent ?? "";
    const announcement = error.match(/^\w+(Error|Exception|Exit)\b.*/m)?.[0] ?? output.innerText;
    const parts = [
      reply.ok ? `Ran in ${seconds.toFixed(1)} s. ` : "There is an error, shown below. ",
      createElement("span", { class: "visually-hidden" }, `${announcement.slice(0, 300)} `),
    ];
    if (reply.ok && !output.hasChildNodes() && this.source.kind === "work") {
      parts.push("To see a value, print it or put it on the last line. ");
    }
    for (const cell of this.#getEditsAbove()) {
      const reason = cell.#withheldReason;
      if (reason === "unread") {
        parts.push("Does not use the loaded code in ", cell.createLink(), " until you run it. ");
      } else if (reason) parts.push("Leaves out ", cell.createLink(), ", which was stopped. ");
      else if (reply.failed_above.includes(cell.source.label)) {
        parts.push("Your code in ", cell.createLink(), " has an error. ");
      } else if (cell.source.kind === "chapter")
        parts.push("Uses your code in ", cell.createLink(), ". ");
    }
    for (const [name, title] of Object.entries(reply.rebound)) {
      parts.push(createElement("code", {}, name), ` is yours from ${title}, not the chapter's. `);
    }
    if (reply.ok && this.edited && reply.downstream.length) {
      const text = `Run the ${formatCount(reply.downstream.length, "cell")} below`;
      parts.push(createButton(text, () => this.runOthers(reply.downstream)));
    }
    this.status.setText(createElement("span", { class: "live-report" }, ...parts));
  }

  /** @param {string} text @param {string} code */
  #createUndoButton(text, code) {
    return createButton(text, () => {
      this.write(code);
      this.editor?.focus();
    });
  }

  #edit() {
    this.#openEditor().focus();
    python.startInBackground();
  }

  #openEditor() {
    if (!this.editor) {
      const editor = new Editor(this.code, {
        name: `Code of ${this.source.title}`,
        placeholder: this.source.kind === "work" ? "Your Python goes here" : "",
        onRun: () => this.run(),
        onInput: () => {
          this.#saveCode(editor.value);
          python.startInBackground();
        },
        inspect: (action, source) => sendRequestIfReady({ ...this.buildRequest(action), source }),
      });
      this.editor = editor;
    }
    if (!this.editor.element.isConnected) this.bar.before(this.editor.element);
    this.#updateControls();
    return this.editor;
  }

  #closeEditor() {
    this.editor?.element.remove();
    this.#updateControls();
  }

  /** @param {string} code */
  #saveCode(code) {
    this.code = code;
    this.#typedCode = this.edited ? code : "";
    store.set("code", this.source.label, this.edited ? code : null);
    store.set("unread", this.source.label, null);
    this.#updateControls();
    this.#updatePageStaleness();
  }

  /** Adopt a change that another tab or a loaded file has made. @param {string} from */
  #syncFromStore(from) {
    const { label, book } = this.source;
    const code = store.get("code", label) ?? book;
    if (code !== this.code) {
      this.code = code;
      this.#area.showPublished();
      this.#openEditor().value = code;
      if (!this.edited && this.source.kind !== "work") this.#closeEditor();
      if (from === "tab") {
        const typed = this.#typedCode;
        const undo = typed ? this.#createUndoButton("Bring back what I typed here", typed) : "";
        this.status.setText("Changed in another tab. ", undo);
      } else this.status.setText(this.edited ? UNREAD_NOTICE : "");
    }
    this.#updateStaleness(); // listeners run in page order, so the cells above are current
  }

  #updateControls() {
    const isEditing = Boolean(this.editor?.element.isConnected);
    this.element.classList.toggle("live-editing", isEditing);
    this.editButton.hidden = isEditing;
    const isOpened = isEditing && this.source.kind !== "work";
    this.resetButton.hidden = !(this.edited || isOpened || this.#area.isLive);
    this.input.setAttribute("data-code", isEditing ? this.code : ""); // for printing
  }
}
