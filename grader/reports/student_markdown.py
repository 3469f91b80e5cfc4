"""Students' Markdown and LaTeX as inert HTML. What cannot be drawn is shown as it was typed."""

import html
import re
from collections.abc import Sequence
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

# A few macros that call each other expand without bound.
_DEFINES_A_MACRO = re.compile(r"\\(def|(re)?newcommand|newenvironment)(?![A-Za-z])")
# The converter knows these layouts only by the name `split`, which also numbers no line.
_ALIGNED = re.compile(r"(?<=\{)(aligned|align|eqnarray|gathered|gather)\*?(?=\})")
_EQUATION = re.compile(r"\\(begin|end)\{equation\*?\}")
# No other attribute is kept: `\href`, `\style` and `\class` put the student's own words in theirs.
_LAYOUT_ATTRIBUTES = re.compile(
    r"accent|columnalign|display|displaystyle|fence|form|largeop|linethickness|[lr]space"
    r"|mathvariant|(min|max)size|movablelimits|scriptlevel|stretchy|width"
)
_FORMULA = re.compile(
    r"\$\$(?P<block>[^$]+)\$\$"
    # Sums of money are no formulas: "$5 or $10", "5$ or 10$", "$5, so $x$".
    r"|(?<!\d)\$(?P<inline>(?!\d)[^$]+|[^$]*[^$\s])\$(?!\d)"
)


def markdown_html(text: str, pictures_shown: int) -> Markup:
    """Draw a notebook's Markdown. Its HTML and its links stay text.

    A picture leaves its description in its place, since an answer's pictures follow its text.
    """
    pictures: list[Token] = []
    body = Markup(_markdown().render(text, {"pictures": pictures}))
    if len(pictures) > pictures_shown:
        body += Markup(
            '<p class="warn">A picture is not shown: it is not in the notebook itself, is too '
            "large, or is not a PNG, JPEG, GIF or WebP.</p>"
        )
    return body


def plain_text_html(text: str) -> Markup:
    """Draw only the formulas of text that is not Markdown, where `2*x*y` is no emphasis."""
    body, position = Markup(), 0
    for found in _FORMULA.finditer(text):
        body += text[position : found.start()]
        body += formula_html(found["block"] or found["inline"], is_block=bool(found["block"]))
        position = found.end()
    return Markup('<p class="typed">{}{}</p>').format(body, text[position:])


def formula_html(latex: str, *, is_block: bool) -> Markup:
    """Return a formula as MathML, or as code if it cannot be converted."""
    typed = Markup("<code>{}</code>").format(latex)
    if _DEFINES_A_MACRO.search(latex):
        return typed
    known = _ALIGNED.sub("split", _EQUATION.sub("", latex))
    try:
        formula = _element_html(
            convert_to_element(known, display="block" if is_block else "inline")
        )
    except Exception:  # the converter's errors share no base class
        return typed
    return Markup('<span title="{}">{}</span>').format(latex, formula)


def _element_html(element: Element) -> Markup:
    """Write the converter's tree. Its own writer lets the markup in `\\text{}` through."""
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.attrib.items()
        if _LAYOUT_ATTRIBUTES.fullmatch(name)
    )
    # The converter leaves its symbols in the tree as character references.
    text = html.unescape(element.text or "")
    if element.tag == "mi" and re.fullmatch("[a-z]{2,}", text):
        # Browsers put no space round a function's name unless it is an operator.
        return Markup('<mo lspace=".17em" rspace=".17em">{}</mo>').format(text)
    children = Markup().join(map(_element_html, element))
    return Markup("<{0}{1}>{2}{3}</{0}>").format(element.tag, attributes, text, children)


@cache
def _markdown() -> MarkdownIt:
    # Lines break where the student broke them, and indented text is not taken for code.
    markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
    markdown.enable(["table", "strikethrough"]).disable(["link", "autolink", "reference", "code"])
    markdown.use(dollarmath_plugin, allow_labels=False)
    markdown.inline.ruler.at("math_inline", _read_formula)
    markdown.use(amsmath_plugin)
    for kind in ("math_inline", "math_block", "amsmath"):
        markdown.add_render_rule(kind, _render_formula)
    markdown.add_render_rule("image", _render_picture)
    markdown.add_render_rule("fence", _render_code)
    return markdown


def _read_formula(state: StateInline, silent: bool) -> bool:
    """Read a formula within a paragraph. The plugin's own rule takes sums of money for them."""
    if found := _FORMULA.match(state.src, state.pos, state.posMax):
        if not silent:
            token = state.push("math_block" if found["block"] else "math_inline", "math", 0)
            token.content = found["block"] or found["inline"]
        state.pos = found.end()
    return bool(found)


def _render_formula(renderer: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    token = tokens[index]
    return str(formula_html(token.content.strip(), is_block=token.type != "math_inline"))


def _render_code(renderer: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
    # The usual rule puts the fence's language, which the student chose, in a class.
    return f"<pre>{escape(tokens[index].content)}</pre>"


def _render_picture(
    renderer: object, tokens: Sequence[Token], index: int, options: object, env: dict[str, Any]
) -> str:
    env["pictures"].append(tokens[index])
    description = ": ".join(filter(None, ("Picture", tokens[index].content)))
    return f'<span class="soft">[{escape(description)}]</span>'
