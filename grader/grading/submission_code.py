"""From a student's files to code that can be sent to a student process."""

import importlib.util
import io
from dataclasses import dataclass

from grader.files import guess_text
from grader.grading.cases import Interface
from grader.model.course import Assignment
from grader.model.work import MAX_SOURCE_BYTES, Place, Span, Work
from grader.protocol.messages import module_name
from grader.sandbox.session import Code


class Unreadable(Exception):
    """A student's file is missing, too long or not text. The message is for the student."""


def decode(name: str, content: bytes) -> str:
    """Decode a source file as Python itself would. What was saved otherwise is salvaged."""
    if len(content) > MAX_SOURCE_BYTES:
        raise Unreadable(f"`{name}` is over the limit of {MAX_SOURCE_BYTES // 1024} KB.")
    try:
        text = importlib.util.decode_source(content)
        text.encode()  # some declared encodings can yield half of a surrogate pair
    except (SyntaxError, ValueError, LookupError):
        if (guessed := guess_text(content)) is None:
            raise Unreadable(f"`{name}` is not text. Save it as UTF-8.") from None
        text = io.StringIO(guessed, newline=None).read()
    return text


def code_of(
    assignment: Assignment, interface: Interface, sources: dict[str, str], files: dict[str, bytes]
) -> Code:
    """Gather code to run. The given files take the place of any copies that were handed in."""
    given, python_path = assignment.given_files, assignment.python_path
    sources = {key: text for key, text in sources.items() if f"{key}.py" not in given}
    sources |= {
        name[:-3]: decode(name, content)
        for name, content in given.items()
        if name.endswith(".py") and module_name(name[:-3], python_path) in interface.modules
    }
    # Python finds a package, and what is in it, by looking on the disk.
    files = {f"{key}.py": text.encode() for key, text in sources.items() if "/" in key} | files
    loaded = [key for key in interface.loaded if key in sources]
    files |= given
    return Code(
        assignment.main, sources, files, loaded, interface.imports, python_path, frozenset(given)
    )


@dataclass(frozen=True)
class SubmittedCode:
    """A student's files, with the code that was read from them."""

    work: Work
    code: Code
    # What was missing or unreadable, in words for the student.
    problems: list[str]

    def place(self, file: str, line: int, span: Span | None = None) -> Place | None:
        """Return the place of one of the student's lines, or None. The student side may lie."""
        source = file not in self.code.given and self.code.sources.get(file.removesuffix(".py"))
        if not (source and file.endswith(".py") and 0 < line <= source.count("\n") + 1):
            return None
        return self.work.place(file, line, span if span and span.text(source) else None)

    def sources(self, assignment: Assignment) -> dict[str, str]:
        """Return the graded module and those of the others that it uses, by file name."""
        used = {file for file, _, _ in self.code.outline.spans.values()}
        used = (used | set(assignment.filenames)) - assignment.given_files.keys()
        return {
            f"{name}.py": text for name, text in self.code.sources.items() if f"{name}.py" in used
        }


def read_work(assignment: Assignment, interface: Interface, work: Work) -> SubmittedCode:
    """Read a student's files as code. Raises Unreadable if the main one cannot be read."""
    files, problems = dict(work.files), []
    if assignment.project and not files.keys().isdisjoint(assignment.starter_files):
        # As where a course's own tool copies what is handed in over the handout.
        absent = [name for name in assignment.starter_files if name not in files]
        files |= {name: assignment.starter_files[name] for name in absent}
        problems += [f"There is no `{name}`, so it counts as handed out." for name in absent]
    if assignment.filename not in files:
        raise Unreadable(f"There is no `{assignment.filename}`.")
    sources = {assignment.main: decode(assignment.filename, files.pop(assignment.filename))}
    for name, content in files.items():
        module = module_name(name.removesuffix(".py"), assignment.python_path)
        is_module = name.endswith(".py") and all(map(str.isidentifier, module.split(".")))
        if is_module or name in assignment.filenames:
            try:
                sources[name[:-3]] = decode(name, content)
            except Unreadable as problem:
                problems.append(str(problem))
    for module in assignment.config.uses:
        if module not in sources:
            sources[module] = ""  # importable, so that stand-ins have somewhere to stand
            problems.append(f"Your own `{module}.py` is not beside `{assignment.filename}`.")
    missing = (name for name in assignment.filenames if name[:-3] not in sources)
    problems += [f"There is no `{name}`." for name in missing]
    return SubmittedCode(work, code_of(assignment, interface, sources, files), problems)
