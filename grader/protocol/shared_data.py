"""Keep the two sides' copies of mutable data in step, as if they were one object."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from grader.protocol import codec
from grader.protocol.numpy_types import memory_of

# A message's number, a value's position in it, and a part's position in that value.
Key = tuple[int, int, int]

# Each value in step is compared again at every message, so only the most recent are kept.
MAX_VALUES = 24
MAX_BYTES = 1 << 16


@dataclass
class _Tracked:
    value: Any
    keys: list[Key]
    snapshot: bytes


class SharedData:
    """`snapshot` encodes a value so that any change to it shows."""

    def __init__(self, snapshot: Callable[[Any], bytes]) -> None:
        self._snapshot = snapshot
        self._objects: dict[Key, Any] = {}
        self._keys: dict[int, Key] = {}
        self._holders: dict[Key, int] = {}
        self._tracked: dict[int, _Tracked] = {}
        self._arrays: dict[int, Key] = {}
        self._pinned: set[int] = set()

    def key_of(self, part: Any) -> Key | None:
        return self._keys.get(id(part))

    def find(self, key: Key) -> Any:
        """The local copy, or None if it is no longer kept in step."""
        return self._objects.get(key)

    def array_in(self, memory: int | None) -> tuple[Key, Any] | None:
        """The first array kept in step that uses this memory, with its key, if there is one."""
        key = self._arrays.get(memory) if memory else None
        return (key, self._objects[key]) if key in self._objects else None

    def pin(self, value: Any) -> None:
        """Keep a module's variable in step ahead of newer values, since checks hold on to it."""
        if len(self._pinned) < MAX_VALUES and id(value) in self._tracked:
            self._pinned.add(id(value))

    def track(self, value: Any, parts: list[Any], number: int, position: int) -> None:
        """Note that a value has crossed. `parts` are its mutable parts, as the codec lists them."""
        if not parts:
            return
        self._tracked.pop(id(value), None)
        keys = [
            self._keys.setdefault(id(part), (number, position, index))
            for index, part in enumerate(parts)
        ]
        self._objects.update(zip(keys, parts, strict=True))
        for key, part in zip(keys, parts, strict=True):
            if (memory := memory_of(part)) and self._arrays.get(memory) not in self._objects:
                self._arrays[memory] = key
        self._holders.update(dict.fromkeys(keys, id(value)))
        self._tracked[id(value)] = _Tracked(value, keys, b"")

    def changed(self) -> list[Any]:
        """The values that this side has changed since `settle`."""
        return [each.value for each in self._tracked.values() if self._state(each) != each.snapshot]

    def settle(self) -> None:
        """Take the values as they now are to be what the other side has."""
        for each in self._tracked.values():
            each.snapshot = self._state(each)

    def trim(self) -> None:
        """Let go of older and larger values. Both sides do so between operations, alike."""
        room, kept = MAX_BYTES, 0
        for holder, each in reversed([*self._tracked.items()]):
            if holder in self._pinned and len(each.snapshot) <= MAX_BYTES // MAX_VALUES:
                continue
            if len(each.snapshot) <= room and kept < MAX_VALUES:
                room, kept = room - len(each.snapshot), kept + 1
                continue
            self._pinned.discard(holder)
            del self._tracked[holder]
            for key in each.keys:
                if self._holders.get(key) == holder:
                    del self._holders[key], self._keys[id(self._objects.pop(key))]

    def _state(self, tracked: _Tracked) -> bytes:
        try:
            return self._snapshot(tracked.value)
        except codec.CodecError:  # it has come to hold itself, which sending it will report
            return b"?"
