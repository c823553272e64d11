// The ways in which a reader's table reaches the page: a file chooser, a drop, or a paste.

import { createButton, createElement } from "./dom.js";

/** The name of the file that holds pasted cells. */
export const PASTED_NAME = "pasted.tsv";

/** @param {(file: File) => void} onFile */
export function makeFileChooser(onFile) {
  const accept = ".csv,.tsv,.txt,.dat,.xlsx,.xls";
  const chooser = createElement("input", { type: "file", accept, hidden: "" });
  chooser.addEventListener("change", () => {
    if (chooser.files?.[0]) onFile(chooser.files[0]);
    chooser.value = "";
  });
  return chooser;
}

/** @param {(file: File) => void} onFile */
export function makePasteBox(onFile) {
  const textarea = createElement("textarea", { rows: "5", wrap: "off", spellcheck: "false" });
  const prompt = "Copy the cells in your spreadsheet, with their headings, and paste them here";
  const submit = createButton("Use these cells", () => {
    if (textarea.value.trim()) onFile(new File([textarea.value], PASTED_NAME));
    else textarea.focus();
  });
  const element = createElement(
    "div",
    { class: "live-paste", hidden: "" },
    createElement("label", {}, createElement("span", {}, prompt), textarea),
    createElement("div", { class: "live-bar" }, submit),
  );
  const toggle = createButton("Paste cells", () => {
    setOpen(Boolean(element.hidden));
    textarea.focus();
  });
  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    if (element.contains(document.activeElement)) toggle.focus();
    element.hidden = !isOpen;
    toggle.ariaExpanded = `${isOpen}`;
  }
  setOpen(false);
  return { element, toggle, close: () => setOpen(false) };
}

/**
 * Accept a drop anywhere on the page, since outside a drop zone the browser opens the file.
 * @param {(file: File) => void} onFile
 */
export function listenForDrop(onFile) {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener(
    "drop",
    (event) => {
      const file = event.dataTransfer?.files[0];
      if (!file) return;
      event.preventDefault();
      event.stopPropagation();
      onFile(file);
    },
    { capture: true },
  );
}
