"""Notice when marks may have been lost through the grader's doing rather than the student's."""

import re
import sys
from collections.abc import Iterable

from grader.protocol.messages import Failure
from grader.sandbox.session import Code

# Syntax that newer Pythons accept, by the version that brought it.
_NEWER_SYNTAX = {
    (3, 12): (
        r"""\b[rR]?[fF][rR]?(["'])(?:(?!\1).)*\{[^{}]*(?:\1|\\|$)"""
        r"|^\s*(?:async def|def|class) \w+\[|^\s*type \w+(?:\[.*\])? *="
    ),
    (3, 14): r"""\b[tT]["']|^\s*except\*? [\w.]+, *[\w., ]+:""",
}
# A notebook's shell command, as IPython rewrites it, other than one that installs a package.
_SHELL_COMMAND = re.compile(
    r"get_ipython\(\)\.system\((?!.*\binstall\b)|run_line_magic\('(?:mkdir|cp|mv)'"
)
_NEWER_NAMES = {
    (3, 12): "batched sumprod override binomialvariate walk is_integer",
    (3, 13): "fma kde deprecated replace TypeIs ReadOnly full_match",
}


def doubt_about(failures: Iterable[Failure], parts: list[str], code: Code) -> str:
    """Return why an exercise that is made of `parts` must wait for a person, or else "".

    The text is the grader's own. It quotes only names that appear in the student's own files.
    """
    needed = set(parts).union(*map(code.outline.reach, parts), {"*"})
    needed |= {part.partition(".")[0] for part in parts}
    skipped = (*code.outline.invalid, *(code.skipped or ()))
    relevant = [
        statement.failure
        for statement in skipped
        if statement.file in parts or needed & set(statement.names)
    ]
    return next(
        filter(None, (_reason_to_doubt(failure, code) for failure in (*relevant, *failures))), ""
    )


def _reason_to_doubt(failure: Failure, code: Code) -> str:
    python = f"Python {sys.version_info.major}.{sys.version_info.minor}"
    quoted = re.findall(r"'([\w.]+)'", failure.message)
    own = [name for name in quoted if any(name in source for source in code.sources.values())]
    if failure.cause == "refused":
        return "The check had to be stopped, because it could not safely use what the code gave it."
    if failure.cause == "size":
        return "It gave an answer that is too large, or too deeply nested, to reach the check."
    if failure.builtin == "ModuleNotFoundError":
        what = f"`{own[0]}`" if own else "a module"
        return f"It needs {what}, which is neither installed here nor among the files handed in."
    if failure.builtin == "PermissionError" and _is_about_a_file(failure.message):
        return "It was refused a file outside its own folder."
    if failure.builtin == "ImportError" and failure.message.startswith("dlopen("):
        return "It needs a library that macOS would not load, perhaps because of the confinement."
    if failure.builtin == "FileNotFoundError" and _SHELL_COMMAND.search(
        code.sources.get(code.main, "")
    ):
        return (
            "It needs a file that is not there, and has a `!` command, which the grader cannot run."
        )
    if failure.cause == "syntax" and _is_newer_syntax(failure, code):
        return f"Line {failure.line} may be valid in a newer Python than the grader's {python}."
    is_unknown = failure.builtin in ("ImportError", "AttributeError")
    newer = " ".join(names for since, names in _NEWER_NAMES.items() if sys.version_info < since)
    is_standard = not sys.stdlib_module_names.isdisjoint(quoted) or {"PosixPath", "int"} & set(
        quoted
    )
    if is_unknown and is_standard and (found := set(own) & set(newer.split())):
        return f"It uses `{min(found)}`, which needs a newer Python than the grader's {python}."
    return ""


def _is_about_a_file(refusal: str) -> bool:
    """Tell a refused file from a refused socket or process. macOS gives one errno for them all."""
    names_a_file = sys.platform == "darwin" and "[Errno 1] Operation not permitted: " in refusal
    return names_a_file or "[Errno 13]" in refusal


def _is_newer_syntax(failure: Failure, code: Code) -> bool:
    lines = code.sources.get(failure.file.removesuffix(".py"), "").split("\n")
    line = "".join(lines[failure.line - 1 : failure.line])[:1000]
    patterns = (pattern for since, pattern in _NEWER_SYNTAX.items() if sys.version_info < since)
    return any(re.search(pattern, line) for pattern in patterns)
