"""The attributes of a check's objects that have to be made in the student's own process."""

import dataclasses
import io
from collections.abc import Callable
from functools import partial
from typing import Any

from grader.protocol.proxies import Peer, get_attribute


def attribute_of(peer: Peer, target: Any, name: str) -> Any:
    """Return an attribute of an object that the check passed in."""
    if name == "__signature__":  # the trusted side works it out, though no object has it
        return peer.perform("getattr", target, name)
    value = get_attribute(peer, target, name)
    if name == "__dict__":
        return Attributes(target, value)
    if name == "__dataclass_fields__":
        return _rebuilt_fields(value)
    if name in ("readinto", "readinto1") and isinstance(target, io.IOBase):
        return partial(_read_into, target)
    if name == "write" and isinstance(target, io.BufferedIOBase | io.RawIOBase):
        return partial(_write_bytes, value)
    return value


class Attributes(dict[str, Any]):
    """What `vars` gives for a check's object. A change to it is made to the object too."""

    def __init__(self, owner: Any, attributes: dict[str, Any]) -> None:
        super().__init__(attributes)
        self._owner = owner

    def __setitem__(self, name: str, value: Any) -> None:
        setattr(self._owner, name, value)
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        super().__delitem__(name)
        delattr(self._owner, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)  # a copy must not change the object

    def update(self, *args: Any, **kwargs: Any) -> None:
        """Set several attributes."""
        for name, value in dict(*args, **kwargs).items():
            self[name] = value

    def setdefault(self, name: str, default: Any = None) -> Any:
        """Return an attribute, after setting it if it is missing."""
        if name not in self:
            self[name] = default
        return self[name]

    def pop(self, name: str, *default: Any) -> Any:
        """Delete an attribute, and return it."""
        if name in self:
            delattr(self._owner, name)
        return super().pop(name, *default)


def _rebuilt_fields(described: list[tuple[str, Any, dict[str, Any]]]) -> Any:
    """Return real `Field` objects, which `dataclasses` recognises only if it made them itself."""
    fields = [(name, kind, dataclasses.field(**options)) for name, kind, options in described]
    return vars(dataclasses.make_dataclass("Fields", fields, init=False))["__dataclass_fields__"]


def _read_into(stream: Any, buffer: Any) -> int:
    """Fill a buffer from a stream. The other side cannot reach this process's memory."""
    view = memoryview(buffer).cast("B")
    data = stream.read(len(view))
    view[: len(data)] = data
    return len(data)


def _write_bytes(write: Callable[[bytes], int], buffer: Any) -> int:
    return write(bytes(memoryview(buffer)))
