// Show what Python sends, with the classes that the book's own outputs have.

import { createElement } from "./dom.js";

/** @typedef {import("../worker/python.js").Message} Message */

/** @param {string} kind @param {string} text */
const createOutputBlock = (kind, text) =>
  createElement("div", { class: `output ${kind}` }, createElement("pre", { tabindex: "0" }, text));

/**
 * @param {HTMLElement} area @param {Message} message
 * @param {string} alt The alt text of an image output.
 */
export function renderMessage(area, message, alt) {
  if (message.type === "clear") area.replaceChildren();
  if (message.type === "note")
    area.append(createElement("p", { class: "live-note" }, message.text));
  if (message.type === "stream") appendStream(area, message.name, message.text);
  if (message.type === "display")
    area.append(renderDisplayData(message.data, message.metadata, alt));
  if (message.type === "error") {
    const error = createOutputBlock("live-error", message.text.trimEnd());
    if (message.full) {
      const full = createElement("pre", { tabindex: "0" }, message.full);
      error.append(
        createElement("details", {}, createElement("summary", {}, "The whole traceback"), full),
      );
    }
    area.append(error);
  }
}

/** @param {HTMLElement} area @param {string} stream @param {string} text */
function appendStream(area, stream, text) {
  if (!area.lastElementChild?.classList.contains(stream)) {
    area.append(createOutputBlock(`stream ${stream}`, ""));
  }
  const pre = /** @type {HTMLElement} */ (area.lastElementChild?.firstElementChild);
  pre.textContent = applyCarriageReturns(pre.textContent + stripAnsiCodes(text));
  if (/^ *\r$/.test(pre.textContent)) pre.parentElement?.remove(); // a bar that is erased
}

/** @param {string} text */
const stripAnsiCodes = (text) => text.replace(/\p{Cc}\[[\d;]*m/gu, "");

/** A carriage return starts its line again, as in a progress bar. @param {string} text */
const applyCarriageReturns = (text) =>
  text
    .split(/\r?\n/)
    .map((line) => line.slice(line.lastIndexOf("\r", line.length - 2) + 1))
    .join("\n");

/** @param {Message} data @param {Message} metadata @param {string} alt */
function renderDisplayData(data, metadata, alt) {
  if (data["text/html"]) {
    // Parsed this way, an explorable's script runs. pandas leaves a header cell empty.
    const html = data["text/html"].replaceAll("<th></th>", "<td></td>");
    const content = document.createRange().createContextualFragment(html);
    return createElement("div", { class: "output text_html", tabindex: "0" }, content);
  }
  for (const type of ["image/png", "image/jpeg"]) {
    if (!data[type]) continue;
    const image = createElement("img", { src: `data:${type};base64,${data[type]}`, alt });
    for (const side of /** @type {const} */ (["width", "height"])) {
      if (metadata[type]?.[side]) image[side] = metadata[type][side];
    }
    return image;
  }
  return createOutputBlock("text_plain", stripAnsiCodes(data["text/plain"] ?? ""));
}
