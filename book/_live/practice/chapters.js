// Parse a selection of chapters, as in practice.html?chapters=1-5,7.

/**
 * Return the chapter numbers in `text`, or null if it is malformed or out of range.
 * @param {string} text @param {number} lastChapter
 */
export function parseChapters(text, lastChapter) {
  const chapters = [];
  for (const part of text.split(",")) {
    const [, first, last = first] = part.match(/^\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?$/) ?? [];
    const [start, end] = [Number(first), Number(last)];
    if (!(1 <= start && start <= end && end <= lastChapter)) return null;
    for (let chapter = start; chapter <= end; chapter += 1) chapters.push(chapter);
  }
  return chapters;
}
