"""Read a YAML file into a typed struct, or say which line is wrong and how to mend it."""

import copy
import difflib
import re
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml
from msgspec import inspect

from grader.errors import UserError

T = TypeVar("T")

_SYNTAX_REMEDY = "Indent with spaces, and put quotes around text that holds ':', '#' or '?'."
_PLAIN_WORDS = {
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "`name: value` lines",
    "`null`": "nothing",
    "Object missing required field": "missing setting",
    "Object contains unknown field": "unknown setting",
    "Invalid enum value": "this version of statgrade does not know the value",
}


class _TextLoader(yaml.SafeLoader):
    """Leaves scalars as text for the struct to convert: an id such as 007 keeps its zeros."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"`{key.value}` is given twice",
                    problem_mark=key.start_mark,
                    note="Keep one of the two.",
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_TextLoader.yaml_constructors = yaml.SafeLoader.yaml_constructors | {
    f"tag:yaml.org,2002:{tag}": yaml.SafeLoader.construct_yaml_str
    for tag in ("int", "float", "bool", "timestamp")
}


def read_settings(file: Path, shape: type[T]) -> T:
    """Load `file` as `shape`. Any problem is a UserError with the file, line and remedy."""
    try:
        root, content = _parsed(file.read_bytes())
    except OSError as error:
        raise UserError(str(error.strerror), "Create it, or correct the path.", file) from None
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = f"line {mark.line + 1}" if mark else ""
        raise UserError(str(error.problem), error.note or _SYNTAX_REMEDY, file, place) from None
    except yaml.reader.ReaderError as error:
        place = f"character {error.position}"
        raise UserError(
            f"not UTF-8 text ({error.reason})", "Save it as UTF-8.", file, place
        ) from None
    try:
        return msgspec.convert(content, shape, strict=False)
    except msgspec.ValidationError as error:
        steps = _steps_to(str(error), content, shape)
        raise _explain(str(error), steps, file, root, shape) from None


@lru_cache(maxsize=32)
def _parsed(text: bytes) -> tuple[yaml.Node | None, Any]:
    """A run reads the same few files many times, and parsing YAML is slow."""
    loader = _TextLoader(text)
    root = loader.get_single_node()
    return root, loader.construct_document(root) if root else {}


def _steps_to(complaint: str, content: Any, shape: type) -> list[str | int]:
    """Return the keys and positions that lead to the value which msgspec complains of."""
    steps: list[str | int] = []
    value = content = copy.deepcopy(content)
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", complaint.partition(" - at ")[2]):
        if index == "...":
            # msgspec does not say under which key of a mapping it was, so each is tried alone.
            for name, inner in list(value.items()):
                value.clear()
                value[name] = inner
                if _complaint(content, shape) == complaint:
                    break
        steps.append(int(index) if index.isdigit() else name)
        value = value[steps[-1]]
    return steps


def _complaint(content: Any, shape: type) -> str:
    try:
        msgspec.convert(content, shape, strict=False)
    except msgspec.ValidationError as error:
        return str(error)
    return ""


def _explain(
    complaint: str, steps: list[str | int], file: Path, root: yaml.Node | None, shape: type
) -> UserError:
    problem = complaint.partition(" - at ")[0]
    remedy = "Correct the value."
    if unknown := re.search(r"unknown field `(.*)`", problem):
        known = _choices(inspect.type_info(shape), steps)
        close = difflib.get_close_matches(unknown[1].lower(), known, n=1)
        remedy = f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known)}."
        steps.append(unknown[1])
    elif problem.startswith("Invalid enum value"):
        remedy = f"Use one of: {', '.join(_choices(inspect.type_info(shape), steps))}."
    elif problem.startswith("Expected `array`"):
        remedy = "Put it in square brackets, with commas between the items."
    elif "missing required field" in problem:
        remedy = "Add it."
    for jargon, plain in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, plain)
    setting = ".".join(map(str, steps))
    place = f"line {_line_of(root, steps)}" + (f" ({setting})" if setting else "")
    return UserError(problem, remedy, file, place)


def _line_of(node: yaml.Node | None, steps: list[str | int]) -> int:
    line = 0
    for step in steps:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            anchor = node = node.value[step]
        elif isinstance(node, yaml.MappingNode):
            pairs = (pair for pair in node.value if pair[0].value == step)
            anchor, node = next(pairs, (node, None))
        else:
            break
        line = anchor.start_mark.line
    return line + 1


def _choices(kind: inspect.Type, steps: list[str | int]) -> list[str]:
    """Return the names of the settings, or the values, that are allowed where `steps` lead."""
    match kind:
        case inspect.LiteralType(values=values):
            return list(map(str, values))
        case inspect.StructType(fields=fields) if steps:
            inner = (field.type for field in fields if field.encode_name == steps[0])
            return _choices(next(inner, inspect.AnyType()), steps[1:])
        case inspect.StructType(fields=fields):
            return [field.encode_name for field in fields]
        case inspect.CollectionType(item_type=item):
            return _choices(item, steps[1:])
        case inspect.DictType(value_type=value):
            return _choices(value, steps[1:])
        case inspect.UnionType(types=options):
            return [name for option in options for name in _choices(option, steps)]
    return []
