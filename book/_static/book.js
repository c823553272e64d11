// A classic script, since a page opened from disk cannot load a module.
{
  const PICTURE_SELECTOR = ".bd-article :is(figure, .cell_output) :is(img, div[role=img])";
  const ENLARGED_STATE = "enlarged-figure";

  /** @type {(selector: string) => NodeListOf<HTMLElement>} */
  const queryAll = (selector) => document.querySelectorAll(selector);

  // Only an overflowing box gets a scroll indicator and a tab stop: a tab stop on every
  // equation would slow keyboard navigation.
  const markScrollingBoxes = () => {
    const boxes = "pre, div.math, .output.text_html, .pst-scrollable-table-container";
    for (const box of queryAll(`.bd-article :is(${boxes})`)) {
      const isScrollable = box.scrollWidth > box.clientWidth;
      box.classList.toggle("scrolls", isScrollable);
      if (isScrollable) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  };

  /** @param {string} textContent */
  const createButton = (textContent) =>
    Object.assign(document.createElement("button"), { textContent });

  /** @param {Element | null} picture */
  const enlargePicture = (picture) => {
    if (!picture) return;
    const dialog = document.createElement("dialog");
    const frame = document.createElement("div");
    frame.append(picture.cloneNode(true));
    frame.firstElementChild?.removeAttribute("style");
    frame.tabIndex = 0;
    dialog.className = "enlarged";
    dialog.ariaLabel = "Enlarged figure";
    dialog.append(createButton("Close"), frame);
    dialog.onclick = () => dialog.close();
    // The dialog has a history entry, so that Back closes it and stays on the page.
    const closeDialog = () => dialog.close();
    history.pushState(ENLARGED_STATE, "");
    addEventListener("popstate", closeDialog, { once: true });
    dialog.onclose = () => {
      removeEventListener("popstate", closeDialog);
      dialog.remove();
      if (history.state === ENLARGED_STATE) history.back();
    };
    document.body.append(dialog);
    dialog.showModal();
  };

  /**
   * Add a button for keyboard users; clicking the picture does the same.
   * @param {Element} figure
   */
  const addEnlargeButton = (figure) => {
    const button = createButton("Enlarge");
    const name = figure.querySelector(".caption-number")?.textContent ?? "";
    button.className = "enlarge";
    button.ariaLabel = `Enlarge ${name}`.trim();
    button.onclick = () => enlargePicture(figure.querySelector(PICTURE_SELECTOR));
    figure.querySelector("figcaption .caption-text")?.after(" ", button);
  };

  /**
   * Show a definition under its term, or above it where there is no room.
   * @param {Element} link
   * @param {HTMLElement} popover
   */
  const showDefinition = (link, popover) => {
    popover.showPopover();
    const term = link.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const left = Math.min(term.left, clientWidth - popover.offsetWidth - 8);
    const fitsBelow = term.bottom + popover.offsetHeight + 8 < clientHeight;
    const top = fitsBelow ? term.bottom + 4 : Math.max(8, term.top - popover.offsetHeight - 4);
    popover.style.left = `${scrollX + Math.max(8, left)}px`;
    popover.style.top = `${scrollY + top}px`;
    popover.focus({ preventScroll: true });
  };

  /** @param {HTMLElement} link */
  const attachDefinition = (link) => {
    const anchor = link.getAttribute("href")?.split("#")[1];
    const popover = document.getElementById(`definition-${anchor}`);
    if (!popover?.showPopover) return;
    link.ariaHasPopup = "dialog";
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for a new tab
      event.preventDefault();
      showDefinition(link, popover);
    };
  };

  addEventListener("DOMContentLoaded", () => {
    // The page changes height when maths is typeset or a solution is opened.
    const observer = new ResizeObserver(markScrollingBoxes);
    for (const main of queryAll("main")) observer.observe(main);
    queryAll(".bd-article figure").forEach(addEnlargeButton);
    queryAll(".bd-article a:has(.std-term):not(.definition *)").forEach(attachDefinition);
    // The theme's aria-labels differ from the visible text, which breaks voice control.
    for (const control of queryAll("summary[aria-label], .search-button-field"))
      control.ariaLabel = null;
  });

  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element)) return;
    const link = target.closest("a");
    // On a phone the contents are a drawer, which would stay over the chosen section.
    if (link) link.closest("dialog")?.close();
    else enlargePicture(target.closest(PICTURE_SELECTOR));
  });

  // Typesetting moves a link's target, and some browsers lack scroll anchoring. Keep it in
  // view on a new navigation, until the first user input.
  addEventListener("DOMContentLoaded", () => {
    const [navigation] = performance.getEntriesByType("navigation");
    const target = document.getElementById(location.hash.slice(1)); // :target may not be set yet
    if (!target || navigation?.toJSON().type !== "navigate") return;
    const observer = new ResizeObserver(() => target.scrollIntoView());
    for (const main of queryAll("main")) observer.observe(main);
    for (const eventType of ["wheel", "pointerdown", "keydown"]) {
      addEventListener(eventType, () => observer.disconnect(), { capture: true, once: true });
    }
    addEventListener("load", () => setTimeout(() => observer.disconnect(), 3000));
  });

  // Expand solutions and hints for printing.
  addEventListener("beforeprint", () => {
    for (const details of queryAll("details:is(.solution, .hint):not([open])")) {
      details.setAttribute("open", "");
      addEventListener("afterprint", () => details.removeAttribute("open"), { once: true });
    }
  });
}
