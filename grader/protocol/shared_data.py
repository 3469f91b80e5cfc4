"""Keep the two sides' copies of mutable data in step, as if they were one object.

A value stays in step for as long as both sides hold it. Once one side has let go of it, that side
can neither change it nor see a change, so it tells the other, and both stop comparing it.
"""

import sys
from collections.abc import Callable, Iterable
from typing import Any

from grader.protocol import codec
from grader.protocol.numpy_types import memory_of

# A message's number, a value's position in it, and a part's position in that value.
Key = tuple[int, int, int]
# Encodes a value so that any change to it shows, and lists its mutable parts.
Snapshot = Callable[[Any], tuple[bytes, list[Any]]]


class SharedData:
    """The mutable parts of the values that have crossed, under keys that both sides know."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # Children come before their parents. Nothing else in this class holds a part.
        self._parts: dict[Key, Any] = {}
        self._keys: dict[int, Key] = {}
        # For each part that lies within no other: how it last was, and the parts within it.
        self._settled: dict[Key, tuple[bytes, set[Key]]] = {}
        self._arrays_by_memory: dict[int, Key] = {}

    def key_of(self, part: Any) -> Key | None:
        """Return the key of a part that is kept in step."""
        return self._keys.get(id(part))

    def find(self, key: Key) -> Any:
        """Return the local copy of a part, or None if it is no longer kept in step."""
        return self._parts.get(key)

    def array_in(self, memory: int | None) -> tuple[Key, Any] | None:
        """Return the first array kept in step that uses this memory, with its key."""
        key = self._arrays_by_memory.get(memory) if memory else None
        return (key, self._parts[key]) if key in self._parts else None

    def track(self, parts: list[Any], number: int, position: int) -> None:
        """Note that a value has crossed. `parts` are its mutable parts, as the codec lists them."""
        for index, part in enumerate(parts):
            key = self._keys.setdefault(id(part), (number, position, index))
            self._parts[key] = part
            if (memory := memory_of(part)) and not self.array_in(memory):
                self._arrays_by_memory[memory] = key

    def changed(self) -> list[Any]:
        """Return the values that this side has changed since `settle`."""
        changed = []
        for key, (before, within_before) in self._settled.items():
            now, within = self._state(key)
            if now != before:
                # A part that was taken out of it may have been changed as well.
                taken_out = sorted(within_before - within - {key})
                changed += [self._parts[own] for own in (key, *taken_out)]
        return changed

    def release_unheld(self) -> list[Key]:
        """Stop keeping the parts that nothing else on this side holds, and return their keys."""
        released = []
        for key in reversed(list(self._parts)):  # to release a parent may leave its children unheld
            if not self._is_held(key):
                self.release([key])
                released.append(key)
        return released

    def release(self, keys: Iterable[Key]) -> None:
        """Stop keeping these parts in step."""
        for key in keys:
            if key in self._parts:
                del self._keys[id(self._parts.pop(key))]

    def settle(self) -> None:
        """Take the values as they now are to be what the other side has."""
        self._settled = {}
        covered: set[Key] = set()
        for key in reversed(self._parts):
            if key not in covered:
                self._settled[key] = _, within = self._state(key)
                covered |= within

    def _is_held(self, key: Key) -> bool:
        if _references(self._parts, key) > _UNHELD:
            return True
        # A view of an array holds the owner of its memory, and not that array.
        is_view = memory_of(self._parts[key]) and self._parts[key].base is not None
        return bool(is_view) and _references({key: self._parts[key].base}, key) > _UNHELD + 1

    def _state(self, key: Key) -> tuple[bytes, set[Key]]:
        try:
            encoded, parts = self._snapshot(self._parts[key])
        except codec.CodecError:  # it has come to hold itself, which sending it will report
            return b"?", set()
        return encoded, {self._keys[id(part)] for part in parts if id(part) in self._keys}


def _references(table: dict[Key, Any], key: Key) -> int:
    return sys.getrefcount(table[key])


# The count of an object that only its table holds, which differs between versions of Python.
_UNHELD = _references({(0, 0, 0): object()}, (0, 0, 0))
