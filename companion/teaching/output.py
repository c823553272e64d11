"""Display a widget as one notebook output, with its style and script."""

import re
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, repr=False)
class _Output:
    text: str
    formats: dict[str, str]

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.formats


def read_static_file(name: str) -> str:
    """Return the text of the script or style sheet `name`."""
    return (files(__package__) / "static" / name).read_text(encoding="utf-8")


def render_card(kind: str, body: str) -> str:
    """Return the HTML `body` in a card, with the CSS and JS of its `kind`."""
    # Without this attribute, JupyterLab intercepts Enter and the arrow keys.
    body = re.sub(r"<(input|button)\b", r"\g<0> data-lm-suppress-shortcuts", body)
    css = read_static_file("card.css") + read_static_file(f"{kind}.css")
    script = read_static_file(f"{kind}.js")
    if kind in ("ask", "check"):
        script = read_static_file("marking.js") + script
    # The "ignore" classes disable MathJax. The braces scope the script's names.
    return (
        f'<div class="companion companion-{kind} tex2jax_ignore mathjax_ignore">\n'
        f"<style>\n{css}</style>\n"
        f"{body}\n"
        f"<script>{{\n{script}}}</script>\n"
        "</div>"
    )


def display_widget(kind: str, body: str, text: str, png: str | None = None) -> None:
    """Display `body` in a card of its `kind`; `text` and `png` are the fallbacks."""
    from IPython.display import display

    formats = {"text/html": render_card(kind, body)}
    display(_Output(text, formats | ({"image/png": png} if png else {})))
