"""Compare the objects in an answer, where the check itself does not look into them."""

from collections import OrderedDict
from typing import Any

from grader.grading.comparison.values import Undecided, WrongKind, simplified
from grader.protocol.codec import Opaque, data_type_of
from grader.protocol.proxies import is_proxy

_MAX_DEPTH = 50
_BUILT_IN = (type(None), bool, int, float, str, bytes, list, tuple, set, dict)
_OTHER_ATTRIBUTES = (
    "It returns objects whose attributes are not named as the solution's are, and the check asks"
    " them nothing."
)


def holds_objects(value: Any) -> bool:
    """Tell whether a decoded value is, or contains, an object that is not data."""
    if isinstance(value, dict | list | tuple):
        return any(map(holds_objects, value.values() if isinstance(value, dict) else value))
    return isinstance(value, Opaque)


def without_objects(actual: Any, expected: Any) -> tuple[Any, Any]:
    """Return both values, with a placeholder wherever the reference has an object.

    Any object but None is accepted there for now, because its behaviour is compared later.
    """
    if isinstance(expected, Opaque):
        return (None, True) if actual is None else (True, True)
    if not holds_objects(expected):
        return actual, expected
    if is_proxy(actual):
        raise WrongKind("wrong-type", f"it should be a `{type(expected).__name__}`")
    if isinstance(expected, dict) and isinstance(actual, dict) and actual.keys() == expected.keys():
        both = {key: without_objects(actual[key], part) for key, part in expected.items()}
        wanted = {key: pair[1] for key, pair in both.items()}
        return {key: both[key][0] for key in actual}, _in_class_of(expected, wanted)
    is_sequence = isinstance(actual, list | tuple) and not isinstance(expected, dict)
    if not (is_sequence and len(actual) == len(expected)):
        raise WrongKind("wrong-shape", f"it should hold {len(expected)} things")
    pairs = list(map(without_objects, actual, expected))
    given = _in_class_of(actual, [pair[0] for pair in pairs])
    return given, _in_class_of(expected, [pair[1] for pair in pairs])


def _in_class_of(model: Any, contents: Any) -> Any:
    if isinstance(model, OrderedDict):
        return OrderedDict(contents)
    return tuple(contents) if isinstance(model, tuple) else contents


def public_data(value: Any, inside: tuple[Any, ...] = ()) -> Any:
    """Return the reference's value with each object as a dict of its public attributes.

    Its keys start with a dot. `inside` are the objects that hold this one.
    """
    if isinstance(value, dict) and not is_proxy(value):
        return {key: public_data(part, inside) for key, part in value.items()}
    if type(value) in (list, tuple):
        return type(value)(public_data(part, inside) for part in value)
    if data_type_of(type(value)) or not isinstance(simplified(value), Opaque):
        return simplified(value)
    if len(inside) > _MAX_DEPTH or any(value is outer for outer in inside):
        return Opaque(type(value).__name__)
    attributes = dict(getattr(value, "__dict__", {}))
    attributes |= {name: getattr(value, name) for name in getattr(value, "__slots__", ())}
    data = {
        f".{name}": public_data(part, (*inside, value))
        for name, part in attributes.items()
        if not (name.startswith("_") or callable(part))
    }
    return data or Opaque(type(value).__name__)


def public_data_like(value: Any, expected: Any) -> Any:
    """Do as `public_data` did for the reference, reading the attributes that it found there."""
    if isinstance(expected, Opaque):  # it is not compared, and may even be None here
        return expected
    if is_attributes(expected):
        if type(value) in _BUILT_IN:
            raise WrongKind("wrong-type", f"it gave a `{type(value).__name__}` for an object")
        try:
            parts = {name: getattr(value, name[1:]) for name in expected}
        except AttributeError:
            raise Undecided(_OTHER_ATTRIBUTES) from None
        return {name: public_data_like(parts[name], expected[name]) for name in expected}
    if isinstance(expected, dict) and type(value) is dict:
        return {key: public_data_like(part, expected.get(key)) for key, part in value.items()}
    is_sequence = isinstance(expected, list | tuple) and type(value) in (list, tuple)
    if is_sequence and len(value) == len(expected):
        return type(value)(map(public_data_like, value, expected))
    return value


def is_attributes(value: Any) -> bool:
    """Tell whether a value is what `public_data` made of an object."""
    return isinstance(value, dict) and bool(value) and all(str(key)[:1] == "." for key in value)
