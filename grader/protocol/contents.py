"""Find the data inside an object that is not data itself, and rebuild exceptions."""

import array
import builtins
import collections
import enum
import os
import sys
import sysconfig
import types
from collections import abc
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from grader.protocol.optional_numpy import np

NO_CONTENTS = object()

# Immutable types. A proxy for an instance of a subclass is an instance of the type too.
VALUE_BASES: dict[type, Callable[[Any], Any]] = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: bytes.__bytes__,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    frozenset: lambda value: frozenset(frozenset.__iter__(value)),
}
_CONTAINERS: dict[Any, Callable[[Any], Any]] = {
    enum.Enum: lambda member: getattr(member, "value" if isinstance(member, int | str) else "name"),
    **VALUE_BASES,
    list: list.copy,
    set: lambda value: set(set.__iter__(value)),
    dict: lambda value: dict(dict.items(value)),
    np.ndarray: np.asarray,
    memoryview: bytes,
    (collections.UserDict, collections.UserList, collections.UserString): lambda value: value.data,
    (collections.ChainMap, types.MappingProxyType): dict,
    (array.array, collections.deque, type({}.keys()), type({}.values()), type({}.items())): list,
}
# These run the object's own code.
_PROTOCOLS: dict[str, Callable[[Any], Any]] = {
    "__array__": np.asarray,
    "toarray": lambda value: value.toarray(),
    "__index__": int,
    "__float__": float,
}
# Raising one of their exceptions could end a check early, as passed, or end the whole run.
_CONTROL_FLOW = {"_pytest", "bdb", "doctest", "grader", "pluggy", "pytest", "unittest"}
_LIBRARY_FOLDERS = (
    *(sysconfig.get_path(name) + os.sep for name in ("stdlib", "platstdlib")),
    *(entry + os.sep for entry in sys.path if entry.endswith("-packages")),
)
# Once it is installed, statgrade lies among the libraries, and the bundled course lies within it.
_OWN_FOLDER = str(Path(__file__).parents[1]) + os.sep
# Unlike `vars`, this asks nothing of the other side when the class is a proxy class.
own_members = vars(type)["__dict__"].__get__


def contents_of(value: Any) -> Any:
    """Return what a subclass of a data type or a standard container holds, or NO_CONTENTS.

    None of the object's own methods runs, so looking changes nothing.
    """
    kind = type(value)
    if held := own_members(kind).get("__contents__"):  # a proxy, which has to ask
        return held(value)
    for container, convert in _CONTAINERS.items():
        if issubclass(kind, container):
            contents = convert(value)
            return NO_CONTENTS if type(contents) is kind else contents
    return np.asarray(value) if is_image(kind) else NO_CONTENTS


def may_have_contents(kind: type) -> bool:
    """Tell whether `contents_of` may find data in an instance of this class."""
    return any(issubclass(kind, container) for container in _CONTAINERS) or is_image(kind)


def is_image(kind: type) -> bool:
    """Tell whether a class is Pillow's image, which holds an array. This never imports Pillow."""
    image = getattr(sys.modules.get("PIL.Image"), "Image", None)
    return image is not None and issubclass(kind, image)


def as_data(value: Any) -> Any:
    """Return the data that an object holds or converts itself to, or else the object itself."""
    if (contents := contents_of(value)) is not NO_CONTENTS:
        return contents
    if isinstance(value, abc.Mapping):
        return dict(value)
    if isinstance(value, abc.Sequence | abc.Set):
        return list(value)
    offered = (convert for name, convert in _PROTOCOLS.items() if hasattr(type(value), name))
    return next(offered, lambda same: same)(value)


def is_library(module_name: object) -> bool:
    """Tell whether an already imported module is part of Python or of an installed package."""
    module = sys.modules.get(module_name) if isinstance(module_name, str) else None
    if not isinstance(module, types.ModuleType) or module_name == "__main__":
        return False
    file = vars(module).get("__file__")
    if not isinstance(file, str):
        return str(module_name).partition(".")[0] in sys.stdlib_module_names
    # Without Landlock, a student's process reaches the libraries through open descriptors.
    return is_library_file(file) or file.startswith("/proc/self/fd/")


def is_library_file(path: str) -> bool:
    """Tell whether an absolute path lies in Python's own folders or among installed packages."""
    return path.startswith(_LIBRARY_FOLDERS) and not path.startswith(_OWN_FOLDER)


def exception_class(module: str, name: str) -> type[BaseException] | None:
    """Return a library's exception class by name, or None. Nothing is imported to find it."""
    if module.partition(".")[0] in _CONTROL_FLOW or not is_library(module):
        return None
    kind = vars(sys.modules[module]).get(name)
    is_exception = isinstance(kind, type) and issubclass(kind, BaseException)
    return kind if is_exception and kind.__module__.partition(".")[0] not in _CONTROL_FLOW else None


def rebuild_exception(kind: type[BaseException], args: Sequence[Any]) -> BaseException:
    """Return an exception of this class with these arguments.

    Only a built-in constructor runs, since a library's may do anything with its arguments.
    """
    builtin = builtin_base(kind)
    if issubclass(builtin, BaseExceptionGroup):
        return builtin.__new__(kind, *args)  # type: ignore[type-var]
    error: BaseException = builtin.__new__(kind)
    with suppress(TypeError):  # UnicodeDecodeError, say, insists on five arguments
        builtin.__init__(error, *args)
    error.args = tuple(args)
    if isinstance(error, OSError) and len(args) == 2:
        object.__setattr__(error, "errno", args[0])
        object.__setattr__(error, "strerror", args[1])
    return error


def builtin_base(kind: type[BaseException]) -> type[BaseException]:
    """Return the nearest built-in class among an exception class and its bases."""
    names = vars(builtins)
    found: list[type[BaseException]] = [b for b in kind.__mro__ if names.get(b.__name__) is b]
    return found[0]


def library_base(kind: type) -> type:
    """Return the nearest class of an exception that the other side can find by name."""
    return next(b for b in kind.__mro__ if exception_class(b.__module__, b.__name__) is b)


def is_pandas(value: object, kind: str) -> bool:
    """Tell whether a value is of pandas' class of that name. This never imports pandas."""
    pandas = sys.modules.get("pandas")
    return bool(pandas and issubclass(type(value), getattr(pandas, kind)))


def is_table(value: object) -> bool:
    """Tell whether a value is a pandas DataFrame or Series."""
    return is_pandas(value, "DataFrame") or is_pandas(value, "Series")
