"""Speed up the first paint by removing render-blocking requests.

The theme loads a dozen stylesheets and as many scripts in the head. This inlines the
CSS rules that the site can use, and moves the scripts to the end of the page.
"""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tinycss2
from sphinx.application import Sphinx
from sphinx.errors import SphinxError

STYLESHEET_LINK = re.compile(
    r'<link (?=[^>]*rel="stylesheet")[^>]*href="([^"?]+)[^>]*>\s*'
)
# Scripts with data-cfasync set the colour mode, and must run before the first paint.
SCRIPT = re.compile(r"<script(?! data-cfasync).*?</script>\s*", re.DOTALL)
# icons.css replaces this script, and the theme's icon fonts.
ICON_SCRIPT = re.compile(r"<script [^>]*fontawesome[^>]*></script>")
ICON_CLASS = re.compile(r"(?<![\w-])fa-(?!(?:solid|lg)\b)[\w-]+")
SIZED_IMAGE = re.compile(r'(<img [^>]*)style="width: (\d+)px; height: (\d+)px;"')
UNPRUNED_STYLESHEETS = ("book.css", "live.css")  # Ace generates class names
SELF_STYLED_DIRECTORIES = {
    "ace",
    "mathjax",
    "pyodide",
}  # they use no theme rule
ROOT_PLACEHOLDER = "SITE_ROOT/"


def collect_used_classes(site: Path, pages: dict[Path, str]) -> set[str]:
    """Collect the pages' classes, and every word that a script could make one of."""
    texts = re.findall(r'class="[^"]*', "".join(pages.values()))
    texts += [
        script.read_text("utf8")
        for script in (site / "_static").rglob("*.js")
        if SELF_STYLED_DIRECTORIES.isdisjoint(script.relative_to(site).parts)
    ]
    return {"stderr", *re.findall(r"[\w-]+", " ".join(texts))}


def can_match(selectors: list[Any], classes: set[str]) -> bool:
    """Return whether any of `selectors` requires only names in `classes`."""
    is_match = True
    for previous, token in zip([None, *selectors], selectors, strict=False):
        if token == "," and is_match:
            break
        if token == ",":
            is_match = True
        elif previous == "." and token.value not in classes:
            is_match = False
    return is_match


def filter_rules(css: Any, sheet: Path, classes: set[str]) -> Iterator[str]:
    """Yield a sheet's rules that can apply, with those that it imports."""
    for rule in tinycss2.parse_rule_list(css, skip_whitespace=True):
        keyword = getattr(rule, "lower_at_keyword", None)
        if rule.type == "comment":
            yield rule.serialize() * rule.value.startswith("!")  # a licence
        elif keyword == "font-face" and "fontawesome" in rule.serialize():
            continue
        elif keyword == "import":
            imported_sheet = sheet.parent / rule.prelude[-1].value
            yield from filter_rules(
                imported_sheet.read_text("utf8"), imported_sheet, classes
            )
        elif keyword in ("media", "supports"):
            if inner := "".join(filter_rules(rule.content, sheet, classes)):
                yield f"@{keyword}{tinycss2.serialize(rule.prelude)}{{{inner}}}"
        elif (
            keyword
            or sheet.name in UNPRUNED_STYLESHEETS
            or can_match(rule.prelude, classes)
        ):
            yield rule.serialize()


def read_pruned_css(sheet: Path, site: Path, classes: set[str]) -> str:
    """Return the usable rules of `sheet`, with URLs relative to ROOT_PLACEHOLDER."""
    css = "".join(filter_rules(sheet.read_text("utf8"), sheet, classes))
    directory = sheet.parent.relative_to(site).as_posix()
    return re.sub(
        r"""url\((?!["']?data:)(["']?)""", rf"url(\1{ROOT_PLACEHOLDER}{directory}/", css
    )


def assemble_page(head: str, body: str, css: str) -> str:
    """Join `head` and `body`, with `css` inlined and the scripts after the content."""
    head = STYLESHEET_LINK.sub("", ICON_SCRIPT.sub("", head))
    scripts = "".join(SCRIPT.findall(head))
    preloads = "".join(
        f'<link rel="preload" as="script" href="{url}">'
        for url in re.findall(r'<script [^>]*src="([^"]+)', scripts)
    )
    # Explicit dimensions reserve the image's space, which prevents layout shift.
    body = SIZED_IMAGE.sub(r'\1width="\2" height="\3" loading="lazy"', body)
    text, _, end = body.rpartition("</main>")
    head = f"{SCRIPT.sub('', head)}<style>{css}</style>{preloads}"
    return f"{head}</head>{text}</main>{scripts}{end}"


def check_rewritten_page(html: str, name: str) -> None:
    """Raise SphinxError if the theme's markup no longer matches the patterns above."""
    head = html.partition("</head>")[0]
    failures = {
        "a stylesheet was not inlined": re.search(r"<link\b[^>]*stylesheet", head),
        "a script was not moved": re.search(r"<script\b[^>]*\ssrc=", head),
        "the icon script was not removed": "scripts/fontawesome.js" in html,
        "there is no <main> element": "<main" not in html,
    }
    for message, has_failed in failures.items():
        if has_failed:
            raise SphinxError(f"{name}: {message}. Update {__name__} for this theme.")


def check_icons(html: str, name: str, icons_css: str) -> None:
    """Raise SphinxError if `html` has an icon class that `icons_css` does not draw."""
    class_attributes = " ".join(re.findall(r'class="([^"]*)', html))
    missing = {*ICON_CLASS.findall(class_attributes)} - {*ICON_CLASS.findall(icons_css)}
    if missing:
        raise SphinxError(f"{name}: add {sorted(missing)} to book/_static/icons.css.")


def rewrite_pages(app: Sphinx, error: Exception | None) -> None:
    """Rewrite each built page, and delete the files that it no longer loads."""
    if error or app.builder.format != "html":
        return
    site = Path(app.outdir).resolve()
    (site / "_static/scripts/fontawesome.js").unlink(missing_ok=True)
    shutil.rmtree(site / "_static/vendor/fontawesome")
    icons_css = (site / "_static/icons.css").read_text("utf8")
    paths = [site / f"{name}.html" for name in [*app.env.found_docs, "search"]]
    pages = {path: path.read_text("utf8") for path in paths}
    classes = collect_used_classes(site, pages)
    styles: dict[Path, str] = {}
    for path, page in pages.items():
        check_icons(page, path.name, icons_css)
        head, _, body = page.partition("</head>")
        sheets = [
            (path.parent / name).resolve() for name in STYLESHEET_LINK.findall(head)
        ]
        styles |= {
            s: read_pruned_css(s, site, classes) for s in sheets if s not in styles
        }
        relative_root = "../" * len(path.parent.relative_to(site).parts)
        css = "".join(styles[sheet] for sheet in sheets).replace(
            ROOT_PLACEHOLDER, relative_root
        )
        html = assemble_page(head, body, css)
        check_rewritten_page(html, path.name)
        path.write_text(html, "utf8")
    for sheet in styles:
        if sheet.name != "pygments.css":  # which the PDF uses
            sheet.unlink()


def setup(app: Sphinx) -> None:
    """Register the extension, to run after every page and script is written."""
    app.add_css_file("icons.css", priority=800)  # after the theme's
    app.connect("build-finished", rewrite_pages, priority=950)
