"""Describe a check's functions and dataclasses, without anything that leads back to the check.

`inspect` and `dataclasses` read special attributes, whose real values hold a function's source or
the check's other objects. Student code is given these descriptions in their place.
"""

import dataclasses
import inspect
import types
import typing
from collections.abc import Callable
from typing import Any

from grader.protocol import codec
from grader.protocol.proxies import is_proxy

# All that may be read of a function's `__code__`.
CODE_ATTRIBUTES = (
    *("co_name", "co_flags", "co_varnames"),
    *("co_argcount", "co_posonlyargcount", "co_kwonlyargcount"),
)


class Sealed:
    """A default value that is not data. Student code can only pass it back as an argument."""

    def __init__(self, value: Any) -> None:
        self.value = value


def unsealed(value: Any) -> Any:
    """Return the value inside a `Sealed`, or any other value as it is."""
    return value.value if type(value) is Sealed else value


def _default(value: Any) -> Any:
    """Return a copy of a default value if it is data, and otherwise seal it."""
    if is_proxy(value) or value is inspect.Parameter.empty:
        return value
    writer = codec.Writer("")
    try:
        data = writer.pack(value)
    except codec.CodecError:
        return Sealed(value)
    return Sealed(value) if writer.is_lossy else codec.decode(data)


def _annotation(annotation: Any) -> Any:
    """Return an annotation, or only its text if it could hand over more than a class."""
    return annotation if _names_only_classes(annotation) else inspect.formatannotation(annotation)


def _names_only_classes(annotation: Any) -> bool:
    if origin := typing.get_origin(annotation):
        return all(map(_names_only_classes, (origin, *typing.get_args(annotation))))
    if type(annotation) is list:  # the arguments of a `Callable`
        return all(map(_names_only_classes, annotation))
    if isinstance(annotation, type):
        return annotation.__module__.partition(".")[0] != "reference"
    is_constant = type(annotation) in (str, int, bool, types.NoneType, types.EllipsisType)
    return is_constant or type(annotation).__module__ == "typing"


def _signature(target: Any) -> inspect.Signature:
    try:
        signature = inspect.signature(target)
    except (TypeError, ValueError):
        raise AttributeError("__signature__") from None
    parameters = [
        parameter.replace(
            default=_default(parameter.default), annotation=_annotation(parameter.annotation)
        )
        for parameter in signature.parameters.values()
    ]
    return inspect.Signature(parameters, return_annotation=_annotation(signature.return_annotation))


def _blank() -> None:
    pass


def _code(function: Any) -> types.CodeType:
    """Return code that has the parameters of a function's, and nothing of its body."""
    code = function.__code__
    if type(code) is not types.CodeType:  # an `AsyncMock` has a mock there
        raise AttributeError("__code__")
    starred = (code.co_flags & flag for flag in (inspect.CO_VARARGS, inspect.CO_VARKEYWORDS))
    count = code.co_argcount + code.co_kwonlyargcount + sum(map(bool, starred))
    kept = {name: getattr(code, name) for name in CODE_ATTRIBUTES}
    kept |= {"co_varnames": code.co_varnames[:count], "co_nlocals": count, "co_filename": "<check>"}
    return _blank.__code__.replace(**kept)


def _defaults(function: Any) -> tuple[Any, ...] | None:
    return function.__defaults__ and tuple(map(_default, function.__defaults__))


def _keyword_defaults(function: Any) -> dict[str, Any] | None:
    defaults = function.__kwdefaults__
    return defaults and {name: _default(value) for name, value in defaults.items()}


def _annotations(target: Any) -> dict[str, Any]:
    return {name: _annotation(value) for name, value in target.__annotations__.items()}


def _fields(target: Any) -> list[tuple[str, Any, dict[str, Any]]]:
    """Return the name, the type and the arguments to `dataclasses.field` of each field."""
    if not dataclasses.is_dataclass(target):
        raise AttributeError("__dataclass_fields__")
    described = []
    for field in dataclasses.fields(target):
        options = {name: getattr(field, name) for name in ("init", "repr", "compare", "kw_only")}
        options["metadata"] = {key: _default(value) for key, value in field.metadata.items()}
        if field.default is not dataclasses.MISSING:
            options["default"] = _default(field.default)
        if field.default_factory is not dataclasses.MISSING:
            options["default_factory"] = field.default_factory
        described.append((field.name, _annotation(field.type), options))
    return described


# How to describe each special attribute. Each raises AttributeError where the real one is missing.
DESCRIPTIONS: dict[str, Callable[[Any], Any]] = {
    "__signature__": _signature,
    "__code__": _code,
    "__defaults__": _defaults,
    "__kwdefaults__": _keyword_defaults,
    "__annotations__": _annotations,
    "__dataclass_fields__": _fields,
}
