// Decide when Python starts without being asked, and when its memory is freed.

import * as python from "./python.js";

const HIDDEN_TIMEOUT_MS = 5 * 60_000;

/** Start Python once the page has loaded or, on a touch screen, once a cell is touched. */
export function scheduleBackgroundStart() {
  // Phones and tablets have little memory, and many of their readers never run a cell.
  let shouldStart = !python.IS_TOUCH_DEVICE;
  let hiddenTimer = 0;

  const update = () => {
    clearTimeout(hiddenTimer);
    if (document.hidden) {
      hiddenTimer = setTimeout(() => python.isBusy() || python.shutDown(), HIDDEN_TIMEOUT_MS);
    } else if (shouldStart && document.readyState === "complete") python.startInBackground();
  };

  // A scroll gesture ends with pointercancel, so it does not count as a touch.
  addEventListener("pointerup", ({ target }) => {
    if (!(target instanceof Element && target.closest(".live-cell, .live-work"))) return;
    shouldStart = true;
    update();
  });
  document.addEventListener("visibilitychange", update);
  addEventListener("pageshow", update); // follows load, and a return by the Back button
  // Otherwise each page in the back/forward cache would keep its own Python.
  addEventListener("pagehide", () => python.shutDown());
  update();
}
