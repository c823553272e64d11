// Normalize a search query: tokens, stems, stop words and spelling. search.js ranks the results.

// biome-ignore lint/correctness/noUnusedVariables: a global of classic scripts, used by search.js
const SearchQuery = (() => {
  const MIN_CORRECTED_LENGTH = 4;
  // Words that make a query a question, without saying what it is about.
  const QUESTION_WORDS = `what whats why how when which where who do does did can could should would
    i me my we you your an about use used work calculate compute find get define definition
    meaning meant explain interpret instead rather than versus vs`.split(/\s+/);
  const STOP_WORDS = new Set([...stopwords, ...QUESTION_WORDS]);
  // In "what does bias mean?", "mean" is not the statistic.
  const TRAILING_VERB = /(?<=^\s*what do(?:es)? .+) mean\W*$/;

  const stemmer = new Stemmer();

  const stemCache = new Map();

  /** @param {string} word @returns {string} */
  const stemWord = (word) => {
    if (!stemCache.has(word)) stemCache.set(word, stemmer.stemWord(word));
    return stemCache.get(word);
  };

  /** @param {string} text */
  const tokenize = (text) => splitQuery(text.toLowerCase().replace(/['’]s\b/g, ""));

  /** Return the stems of all the words, between spaces. @param {string} text */
  const normalizePhrase = (text) => ` ${tokenize(text).map(stemWord).join(" ")} `;

  /** @param {string} text */
  const toBritish = (text) => text.replace(/(?<=\w{3}[iy])z(?=e|ing|ation)/gi, "s");

  /** "t test", "t-tests", "t.test", "t_test" and "ttest" have one key. @param {string} text */
  const getNameKey = (text) => stemWord(toBritish(tokenize(text).join("").replaceAll("_", "")));

  /** Return the distinct stems, without stop words. @param {string} text */
  const getStems = (text) => {
    const words = tokenize(text.toLowerCase().replace(TRAILING_VERB, ""));
    // Sphinx's index is a plain object, so it would match "constructor".
    const keywords = words.filter((word) => !STOP_WORDS.has(word) && !(word in {}));
    return [...new Set(keywords.map(stemWord))];
  };

  /** @type {Map<string, number> | undefined} Each indexed word's frequency, built on first use. */
  let wordCounts;
  /** @type {Set<string> | undefined} */
  let knownStems;

  const countWords = () => {
    const counts = new Map();
    for (const { text, names } of Search._index.passages) {
      // A word of a term counts for more, as it is the likelier thing to search for.
      for (const word of tokenize(text)) counts.set(word, (counts.get(word) ?? 0) + 1);
      for (const word of names.flatMap(tokenize)) counts.set(word, (counts.get(word) ?? 0) + 100);
    }
    return counts;
  };

  /** List the strings at a Damerau-Levenshtein distance of 1. @param {string} word */
  const listEdits = (word) =>
    [...word, ""].flatMap((character, index) => {
      const [head, tail] = [word.slice(0, index), word.slice(index + 1)];
      const changes = [..."abcdefghijklmnopqrstuvwxyz"].flatMap((letter) => [
        head + letter + tail,
        head + letter + character + tail,
      ]);
      return [head + tail, head + tail.slice(0, 1) + character + tail.slice(1), ...changes];
    });

  /** @param {string} typedWord */
  const correctWord = (typedWord) => {
    const spellings = [typedWord.toLowerCase(), toBritish(typedWord.toLowerCase())];
    wordCounts ??= countWords();
    const counts = wordCounts;
    knownStems ??= new Set([...counts.keys(), ...STOP_WORDS].map(stemWord));
    const isKnown = spellings.some((word) => knownStems?.has(stemWord(word)));
    if (isKnown || typedWord.length < MIN_CORRECTED_LENGTH) return typedWord;
    const candidates = spellings.flatMap(listEdits).filter((edit) => counts.has(edit));
    return candidates.sort((a, b) => (counts.get(b) ?? 0) - (counts.get(a) ?? 0))[0] ?? typedWord;
  };

  /** Replace each word that the book lacks with its commonest neighbour. @param {string} query */
  const correctSpelling = (query) => query.replace(/[\p{L}\d_]+/gu, correctWord);

  return { correctSpelling, getNameKey, getStems, normalizePhrase, toBritish };
})();
