"""Gather a written answer for its marker: its text, its pictures, and whether it is too long."""

import base64
import re
from dataclasses import dataclass, field
from textwrap import dedent

from grader.grading.comparison.replies import value_of
from grader.grading.notebook_session import ask_about
from grader.grading.prepared import Grading
from grader.grading.submission_code import SubmittedCode
from grader.model.work import WrittenAnswer
from grader.protocol.messages import Call, Failure
from grader.protocol.services import PICTURES
from grader.sandbox.session import Budget, Code, Session
from grader.source.notebook_text import MAX_FIGURES, code_of_question

MAX_WRITTEN_CHARACTERS = 10_000
_PNG = b"\x89PNG\r\n\x1a\n"


@dataclass(frozen=True)
class FoundAnswer:
    """A student's answer to an exercise that a person marks. It is empty if they gave none."""

    text: str = ""
    # Each is a picture in base64.
    images: list[str] = field(default_factory=list)
    over_limit: str = ""
    # Whether it belongs in a notebook's cells, and not in what a function returns.
    is_in_cells: bool = False
    # What went wrong in the function that should have returned it.
    failure: Failure | None = None
    # The text as Markdown, if it is in a notebook's cells.
    markdown: str = ""


def find_written_answer(
    grading: Grading, submitted: SubmittedCode, session: Session, name: str
) -> FoundAnswer:
    """Find an answer in the notebook's cells, or else in what the exercise's function returns."""
    assignment, code = grading.assignment, submitted.code
    limit = assignment.exercises[name].words
    session.start()
    has_function = name in code.outline.spans and not grading.rules.has_notebook_questions
    if (cells := submitted.work.written.get(name)) and not has_function:
        images = _pictures(name, cells, session) if cells.text or cells.pasted else []
        text, markdown = (whole[:MAX_WRITTEN_CHARACTERS] for whole in (cells.text, cells.markdown))
        over_limit = _over_limit(cells.prose, limit)
        return FoundAnswer(text, images, over_limit, is_in_cells=True, markdown=markdown)
    [reply] = session.ask([Call.of(name)], Budget.of(assignment.config))
    returned = value_of(reply)
    text = returned.strip() if isinstance(returned, str) else ""
    # In practice the student can still put it right, so they are told what is wrong.
    if not text and grading.rules.is_final:
        text = _unreturned_text(name, code, assignment.stub.read_text("utf-8-sig"))
    over_limit = _over_limit(text, limit)
    return FoundAnswer(text[:MAX_WRITTEN_CHARACTERS], [], over_limit, failure=reply.failure)


def _over_limit(prose: str, limit: int | None) -> str:
    """Return a sentence for the student and the marker, if the answer has too many words."""
    count = sum(any(map(str.isalnum, word)) for word in prose.split())
    return f"It has {count} words, and the limit is {limit}." if limit and count > limit else ""


def _pictures(name: str, answer: WrittenAnswer, session: Session) -> list[str]:
    """Return what the question's code draws when it is run, or else what was saved with it."""
    code = session.code
    has_code = code_of_question(code.sources[code.main], name)
    files = ask_about(session, name, PICTURES, name) if has_code else None
    drawn = [
        base64.b64encode(file).decode()
        for file in (files if type(files) is list else ())
        if type(file) is bytes and file.startswith(_PNG)
    ]
    return [*(drawn or answer.drawn), *answer.pasted][:MAX_FIGURES]


def _unreturned_text(name: str, code: Code, stub: str) -> str:
    """Return the lines of the student's function that are not the stub's, such as a comment."""
    if name not in code.outline.spans:
        return ""
    file, first, _ = code.outline.spans[name]
    following = code.sources[file.removesuffix(".py")].split("\n")[first:]
    ends = (
        n for n, line in enumerate(following) if re.match(r"(async )?def |class |@|if __", line)
    )
    given = {line.strip() for line in stub.split("\n")} | {"pass", "...", 'return ""', "return"}
    own = [line for line in following[: next(ends, None)] if line.strip() not in given]
    text = dedent("\n".join(own)).strip()
    return text if re.search(r"\w\w+\W+\w\w", text.removeprefix("return")) else ""
