"""Compare a call's side effects: output, changed arguments, files, callbacks, figures."""

import json
from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from grader.grading.comparison.figures.fetching import THE_FIGURE
from grader.grading.comparison.literal import literal
from grader.grading.comparison.values import Mismatch, WrongValue
from grader.protocol import codec
from grader.protocol.messages import Call, FileChanges

_NO_FIGURE = codec.encode(None)
# A saved figure is judged by what it shows, which its bytes do not tell.
_PICTURES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


class Effects(Struct, frozen=True, array_like=True):
    """The side effects of one call.

    In the reference's effects, `printed`, `files` and `callbacks` are None where anything will do.
    """

    printed: str | None = ""
    # The encoded value after the call of each argument that it changed, by position.
    changed: dict[int, bytes] = {}
    files: FileChanges | None = {}
    # The encoded `Drawing` of the figures that it drew, or of None.
    figure: bytes = _NO_FIGURE
    # Whether the effects are the whole answer, so that the student may return anything.
    replaces_value: bool = True
    # Its calls of the check's functions that return nothing, and so are called for their effect.
    callbacks: list[Call] | None = []
    # What it wrote to each stream in memory that it was given, by position.
    streams: dict[int, str] = {}
    # The call returned a value too, so that only `effects` in assignment.yaml says if these count.
    is_beside_value: bool = False

    @property
    def has_any(self) -> bool:
        """Whether the call had any side effect."""
        effects = self.printed, self.changed, self.files, self.callbacks, self.streams
        return any(effects) or self.has_figure

    @property
    def has_figure(self) -> bool:
        """Whether the call drew a figure."""
        return self.figure != _NO_FIGURE


def effects_filter(seen: list[Effects], *, replaces_value: bool) -> Callable[[Effects], Effects]:
    """Return a function that drops the kinds of effect which none of `seen` has.

    `seen` holds the reference's effects on every input. So a stray print costs nothing if the
    reference never prints; but if it sometimes does, printing nothing can be the right answer.
    """
    prints = any(effects.printed for effects in seen)
    writes = any(effects.files for effects in seen)
    calls_back = any(effects.callbacks for effects in seen)
    return lambda effects: replace(
        effects,
        printed=effects.printed if prints else None,
        files=effects.files if writes else None,
        callbacks=effects.callbacks if calls_back else None,
        replaces_value=replaces_value,
    )


def require_same_effects(
    actual: Effects, expected: Effects, call: Call, require: Callable[[Call, Any, Any], None]
) -> None:
    """Raise a Mismatch unless a call's effects agree with the reference's.

    An argument that either side changed is compared, since on some input the right change is no
    change. Beside a value, only the reference's changes are: any other has a deduction of its own.
    """
    __tracebackhide__ = True
    if expected.printed is not None:
        _require_same_text("what it printed", actual.printed or "", expected.printed)
    for position in sorted({*expected.streams, *actual.streams}):
        written = (effects.streams.get(position, "") for effects in (actual, expected))
        _require_same_text(f"what it wrote to argument {position + 1}", *written)
    if expected.callbacks is not None and actual.callbacks is not None:
        _require_same_callbacks(actual.callbacks, expected.callbacks, call, require)
    for position in sorted(
        {*expected.changed, *(() if expected.is_beside_value else actual.changed)}
    ):
        before = call.arguments[position]
        given, wanted = (effects.changed.get(position, before) for effects in (actual, expected))
        _require_same_values(f"in argument {position + 1} afterwards", require, call, given, wanted)
    has_figure = expected.has_figure
    if expected.files is not None:
        _require_same_files(actual.files or {}, expected.files, _PICTURES if has_figure else ())
    if has_figure:
        require(THE_FIGURE, codec.decode(actual.figure), codec.decode(expected.figure))


def _require_same_callbacks(
    actual: list[Call], expected: list[Call], call: Call, require: Callable[[Call, Any, Any], None]
) -> None:
    if len(actual) != len(expected):
        times = f"{len(actual)} time{'' if len(actual) == 1 else 's'}"
        raise WrongValue(f"it called what it was given {times}, and not {len(expected)}")
    for number, (given, wanted) in enumerate(zip(actual, expected, strict=True), start=1):
        where = f"in call {number} of what it was given"
        if given.function != wanted.function:
            raise WrongValue(f"{where}, it called the wrong function")
        if given != wanted:
            values = (codec.encode(tuple(made.values())) for made in (given, wanted))
            _require_same_values(where, require, call, *values)


def _require_same_files(
    actual: FileChanges, expected: FileChanges, unread: tuple[str, ...]
) -> None:
    for name, content in expected.items():
        if name not in actual:
            raise WrongValue(f"it did not {'delete' if content is None else 'write'} `{name}`")
        texts = ((data or b"").decode("latin-1") for data in (actual[name], content))
        if not (name.endswith(unread) or _is_same_json(name, actual[name], content)):
            _require_same_text(f"`{name}`", *texts)
    if others := sorted(actual.keys() - expected.keys()):
        raise WrongValue(f"it should leave `{others[0]}` alone")


def _is_same_json(name: str, actual: bytes | None, expected: bytes | None) -> bool:
    """Tell whether two JSON files hold the same data, however they are laid out."""
    try:
        return name.endswith(".json") and json.loads(actual or "") == json.loads(expected or "")
    except (ValueError, RecursionError):  # then they are compared as text
        return False


def _require_same_values(
    where: str, require: Callable[[Call, Any, Any], None], call: Call, *values: bytes
) -> None:
    try:
        require(call, *map(codec.decode, values))
    except Mismatch as mismatch:
        raise WrongValue(f"{where}: {mismatch}") from None


def _require_same_text(what: str, actual: str, expected: str) -> None:
    """Raise WrongValue at the first line on which two texts differ.

    White space at the end of a line or of the text cannot be seen, so it does not count.
    """
    given, wanted = (
        [line.rstrip() for line in text.rstrip().split("\n")] for text in (actual, expected)
    )
    for number, pair in enumerate(zip_longest(given, wanted), start=1):
        if pair[0] != pair[1]:
            got, due = (literal(line) if line is not None else "nothing" for line in pair)
            raise WrongValue(f"on line {number} of {what}, expected {due}, got {got}")
