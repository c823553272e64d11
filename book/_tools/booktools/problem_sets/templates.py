"""Render the Jinja templates in ``html/``, with escaping on."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from booktools.problem_sets.rendering import render_inline_markdown, render_markdown

_ENVIRONMENT = Environment(
    loader=PackageLoader("booktools.problem_sets", "html"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters["markdown"] = lambda text: Markup(render_markdown(text))
_ENVIRONMENT.filters["inline"] = lambda text: Markup(render_inline_markdown(text))


def render_template(name: str, **context: object) -> str:
    """Return the template `name` rendered with `context`."""
    return _ENVIRONMENT.get_template(name).render(context)
