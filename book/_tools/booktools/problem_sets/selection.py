"""Select generators by chapter, and variants that differ from each other."""

import random
import re
from collections.abc import Collection, Sequence

from problems import GENERATORS, OBJECTIVES, Generator, Problem, generate_variant

CHAPTERS = sorted({objective.chapter for objective in OBJECTIVES.values()})
# A generator is taken to be exhausted after this many consecutive duplicates.
MAX_DUPLICATE_RUN = 30


def parse_chapters(text: str) -> list[int]:
    """Return the sorted chapter numbers of `text`, such as "1-5,7"."""
    chapters: set[int] = set()
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", part)
        first, last = map(int, match.groups(match[1])) if match else (0, 0)
        if not CHAPTERS[0] <= first <= last <= CHAPTERS[-1]:
            raise ValueError(
                f"--chapters must list chapters from {CHAPTERS[0]} to {CHAPTERS[-1]}, "
                f"as in 1-5 or 3,6-8; got {text!r}."
            )
        chapters.update(range(first, last + 1))
    return sorted(chapters)


def select_generators(chapters: Collection[int]) -> list[Generator]:
    """Return the generators of `chapters`, in the book's order."""
    return [each for each in GENERATORS.values() if each.chapter in chapters]


def generate_distinct_variants(
    generator: Generator, seed: str, count: int
) -> dict[int, Problem]:
    """Return `count` variants with distinct statements, by index.

    There are fewer if `generator` is exhausted first.
    """
    variants: dict[int, Problem] = {}
    statements: set[str] = set()
    index = duplicate_run = 0
    while len(variants) < count and duplicate_run < MAX_DUPLICATE_RUN:
        problem = generate_variant(generator, seed, index)
        if problem.statement in statements:
            duplicate_run += 1
        else:
            variants[index], duplicate_run = problem, 0
            statements.add(problem.statement)
        index += 1
    return variants


def sample_generators(
    generators: Sequence[Generator], count: int, rng: random.Random
) -> list[Generator]:
    """Return `count` of `generators` in random order, for a mixed paper.

    They are spread evenly over chapters. Within that, each has a new objective if it
    can, and every third is one of judgement.
    """
    candidates = rng.sample(generators, len(generators))
    selected: list[Generator] = []

    def rank_candidate(candidate: Generator) -> tuple[int, int, bool]:
        judgement_count = sum(each.is_judgement for each in selected)
        needs_judgement = judgement_count < (len(selected) + 1) // 3
        return (
            sum(each.chapter == candidate.chapter for each in selected),
            sum(each.objective == candidate.objective for each in selected),
            candidate.is_judgement != needs_judgement,
        )

    for _ in range(count):
        selected.append(min(candidates, key=rank_candidate))
        candidates.remove(selected[-1])
    return rng.sample(selected, count)


def format_chapters(chapters: Sequence[int]) -> str:
    """Return sorted `chapters` as `parse_chapters` takes them, such as "1-5,7"."""
    starts = [chapter for chapter in chapters if chapter - 1 not in chapters]
    ends = [chapter for chapter in chapters if chapter + 1 not in chapters]
    return ",".join(
        str(start) if start == end else f"{start}-{end}"
        for start, end in zip(starts, ends, strict=True)
    )
