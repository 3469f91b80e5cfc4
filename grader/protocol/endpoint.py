"""One end of a live connection: data crosses as a copy, and anything else as a handle."""

import types
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from contextlib import suppress
from typing import Any

from grader.protocol import codec
from grader.protocol.calling import NoAnswer
from grader.protocol.contents import VALUE_BASES, rebuild_exception
from grader.protocol.data_types import NotData
from grader.protocol.messages import ClassInfo, Failure, Transfer
from grader.protocol.numpy_types import memory_of, place_in, view_like
from grader.protocol.proxies import (
    ProxyClass,
    describe_class,
    get_attribute,
    is_shared,
    make_class,
)
from grader.protocol.shared_data import SharedData

MAX_HANDLES = 200_000
MAX_CLASSES = 5_000
# Classes that the trusted side takes by name, since calling them can do no harm.
PLAIN_CLASSES = {
    kind.__name__: kind
    for kind in (bool, bytes, complex, dict, float, frozenset, int, list, set, str, tuple)
} | {"NoneType": types.NoneType, "object": object}

# A handle's number; or a name, for a module or function that needs no handle to be found.
Reference = int | str


class TooManyHandles(codec.CodecError):
    """More objects or classes have crossed the connection than its limits allow."""


class Endpoint(ABC):
    """One end of a live connection, which keeps track of the objects and classes that cross.

    `first_number` is 0 on one side and 1 on the other, so that their messages' numbers differ.
    """

    holds_student_code = False

    def __init__(self, first_number: int, folder: str) -> None:
        self.folder = folder
        self._number = first_number
        # Classes outlast a scope: there are few, and describing one is slow.
        self._own_classes: list[type] = []
        self._class_numbers: dict[int, int] = {}
        self._proxy_classes: dict[int, type] = {}
        self._unsent: list[ClassInfo] = []
        # While a value is rebuilt, a set may hash and compare proxies, which cannot ask yet.
        self._is_decoding = False
        # The least size limit that would have let every value cross, in either direction.
        self.limit_needed = 0.0
        self.new_scope()

    def new_scope(self) -> None:
        """Start a new scope, in which no earlier handle is valid."""
        self.shared = SharedData(_snapshot)
        self._own: list[Any] = []
        self._handles: dict[object, int] = {}
        self._proxies: dict[Reference, Any] = {}
        self._references: dict[int, Reference] = {}
        self._aliases: list[Any] = []
        self._hashes: dict[int, int] = {}

    @abstractmethod
    def perform(self, operator: str, /, *args: Any, **kwargs: Any) -> Any:
        """Have the other side apply one of `OPERATORS`."""

    @abstractmethod
    def note_refusal(self) -> None:
        """Note that something could not be done across the connection."""

    def attribute(self, target: Any, name: str) -> Any:
        """Return an attribute of the object or class behind a proxy."""
        __tracebackhide__ = True
        return get_attribute(self, target, name)

    @abstractmethod
    def _find(self, tree: list[Any]) -> Any:
        """Return the object that the other side named or copied, if this side accepts the form."""

    def _name_or_copy(self, value: Any) -> list[Any] | None:
        """Return a form for the other side's `_find`, or None to send the object as a handle."""
        if not issubclass(type(value), type):
            return None
        is_plain = PLAIN_CLASSES.get(value.__name__) is value
        if is_plain or (value.__module__ == "builtins" and is_shared(value)):
            return ["named", "builtins", value.__name__]
        return None

    def _changing(self, target: Any) -> None:  # noqa: B027
        """Prepare for the other side's change to `target`. By default, do nothing."""

    def special(self, name: str, proxy: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Call a special method, such as `__add__`, on the object behind a proxy."""
        __tracebackhide__ = True
        if self._is_decoding and name in ("__hash__", "__eq__"):
            return proxy is args[0] if args else self._hashes.get(id(proxy), 0)
        if name == "__call__":
            return self.perform("call", proxy, *args, **kwargs)
        if name in ("__exit__", "__aexit__") and args[2:]:
            args = (*args[:2], None)  # a traceback leads to frames, so it never crosses
        if name == "__await__":
            return self._awaiting(proxy)
        return self.perform("special", name, proxy, *args, **kwargs)

    def _awaiting(self, proxy: Any) -> Generator[None, None, Any]:
        yield from ()
        return self.perform("await", proxy)

    def adopt(self, proxy: Any, reference: Reference) -> Any:
        """Make `proxy` stand for the other side's object."""
        if len(self._proxies) >= MAX_HANDLES:
            raise TooManyHandles
        self._aliases += [self._proxies[reference]] if reference in self._proxies else []
        self._proxies[reference] = proxy
        self._references[id(proxy)] = reference
        return proxy

    def alias(self, stand_in: Any, proxy: Any) -> None:
        """Make `stand_in` cross the connection as `proxy` does, from now on."""
        if id(proxy) in self._references:
            self._references[id(stand_in)] = self._references[id(proxy)]
            self._aliases.append(stand_in)  # or another object could come to have its id

    def pack(self, values: Sequence[Any], limit: int = codec.UNLIMITED) -> Transfer:
        """Encode values for the other side, with the changes to data that crossed earlier."""
        self._number += 2
        every = [*values, *self.shared.changed()]
        writers = [_Writer(self, limit) for _ in every]
        packed = [writer.pack(value) for writer, value in zip(writers, every, strict=True)]
        for position, writer in enumerate(writers):
            self.shared.track(writer.mutables, self._number, position)
            self.limit_needed = max(self.limit_needed, writer.limit_needed(packed[position]))
        released = self.shared.release_unheld()
        self.shared.settle()
        classes, self._unsent = self._unsent, []
        count = len(values)
        return Transfer(self._number, packed[:count], packed[count:], classes, released)

    def unpack(self, transfer: Transfer, limit: int = codec.UNLIMITED) -> list[Any]:
        """Decode the other side's values, after which come the objects that were updated."""
        values = []
        self._is_decoding = True
        try:
            self._make_proxy_classes(transfer.classes)
            for position, data in enumerate((*transfer.values, *transfer.updates)):
                reader = _Reader(self, limit)
                values.append(reader.unpack(data))
                self.limit_needed = max(self.limit_needed, reader.limit_needed(data))
                self.shared.track(reader.mutables, transfer.number, position)
        finally:
            self._is_decoding = False
            self.shared.release(transfer.released)
            self.shared.settle()
        return values

    def pack_object(self, value: Any) -> bytes:
        """Encode an object that is met inside another's copy."""
        return _Writer(self, codec.UNLIMITED).pack(value)

    def unpack_object(self, data: bytes) -> Any:
        """Decode an object that the other side encoded with `pack_object`."""
        return _Reader(self, codec.UNLIMITED).unpack(data)

    def _make_proxy_classes(self, classes: list[ClassInfo]) -> None:
        if len(self._proxy_classes) + len(classes) > MAX_CLASSES:
            raise TooManyHandles
        for info in classes:
            try:
                self._proxy_classes[info.number] = make_class(info, self, self._proxy_classes)
            except (KeyError, TypeError, ValueError) as error:
                raise codec.CodecError("not a class") from error
            if type(kind := self._proxy_classes[info.number]) is ProxyClass:
                self._class_numbers[id(kind)] = info.number

    def _class_number(self, kind: type) -> int:
        if id(kind) not in self._class_numbers:
            number = self._class_numbers[id(kind)] = len(self._own_classes)
            self._own_classes.append(kind)
            info = describe_class(kind, number, self._class_number)
            self._unsent.append(info)
        return self._class_numbers[id(kind)]

    def _is_lent(self, value: Any) -> bool:
        return _identity(value) in self._handles or any(value is own for own in self._own_classes)

    def _handle(self, value: Any) -> int:
        if (key := _identity(value)) not in self._handles:
            if len(self._own) >= MAX_HANDLES:
                raise TooManyHandles
            self._handles[key] = len(self._own)
            self._own.append(value)
        return self._handles[key]


class _Snapshot(codec.Writer):
    def _object(self, value: Any, depth: int) -> Any:
        if codec.is_named_tuple(type(value)):
            return self._parts(VALUE_BASES[tuple](value), depth)
        return ["object", id(value).to_bytes(8)]

    def _inside_itself(self, value: Any, depth: int) -> Any:
        return self._object(value, depth)


def _snapshot(value: Any) -> tuple[bytes, list[Any]]:
    writer = _Snapshot("")
    return writer.pack(value), writer.mutables


class _Writer(codec.Writer):
    def __init__(self, endpoint: Endpoint, limit: int) -> None:
        super().__init__(endpoint.folder, limit)
        self._endpoint = endpoint

    def _inside_itself(self, value: Any, depth: int) -> Any:
        """Send a student's container as a handle where it turns up within itself."""
        if not self._endpoint.holds_student_code:
            return super()._inside_itself(value, depth)
        self._endpoint.note_refusal()  # the handle can be used, but `is` does not know it
        return self._object(value, depth)

    def _mutable(self, value: Any, tree: list[Any]) -> Any:
        if key := self._endpoint.shared.key_of(value):
            return ["known", *key, tree]
        sharing = self._endpoint.shared.array_in(memory_of(value))
        if sharing and (place := place_in(sharing[1], value)):
            return ["view", *sharing[0], place, tree]
        return tree

    def _object(self, value: Any, depth: int) -> Any:
        endpoint, kind = self._endpoint, type(value)
        if (reference := endpoint._references.get(id(value))) is not None:
            return ["yours", reference]
        if kind is ProxyClass and id(value) in endpoint._class_numbers:
            return ["your class", endpoint._class_numbers[id(value)]]
        if codec.is_named_tuple(kind):
            return ["fields", *self._parts([kind, *VALUE_BASES[tuple](value)], depth)]
        if ProxyClass in (kind, type(kind)):
            raise NoAnswer(Failure("crash", message="the object's check or process has ended"))
        if form := endpoint._name_or_copy(value):
            return form
        if issubclass(kind, type):
            return ["class", endpoint._class_number(value)]
        if issubclass(kind, BaseException):
            public = {key: item for key, item in vars(value).items() if key[0] != "_"}
            details = [kind, value.args, public, value.__cause__, _file_name(value)]
            return ["error", endpoint._handle(value), *self._parts(details, depth)]
        base = next((base for base in VALUE_BASES if issubclass(kind, base)), None)
        content = self.write(VALUE_BASES[base](value), depth + 1) if base else None
        return [
            "handle",
            endpoint._handle(value),
            endpoint._class_number(kind),
            content,
            _hash(value),
        ]


class _Reader(codec.Reader):
    def __init__(self, endpoint: Endpoint, limit: int) -> None:
        super().__init__(endpoint.folder, limit)
        self._endpoint = endpoint

    def _object(self, tree: list[Any], depth: int) -> Any:
        endpoint = self._endpoint
        match tree:
            case ["known", int(number), int(position), int(index), list(content)]:
                return self._known((number, position, index), content, depth)
            case ["view", int(number), int(position), int(index), list(place), list(content)]:
                copy, whole = (
                    self.read(content, depth),
                    endpoint.shared.find((number, position, index)),
                )
                if memory_of(copy) and self.mutables[-1] is copy:
                    self.mutables[-1] = copy = view_like(copy, whole, *place)
                return copy
            case ["yours", int(handle)] if handle >= 0:
                return endpoint._own[handle]
            case ["your class", int(number)] if number >= 0:
                return endpoint._own_classes[number]
            case ["class", int(number)]:
                return endpoint._proxy_classes[number]
            case ["fields", *parts]:
                kind, *items = self._parts(parts, depth)
                return tuple.__new__(kind, items)
            case ["error" | "handle", int(handle), *_] if handle in endpoint._proxies:
                if tree[0] == "error":  # its parts are numbered even so
                    self._parts(tree[2:], depth)
                return endpoint._proxies[handle]
            case ["error", int(handle), *parts]:
                return endpoint.adopt(_exception(*self._parts(parts, depth)), handle)
            case ["handle", int(handle), int(number), content, int(hashed)]:
                kind = endpoint._proxy_classes[number]
                base = next((base for base in VALUE_BASES if issubclass(kind, base)), None)
                held = [VALUE_BASES[base](self.read(content, depth + 1))] if base else []
                proxy = endpoint.adopt((base or object).__new__(kind, *held), handle)
                endpoint._hashes[id(proxy)] = hashed
                return proxy
            case ["named" | "pickled" | "yours", *_]:
                return endpoint._find(tree)
        return super()._object(tree, depth)

    def _known(self, key: tuple[int, int, int], content: list[Any], depth: int) -> Any:
        fresh, existing = self.read(content, depth), self._endpoint.shared.find(key)
        if type(existing) is not type(fresh) or self.mutables[-1] is not fresh:
            return fresh
        if _snapshot(existing)[0] != _snapshot(fresh)[0]:
            self._endpoint._changing(existing)
            try:
                codec.refill(existing, fresh)
            except NotData:  # an array of another size
                return fresh
        self.mutables[-1] = existing
        return existing


def _identity(value: Any) -> object:
    # Each lookup makes a new bound method, and a loop of calls must not use up the handles.
    if type(value) is types.MethodType:
        return id(value.__self__), id(value.__func__)
    return id(value)


def _file_name(error: BaseException) -> Any:
    return error.filename if issubclass(type(error), OSError) else None  # type: ignore[attr-defined]


def _exception(kind: Any, args: Any, public: Any, cause: Any, file: Any) -> BaseException:
    error = rebuild_exception(kind, args)
    if type(kind) is not ProxyClass:  # a proxy asks for its attributes
        vars(error).update({key: item for key, item in public.items() if key[0] != "_"})
    if file is not None and isinstance(error, OSError):
        error.filename = file
    if cause is not None:
        error.__cause__ = cause
    return error


def _hash(value: Any) -> int:
    """Return the hash of an object whose class defines its own, and 0 for any other."""
    own: Any = type(value).__hash__
    if own not in (None, object.__hash__):
        with suppress(Exception):
            return hash(value)
    return 0
