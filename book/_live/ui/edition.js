// The edition of the book, which live.py writes into each page.

/** Whether boxes and quizzes have their keys. @type {boolean} */
export const IS_MARKED = JSON.parse(
  document.getElementById("live-edition")?.textContent ?? "{}",
).isMarked;
