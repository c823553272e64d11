// The line under a cell that says what Python is doing, with the Stop button.

import * as python from "../worker/python.js";
import { createButton, createElement } from "./dom.js";

const MB = 1e6;

export class Status {
  text = createElement("span", { role: "status" });
  // Apart from the text, so that a screen reader does not read out every megabyte.
  #megabytes = createElement("span", { "aria-hidden": "true" });
  #meter = createElement("progress", { "aria-label": "Progress", hidden: "" });
  #stop = createButton("Stop", python.stop);
  element = createElement(
    "span",
    { class: "live-status" },
    this.#stop,
    this.#meter,
    this.text,
    this.#megabytes,
  );
  busy = false;

  /** @param {string} title @param {HTMLElement} trigger The control that starts the work. */
  constructor(title, trigger) {
    this.title = title;
    this.trigger = trigger;
    this.#stop.hidden = true;
  }

  /** @param {(Node | string)[]} parts */
  setText(...parts) {
    if (parts.length !== 1 || parts[0] !== this.text.textContent) {
      this.text.replaceChildren(...parts);
    }
  }

  /**
   * Send a request to the worker, and show its progress until the reply.
   * @param {python.Message} request @param {(message: python.Message) => void} onMessage
   */
  async sendRequest(request, onMessage) {
    this.#setBusy(true);
    this.setText("Running…");
    const reply = await python.sendRequest(
      request,
      (message) => this.#showProgress(message) || onMessage(message),
    );
    this.#setBusy(false);
    if (reply.stopped) this.setText("Stopped. Your code is kept.");
    else if (reply.failed) {
      const retry = createButton("Try again", () => this.trigger.click());
      this.setText(createElement("strong", { class: "live-failed" }, `${reply.failed} `), retry);
    } else this.setText("");
    return reply;
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    const hasFocus = this.element.contains(document.activeElement);
    if (hasFocus) this.trigger.focus();
    this.busy = busy;
    this.trigger.setAttribute("aria-disabled", `${busy}`);
    this.#stop.hidden = this.#meter.hidden = !busy;
    this.#meter.removeAttribute("value");
    this.#megabytes.textContent = "";
  }

  /** @param {python.Message} message @returns {boolean} Whether it was about progress. */
  #showProgress({ type, loaded, total, title, starting }) {
    if (!["loading", "waiting", "running"].includes(type)) return false;
    this.#meter.removeAttribute("value");
    this.#megabytes.textContent = "";
    if (loaded < total) {
      this.setText("Downloading Python, this once…");
      this.#meter.value = loaded / total;
      this.#megabytes.textContent = `${Math.floor(loaded / MB)} of ${Math.ceil(total / MB)} MB`;
    } else if (type === "loading" || starting) this.setText("Starting Python…");
    else if (type === "waiting") this.setText("Waiting for another cell to finish…");
    else this.setText(title === this.title ? "Running…" : `Running ${title} first…`);
    return true;
  }
}
