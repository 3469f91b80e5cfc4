"""From a student's files to code that can be sent to a student process."""

import importlib.util
from dataclasses import dataclass

from grader.model.course import Assignment
from grader.model.work import MAX_SOURCE_BYTES, Place, Work
from grader.sandbox.session import Code


class Unreadable(Exception):
    pass


def decode(name: str, content: bytes) -> str:
    """As Python itself would: UTF-8, or what a byte-order mark or a declaration says."""
    if len(content) > MAX_SOURCE_BYTES:
        raise Unreadable(f"`{name}` is over the limit of {MAX_SOURCE_BYTES // 1024} KB.")
    try:
        text = importlib.util.decode_source(content)
        text.encode()  # some declared encodings can yield half of a surrogate pair
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(
            f"`{name}` cannot be decoded: it is not UTF-8 text, nor in an encoding that it declares"
            f" ({error}). Save it as UTF-8."
        ) from None
    return text


@dataclass(frozen=True)
class Reading:
    assignment: Assignment
    work: Work
    code: Code
    problems: list[str]

    @classmethod
    def of(cls, assignment: Assignment, work: Work) -> "Reading":
        files = dict(work.files)
        if assignment.filename not in files:
            raise Unreadable(f"There is no `{assignment.filename}`.")
        sources = {assignment.name: decode(assignment.filename, files.pop(assignment.filename))}
        problems = []
        for name, content in files.items():
            if name.endswith(".py") and all(map(str.isidentifier, name[:-3].split("/"))):
                try:
                    sources[name[:-3]] = decode(name, content)
                except Unreadable as problem:
                    problems.append(str(problem))
        for module in assignment.config.uses:
            if module not in sources:
                sources[module] = ""  # importable, so that stand-ins have somewhere to stand
                problems.append(f"Your own `{module}.py` is not beside `{assignment.filename}`.")
        return cls(assignment, work, Code(assignment.name, sources, files), problems)

    def place(self, file: str, line: int) -> Place | None:
        """None unless it is a real line: the student side may have made it up."""
        source = self.code.sources.get(file.removesuffix(".py"))
        if not (source and file.endswith(".py") and 0 < line <= source.count("\n") + 1):
            return None
        return self.work.place(file, line)

    def sources(self) -> dict[str, str]:
        """The graded module, and those of the others that it uses."""
        used = {file for file, _, _ in self.code.outline.spans.values()} | {
            self.assignment.filename
        }
        return {
            f"{name}.py": text for name, text in self.code.sources.items() if f"{name}.py" in used
        }
