"""Gather a written answer for its marker: its text, its pictures, and whether it is too long."""

import base64
import re
from textwrap import dedent

from grader.grading.notebook_session import ask_about
from grader.model.work import WrittenAnswer
from grader.protocol.services import PICTURES
from grader.sandbox.session import Code, Session
from grader.source.notebook_text import MAX_FIGURES, code_of_question

_PNG = b"\x89PNG\r\n\x1a\n"


def over_limit(prose: str, limit: int | None) -> str:
    """A sentence for the student and the marker, if the answer has too many words."""
    count = sum(any(map(str.isalnum, word)) for word in prose.split())
    return f"It has {count} words, and the limit is {limit}." if limit and count > limit else ""


def pictures(name: str, answer: WrittenAnswer, session: Session) -> list[str]:
    """What the question's code draws when it is run; failing that, what was saved with it."""
    code = session.code
    has_code = code_of_question(code.sources[code.main], name)
    files = ask_about(session, name, PICTURES, name) if has_code else None
    drawn = [
        base64.b64encode(file).decode()
        for file in (files if type(files) is list else ())
        if type(file) is bytes and file.startswith(_PNG)
    ]
    return [*(drawn or answer.drawn), *answer.pasted][:MAX_FIGURES]


def unreturned_text(name: str, code: Code, stub: str) -> str:
    """The lines of the student's function that are not the stub's, such as a comment."""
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
