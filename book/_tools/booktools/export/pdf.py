"""Print the built site as one PDF."""

import io
import json
from html import escape
from pathlib import Path
from urllib.parse import urljoin

from bs4 import BeautifulSoup, Tag
from pypdf import PdfReader

from booktools.config import read_book_title
from booktools.export.printing import open_document, print_page, replace_content
from booktools.toc import list_docnames, read_toc

EXCLUDED_SELECTOR = (
    ".headerlink, details.hide, .toctree-wrapper, .definitions, .live, .practice"
)
PRINT_NOTICE = """This is the book as printed from its website. To run the code or \
move the sliders, use the site or its notebooks. Each chapter ends with hints for its \
exercises"""


def make_anchor(name: str, fragment: str = "") -> str:
    """Return an element ID that is unique across pages: `fragment`, with a prefix."""
    return f"{Path(name).stem}--{fragment}"


def parse_html(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def append_section(body: Tag, name: str, items: list[Tag]) -> None:
    """Move any `items` to a new last section, whose class and heading are `name`."""
    if not items:
        return
    heading = name.capitalize()
    if number := body.select_one("h1 .section-number"):
        heading += f" for chapter {number.text.strip('. ')}"
    (section,) = parse_html(f'<section class="{name}"><h2>{heading}').select("section")
    section.extend(items)
    body.append(section)


def open_disclosures(body: Tag, selector: str, preposition: str) -> list[Tag]:
    """Open the ``details`` that match `selector`, and add their exercise's number."""
    disclosures = []
    for block in body.select(".exercise-block"):
        number = block.select(".caption-number")[0].text.strip().lower()
        for details in block.select(selector):
            summary = details.select("summary")[0]
            summary.string = f"{summary.text} {preposition} {number}"
            details["open"] = ""
            disclosures.append(details)
    return disclosures


def render_quiz_key(question: Tag) -> Tag:
    """Return a paragraph with the correct option of `question`, and its explanation."""
    (option,) = question.select("[data-verdict=right]")
    caption = question.select_one("legend .caption-number") or ""
    letter, explanation = option.select("b")[0].text, escape(str(option["data-why"]))
    return parse_html(f"<p>{caption} <b>({letter})</b> {explanation}").select("p")[0]


def move_answers_to_end(body: Tag) -> None:
    """Move the hints in `body` to its end, and after them its keys and solutions."""
    quiz_keys = []
    for question in body.select("fieldset:has([data-verdict=right])"):
        block = question.find_parent(class_="exercise-block")
        if block and (summary := block.select_one("details.solution > summary")):
            summary.insert_after(render_quiz_key(question))
        else:
            quiz_keys.append(render_quiz_key(question))
    hints = open_disclosures(body, "details.hint", "for")
    solutions = open_disclosures(body, "details.solution", "to")
    append_section(body, "hints", hints)
    append_section(body, "answers", quiz_keys + solutions)


def extract_article(site: Path, name: str) -> Tag:
    """Return the article of page `name`, with its links rewritten for the PDF."""
    path = site / f"{name}.html"
    (body,) = parse_html(path.read_text("utf8")).select("article")
    for element in body.select(EXCLUDED_SELECTOR):
        element.decompose()
    move_answers_to_end(body)
    for download in body.select("a.download, a[href$='.whl']"):
        download.unwrap()
    for element in body.select("[id]:not(svg *)"):
        element["id"] = make_anchor(name, str(element["id"]))
    for link in body.select("a[href]:not([href*='://'])"):
        page, _, fragment = str(link["href"]).partition("#")
        link["href"] = f"#{make_anchor(page or name, fragment)}"
    for image in body.select("img"):
        image["src"] = urljoin(path.as_uri(), str(image["src"]))
        del image["loading"]
    body["id"] = make_anchor(name)
    return body


def render_contents(articles: dict[str, Tag], page_numbers: dict[str, int]) -> str:
    """Return the table of contents as HTML, with any `page_numbers` given."""

    def render_entry(name: str) -> str:
        title = escape(articles[name].select("h1")[0].get_text())
        number = page_numbers.get(make_anchor(name), "")
        return f'<a href="#{make_anchor(name)}">{title}<span>{number}</span></a>'

    toc = read_toc()
    lines = ["<h1>Contents</h1>", render_entry(toc["root"])]
    for part in toc["parts"]:
        if "caption" in part:
            lines.append(f"<p>{escape(part['caption'])}</p>")
        lines.extend(render_entry(chapter["file"]) for chapter in part["chapters"])
    return "\n".join(lines)


def render_cover(site: Path, articles: dict[str, Tag]) -> str:
    """Return the cover page as HTML."""
    has_answers = any(body.select(".answers") for body in articles.values())
    return (
        f'<header><img src="{site.as_uri()}/_static/favicon.svg" alt="">'
        f"{escape(read_book_title())}<p>{PRINT_NOTICE}"
        f"{', and then the answers' if has_answers else ''}.</p></header>"
    )


def render_footer_css(articles: dict[str, Tag]) -> str:
    """Return the CSS that prints the chapter's title in each page's footer."""
    rules = []
    for index, (name, body) in enumerate(articles.items()):
        title = json.dumps(body.select("h1")[0].get_text(), ensure_ascii=False)
        rules += [
            f'[id="{make_anchor(name)}"] {{ page: part-{index}; }}',
            f"@page part-{index} {{ @bottom-left {{ content: {title}; }} }}",
        ]
    return "\n".join(rules)


def read_page_numbers(pdf: bytes) -> dict[str, int]:
    """Return the page number of each named destination in `pdf`."""
    reader = PdfReader(io.BytesIO(pdf))
    return {
        name.lstrip("/"): (reader.get_destination_page_number(destination) or 0) + 1
        for name, destination in reader.named_destinations.items()
    }


def export_pdf(directory: Path) -> None:
    """Print the site in ``directory/html`` to ``directory/book.pdf``."""
    site, path = directory.resolve() / "html", directory.resolve() / "book.pdf"
    articles = {name: extract_article(site, name) for name in list_docnames()}
    body = (
        f"{render_cover(site, articles)}<nav>{render_contents(articles, {})}</nav>"
        f"{''.join(map(str, articles.values()))}"
    )
    css = render_footer_css(articles)
    with open_document(site, title=read_book_title(), css=css, body=body) as page:
        # Two passes: the first yields the page numbers for the table of contents.
        page_numbers = read_page_numbers(print_page(page))
        replace_content(page, "body > nav", render_contents(articles, page_numbers))
        path.write_bytes(print_page(page))
    print("Wrote", path)
