// The panel for a reader's own data: read a table, preview it, and ask what to analyse.
// It only writes the cell below it, so the reader sees the code that is run.

import * as store from "../storage/store.js";
import * as python from "../worker/python.js";
import { createButton, createElement } from "./dom.js";
import { renderMessage } from "./output.js";
import { askAnalysis } from "./own-data-questions.js";
import { listenForDrop, makeFileChooser, makePasteBox, PASTED_NAME } from "./own-data-sources.js";
import { formatLiteral } from "./python-source.js";
import { makeForm } from "./questionnaire.js";
import { Status } from "./status.js";

/** @typedef {import("./cell.js").Cell} Cell */

const TAB = formatLiteral("\t");
const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)",
  cp1252: "Western European (Windows)",
  mac_roman: "Western European (Mac)",
  cp1250: "Central European",
  cp1257: "Baltic",
  cp1251: "Cyrillic",
  cp1253: "Greek",
  cp1254: "Turkish",
  cp1255: "Hebrew",
  cp1256: "Arabic",
  cp874: "Thai",
  cp1258: "Vietnamese",
  gb18030: "Chinese (simplified)",
  cp950: "Chinese (traditional)",
  cp932: "Japanese",
  cp949: "Korean",
};

class OwnDataPanel {
  #fileName = "";
  #preview = createElement("div", { class: "cell_output live-output" });
  #readOptions = createElement("div", { class: "live-read-options" });
  #questions = createElement("div");
  #outcome = createElement("p", { role: "status" });

