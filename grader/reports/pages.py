"""The jinja2 environment. Templates named *.html.j2 escape everything that they are given."""

import re
from functools import cache, lru_cache

import jinja2
from markupsafe import Markup, escape

from grader.paths import TEMPLATES
from grader.reports.text import capitalised, points
from grader.reports.written_answer import answer_html
from grader.version import __version__


@lru_cache(maxsize=512)  # a class shares its titles, its hints and most of its diagnoses
def prose(message: str) -> Markup:
    """A message as HTML: escaped, with its `backticks` set as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(message))))


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling takes longer than grading ten students. An entry is checked against its source."""

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return super().get_cache_key(name)  # a path need not be valid UTF-8


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.j2", "svg.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        bytecode_cache=_CompiledTemplates(pattern=f"statgrade-{__version__}-%s"),
    )
    environment.filters.update(
        points=points, capitalised=capitalised, prose=prose, answer_html=answer_html
    )
    return environment


def render(template: str, /, **values: object) -> str:
    """Fill in one of the templates."""
    return _environment().get_template(template).render(values)
