"""Find a written answer that its function does not return as text."""

import re
from textwrap import dedent

from grader.sandbox.session import Code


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
