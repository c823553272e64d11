// Fill the table of progress by objective.

import { queryAll } from "../ui/dom.js";
import { findMissedGenerators } from "./schedule.js";

/**
 * @param {import("./problem.js").Generator[]} generators Those of the selected chapters.
 * @param {import("./schedule.js").Attempt[]} attempts
 */
export function renderProgress(generators, attempts) {
  const missed = findMissedGenerators(attempts);
  for (const group of queryAll(".practice-progress tbody")) {
    group.hidden = !generators.some(({ chapter }) => chapter === Number(group.dataset.chapter));
  }
  for (const row of queryAll(".practice-progress tbody:not([hidden]) [data-objective]")) {
    const ids = generators
      .filter(({ objective }) => objective === row.dataset.objective)
      .map(({ id }) => id);
    const answered = attempts.filter((each) => each.result && ids.includes(each.generatorId));
    const rightCount = answered.filter(({ result }) => result === "right").length;
    const [score, meter, missedNote] = queryAll(".practice-score, progress, .practice-missed", row);
    score.textContent = answered.length ? `${rightCount} of ${answered.length}` : "Not tried";
    meter.setAttribute("value", `${rightCount / (answered.length || 1)}`);
    meter.hidden = !answered.length;
    missedNote.hidden = !ids.some((id) => missed.has(id));
  }
}
