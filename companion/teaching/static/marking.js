// Parse and mark a typed number. This file uses no DOM, so any engine can run it.
// A `box` is a companion.teaching.answers.Box; its `key` is null if it is unmarked.

// Each group has the spellings of one unit. A name may also take a plural "s".
const UNIT_SPELLINGS = [
  "s|sec|second", "ms|millisecond", "min|minute", "h|hr|hrs|hour", "day", "week", "year",
  "mm|millimetre|millimeter", "cm|centimetre|centimeter", "m|metre|meter",
  "km|kilometre|kilometer", "g|gram", "kg|kilogram", "ml|mL|millilitre|milliliter",
  "€|euro", "point", "°C|°|degree", "°F|°|degree",
].map((group) =>
  group.split("|").flatMap((name) => (name.length > 2 ? [name, `${name}s`] : [name])),
);

/** Infer from `label` the unit's spellings, and which notations suit the quantity. */
const parseLabel = (label) => {
  const namesProportion = /\bP\(|probability|proportion|p-value|\bpower\b/i.test(label);
  const namesStatistic = /(^|\s)[tzdg]($|,)|statistic|score|effect size/i.test(label);
  const unit = label.match(/ \(([^()]+)\)$/)?.[1] ?? "";
  const spellings = UNIT_SPELLINGS.find((group) => group.includes(unit)) ?? [];
  return {
    units: [unit, ...spellings].sort((a, b) => b.length - a.length),
    isPercentage: /(?<!\d ?)(%|\bper ?cent(age)?\b)/i.test(label),
    mayBeProportion: namesProportion || !(unit || namesStatistic),
    isMargin: /margin|half-width/i.test(label),
    isRoundedUp: /round\w* up|sample size/i.test(label),
  };
};

/** Return the value of a numeral in decimal or scientific notation, and its decimals. */
const parseDecimal = (text, hasDecimalComma) => {
  const isGrouped = !hasDecimalComma && /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(text);
  const numeral = isGrouped ? text.replaceAll(",", "") : text.replace(",", ".");
  const match = numeral.match(/^[-+]?(?=\.?\d)\d*(?:\.(\d*))?(?:e([-+]?\d+))?$/i);
  const decimals = (match?.[1]?.length ?? 0) - (match?.[2] ?? 0);
  return { value: match ? Number(numeral) : NaN, decimals };
};

/** Parse a decimal, fraction or percentage, with an optional name, unit or ± sign. */
const parseAnswer = (input, quantity, hasDecimalComma) => {
  let text = input.replace(/[\u2212\u2013]/g, "-").replace(/^[^=\d]+=\s*/, "");
  text = text.replace(/(?<=[^.])\.$/, ""); // a full stop
  if (quantity.units.includes("€")) text = text.replace(/^€/, "");
  if (quantity.isMargin) text = text.replace(/^(±|\+\s?\/?\s?-)/, "");
  const isRescaled = text.endsWith("%") && !quantity.isPercentage;
  const exponent = isRescaled ? 2 : 0;
  const suffix = ["%", ...quantity.units].find((ending) => text.endsWith(ending)) ?? "";
  text = text.slice(0, text.length - suffix.length);
  // Between digits, a space can only separate thousands: "1 1/2" is not 11/2.
  text = text.replace(/(?<!\d)\s|\s(?!\d)|\s(?=\d{3}(?!\d))/g, "");
  const terms = text.split("/").map((term) => parseDecimal(term, hasDecimalComma));
  const [numerator, denominator] = terms;
  return {
    value: terms.length > 2 ? NaN : numerator.value / (denominator?.value ?? 1) / 10 ** exponent,
    decimals: denominator ? Infinity : numerator.decimals + exponent,
    isRescaled,
  };
};

/** Return the advice for an answer that is close to the key but not accepted. */
const getNearMissAdvice = ({ key, within }, quantity) => {
  if (within) return "Check your steps, then try more repeats or a finer grid.";
  if (key.low !== key.high || !Number.isInteger(key.value)) {
    return "Keep every digit until the end, then round to the nearest.";
  }
  return quantity.isRoundedUp
    ? "Keep every digit until the end, then round up."
    : "Go through your steps and try again.";
};

/** Compare a parsed `answer` with the key and the mistakes of `box`. */
const compareWithKey = (answer, box, quantity) => {
  const { value } = answer;
  const { key, decimals, within } = box;
  const right = { verdict: "right", headline: "is right.", advice: "" };
  const markNear = (headline, advice) => ({ verdict: "near", headline, advice });
  const markWrong = (advice) => ({ verdict: "wrong", headline: "is not it yet.", advice });
  const epsilon = 1e-9 * 10 ** -decimals + 1e-14 * Math.abs(value);
  const isInRange = ({ low, high }, x = value) => low - epsilon <= x && x <= high + epsilon;
  const isWithin = (radius, centre) => isInRange({ low: centre - radius, high: centre + radius });

  const isProportion = quantity.mayBeProportion && Math.abs(key.value) <= 1;
  if (answer.isRescaled && !isProportion) return markWrong("This quantity is not a percentage.");
  if (isInRange(key)) return right;

  // Too few digits can match several numbers, and a single digit may be a guess.
  const isTooShort = answer.decimals < decimals && value !== 0;
  const step = 10 ** -answer.decimals;
  const isRoundingOf = (target) => isTooShort && isWithin(step / 2, target);
  const hasTwoDigits = Math.abs(value) > 9.5 * step;
  const isInformative = hasTwoDigits || answer.decimals === decimals - 1;
  const precisionAdvice = `Give it to ${decimals} decimal place${decimals === 1 ? "" : "s"}.`;
  const ambiguous = markNear("has too few digits to tell.", precisionAdvice);
  const mistakes = key.mistakes
    .map(([low, high, diagnosis, value]) => ({ low, high, diagnosis, value }))
    .filter((mistake) => isInRange(mistake) || (isInformative && isRoundingOf(mistake.value)));
  if (isInformative && isRoundingOf(key.value)) {
    return mistakes.length ? ambiguous : markNear("is right so far.", precisionAdvice);
  }
  const isOneStepOff = isTooShort && hasTwoDigits && isWithin(step, key.value);
  const isOnlyMatch = mistakes.length === 1 && !isOneStepOff;
  const mistake = isOnlyMatch ? mistakes[0] : mistakes.find((each) => isInRange(each));
  if (mistake) {
    const { diagnosis } = mistake;
    return { ...markWrong(diagnosis), diagnosis };
  }
  if (isRoundingOf(key.value) || (isTooShort && mistakes.length)) return ambiguous;

  const tolerance = within ?? 0;
  const radius = Math.max(3 * 10 ** -decimals, 2 * tolerance);
  if (isWithin(Math.min(radius, tolerance + Math.abs(key.value) / 10), key.value) || isOneStepOff) {
    const advice = isTooShort ? precisionAdvice : getNearMissAdvice(box, quantity);
    return markNear("is near, but not right.", advice);
  }
  if (quantity.isPercentage && isInRange(key, value * 100)) {
    return markNear("is 100 times too small.", "This box takes a percentage.");
  }
  if (!quantity.isPercentage && isProportion && isInRange(key, value / 100)) {
    return markNear("is 100 times too large.", "If it is a percentage, add the % sign.");
  }
  return markWrong("Go through your steps and try again.");
};

/**
 * Mark the string `input` against `box`, and return {verdict, headline, advice}.
 * `verdict` is "right", "near", "wrong", "unmarked", or "" if `input` is no number.
 * If `input` matches one of the key's mistakes, the result also has its `diagnosis`.
 */
const markAnswer = (input, box) => {
  const text = input.trim();
  const quantity = parseLabel(box.label);
  const answer = parseAnswer(text, quantity, false);
  if (!Number.isFinite(answer.value)) {
    return { verdict: "", headline: "Type just a number,", advice: "such as -0.35, 2/7 or 12.5%." };
  }
  if (!box.key) {
    const advice = "It is not marked here.";
    return { verdict: "unmarked", headline: `${text} is your answer.`, advice };
  }
  let mark = compareWithKey(answer, box, quantity);
  // "1,250" is over a thousand, unless it is right with a decimal comma.
  const alternative = parseAnswer(text, quantity, true);
  const hasAlternative = Number.isFinite(alternative.value) && alternative.value !== answer.value;
  if (hasAlternative && box.decimals > 0) {
    const alternativeMark = compareWithKey(alternative, box, quantity);
    if (alternativeMark.verdict === "right") mark = alternativeMark;
    else if (mark.verdict !== "right") mark.advice += " (The comma was read as thousands.)";
  }
  return { ...mark, headline: `${text} ${mark.headline}` };
};
