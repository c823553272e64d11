"""Write question banks for course platforms: Moodle XML and a QTI zip."""

from pathlib import Path

from booktools.config import read_book_title
from booktools.export.moodle import render_moodle_xml
from booktools.export.output_files import check_files_are_new, write_new_files
from booktools.export.qti import render_qti_zip
from booktools.problem_sets.selection import (
    generate_distinct_variants,
    select_generators,
)

RENDERERS = {"moodle.xml": render_moodle_xml, "qti.zip": render_qti_zip}


def export_questions(
    output_directory: Path, *, seed: str, variant_count: int, chapters: list[int]
) -> None:
    """Write `variant_count` variants of each generator of `chapters`."""
    check_files_are_new(output_directory, RENDERERS)
    # The prefix keeps a bank independent of an exam that has the same seed.
    bank = {
        generator: list(
            generate_distinct_variants(
                generator, f"bank/{seed}", variant_count
            ).values()
        )
        for generator in select_generators(chapters)
    }
    title = read_book_title()
    write_new_files(
        output_directory,
        {name: render(title, bank) for name, render in RENDERERS.items()},
    )
    for generator, variants in bank.items():
        if len(variants) < variant_count:
            print(f"{generator.id} has only {len(variants)} distinct variants.")
    print(f"Wrote {sum(map(len, bank.values()))} questions in {len(bank)} groups to:")
    for name in RENDERERS:
        print(f"  {output_directory / name}")
