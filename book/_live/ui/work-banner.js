// Guard against loss of the browser's storage: request persistence, and prompt for a file.

import * as store from "../storage/store.js";
import * as workFile from "../storage/work-file.js";
import { createButton, createElement } from "./dom.js";

const REMINDER_DELAY_MS = 30 * 60 * 1000;
const SNOOZE_MS = 24 * 60 * 60 * 1000;

/** @param {number | null} delayMs Null cancels the reminder. */
function scheduleReminder(delayMs) {
  store.set("backup", "remind-at", delayMs === null ? null : `${Date.now() + delayMs}`);
}

/** Start the reminder's timer at the first unexported change, and cancel it on export. */
function updateReminder() {
  if (!workFile.hasUnexportedWork()) scheduleReminder(null);
  else if (store.get("backup", "remind-at") === null) {
    scheduleReminder(REMINDER_DELAY_MS);
    // Once per export, since Firefox prompts. The API is undefined over plain HTTP.
    navigator.storage?.persist().catch(() => {});
  }
}

const isReminderDue = () => Date.now() >= Number(store.get("backup", "remind-at") ?? Infinity);

/** Show a banner while storage rejects writes, or while a reminder is due. */
export function monitorStorage() {
  const banner = createElement("div", { class: "live live-warning", role: "alert" });
  const storageWarning = createElement(
    "div",
    {},
    "This browser's storage is full or forbidden, so your work lasts only until you leave this page. ",
    createButton("Save work to a file", workFile.save),
  );
  const reminder = createElement(
    "div",
    {},
    "Your latest work is only in this browser, which may delete it. ",
    createButton("Save work to a file", workFile.save),
    " ",
    createButton("Not now", () => scheduleReminder(SNOOZE_MS)),
  );
  document.querySelector("main")?.append(banner);

  const updateBanner = () => {
    const content = store.hasUnsaved() ? storageWarning : isReminderDue() && reminder;
    if (!content) banner.replaceChildren();
    else if (!content.isConnected) banner.replaceChildren(content);
  };
  updateReminder();
  updateBanner();
  store.onChange(({ from }) => {
    if (from !== "tab") updateReminder(); // the tab that made the change has done so
    updateBanner();
  });
  addEventListener("beforeunload", (event) => {
    if (store.hasUnsaved() && workFile.hasUnexportedWork()) event.preventDefault();
  });
}
