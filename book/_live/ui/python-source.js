// Format values and calls as Python source code.

const MAX_LINE_LENGTH = 68;

/**
 * Format a JSON scalar as a Python literal. JSON's string escapes are valid in Python.
 * @param {unknown} value @returns {string}
 */
export function formatLiteral(value) {
  if (value === null) return "None";
  if (typeof value === "boolean") return value ? "True" : "False";
  return JSON.stringify(value);
}

/** @param {[unknown, string][]} entries Each key, and the source code of its value. */
export function formatDict(entries) {
  const items = entries.map(([key, source]) => `${formatLiteral(key)}: ${source}`);
  return formatBrackets("{", items, "}");
}

/** @param {string} callee @param {string[]} args Source code. */
export const formatCall = (callee, ...args) => callee + formatBrackets("(", args, ")");

/** Join items on one line if they fit, or else on one line each.
 * @param {string} open @param {string[]} items @param {string} close */
function formatBrackets(open, items, close) {
  const line = items.join(", ");
  if (line.length <= MAX_LINE_LENGTH && !line.includes("\n")) return open + line + close;
  const lines = items.map((item) => `    ${item.replaceAll("\n", "\n    ")},\n`);
  return `${open}\n${lines.join("")}${close}`;
}
