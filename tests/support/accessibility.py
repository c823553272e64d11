"""Check a page against WCAG 2.1 AA with axe-core."""

from axe_playwright_python.base import AxeResults
from axe_playwright_python.sync_playwright import Axe

WCAG = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    "preload": False,
    "resultTypes": ["violations"],  # describing the passes would double the time
}
# Contrast takes two thirds of axe's time, on thousands of spans that look alike.
# Keep three of each appearance, since axe gives no verdict on an obscured element.
SAMPLE_FOR_CONTRAST = """() => {
  const backdrops = new Map([[null, ""]]);
  const getBackdrop = (element) => {
    if (!backdrops.has(element)) {
      const { backgroundColor, opacity } = getComputedStyle(element);
      const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
      const layer = isClear ? "" : `${backgroundColor} ${opacity};`;
      backdrops.set(element, getBackdrop(element.parentElement) + layer);
    }
    return backdrops.get(element);
  };
  const counts = new Map();
  for (const element of document.body.querySelectorAll("*")) {
    element.removeAttribute("data-contrast-sample");
    const nodes = [...element.childNodes].filter((node) => node instanceof Text);
    const text = nodes.map((node) => node.data).join("").trim() || element.value;
    if (!text || !element.checkVisibility({ visibilityProperty: true })) continue;
    const { color, fontSize, fontWeight } = getComputedStyle(element);
    const hasWord = /\\w\\w/.test(text); // axe skips punctuation and single letters
    const key = [element.tagName, hasWord, color, fontSize, fontWeight].join()
      + getBackdrop(element);
    counts.set(key, (counts.get(key) ?? 0) + 1);
    if (counts.get(key) <= 3) element.setAttribute("data-contrast-sample", "");
  }
  const rule = { id: "color-contrast", selector: "[data-contrast-sample]" };
  axe.configure({ rules: [rule] });
}"""


def assert_accessible(page):
    """Fail on any violation in `page`, with axe's report as the message."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    page.evaluate(SAMPLE_FOR_CONTRAST)
    results = AxeResults(page.evaluate("options => axe.run(options)", WCAG))
    assert results.violations_count == 0, results.generate_report()
