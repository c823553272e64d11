"""Pages that are not chapters are in both editions, so they must not hold a key."""

import copy
import re
from decimal import Decimal

import pytest

from tests.support.site import CHAPTERS, PAGES, read_page

# Shorter numbers agree with some key all the time, as do timings and versions.
MIN_DIGITS = 3
NUMBER = re.compile(r"(?<![\w.,/])\d+\.\d+(?![.,]?\d|\s*(?:[mµ]?s|[kMG]B|×)(?!\w))")

# A page with exercises prints its own data and solutions.
KEYLESS_PAGES = [
    name
    for name in PAGES
    if name not in CHAPTERS and not re.search("review-|projects|primer", name)
]
# Tables of z and t hold every critical value, and so some keys, on purpose.
STATISTICAL_TABLES_PAGE = "book/reference/formulas"

# A page and an exercise whose numbers agree by chance, about different things.
COINCIDENCES = {
    ("api", "ex-mcse"),
    ("api", "ex-simulation-error"),
    ("api", "ex-t-by-hand"),
}


def find_key_matches(text, key, decimals):
    """List the numbers that are the key, to the decimals asked for or more."""
    return [
        number
        for number in map(Decimal, NUMBER.findall(text))
        if len(number.as_tuple().digits) >= MIN_DIGITS
        and -number.as_tuple().exponent >= decimals
        # The box holds the key rounded too, so compare at the coarser of the two.
        and abs(number - abs(key)) <= max(map(compute_rounding_error, (number, key)))
    ]


def compute_rounding_error(number):
    return Decimal(5).scaleb(number.as_tuple().exponent - 1)


@pytest.fixture(scope="module")
def keys(site):
    boxes = [
        (block["data-exercise"], Decimal(box["data-value"]), int(box["data-decimals"]))
        for name in CHAPTERS
        for block in read_page(site, name).select("[data-exercise]")
        for box in block.select("[data-value]")
    ]
    assert boxes
    # The box drops a key's final zeros, and keeps two more decimals than it asks for.
    return [
        (label, round(key, decimals + 2), decimals) for label, key, decimals in boxes
    ]


@pytest.mark.parametrize("name", KEYLESS_PAGES)
def test_no_key_is_printed_outside_the_chapters(site, keys, name):
    article = copy.copy(read_page(site, name).article)
    for exercise_number in article.select("a[href*='#ex-']"):
        exercise_number.decompose()
    if name == STATISTICAL_TABLES_PAGE:
        for table in article("table"):
            table.decompose()
    text = article.get_text("")
    leaks = {
        label: numbers
        for label, key, decimals in keys
        if (numbers := find_key_matches(text, key, decimals))
        and (name.split("/")[-1], label) not in COINCIDENCES
    }
    assert leaks == {}, "Change the example, or else add it to COINCIDENCES."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t = 4.06.", True),
        ("t = −4.0621, df = 9", True),
        ("4.062128", True),
        ("about 4.1", False),
        ("4.068", False),
        ("14.06, 4.06 ms and version 4.06.1", False),
    ],
)
def test_find_key_matches_respects_precision(text, expected):
    assert bool(find_key_matches(text, Decimal("4.0621"), 2)) == expected
