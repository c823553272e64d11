// The questions of the own-data form, and the Python that their answers stand for.
//
// A typed answer's key includes its column's name, so that the unit or null value of one
// measurement is never applied to another.

import { formatCall, formatDict, formatLiteral } from "./python-source.js";

/**
 * @typedef {import("./questionnaire.js").Questionnaire} Questionnaire
 * @typedef {{name: string | number, isNumeric: boolean, isYesNo: boolean, levels: unknown[]}} Column
 *
 * @typedef {object} Design
 * @property {Column[][]} outcomes For each outcome, its column or its pair of columns.
 * @property {boolean} isPaired
 * @property {string} key Identifies the first outcome.
 * @property {{subject: Column, condition: Column, levels: unknown[], isAveraged: boolean}} [long]
 *
 * @typedef {object} Route
 * @property {string} text
 * @property {string} callee
 * @property {"null" | "bounds" | "prior"} [parameter] What else must be asked.
 * @property {boolean} [isLog]
 * @property {boolean} [isYesNo]
 * @property {boolean} [isRandom]
 * @property {boolean} [needsPairs]
 */

const LAYOUTS = ["one column of values", "pairs that share a row", "pairs in separate rows"];

/** @type {Route[]} The rows of the chapter's guide. */
// biome-ignore format: one route per line
const ROUTES = [
  { text: "estimate the mean", callee: "estimate_mean" },
  { text: "estimate the mean of skewed values (bootstrap)", callee: "bootstrap", isRandom: true },
  { text: "estimate a typical value or ratio (logs)", callee: "estimate_mean", isLog: true },
  { text: "estimate the proportion of yes", callee: "estimate_proportion", isYesNo: true },
  { text: "test the mean (t test)", callee: "t_test", parameter: "null" },
  { text: "test a typical value or ratio (logs)", callee: "t_test", parameter: "null", isLog: true },
  { text: "test the median (sign test)", callee: "sign_test", parameter: "null" },
  { text: "test the centre (signed ranks)", callee: "signed_rank_test", parameter: "null" },
  { text: "test the proportion of yes", callee: "proportion_test", parameter: "null", isYesNo: true },
  { text: "test for any effect (sign flips)", callee: "sign_flip_test", parameter: "null", isRandom: true, needsPairs: true },
  { text: "show that the mean is within bounds (equivalence)", callee: "equivalence_test", parameter: "bounds" },
  { text: "see how well two methods agree", callee: "estimate_agreement", needsPairs: true },
  { text: "predict one more value", callee: "prediction_interval" },
  { text: "combine the data with a prior (Bayes)", callee: "grid_posterior", parameter: "prior" },
];

/**
 * Declare the questions, and return the source code for each name of the cell.
 * @param {Questionnaire} form @param {Column[]} columns
 * @returns {Record<string, string>}
 */
export function askAnalysis(form, columns) {
  form.addSection("1. The data");
  const design = askDesign(form, columns);
  const isMultiple = design.outcomes.length > 1;

  form.addSection("2. The question");
  const { route, recodings } = askRoute(form, design);
  const { nullValue, args } = askParameters(form, route, design);

  form.addSection("3. Names for the figure and the paragraph (optional)");
  const { names, unit, axisLabel } = askNames(form, design, route);
  const shortNames = design.isPaired ? askShortNames(form, design, columns) : [];

  const samples = design.outcomes.map((outcome) =>
    formatSample(outcome, design, recodings, shortNames),
  );
  const sample = isMultiple ? "sample" : "x";
  const call = formatCall(route.callee, route.isLog ? `log_scale(${sample})` : sample, ...args);
  return {
    x: isMultiple ? formatDict(names.map((name, index) => [name, samples[index]])) : samples[0],
    name: formatLiteral(isMultiple ? null : names[0] || null),
    unit: formatLiteral(unit),
    null: formatLiteral(nullValue),
    x_label: formatLiteral(axisLabel),
    analyse: isMultiple
      ? `compare_outcomes(\n    {outcome: ${call} for outcome, sample in x.items()}\n)`
      : call,
  };
}

