"""What crosses when the statements of a question are watched, and other versions of them tried."""

from msgspec import Struct

from grader.protocol.comparable import Comparable, Fingerprint
from grader.protocol.messages import NotebookTest

# Where an expression is: its first line and column, and its last, as `ast` gives them.
Position = tuple[int, int, int | None, int | None]


class Watch(Struct, frozen=True):
    """What to note of one question. A statement is given by its number in the module."""

    question: str
    first: int
    last: int
    # The statements that make the answers, each with the names that it may change.
    statements: dict[int, list[str]]
    # The statement from which other versions will be run, if any.
    resume: int | None
    inputs: list[str]
    answers: list[str]


class Watched(Struct):
    """The values that one question started from, went through and ended in."""

    inputs: dict[str, Comparable] = {}
    steps: list[tuple[Position, Comparable]] = []
    # What was set by each statement that may have drawn random numbers.
    drawn: list[Fingerprint] = []
    answers: dict[str, Comparable] = {}
    # Those of the answers, made as a Trial makes them.
    fingerprints: dict[str, Fingerprint] = {}


class Trial(Struct, frozen=True):
    """Some code to run in place of a question's own, from where its Watch resumes."""

    question: str
    code: str
    seconds: float
    answers: list[str]
    # An imported notebook's tests, to run after the code.
    tests: list[NotebookTest] = []


class Tried(Struct, frozen=True):
    """What a Trial's code gave. Code that raised, or took too long, has given nothing."""

    fingerprints: dict[str, Fingerprint] = {}
    passes_tests: bool = False
