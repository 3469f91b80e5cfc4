"""Record and compare a call's side effects: output, changed arguments, files and figures."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from msgspec import Struct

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

    In the reference's effects, `printed` and `files` are None where anything is accepted.
    """

    printed: str | None = ""
    # The encoded value after the call of each argument that it changed, by position.
    changed: dict[int, bytes] = {}
    files: FileChanges | None = {}
    # The encoded `Drawing` of the figures that it drew, or of None.
    figure: bytes = _NO_FIGURE
    # Whether the effects are the whole answer, so that the student may return anything.
    replaces_value: bool = True

    @property
    def has_any(self) -> bool:
        """Whether the call had any side effect."""
        return bool(self.printed or self.changed or self.files) or self.has_figure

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
    return lambda effects: Effects(
        effects.printed if prints else None,
        effects.changed,
        effects.files if writes else None,
        effects.figure,
        replaces_value,
    )


def require_same_effects(
    actual: Effects, expected: Effects, call: Call, require: Callable[[Call, Any, Any], None]
) -> None:
    """Raise a Mismatch unless a call's effects agree with the reference's.

    An argument that either side changed is always compared, since on some input the right change is
    no change.
    """
    __tracebackhide__ = True
    if expected.printed is not None:
        _require_same_text("what it printed", actual.printed or "", expected.printed)
    for position in sorted({*expected.changed, *actual.changed}):
        before = call.arguments[position]
        given, wanted = (effects.changed.get(position, before) for effects in (actual, expected))
        _require_same_values(f"in argument {position + 1} afterwards", require, call, given, wanted)
    has_figure = expected.has_figure
    if expected.files is not None:
        _require_same_files(actual.files or {}, expected.files, _PICTURES if has_figure else ())
    if has_figure:
        require(THE_FIGURE, codec.decode(actual.figure), codec.decode(expected.figure))


def _require_same_files(
    actual: FileChanges, expected: FileChanges, unread: tuple[str, ...]
) -> None:
    for name, content in expected.items():
        if name not in actual:
            raise WrongValue(f"it did not {'delete' if content is None else 'write'} `{name}`")
        texts = ((data or b"").decode("latin-1") for data in (actual[name], content))
        if not name.endswith(unread):
            _require_same_text(f"`{name}`", *texts)
    if others := sorted(actual.keys() - expected.keys()):
        raise WrongValue(f"it should leave `{others[0]}` alone")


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