  /** @param {Cell} cell The cell that reads the table. */
  constructor(cell) {
    this.cell = cell;
    const chooser = makeFileChooser((file) => this.#loadFile(file));
    const choose = createButton("Choose a file", () => this.status.busy || chooser.click());
    choose.className = "live-run";
    this.pasteBox = makePasteBox((file) => this.#loadFile(file));
    this.status = new Status(cell.source.title, choose);
    this.reread = createButton("Read it again", () => this.#readTable());
    this.reread.hidden = true;
    const controls = [choose, this.pasteBox.toggle, this.reread, chooser, this.status.element];
    this.element = createElement(
      "div",
      { class: "live live-panel live-own-data", role: "group", "aria-label": "Your own file" },
      createElement(
        "p",
        {},
        createElement("b", {}, "Choose a CSV or Excel file, drop it here, or paste cells. "),
        "Your data never leave your browser, and are not kept after this visit.",
      ),
      createElement("div", { class: "live-bar" }, ...controls),
      this.pasteBox.element,
      this.#preview,
      this.#readOptions,
      this.#questions,
      this.#outcome,
    );
    listenForDrop((file) => {
      this.element.scrollIntoView({ block: "nearest" });
      this.#loadFile(file);
    });
    this.#requestMissingFile();
    store.onChange(({ from }) => from && this.#requestMissingFile());
  }

  get #isBusy() {
    return this.status.busy || this.cell.status.busy;
  }

  /** On a return visit, name the file that the saved code reads. */
  #requestMissingFile() {
    if (this.#fileName) return;
    const name = this.cell.code.match(/^[^#\n]*read_table\(\s*(["'])(.+?)\1/m)?.[2];
    const request =
      name === PASTED_NAME
        ? "Paste your cells again to carry on."
        : `Choose ${name} again to carry on.`;
    this.status.setText(name ? createElement("strong", {}, request) : "");
  }

  /** @param {File} file */
  async #loadFile(file) {
    if (this.#isBusy) return;
    this.#clear();
    this.cell.invalidate();
    this.reread.hidden = true;
    if (file.size > python.MAX_FILE_BYTES) {
      const limit = `${python.MAX_FILE_BYTES / 1e6} MB`;
      return this.status.setText(
        `${file.name} is over ${limit}, too large for Python in a browser.`,
      );
    }
    try {
      // Read now: a browser refuses a file that has changed on disk since it was chosen.
      python.addFile(new File([await file.arrayBuffer()], file.name));
    } catch {
      return this.status.setText(`${file.name} could not be opened. Is it a folder?`);
    }
    this.#fileName = file.name;
    this.reread.hidden = false;
    this.pasteBox.close();
    // Each paste is a new table, to which the previous options do not apply.
    await this.#readTable({}, file.name === PASTED_NAME);
  }

  #clear() {
    for (const area of [this.#preview, this.#readOptions, this.#questions, this.#outcome]) {
      if (area.contains(document.activeElement)) this.reread.focus();
      area.replaceChildren();
    }
  }

  /**
   * Write the call to read_table, and show the table or the error.
   * @param {Record<string, string>} options Keyword arguments to add, as source code.
   * @param {boolean} reset Whether to drop the call's existing options.
   */
  async #readTable(options = {}, reset = false) {
    if (this.#isBusy) return;
    this.#clear();
    const isPasted = this.#fileName === PASTED_NAME;
    const edit = await this.#editCell(() => this.#readTable(options, reset), {
      action: "set_file",
      path: formatLiteral(this.#fileName),
      options: isPasted ? { sep: TAB, ...options } : options,
      reset,
    });
    if (!edit.code) return;

    const request = this.cell.buildRequest("preview_table");
    const reply = await this.status.sendRequest(request, (message) =>
      renderMessage(this.#preview, message, ""),
    );
    if (reply.ok === undefined) return; // stopped, or Python failed
    /** @type {[string, Record<string, string>][]} */
    const choices = reply.choices ?? [];
    if (reply.ok) {
      this.status.setText("Check that this is your table, then say what to analyse.");
      this.#showForm(reply.columns);
    } else if (choices.length) {
      this.status.setText("It could not be read without your help. Choose an answer below.");
      this.#preview.replaceChildren(createElement("p", {}, reply.problem)); // in place of the traceback
      const buttons = choices.map(([text, choice]) =>
        createButton(text, () => this.#readTable(choice)),
      );
      const group = { class: "live-bar", role: "group", "aria-label": "Which is right?" };
      this.#readOptions.append(
        createElement("div", group, createElement("b", {}, "Which is right?"), ...buttons),
      );
    } else this.status.setText("It could not be read. The message below says why.");

    /** @type {string[]} */
    const applied = edit.options.filter(
      (/** @type {string} */ text) => text !== `sep=${TAB}` || !isPasted,
    );
    const encoding = applied.find((text) => text.startsWith("encoding="));
    const isDecoded = !isPasted && !/\.xlsx?$/i.test(this.#fileName);
    if (encoding || (isDecoded && reply.isAscii === false)) this.#showEncodingChooser(encoding);
    if (applied.length) {
      const undo = createButton("Undo these options", () => this.#readTable({}, true));
      const summary = createElement(
        "span",
        {},
        "Read with ",
        createElement("code", {}, applied.join(", ")),
      );
      this.#readOptions.append(createElement("div", { class: "live-bar" }, summary, undo));
    }
  }

  /** @param {string | undefined} current The keyword argument, as source code. */
  #showEncodingChooser(current) {
    const options = Object.entries(ENCODINGS).map(
      ([name, text]) => new Option(text, name, false, current === `encoding="${name}"`),
    );
    const select = createElement(
      "select",
      {},
      createElement("option", { value: "" }, "Choose…"),
      ...options,
    );
    const prompt = createElement("span", {}, "If letters look wrong, try another alphabet");
    // A button, since a keyboard user changes the selection with every arrow key.
    const apply = createButton(
      "Try it",
      () => select.value && this.#readTable({ encoding: formatLiteral(select.value) }),
    );
    this.#readOptions.append(
      createElement(
        "div",
        { class: "live-bar" },
        createElement("label", {}, prompt, select),
        apply,
      ),
    );
  }

  /** @param {import("./own-data-questions.js").Column[]} columns */
  #showForm(columns) {
    const form = makeForm((each) => askAnalysis(each, columns), this.#readSettings().answers, {
      submitText: "Analyse",
      onSubmit: (values) => this.#analyse(values),
      onChange: (answers) => this.#writeSettings({ answers }),
    });
    this.#questions.append(form);
  }

  /** @param {Record<string, string>} values */
  async #analyse(values) {
    if (this.#isBusy) return;
    const { cell } = this;
    this.#outcome.replaceChildren();
    const request = { action: "assign_expressions", values };
    const edit = await this.#editCell(() => this.#analyse(values), request);
    if (!edit.code) return;
    if (edit.kept.length) {
      const names = edit.kept.join(", ");
      this.#outcome.append(`Your own code for ${names} is used, in place of the form's. `);
    }
    if (edit.hasComment)
      this.#outcome.append("Code of yours that this replaced is kept as a comment.");

    cell.runButton.focus();
    if (!(await cell.run()).ok) return;
    const end = cell.page.findIndex(({ element }) => element.matches(".tag_own-data-end"));
    const below = cell.page.slice(cell.page.indexOf(cell) + 1, end + 1);
    await cell.runOthers(below.map(({ source }) => source.label));
  }

  /**
   * Have Python rewrite the cell. The reply has `code` if it did.
   * @param {() => unknown} retry Called once the reader approves code that came from a file.
   * @param {python.Message} request
   * @returns {Promise<python.Message>}
   */
  async #editCell(retry, request) {
    const { cell } = this;
    if (cell.unread) {
      const approve = createButton("I have read it: carry on", () => {
        cell.write(cell.code);
        retry();
      });
      this.status.setText("The code below was loaded from a file. Read it first. ", approve);
      this.status.element.scrollIntoView({ block: "nearest" });
      return {};
    }
    const { code } = cell;
    const { generated } = this.#readSettings();
    const reply = await this.status.sendRequest(
      { ...request, code, book: cell.source.book, generated },
      () => {},
    );
    if (reply.problem)
      this.status.setText(`${reply.problem} Mend it or press Reset, and try again.`);
    if (!reply.code) return reply;
    // Python can take a minute to start, in which the reader may have typed.
    if (cell.code !== code) return this.#editCell(retry, request);
    cell.write(reply.code);
    this.#writeSettings({ generated: reply.generated });
    return reply;
  }

  /** The form's answers, and the code that it last generated. A loaded file may hold anything. */
  #readSettings() {
    let settings;
    try {
      settings = JSON.parse(store.get("forms", this.cell.source.label) ?? "{}");
    } catch {}
    /** @param {unknown} field @returns {Record<string, string>} */
    const filterStrings = (field) =>
      Object.fromEntries(
        Object.entries(field ?? {}).filter(([, item]) => typeof item === "string"),
      );
    return {
      answers: filterStrings(settings?.answers),
      generated: filterStrings(settings?.generated),
    };
  }

  /** @param {Record<string, Record<string, string>>} changes */
  #writeSettings(changes) {
    const settings = { ...this.#readSettings(), ...changes };
    store.set("forms", this.cell.source.label, JSON.stringify(settings));
  }
}

/** @param {Cell} cell The cell that reads the table. */
export function addOwnDataPanel(cell) {
  cell.element.before(new OwnDataPanel(cell).element);
}
