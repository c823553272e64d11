"""The search and the glossary lead to the passage, for every term."""

import re
from urllib.parse import urlencode, urljoin

import pytest
import yaml
from playwright.sync_api import expect

from booktools.config import ROOT
from booktools.sphinx_ext.search import SYNONYMS
from tests.support.accessibility import assert_accessible
from tests.support.browser import wait_until_typeset
from tests.support.site import (
    CHAPTERS,
    GLOSSARY,
    GLOSSARY_ENTRIES,
    SITE,
    read_page,
    sample_pages,
)

RESULTS = """query => {
  Search.performSearch(query);
  return [...document.querySelectorAll("#search-results li")].map(item => ({
    url: item.querySelector("a").getAttribute("href"),
    text: item.textContent,
    is_code: item.querySelector("code") !== null,
    marked: item.querySelector("mark") !== null,
  }));
}"""
# In one call, so that MathJax does not typeset the results of each query.
TOP_RESULTS = f"queries => queries.map(query => ({RESULTS})(query).slice(0, 3))"
# Chromium has scroll anchoring, which some other browsers lack.
NO_SCROLL_ANCHORING = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("* { overflow-anchor: none }");
  document.adoptedStyleSheets = [sheet];
}"""
# Just below the bar, unless the passage is in the page's last screen.
IS_BELOW_TOP_BAR = """target => {
  const { top } = target.getBoundingClientRect();
  const remainingScroll = document.documentElement.scrollHeight - scrollY - innerHeight;
  return top > 50 && (top < 250 || remainingScroll < top);
}"""


def find_introducing_chapters(term):
    """Find the chapters whose source has a term in bold."""
    target = r"\s+".join(map(re.escape, term.split()))
    bold = re.compile(rf"(?i)\*\*\{{term\}}`(?:[^`<]*<)?{target}>?`\*\*")
    return [n for n in CHAPTERS if bold.search((ROOT / f"{n}.md").read_text("utf8"))]


@pytest.fixture(scope="module")
def term_urls(site):
    """Map each term to its entry's URL and the chapter URLs that the entry links to."""
    urls_by_term = {}
    for term in read_page(site, GLOSSARY).select("dl.glossary > dt"):
        links = term.find_next_sibling("dd").select(".lesson a")
        urls_by_term[term.contents[0].replace("’", "'")] = (
            f"{GLOSSARY}.html#{term['id']}",
            [urljoin(GLOSSARY, link["href"]) for link in links],
        )
    assert list(urls_by_term) == list(GLOSSARY_ENTRIES)
    return urls_by_term


@pytest.fixture
def search(page):
    page.goto("/search.html")
    return lambda query: page.evaluate(RESULTS, query)


def test_glossary_entries_link_to_their_chapters(site, term_urls):
    chapters = {name: read_page(site, name) for name in CHAPTERS}
    for term, (entry, chapter_urls) in term_urls.items():
        names, anchors = zip(
            *(url.split(".html#") for url in chapter_urls), strict=True
        )
        assert list(names) == find_introducing_chapters(term)
        for name, anchor in zip(names, anchors, strict=True):
            link = chapters[name].select_one(f"strong[id='{anchor}'] > a")
            assert urljoin(name, link["href"]) == entry


@pytest.fixture
def search_each(page):
    """Map each of many queries to its top three results."""
    page.goto("/search.html")
    return lambda queries: dict(
        zip(queries, page.evaluate(TOP_RESULTS, list(queries)), strict=True)
    )


def test_terms_and_aliases_rank_in_top_three(search_each, term_urls):
    expected = {}
    for term, (entry, chapter_urls) in term_urls.items():
        joined = re.sub(r"[ '-]", "", term)
        aliases = re.findall(r"(?<![\w^])\*([^*$]+)\*", GLOSSARY_ENTRIES[term])
        for query in {term, term.upper(), term.replace(" ", "-"), joined, *aliases}:
            expected.setdefault(query, set()).update({chapter_urls[0], entry})
    results = search_each(expected)
    assert [
        query
        for query, top in results.items()
        if not expected[query] <= {result["url"] for result in top}
        or any(result["is_code"] for result in top)
    ] == []
    assert [term for term in term_urls if not results[term][0]["marked"]] == []


def list_missed_queries(search_each, urls_by_query, rank):
    return [
        query
        for query, top in search_each(urls_by_query).items()
        if not any(
            result["url"].endswith(urls_by_query[query]) for result in top[:rank]
        )
    ]


def test_question_about_each_term_finds_its_lesson(search_each, term_urls):
    templates = ["what is {}", "What does the {} mean?", "how do I calculate a {}"]
    lessons = {
        template.format(term): chapter_urls[0]
        for term, (_, chapter_urls) in term_urls.items()
        for template in templates
    }
    assert list_missed_queries(search_each, lessons, rank=3) == []


def test_one_letter_typo_in_each_term_finds_its_lesson(search_each, term_urls):
    """Delete, double, swap or replace the third letter of the longest word."""
    lessons = {}
    for index, (term, (_, chapter_urls)) in enumerate(term_urls.items()):
        word = max(re.findall(r"[A-Za-z]+", term), key=len)
        if len(word) >= 7:
            middle = [word[3], word[2] * 2 + word[3], word[3] + word[2], f"q{word[3]}"]
            typo = word[:2] + middle[index % 4] + word[4:]
            lessons[term.replace(word, typo)] = chapter_urls[0]
    assert len(lessons) > 50
    assert list_missed_queries(search_each, lessons, rank=3) == []


