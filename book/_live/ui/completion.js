// Completions and call signatures in an Ace editor. Python supplies both.

import { createElement } from "./dom.js";

/**
 * @typedef {import("ace-builds").Ace.Editor} AceEditor
 * @typedef {(action: "complete" | "signature", source: string) => Promise<Record<string, any>>} Inspect
 *   Asks Python about the end of `source`. The reply is empty if Python is not ready.
 */

const SIGNATURE_DELAY_MS = 150;

/** @param {AceEditor} editor @param {{row: number, column: number}} position */
const getSourceBefore = (editor, position) =>
  editor.getValue().slice(0, editor.session.doc.positionToIndex(position, 0));

/** @param {typeof import("ace-builds")} ace @param {AceEditor} editor @param {Inspect} inspect */
export function enableCompletion(ace, editor, inspect) {
  const { textCompleter } = ace.require("ace/ext/language_tools");
  /** @type {import("ace-builds").Ace.Completer} */
  const completer = {
    triggerCharacters: ["."],
    async getCompletions(_, session, position, prefix, callback) {
      const source = getSourceBefore(editor, position);
      const tokenType = session.getTokenAt(position.row, position.column)?.type ?? "";
      const isKey = /\[["'][^"'\n]*$/.test(source);
      const isNumber = /(^|\W)\d\w*\.?\w*$/.test(source) && !isKey;
      if (isNumber || (/comment|string/.test(tokenType) && !isKey)) return callback(null, []);

      const { completions = [] } = await inspect("complete", source);
      const items = completions.map((/** @type {Record<string, string>} */ { word, type }) => ({
        value: word,
        meta: type,
        score: 1,
      }));
      if (isKey || /\.\w*$/.test(source)) return callback(null, items);
      // Python does not know the names that were typed in this cell since it last ran.
      /** @param {unknown} error @param {{value: string}[]} words */
      const addWords = (error, words) =>
        callback(error, [...items, ...words.map(({ value }) => ({ value, score: 0 }))]);
      textCompleter.getCompletions(editor, session, position, prefix, addWords);
    },
  };
  const popup = ace.require("ace/autocomplete").Autocomplete.for(editor);
  popup.exactMatch = true;
  // Registered before Ace's own listener, which opens a list only if none is pending.
  editor.commands.on("afterExec", ({ command, args }) => {
    if (command.name !== "insertstring") return;
    if (/\W/.test(String(args))) popup.detach();
    // Enter starts a new line, unless the reader has asked for the list or moved in it.
    if (!popup.activated) popup.autoSelect = false;
  });
  editor.setOptions({
    enableBasicAutocompletion: [completer],
    enableLiveAutocompletion: [completer],
    liveAutocompletionThreshold: 2,
  });
  // Text that arrives whole, as from dictation or a phone's suggestions, opens no list.
  editor.commands.on("afterExec", ({ command, args }) => {
    if (command.name === "insertstring" && args.length > 1) popup.detach();
  });
  popup.keyboardHandler.bindKeys({
    Tab() {
      if (popup.popup.getRow() < 0) popup.goTo("down");
      popup.insertMatch();
    },
    "Shift-Return"() {
      popup.detach();
      return false; // passes the key on to the editor, which runs the cell
    },
  });
}

/**
 * Show the signature of the call that the cursor is in, above the cursor's line.
 * @param {AceEditor} editor @param {HTMLElement} container @param {Inspect} inspect
 */
export function enableSignatures(editor, container, inspect) {
  const tooltip = createElement("div", { class: "live-signature", role: "status" });
  container.append(tooltip);
  let timer = 0;

  async function updateTooltip() {
    const position = editor.getCursorPosition();
    const source = getSourceBefore(editor, position);
    const isInCall = editor.isFocused() && source.includes("(");
    const { signature, summary } = isInCall ? await inspect("signature", source) : {};
    if (source !== getSourceBefore(editor, editor.getCursorPosition())) return;
    if (!signature || !editor.isFocused()) return tooltip.replaceChildren();
    const { pageY } = editor.renderer.textToScreenCoordinates(position.row, position.column);
    tooltip.style.bottom = `${container.getBoundingClientRect().bottom - pageY + 2}px`;
    // A screen reader announces each replacement.
    if (tooltip.textContent !== signature + summary) {
      tooltip.replaceChildren(createElement("code", {}, signature), summary);
    }
  }

  editor.on("changeSelection", () => {
    clearTimeout(timer);
    timer = setTimeout(updateTooltip, SIGNATURE_DELAY_MS);
  });
  editor.on("blur", () => tooltip.replaceChildren());
}
