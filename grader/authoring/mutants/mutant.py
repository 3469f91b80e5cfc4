"""A mutant: the reference with one mistake in it, and the check that would catch that mistake."""

import ast
import textwrap
from dataclasses import dataclass, field

import yaml

from grader.authoring.mutants.subject import Subject
from grader.source.edits import Edit


@dataclass(frozen=True)
class Mutant:
    """The reference with one mistake in it. It has either an `edit` or `sources`."""

    # A function, a method as `Class.method`, or a class.
    function: str
    line: int
    # The changed code, as the author is shown it.
    before: str
    after: str
    # What check to add, if the mutant gets full marks.
    advice: str
    # The function's new source, or the index of one of its `mutations`.
    edit: int | str | None = None
    # New sources by module, for a mistake that must last from one call to the next.
    sources: dict[str, str] = field(default_factory=dict)
    # An edit that raises an error wherever this one makes a difference that a check could see.
    # If the checks pass that too, they give no sign that the mutant is wrong.
    probe: str | None = None
    # The mistake may lie only in what is printed, written, called back or done to an argument.
    is_in_an_effect: bool = False

    @property
    def name(self) -> tuple[str, str]:
        """Its function and its text, so that a declaration outlasts edits elsewhere in the file."""
        return self.function, self.after

    def report(self) -> str:
        """Tell an author that it gets full marks, and what to do about that."""
        entry = [{"function": self.function, "mutant": self.after, "reason": ""}]
        declaration = yaml.safe_dump(entry, sort_keys=False, width=1000).rstrip()
        lines = [
            f"A mutant gets full marks: {self.function}, line {self.line}",
            f"- {self.before}",
            f"+ {self.after}",
            textwrap.indent(textwrap.fill(self.advice, 88), "  "),
            "  If it is as right as yours, add this under `equivalent:` in the assignment's file",
            "  in reference/equivalents/, with a reason:",
            textwrap.indent(declaration, "    "),
        ]
        return "\n".join(lines)


def with_replacement(root: ast.stmt, old: ast.expr | ast.stmt, new: str) -> str:
    """Return the source of `root`, with the code `new` in the place of its node `old`."""
    if old is root:
        return new
    is_expression = isinstance(old, ast.expr)
    replacement = ast.parse(new, mode="eval").body if is_expression else ast.parse(new).body[0]
    parent, name = next(
        (node, name)
        for node in ast.walk(root)
        for name, value in ast.iter_fields(node)
        if value is old or (isinstance(value, list) and old in value)
    )
    with Edit(parent, name, old, replacement).applied():
        return ast.unparse(root)


def replacing(
    subject: Subject, old: ast.expr | ast.stmt, new: str, advice: str, *, shown_as: str = ""
) -> Mutant:
    """Return the mutant that has the code `new` in the place of the node `old`.

    `shown_as` is what the author reads in the place of `new`, where that is plainer.
    """
    statement = subject.statement_of(old)
    before = ast.unparse(statement)
    after = with_replacement(statement, old, shown_as or new)
    edit = with_replacement(subject.node, old, new)
    # Of an `if` or a loop, only the first line has changed.
    return Mutant(
        subject.name, old.lineno, before.split("\n")[0], after.split("\n")[0], advice, edit
    )
