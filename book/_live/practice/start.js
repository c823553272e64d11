// A classic script, since a page that is opened from disk can load no module.
if (location.protocol !== "file:") import("./main.js");
