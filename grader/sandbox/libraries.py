"""Choose which libraries to import before a student's clock starts, and which to import once."""

import importlib.util
import re
import warnings
from collections.abc import Iterable
from functools import cache

from grader.model.config import Imports
from grader.source.imports import imports_in, modules_named_by

# The fork server is not confined, so it imports only these and what the course itself imports.
_USUAL = {
    "pandas": "",
    "scipy": "linalg optimize special stats",
    "sklearn": """cluster datasets decomposition discriminant_analysis ensemble linear_model metrics
        model_selection naive_bayes neighbors pipeline preprocessing svm tree""",
    "statsmodels": "api formula.api",
    "matplotlib": "pyplot",
    "seaborn": "",
    "torch": "",
}
_NEVER = ("grader", "reference", "pytest", "_pytest", "numpy")
_PUBLIC_MODULE = re.compile(r"[A-Za-z]\w*(\.[a-z]\w*)*")
# pandas imports matplotlib only when it first draws.
_DRAWS = re.compile(r"\.(plot|hist|boxplot)[(.]")
_MAX_MODULES = 100


def imported_by(sources: Iterable[str]) -> set[str]:
    """Return the modules of installed packages that these sources import.

    A source need not be valid Python. A module that is missed costs only time.
    """
    found: set[str] = set()
    for source in sources:
        # The parser warns of such things as a bad escape, which are not the grader's to print.
        with warnings.catch_warnings(action="ignore"):
            found.update(*map(modules_named_by, imports_in(source)))
        if "pandas" in source and _DRAWS.search(source):
            found |= {"matplotlib.pyplot", "pandas.plotting._matplotlib"}
        if "run_line_magic('pylab'" in source:
            found |= {"matplotlib.pyplot", "pylab"}
    modules = sorted(name for name in found if _PUBLIC_MODULE.match(name) and "__" not in name)
    return {name for name in modules[:_MAX_MODULES] if _is_installed(_package(name))}


def permitted(modules: Iterable[str], imports: Imports) -> list[str]:
    """Return those of the modules that the assignment allows, sorted."""
    return sorted(
        name
        for name in modules
        if _package(name) not in imports.forbid
        and (imports.allow is None or _package(name) in imports.allow)
    )


def for_server(wanted: Iterable[str], trusted: Iterable[str]) -> tuple[str, ...]:
    """Return the modules that a fork server should import in advance.

    `wanted` are the modules that a student imports, and `trusted` those that the course does.
    """
    usual = {_package(name) for name in (*wanted, *trusted)} & _USUAL.keys()
    parts = (f"{package}.{part}" for package in usual for part in _USUAL[package].split())
    return tuple(sorted({*usual, *parts, *trusted}))


def _package(module: str) -> str:
    return module.partition(".")[0]


@cache
def _is_installed(package: str) -> bool:
    if package in _NEVER or not package.isidentifier():
        return False
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # it is imported already, but from no file
        return False
    return bool(spec and spec.origin and "-packages" in spec.origin)
