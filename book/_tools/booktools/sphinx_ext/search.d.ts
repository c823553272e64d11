// What the search page's other scripts give to book/_static/search.js.
declare const Search: {
  _index: { passages: Passage[] };
  performSearch(query: string): void;
  performTermsSearch(included: Set<string>, excluded: Set<string>): [url: string][];
};
declare const Stemmer: new () => { stemWord(word: string): string };
declare const stopwords: string[];
declare function splitQuery(query: string): string[];
declare const MathJax: {
  startup?: { promise: Promise<void> };
  typeset(elements: Element[]): void;
  typesetClear(): void;
};
