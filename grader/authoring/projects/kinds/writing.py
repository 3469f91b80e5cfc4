"""Write the text of a pytest file."""

import ast
import re
from collections.abc import Collection, Iterable
from importlib.resources import files


def helper_source(name: str) -> str:
    """Return the text of a module of `helpers`, without its docstring."""
    text = files(__package__).joinpath("helpers", f"{name}.py").read_text(encoding="utf-8")
    docstring = ast.parse(text).body[0]
    return "\n".join(text.split("\n")[docstring.end_lineno :]).strip()


def file_source(parts: Iterable[str]) -> str:
    """Join top-level pieces of code into a file."""
    return "\n\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def name_for_test(title: str, taken: Collection[str]) -> str:
    """Return a name for a test function, which is none of those `taken`."""
    words = re.sub(r"[^A-Za-z0-9]+", "_", title).strip("_")[:60]
    words = re.sub(r"^test(_|$)", "", words, flags=re.IGNORECASE)
    stem = f"test_{words or len(taken) + 1}"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    return name


def function_source(name: str, title: str, statements: Iterable[str]) -> str:
    """Return a test function. Only the first line of each statement is indented."""
    body = [text_literal(" ".join(title.split()), is_docstring=True), *statements]
    return f"def {name}():\n" + "".join(f"    {statement}\n" for statement in body)


def text_literal(text: str, *, is_docstring: bool = False) -> str:
    """Return a literal for a text, which keeps its lines as lines where it can."""
    is_plain = text.replace("\n", "").isprintable() and '"""' not in text
    if not (is_plain and (is_docstring or "\n" in text)) or text.endswith(('"', "\\")):
        return repr(text)
    return f'r"""{text}"""' if "\\" in text else f'"""{text}"""'
