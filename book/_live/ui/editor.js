// A code editor: a plain textarea, which becomes Ace once it is on the screen.

import { enableCompletion, enableSignatures } from "./completion.js";
import { createElement } from "./dom.js";

// These would fetch parts of Ace that are not shipped, or take the browser's own keys.
const DISABLED_COMMANDS = [
  "find",
  "replace",
  "gotoline",
  "showSettingsMenu",
  "openCommandPalette",
  "goToNextError",
  "goToPreviousError",
  "modeSelect",
];

/** @type {Promise<typeof import("ace-builds")> | undefined} */
let library;

/** @param {string} name */
function loadScript(name) {
  const script = createElement("script", { src: new URL(`../ace/${name}`, import.meta.url).href });
  document.head.append(script);
  return new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = reject;
  });
}

async function loadAce() {
  await loadScript("ace.js");
  await Promise.all(["mode-python.js", "ext-language_tools.js"].map(loadScript));
  return /** @type {any} */ (globalThis).ace;
}

export class Editor {
  /** @type {import("ace-builds").Ace.Editor | undefined} */
  #ace;
  #isSettingValue = false;
  #textarea;

  /**
   * @param {string} code
   * @param {object} options
   * @param {string} options.name The accessible name.
   * @param {string} options.placeholder
   * @param {() => void} options.onInput
   * @param {() => void} options.onRun
   * @param {import("./completion.js").Inspect} options.inspect
   */
  constructor(code, options) {
    this.options = options;
    this.#textarea = createElement("textarea", {
      "aria-label": options.name,
      placeholder: options.placeholder,
      rows: `${Math.max(3, code.split("\n").length)}`,
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
    });
    this.#textarea.value = code;
    this.#textarea.addEventListener("input", options.onInput);
    this.#textarea.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.shiftKey) return;
      event.preventDefault();
      options.onRun();
    });
    this.element = createElement("div", { class: "live live-editor" }, this.#textarea);

    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        library ??= loadAce();
        library.then(
          (ace) => this.#upgrade(ace),
          () => {}, // keep the textarea as a fallback
        );
      },
      { rootMargin: "300px" },
    );
    observer.observe(this.element);
  }

  get value() {
    return this.#ace?.getValue() ?? this.#textarea.value;
  }

  /** Replace the code in a way that Ctrl+Z undoes. */
  set value(code) {
    if (code === this.value) return;
    this.#textarea.value = code;
    this.#isSettingValue = true;
    this.#ace?.session.getUndoManager().startNewGroup();
    this.#ace?.setValue(code, -1);
    this.#isSettingValue = false;
  }

  focus() {
    (this.#ace ?? this.#textarea).focus();
  }

  /** @param {typeof import("ace-builds")} ace */
  #upgrade(ace) {
    const { name, placeholder, onInput, onRun, inspect } = this.options;
    const hadFocus = document.activeElement === this.#textarea;
    const { value, selectionStart, selectionEnd } = this.#textarea;
    const container = createElement("div");
    this.#textarea.replaceWith(container);
    const editor = ace.edit(container, {
      value,
      placeholder,
      mode: "ace/mode/python",
      theme: /** @type {any} */ ({ cssClass: "live-ace" }),
      newLineMode: "unix",
      minLines: 3,
      maxLines: 150, // beyond which it scrolls, and draws only what is in view
      wrap: true,
      showPrintMargin: false,
      showFoldWidgets: false,
      highlightActiveLine: false,
      highlightGutterLine: false,
      hasCssTransforms: false,
      // Tab moves focus past the editor; Enter starts editing, and Escape ends it.
      enableKeyboardAccessibility: true,
      textInputAriaLabel: name,
    });
    const { scroller } = /** @type {any} */ (editor.renderer);
    scroller.setAttribute("aria-label", `${name}. Press Enter to edit, and Escape to leave.`);
    const gutter = container.querySelector(".ace_gutter"); // it holds only line numbers
    gutter?.removeAttribute("tabindex");
    gutter?.setAttribute("aria-hidden", "true");
    for (const command of DISABLED_COMMANDS) editor.commands.removeCommand(command);
    editor.commands.bindKey("Shift-Enter|Ctrl-Enter|Cmd-Enter", onRun);
    editor.on("change", () => this.#isSettingValue || onInput());
    enableCompletion(ace, editor, inspect);
    enableSignatures(editor, this.element, inspect);
    const [start, end] = [selectionStart, selectionEnd].map((index) =>
      editor.session.doc.indexToPosition(index, 0),
    );
    editor.selection.setRange({ start, end });
    this.#ace = editor;
    if (hadFocus) editor.focus();
  }
}
