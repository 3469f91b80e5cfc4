"""The messages that cross the boundary, each framed by its length.

Whatever the student side sends may be forged, so its fields are typed and bounded, and nothing
in them decides a score except the values that the checks judge.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from grader.protocol import codec

HEADER_BYTES = 4
MAX_TEXT = 600
# The first of a process's last words, when its code asked to exit.
EXITING = b"Exiting\n"

Text = Annotated[str, Meta(max_length=MAX_TEXT)]


class Message(Struct, frozen=True, array_like=True, tag=True):
    pass


class Call(Struct, frozen=True, array_like=True):
    function: Text
    # Each is encoded on its own. The last `len(keywords)` are passed by name.
    arguments: tuple[bytes, ...]
    keywords: tuple[Text, ...] = ()
    # Make this call with one function changed by the edit of this number.
    edit: tuple[str, int] | None = None

    @classmethod
    def of(cls, function: str, /, *args: object, **kwargs: object) -> "Call":
        return cls(function, tuple(map(codec.encode, (*args, *kwargs.values()))), tuple(kwargs))

    def values(self) -> list[Any]:
        """Fresh copies of the arguments."""
        return [codec.decode(argument) for argument in self.arguments]


class Failure(Struct, frozen=True, array_like=True):
    """Why a statement or a call did not finish; or, if "mended", what was put right for it."""

    cause: Literal[
        "raised",
        "syntax",
        "undefined",
        "size",
        "time",
        "crash",
        "exit",
        "disk",
        "not run",
        "mended",
    ]
    exception: Text = ""
    # The nearest built-in class of the exception, for `pytest.raises`.
    builtin: Text = ""
    message: Text = ""
    file: Text = ""
    line: int = 0


class Skipped(Struct, frozen=True, array_like=True):
    """A top-level statement that was left out, and the names that it would have defined."""

    file: Text
    line: int
    names: tuple[Text, ...]
    failure: Failure


class Load(Message, frozen=True):
    main: str
    sources: dict[str, str]
    # Libraries to import before the clock starts: a cold import is not the student's fault.
    preload: list[str]
    allow: tuple[str, ...] | None
    forbid: tuple[str, ...]
    # Top-level statements that ended an earlier process, by (file, position).
    avoid: dict[tuple[str, int], Failure]
    exercises: frozenset[str]
    # If given, only the top-level statements that define one of these names are run.
    needed: set[str] | None
    seconds: float
    answer_bytes: int
    labelled: bool


class Calls(Message, frozen=True):
    calls: list[Call]
    seconds: float
    # Functions that the trusted side answers in the student's stead for these calls, by module.
    stand_ins: dict[str, list[str]]


class ListEdits(Message, frozen=True):
    functions: list[str]


class Ready(Message, frozen=True):
    """None of the student's code has been touched yet, so any death before this is a fault."""


class Outline(Message, frozen=True):
    """Sent before any of the student's code has run, so it can be believed."""

    # Each top-level function's (file, first line, last line).
    spans: dict[str, tuple[str, int, int]] = {}
    # The global names that each top-level name's definition mentions.
    mentions: dict[str, set[str]] = {}

    def reach(self, name: str) -> set[str]:
        """Every name that `name` may use, directly or through others."""
        found: set[str] = set()
        frontier = [name]
        while frontier:
            new = self.mentions.get(frontier.pop(), set()) - found
            found |= new
            frontier += new
        return found


class Running(Message, frozen=True):
    file: Text
    position: int
    line: int


class Loaded(Message, frozen=True):
    skipped: list[Skipped]


class HelperCall(Message, frozen=True):
    """A call to a stand-in."""

    call: Call


class ScratchFile(Message, frozen=True):
    """Open this file of the scratch folder with these flags; without flags, delete it."""

    name: Text
    flags: int | None


class Reply(Message, frozen=True):
    value: bytes = b""
    failure: Failure | None = None
    printed: Text = ""
    # Positions of the arguments that the call changed.
    changed: tuple[int, ...] = ()
    # NumPy's first complaint about the arithmetic, such as "overflow".
    warning: Text = ""


class Edits(Message, frozen=True):
    """The (function, number, line) of each edit that could be tried, the likeliest first."""

    edits: list[tuple[Text, int, int]]


Request = Load | Calls | ListEdits | Reply
Response = Ready | Outline | Running | Loaded | HelperCall | ScratchFile | Reply | Edits

read_request = msgspec.msgpack.Decoder(Request).decode
read_response = msgspec.msgpack.Decoder(Response).decode
_pack = msgspec.msgpack.Encoder().encode


def frame(message: Message) -> bytes:
    body = _pack(message)
    return len(body).to_bytes(HEADER_BYTES) + body


def clip(text: str) -> str:
    """Fit `text` into a Text field."""
    text = text[: MAX_TEXT + 1].encode(errors="replace").decode()
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 1] + "…"