/** @param {Questionnaire} form @param {Column[]} columns @returns {Design} */
function askDesign(form, columns) {
  /** @param {string} key @param {string} label @param {Column | undefined} initial */
  const askColumn = (key, label, initial) =>
    form.askChoice(key, label, columns, { initial, format: ({ name }) => name });

  const layouts = LAYOUTS.slice(0, columns.length);
  const layout = form.askChoice("layout", "The sample is", layouts, { isWide: true });
  const [, isWide, isLong] = LAYOUTS.map((text) => text === layout);

  let long;
  if (isLong) {
    const subject = askColumn("subject", "Subjects", columns[0]);
    const twoLevels = columns.find((column) => column !== subject && column.levels.length === 2);
    const condition = askColumn("condition", "Conditions", twoLevels ?? columns[1]);
    const levels = [
      form.askChoice("first", "This condition", condition.levels, { initial: condition.levels[1] }),
      form.askChoice("second", "minus this condition", condition.levels),
    ].map((level) => level ?? null);
    form.requireDistinct(levels, "Choose two different conditions.");
    const repeats = form.askChoice("repeats", "Rows per subject and condition", [
      "one",
      "several: average them",
    ]);
    long = { subject, condition, levels, isAveraged: repeats !== "one" };
  }

  const labelColumns = long ? [long.subject, long.condition] : [];
  const valueColumns = columns.filter((column) => !labelColumns.includes(column));
  const candidates = valueColumns.filter((column) => column.isNumeric || column.isYesNo);
  const maximum = isWide ? Math.floor(valueColumns.length / 2) : valueColumns.length;
  const outcomeCount = form.getCount("outcomes", maximum);
  const takeCandidate = () => candidates.pop() ?? columns.at(-1);
  const outcomes = Array.from({ length: outcomeCount }, (_, index) => {
    const prefix = outcomeCount > 1 ? `Outcome ${index + 1}: ` : "";
    if (!isWide)
      return [askColumn(`value ${index}`, prefix.slice(0, -2) || "Values", takeCandidate())];
    if (prefix) form.addRow();
    return [
      askColumn(`first ${index}`, prefix ? `${prefix}this column` : "This column", takeCandidate()),
      askColumn(`second ${index}`, `${prefix}minus this column`, takeCandidate()),
    ];
  });
  form.addCountButtons("outcomes", "outcome", maximum);

  const keys = outcomes.map(getOutcomeName);
  for (const outcome of outcomes) {
    form.requireDistinct([...outcome, ...labelColumns], "Choose a different column in each list.");
  }
  form.requireDistinct(keys, "Choose different columns for each outcome.");
  return { outcomes, isPaired: isWide || isLong, key: keys[0], long };
}

/** @param {Column[]} outcome */
const getOutcomeName = (outcome) => outcome.map(({ name }) => name).join(" - ");

/**
 * Offer the routes that suit the design. `recodings` maps two other labels to yes and no.
 * @param {Questionnaire} form @param {Design} design
 */
function askRoute(form, { outcomes, isPaired, key }) {
  const columns = outcomes.flat();
  const levels = [...new Set(columns.flatMap((column) => column.levels))];
  const isYesNo = columns.every((column) => column.isYesNo);
  const isBinary = isYesNo || levels.length === 2;
  const isMeasured = !isBinary || columns.every((column) => column.isNumeric);
  const routes = ROUTES.filter(
    (route) => (route.isYesNo ? isBinary : isMeasured) && (isPaired || !route.needsPairs),
  );
  const route = form.askChoice("route", "You want to", routes, {
    initial: routes.find((route) => isYesNo && route.isYesNo),
    format: ({ text }) => text,
    isWide: true,
  });

  /** @type {[unknown, string][]} */
  let recodings = [];
  if (route.isYesNo && !isYesNo) {
    const yes = form.askChoice(`yes ${key}`, "Count as yes", levels);
    recodings = levels.map((level) => [level, level === yes ? '"yes"' : '"no"']);
  }
  return { route, recodings };
}

/**
 * Return the null value, and the source code of the method's arguments after the sample.
 * @param {Questionnaire} form @param {Route} route @param {Design} design
 */
function askParameters(form, route, { isPaired, key }) {
  const quantity = isPaired ? "difference" : "value";
  const seed = route.isRandom ? ["rng=1"] : [];
  /** @param {string} label @param {Record<string, string>} attributes */
  const askNumber = (label, attributes) => form.askNumber(`${label} ${key}`, label, attributes);

  if (route.parameter === "bounds") {
    const [low, high] = ["Lowest", "Highest"].map((end) =>
      askNumber(`${end} acceptable ${quantity}`, { placeholder: "no limit" }),
    );
    if (low === null && high === null) form.error ||= "Give at least one of the two bounds.";
    return { nullValue: null, args: [`${low ?? "-np.inf"}`, `${high ?? "np.inf"}`] };
  }
  if (route.parameter === "prior") {
    const mean = askNumber(`Prior mean ${quantity}`, { required: "" });
    const sd = askNumber("Prior SD", { required: "", min: "0" });
    return { nullValue: null, args: [`stats.norm(${mean}, ${sd})`] };
  }
  // Paired yes/no has only one null hypothesis, no difference.
  if (!route.parameter || (route.isYesNo && isPaired)) return { nullValue: null, args: seed };

  /** @type {[string, Record<string, string>]} */
  let question = ["value", { placeholder: "the claim or target" }];
  if (route.isYesNo) question = ["proportion", { placeholder: "such as 0.5", min: "0", max: "1" }];
  else if (isPaired)
    question = route.isLog ? ["ratio", { value: "1" }] : [quantity, { value: "0" }];
  const nullValue = askNumber(`Null ${question[0]}`, { required: "", ...question[1] });
  return { nullValue, args: ["null", ...seed] };
}

