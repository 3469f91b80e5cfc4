"""Write an example as the Python that a student would type, with their own parameters' names."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from grader.diagnosis.general.student_code import parameters_of
from grader.grading.comparison.literal import literal, source
from grader.grading.transcript import SCRIPT, TranscriptLine
from grader.protocol.messages import Call
from grader.protocol.services import RUN
from grader.sandbox.session import Code

# A value that is longer than this gets a name, and a line of its own.
_MAX_INLINE_LENGTH = 24
# An argument that is larger than this would take seconds to write out, and nobody would read it.
_MAX_WRITTEN_BYTES = 100_000


@dataclass(frozen=True)
class Steps:
    """A few lines of Python that end in the answer that an example shows."""

    # The source of each named input.
    inputs: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)

    @classmethod
    def of_call(cls, call: Call, names: list[str]) -> "Steps":
        """Return the steps that make one call, with these names for its arguments."""
        passed = ", ".join(f"{name}={name}" if name in call.keywords else name for name in names)
        inputs = dict(zip(names, map(source, call.values()), strict=False))
        return cls(inputs, [f"{call.function}({passed})"])

    @classmethod
    def of_transcript(cls, lines: Sequence[TranscriptLine], code: Code) -> "Steps":
        """Return the steps that a check took."""
        steps = cls()
        for line, names in zip(lines, argument_names(lines, code), strict=True):
            texts = _written(line.call)
            written = code_of(line, list(map(steps._named, names, texts)))
            is_last = len(steps.lines) == len(lines) - 1
            steps.lines.append(
                written if is_last or not line.binds else f"{line.binds} = {written}"
            )
        return steps

    @property
    def assignments(self) -> list[str]:
        """A line that sets each input."""
        return [f"{name} = {text}" for name, text in self.inputs.items()]

    @property
    def names(self) -> set[str]:
        """The names that the steps take from elsewhere. Empty if they are not Python."""
        try:
            nodes = list(ast.walk(ast.parse("\n".join([*self.assignments, *self.lines]))))
        except SyntaxError:
            return set()
        names = [node for node in nodes if isinstance(node, ast.Name)]
        bound = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        return {name.id for name in names} - bound

    def as_call(self, definitions: Sequence[str], module: str) -> Call:
        """Return a call that runs `definitions` and then the steps, among a module's names."""
        return Call.of(RUN, "\n".join([*definitions, *self.assignments, *self.lines]), module)

    def _named(self, parameter: str, text: str) -> str:
        """Return what to write for an argument: a short one itself, and a long one's name."""
        if not parameter or len(text) <= _MAX_INLINE_LENGTH:
            return text
        names = (f"{parameter}_{number}" if number > 1 else parameter for number in count(1))
        name = next(name for name in names if self.inputs.get(name, text) == text)
        self.inputs[name] = text
        return name


def argument_names(lines: Sequence[TranscriptLine], code: Code) -> Iterator[list[str]]:
    """Yield the student's name for each argument of each step, or "" where there is none."""
    classes = {line.binds: line.call.function for line in lines if line.binds}
    for line in lines:
        owner, dot, method = line.call.function.rpartition(".")
        name = f"{classes.get(owner, owner)}{dot}{method}"
        known = [] if line.form else parameters_of(name, code)
        by_position = len(line.call.arguments) - len(line.call.keywords)
        yield [*[*known, *[""] * by_position][:by_position], *line.call.keywords]


def _written(call: Call) -> list[str]:
    """Return each argument of a call as Python. A huge one is cut short, and so cannot be run."""
    return [
        literal(value) if len(data) > _MAX_WRITTEN_BYTES else source(value)
        for data, value in zip(call.arguments, call.values(), strict=True)
    ]


def code_of(line: TranscriptLine, arguments: list[str] | None = None) -> str:
    """Write one step as Python, or as a shell command. `arguments` stand for its values."""
    call = line.call
    if call.function == SCRIPT:
        file, words, typed = call.values()
        command = " ".join(["$ python", file, *(words or ())])
        return command + (f"   # typing {typed!r}" if typed else "")
    texts = arguments or _written(call)
    by_position = len(texts) - len(call.keywords)
    by_name = zip(call.keywords, texts[by_position:], strict=True)
    texts = [*texts[:by_position], *(f"{name}={text}" for name, text in by_name)]
    if not line.form:
        return f"{call.function}({', '.join(texts)})"
    return "".join(map("".join, zip(line.form.split("{}"), [*texts, ""], strict=False)))
