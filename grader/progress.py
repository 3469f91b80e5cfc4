"""Keep a note of what the engine is doing, for whoever has to wait.

Long work marks its steps here, and shows nothing itself. A command that keeps somebody waiting
reads them with `present_steps`, as `reports/progress_line.py` does.
"""

from collections.abc import Generator, Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(eq=False)
class Step:
    """One part of the work. Its text may reach a public log, so it names no student and no test."""

    text: str


# The steps that have begun and not ended, with the outermost first.
_open_steps: list[Step] = []


@contextmanager
def step(text: str = "") -> Iterator[Step]:
    """Note that the block is doing this. The block may change the text as it goes on."""
    _open_steps.append(own := Step(text))
    try:
        yield own
    finally:
        _open_steps.remove(own)


def counted(
    noun: str, items: Iterable[Item], total: int | None = None
) -> Generator[Item, None, None]:
    """Yield the items, and note which is being worked on, as in "mutant 3 of 40"."""
    if isinstance(items, Sized):
        total = len(items)
    with step() as own:
        for number, item in enumerate(items, start=1):
            own.text = f"{noun} {number}" if total is None else f"{noun} {number} of {total}"
            yield item


def present_steps() -> list[str]:
    """Return the text of each step that is under way. Any thread may ask."""
    return [each.text for each in _open_steps.copy() if each.text]
