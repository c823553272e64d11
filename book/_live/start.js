// A classic script, since a page that is opened from disk can load no module.
if (location.protocol === "file:") {
  document.documentElement.dataset.live = "disk";
  const note = "Running code and keeping your work need a web server. Start one with: make serve";
  const firstCell = document.querySelector(".live-cell");
  const createNote = () =>
    Object.assign(document.createElement("p"), { className: "live live-note", textContent: note });
  firstCell?.before(createNote());
  document.querySelector(".tag_own-data")?.before(createNote());
  for (const container of document.querySelectorAll(".exercise-work, .your-work")) {
    container.replaceChildren(createNote());
  }
} else {
  import("./main.js");
}
