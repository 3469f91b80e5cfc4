"""What a file of doctests starts with."""

import doctest
import importlib
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def import_from(folder: str, module: str) -> ModuleType:
    """Import a module from a folder of the project."""
    sys.path.insert(0, str(Path(folder).absolute()))
    return importlib.import_module(module)


def run_examples(namespace: Any, examples: str, flags: int = 0) -> None:
    """Fail unless doctest passes the examples, which run in a copy of `namespace`."""
    names = dict(namespace.items())
    parsed = doctest.DocTestParser().get_doctest(examples, names, "examples", None, None)
    report: list[str] = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=flags)
    outcome = runner.run(parsed, out=report.append)
    assert not outcome.failed, "".join(report)