/** @param {Questionnaire} form @param {Design} design @param {Route} route */
function askNames(form, { outcomes, key }, route) {
  const isMultiple = outcomes.length > 1;
  const names = outcomes.map((outcome, index) => {
    const name = getOutcomeName(outcome);
    if (isMultiple) {
      return (
        form.askText(`name ${name}`, `Name of outcome ${index + 1}`, { placeholder: name }) || name
      );
    }
    const placeholder = route.isYesNo ? "such as smoking" : "such as height";
    return form.askText(`name ${name}`, "What was measured", { placeholder });
  });
  form.requireDistinct(names, "Give each outcome a different name.");
  if (route.isYesNo) {
    return {
      names,
      unit: "",
      axisLabel: !isMultiple && names[0] ? `Proportion yes for ${names[0]}` : null,
    };
  }

  const unit = form.askText(`unit ${key}`, isMultiple ? "Unit, if they share one" : "Unit", {
    placeholder: "such as cm",
  });
  if (isMultiple || !(names[0] || unit)) return { names, unit, axisLabel: null };
  const suffix = unit && ` (${unit})`;
  const name = names[0] || (outcomes[0].length > 1 ? "value" : key.replace(suffix, ""));
  const capitalized = name.replace(/^\p{Ll}(?!\p{Lu})/u, (first) => first.toUpperCase()); // not pH
  return { names, unit, axisLabel: capitalized + suffix };
}

/**
 * Return the old and new names of each condition that the reader renames.
 * @param {Questionnaire} form @param {Design} design @param {Column[]} columns
 * @returns {[unknown, string][]}
 */
function askShortNames(form, { outcomes, long }, columns) {
  if (outcomes.length > 1) return [];
  form.addRow();
  const conditions = long?.levels ?? outcomes[0].map(({ name }) => name);
  /** @type {Map<unknown, string>} */
  const shortNames = new Map();
  for (const condition of conditions) {
    const shortName = form.askText(`short ${condition}`, `Short name for “${condition}”`);
    if (shortName) shortNames.set(condition, shortName);
  }
  // A collision would merge two conditions.
  const existing = long?.condition.levels ?? columns.map(({ name }) => name);
  form.requireDistinct(
    existing.map((name) => shortNames.get(name) ?? name),
    "A short name is already in use in the table. Choose another.",
  );
  return [...shortNames];
}

/**
 * @param {Column[]} outcome @param {Design} design
 * @param {[unknown, string][]} recodings @param {[unknown, string][]} shortNames
 */
function formatSample(outcome, { long }, recodings, shortNames) {
  const renaming = formatDict(shortNames.map(([old, name]) => [old, formatLiteral(name)]));
  const formatName = (/** @type {unknown} */ name) =>
    formatLiteral(new Map(shortNames).get(name) ?? name);

  /** @type {[unknown, string][]} */
  const replacements = recodings.length
    ? outcome.map(({ name }) => [name, formatDict(recodings)])
    : [];
  if (long && shortNames.length) replacements.push([long.condition.name, renaming]);
  let table = replacements.length ? formatCall("table.replace", formatDict(replacements)) : "table";

  if (long) {
    return formatCall(
      "paired_by",
      table,
      `value=${formatLiteral(outcome[0].name)}`,
      `subject=${formatLiteral(long.subject.name)}`,
      `condition=${formatLiteral(long.condition.name)}`,
      `first=${formatName(long.levels[0])}`,
      `second=${formatName(long.levels[1])}`,
      ...(long.isAveraged ? ['repeats="mean"'] : []),
    );
  }
  if (outcome.length === 1) return `${table}[${formatLiteral(outcome[0].name)}]`;
  if (shortNames.length) table = formatCall(`${table}.rename`, `columns=${renaming}`);
  return formatCall("paired", ...outcome.map(({ name }) => formatName(name)), `data=${table}`);
}