def test_every_synonym_finds_its_lesson(search_each, term_urls):
    lessons = {
        query: term_urls[term][1][0]
        for term, queries in yaml.safe_load(SYNONYMS.read_text("utf8")).items()
        for query in queries
    }
    assert list_missed_queries(search_each, lessons, rank=3) == []


def test_beginners_queries_rank_the_lesson_first(search_each):
    lessons = {
        "what is standard error": "#taught-standard-error",
        "how big should my sample be": "#taught-sample-size-calculation",
        "How many participants do I need?": "#taught-sample-size-calculation",
        "stdev": "#taught-standard-deviation",
        "liklihood": "#taught-likelihood",
        "how to interpret a confidence intervall": "#taught-confidence-interval",
    }
    assert list_missed_queries(search_each, lessons, rank=1) == []


def test_search_matches_spelling_variants(search_each):
    anchors = {
        "t.test": "#term-t-test",
        "t_test": "#companion.t_test",
        "boxplots": "#term-box-plot",
        "p values": "#term-p-value",
        "qq plot": "#term-Q-Q-plot",
        "randomization": "#term-randomisation",
        "Cohen’s d": "#term-Cohen-s-d",
        "read_table": "#companion.read_table",
    }
    assert list_missed_queries(search_each, anchors, rank=3) == []


def test_spelling_correction_is_reported(page):
    page.goto("/search.html?q=varaince")
    expect(page.get_by_role("status")).to_contain_text("Searched for “variance”.")


def test_results_contain_query_and_exclude_plotting_code(search):
    results = search("Cohen's d")
    assert results
    assert [r for r in results if "cohen" not in r["text"].lower()] == []
    in_chapters = [
        r for r in search("ax subplots") if r["url"].split(".")[0] in CHAPTERS
    ]
    assert [r for r in in_chapters if "subplots" in r["text"]] == []


def test_search_index_excludes_solutions(site):
    index = (site / "searchindex.js").read_text("utf8")
    phrases = {True: set(), False: set()}
    for name in CHAPTERS:
        for paragraph in read_page(site, name).select("article p:not(.cell *)"):
            is_solution = paragraph.find_parent("details") is not None
            for text in paragraph.strings:
                phrases[is_solution] |= set(re.findall(r"[a-z][a-z ]{45,}[a-z]", text))
    assert [phrase for phrase in phrases[False] if phrase not in index] == []
    assert phrases[True]
    text = " ".join(phrases[False])
    assert [
        phrase for phrase in phrases[True] if phrase in index and phrase not in text
    ] == []


def test_empty_result_shows_message(page, search):
    for query in ["qzqzq", "the", "constructor", "(\\", "<img src=qz>"]:
        search("mean")
        search(query)
        assert re.search("Nothing|No passage", page.get_by_role("status").inner_text())


# One has the most maths, and the other a form that a script adds.
@pytest.mark.parametrize(
    "name",
    sample_pages("book/02-normal-model", "book/11-your-own-data", population=CHAPTERS),
)
def test_result_link_scrolls_to_passage(phone, term_urls, name):
    """Take the chapter's last term, which the maths above it moves furthest."""
    page = read_page(SITE, name)
    taught = {chapter_urls[0]: term for term, (_, chapter_urls) in term_urls.items()}
    terms = [
        taught.get(f"{name}.html#{bold['id']}") for bold in page.select("strong[id]")
    ]
    heading = page.select_one("article h1").get_text().rstrip("#").split(" ", 1)[1]
    phone.add_init_script(NO_SCROLL_ANCHORING)
    phone.goto(f"/search.html?{urlencode({'q': [heading, *filter(None, terms)][-1]})}")
    phone.locator("#search-results a").first.click()
    phone.wait_for_url(f"/{name}.html#*")
    wait_until_typeset(phone)
    target = phone.locator("strong:target, :target > h1")
    expect(target).to_be_in_viewport(ratio=1)
    phone.wait_for_function(IS_BELOW_TOP_BAR, arg=target.element_handle())
    expect(target).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_search_opens_from_phone_top_bar(phone):
    phone.goto(f"/{GLOSSARY}.html")
    phone.locator(".search-button:visible").click()
    phone.keyboard.type("box plot")
    phone.keyboard.press("Enter")
    expect(phone.locator("#search-results a").first).to_have_attribute(
        "href", re.compile("#taught-box-plot")
    )


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_incremental_search_survives_back_navigation(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.goto("/search.html")
    page.locator("main input[name=q]").press_sequentially("standard error")
    entry = page.locator("#search-results li", has_text="Glossary › standard error")
    page.wait_for_url("/search.html?q=standard+error")
    expect(entry.locator("mjx-container").first).to_be_visible()
    assert_accessible(page)
    entry.get_by_role("link").click()
    expect(page.locator("dt:target")).to_be_in_viewport()
    assert_accessible(page)
    page.go_back()
    expect(entry).to_be_visible()


def test_search_and_definitions_work_from_disk(browser, site):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(f"{(site / 'search.html').resolve().as_uri()}?q=boxplot")
        page.locator("#search-results a").first.click()
        page.locator("strong:target a").click()
        expect(page.get_by_role("dialog")).to_contain_text(
            GLOSSARY_ENTRIES["box plot"].replace("*", "")[-40:]
        )


def test_popover_works_by_keyboard(page):
    page.goto(f"/{CHAPTERS[0]}.html")
    link = page.locator("article a:has(.std-term)").first
    link.press("Enter")
    expect(page.get_by_role("dialog")).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect(link).to_be_focused()
    link.press("Enter")
    page.get_by_role("dialog").get_by_role("link", name="Glossary").press("Enter")
    expect(page.locator("dt:target")).to_be_in_viewport()
