"""What a file of doctests starts with."""

import doctest
import importlib
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any


def import_from(folder: str, module: str) -> ModuleType:
    """Import a module from a folder of the project."""
    sys.path.insert(0, str(Path(folder).absolute()))
    return importlib.import_module(module)


def run_examples(module: ModuleType | None, examples: str, flags: int = 0) -> None:
    """Fail unless doctest passes the examples, which start with the module's names, if any."""
    names: dict[str, Any] = {"__name__": "__main__"}
    if module:
        # Whatever else a student's module holds may be unable to cross to the isolated run.
        words = {"__name__", *re.findall(r"\w+", examples)}
        wants_all = re.search(r"\b(globals|locals|vars|dir)\(\)", examples)
        wanted = (name for name in dir(module) if wants_all or name in words)
        names = {name: getattr(module, name) for name in wanted}
    parsed = doctest.DocTestParser().get_doctest(examples, names, "examples", None, None)
    report: list[str] = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=flags)
    set_trace = sys.settrace

    def set_trace_if_new(trace: Any) -> None:
        if trace is not sys.gettrace():
            set_trace(trace)

    # doctest ends by setting the trace to what it already is, and no test that sets one is proved.
    sys.settrace = set_trace_if_new
    try:
        outcome = runner.run(parsed, out=report.append)
    finally:
        sys.settrace = set_trace
    assert not outcome.failed, "An example fails.\n" + "".join(report)
