// Rank and show the passages that Sphinx's search finds; see booktools/sphinx_ext/search.py.
// A classic script, since a page opened from disk cannot load a module.

/**
 * @typedef {"lesson" | "entry" | "api" | "heading" | "prose" | "code"} Kind
 * @typedef {{url: string, breadcrumb: string, text: string, kind: Kind, names: string[]}} Passage
 * @typedef {{passage: Passage, score: number}} Match
 */
{
  const { correctSpelling, getNameKey, getStems, normalizePhrase, toBritish } = SearchQuery;

  const MAX_RESULTS = 30;
  const EXCERPT_WORD_COUNT = 36;
  const LEAD_IN_WORD_COUNT = 12;
  const DEBOUNCE_MS = 150;
  const MATHS_OR_WORD = /(?:\\\(.*?\\\)|\S)+/g;
  // A passage whose name is the whole query outranks every full-text match.
  const NAME_SCORES = { lesson: 4000, entry: 3000, api: 2000, heading: 1000, prose: 0, code: 0 };
  // The boost of a lesson whose name is only part of the query: that of a phrase match.
  const PARTIAL_NAME_BOOST = 3;

  /** @type {Passage[]} */
  const passages = Search._index.passages;

  const names = passages.flatMap((passage) =>
    passage.names.map((name) => ({
      passage,
      keys: [name, name.replace(/['’]/g, "")].map(getNameKey),
      stems: getStems(toBritish(name)),
    })),
  );

  /** Return the URLs of the passages that contain a stem. @param {string} stem */
  const getPostings = (stem) =>
    new Set(Search.performTermsSearch(new Set([stem]), new Set()).map(([url]) => url));

  /** The inverse document frequency of a stem. @param {Set<string>} postings */
  const computeIdf = (postings) => Math.log(passages.length / (postings.size + 1));

  /** @param {number[]} values */
  const sum = (values) => values.reduce((total, value) => total + value, 0);

  /**
   * Match the passages that have the query as a name, apart from its stop words.
   * @param {string} query @returns {Match[]}
   */
  const matchNames = (query) => {
    const [key, stems] = [getNameKey(query), getStems(toBritish(query))];
    return names.flatMap((name) => {
      const score = NAME_SCORES[name.passage.kind];
      if (name.keys.includes(key)) return [{ passage: name.passage, score: score + 1 }];
      const isEquivalent =
        stems.length > 0 &&
        name.stems.length === stems.length &&
        name.stems.every((stem) => stems.includes(stem));
      return isEquivalent ? [{ passage: name.passage, score }] : [];
    });
  };

  /**
   * Match the lessons with a name that makes up at least half of the query, by IDF.
   * @param {string} query @returns {Match[]}
   */
  const matchPartialNames = (query) => {
    const idf = new Map(getStems(query).map((stem) => [stem, computeIdf(getPostings(stem))]));
    return names.flatMap(({ passage, stems }) => {
      if (passage.kind !== "lesson" || !stems.every((stem) => idf.has(stem))) return [];
      const weight = sum(stems.map((stem) => idf.get(stem) ?? 0));
      const isMostOfQuery = weight > 0 && weight >= sum([...idf.values()]) / 2;
      return isMostOfQuery ? [{ passage, score: PARTIAL_NAME_BOOST * weight }] : [];
    });
  };

  /**
   * Boost a phrase match in the heading or the text, and a high term frequency.
   * @param {Passage} passage @param {string} query
   */
  const computeBoost = ({ url, breadcrumb, text, kind }, query) => {
    const [phrase, heading, body] = [query, breadcrumb.replace(/.*›/, ""), text].map(
      normalizePhrase,
    );
    const counts = getStems(query).map((stem) => body.split(` ${stem} `).length - 1);
    const frequency = sum(counts.map((count) => count / (count + 0.5 + body.length / 400)));
    const phraseBoost = 2 * [heading, body].filter((field) => field.includes(phrase)).length;
    const weight = kind === "code" ? 0.2 : url.includes("reference/") ? 0.8 : 1;
    return (1 + phraseBoost + frequency / counts.length) * weight;
  };

  /**
   * Match the passages that contain at least `minFraction` of the query's stems.
   * @param {string} query @param {number} minFraction @returns {Match[]}
   */
  const matchText = (query, minFraction) => {
    const postingLists = getStems(query).map(getPostings);
    return passages.flatMap((passage) => {
      const matched = postingLists.filter((postings) => postings.has(passage.url));
      if (!matched.length || matched.length < minFraction * postingLists.length) return [];
      return [{ passage, score: sum(matched.map(computeIdf)) * computeBoost(passage, query) }];
    });
  };

  /** Return the best passage of each section, in rank order. @param {string} typedQuery */
  const runSearch = (typedQuery) => {
    const query = matchNames(typedQuery).length ? typedQuery : correctSpelling(typedQuery);
    const nameMatches = matchNames(query);
    // A synonym such as "SD" also finds the passages that use the glossary's term.
    const term = nameMatches.find(({ passage }) => passage.kind === "entry")?.passage.names[0];
    const spellings = [...new Set([query, toBritish(query), term ?? query])];
    const fullMatches = [
      ...nameMatches,
      ...(nameMatches.length ? [] : matchPartialNames(toBritish(query))),
      ...spellings.flatMap((spelling) => matchText(spelling, 1)),
    ];
    const matches = fullMatches.length ? fullMatches : matchText(toBritish(query), 0.5);
    /** @type {Map<string, Passage>} */
    const bestBySection = new Map();
    for (const { passage } of matches.sort((a, b) => b.score - a.score)) {
      if (!bestBySection.has(passage.breadcrumb)) bestBySection.set(passage.breadcrumb, passage);
    }
    return {
      results: [...bestBySection.values()],
      isFullMatch: fullMatches.length > 0,
      query,
      stems: spellings.flatMap(getStems),
    };
  };

  /** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
  const createElement = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };

  /**
   * Quote the part of a passage that has most of `queryStems`, and highlight them.
   * @param {Passage} passage @param {string[]} queryStems
   */
  const createExcerpt = ({ text, kind }, queryStems) => {
    const tokens = [...(text.match(MATHS_OR_WORD) ?? [])];
    const hits = tokens.map((token) =>
      token.includes("\\(") ? [] : getStems(token).filter((stem) => queryStems.includes(stem)),
    );
    const distinctCounts = hits.map(
      (hit, index) => hit.length && new Set(hits.slice(index, index + 6).flat()).size,
    );
    const peak = distinctCounts.indexOf(Math.max(...distinctCounts));
    const start = peak < EXCERPT_WORD_COUNT - LEAD_IN_WORD_COUNT ? 0 : peak - LEAD_IN_WORD_COUNT;
    const end = start + EXCERPT_WORD_COUNT;
    const words = tokens
      .map((token, index) => [hits[index].length ? createElement("mark", token) : token, " "])
      .slice(start, end);
    const children = [start ? "… " : "", ...words.flat(), tokens[end] ? "…" : ""];
    return createElement("p", createElement(kind === "code" ? "code" : "span", ...children));
  };

  /** @type {(count: number, isFullMatch: boolean) => string} */
  const formatSummary = (count, isFullMatch) => {
    if (!count) return "Nothing was found. Try another word or spelling.";
    if (!isFullMatch) return "No passage has all of those words. These have some.";
    if (count > MAX_RESULTS) return `The best ${MAX_RESULTS} of ${count} results.`;
    return count === 1 ? "One result." : `${count} results.`;
  };

  const status = Object.assign(createElement("p"), { role: "status" });
  const list = createElement("ol");
  document.querySelector("#search-results")?.append(status, list);

  // Sphinx calls this with the query in the page's URL.
  Search.performSearch = (typedQuery) => {
    const { results, isFullMatch, query, stems } = runSearch(typedQuery);
    const correction = query === typedQuery ? "" : `Searched for “${query}”. `;
    status.textContent = query.trim() && correction + formatSummary(results.length, isFullMatch);
    list.replaceChildren(
      ...results.slice(0, MAX_RESULTS).map((passage) => {
        const link = Object.assign(createElement("a", passage.breadcrumb), { href: passage.url });
        return createElement("li", link, createExcerpt(passage, stems));
      }),
    );
    MathJax.startup?.promise.then(() => {
      MathJax.typesetClear();
      MathJax.typeset([list]);
    });
  };

  let timeoutId = 0;
  const input = document.querySelector("main")?.querySelector("input");
  input?.addEventListener("input", () => {
    clearTimeout(timeoutId);
    timeoutId = setTimeout(() => {
      history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
      Search.performSearch(input.value);
    }, DEBOUNCE_MS);
  });
}
