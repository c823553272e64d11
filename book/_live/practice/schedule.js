// Choose the next generator and variant from the attempts so far. No side effects.

/**
 * A problem that was shown. `result` is null if it was skipped.
 * @typedef {{generatorId: string, variantIndex: number, time: number, result: string | null}} Attempt
 */

/** The least number of other problems between two from one generator, if there are enough. */
const MIN_GAP = 3;

/** @template T @param {T[]} items */
const pickRandomItem = (items) => items[Math.floor(Math.random() * items.length)];

/** Return the generators whose last answer was wrong. @param {Attempt[]} attempts Oldest first. */
export function findMissedGenerators(attempts) {
  const missed = new Set();
  for (const { generatorId, result } of attempts) {
    if (result === "wrong") missed.add(generatorId);
    else if (result === "right") missed.delete(generatorId);
  }
  return missed;
}

/**
 * Return a missed generator that is due, or else one that is new or was seen long ago.
 * @param {string[]} generatorIds @param {Attempt[]} attempts Oldest first.
 */
export function chooseGenerator(generatorIds, attempts) {
  const lastIndexById = new Map(attempts.map(({ generatorId }, index) => [generatorId, index]));
  const getLastIndex = (/** @type {string} */ id) => lastIndexById.get(id) ?? -Infinity;
  const gap = Math.min(MIN_GAP, Math.floor(generatorIds.length / 2));
  const candidates = generatorIds
    .filter((id) => getLastIndex(id) < attempts.length - gap)
    .sort((a, b) => getLastIndex(a) - getLastIndex(b));

  // Retries take alternate turns only, so that many misses cannot starve the other generators.
  const missed = findMissedGenerators(attempts);
  const due = candidates.find((id) => missed.has(id));
  if (due && attempts.length % 2 === 0) return due;
  const unseen = candidates.filter((id) => !lastIndexById.has(id));
  return pickRandomItem(
    unseen.length ? unseen : candidates.slice(0, Math.ceil(candidates.length / 2)),
  );
}

/**
 * Return an unseen variant, or else the one that was seen longest ago.
 * @template {{index: number}} Variant
 * @param {string} generatorId @param {Variant[]} variants @param {Attempt[]} attempts
 */
export function chooseVariant(generatorId, variants, attempts) {
  const own = attempts.filter((attempt) => attempt.generatorId === generatorId);
  const lastTimeByIndex = new Map(own.map(({ variantIndex, time }) => [variantIndex, time]));
  const getLastTime = (/** @type {Variant} */ { index }) => lastTimeByIndex.get(index) ?? 0;
  const oldestTime = Math.min(...variants.map(getLastTime));
  return pickRandomItem(variants.filter((variant) => getLastTime(variant) === oldestTime));
}
