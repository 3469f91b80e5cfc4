"""An assignment's statement, from Markdown with formulas and plots to one offline page."""

from collections.abc import Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.errors import UserError
from grader.model.course import Assignment
from grader.model.figure import PageAssets
from grader.reports.formulas import mathml
from grader.reports.pages import render
from grader.reports.plots import figure_html


def statement_html(assignment: Assignment, sheet: PageAssets) -> str:
    """Return an assignment's statement as a page."""
    file = assignment.statement
    if not file.is_file():
        raise UserError("there is no such file", "Write the assignment's statement there.", file)

    def formula(latex: str, options: dict[str, Any]) -> str:
        return mathml(latex, file, "block" if options["display_mode"] else "inline")

    def picture(renderer: object, tokens: Sequence[Token], index: int, *rest: object) -> str:
        address = str(tokens[index].attrGet("src"))
        if assignment.project and not address.startswith("plot:"):  # the page stays offline
            return str(
                Markup('<a href="{}">{}</a>').format(address, tokens[index].content or address)
            )
        if (name := address.removeprefix("plot:")) not in sheet.pictures:
            remedy = "Show a function of plots.py, as ![](plot:its_name)."
            raise UserError(f"there is no plot `{address}`", remedy, file)
        return str(figure_html(sheet.pictures[name].expected))

    markdown = MarkdownIt("commonmark").enable("table")
    if not assignment.project:  # in a project's README, a dollar is more often a shell's prompt
        markdown.use(dollarmath_plugin, renderer=formula)
    markdown.add_render_rule("image", picture)
    body = Markup(markdown.render(file.read_text(encoding="utf-8-sig")))
    return render("handout/statement.html.j2", assignment=assignment, body=body)
