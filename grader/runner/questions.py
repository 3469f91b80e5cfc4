"""Keep a notebook's names as they stand where each question ends, and the figures that it draws.

A module that was made from a notebook says in comments where its cells and questions are.
"""

import builtins
import copy
import io
import pickle
import re
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

from grader.source.notebook_text import (
    MAX_FIGURES,
    CodeCell,
    QuestionEnd,
    code_of_question,
    parts_of,
)

Namespace = dict[str, Any]

_LANDMARK = re.compile(r"# (?:Cell \d+|(Start|End) of question ([\w.-]+)(?::(.*))?)")
_PYPLOT = "matplotlib.pyplot"


class Questions:
    """A record of a module's names and figures at each question's end, during one run of it."""

    def __init__(self, source: str, namespace: Namespace, reseed: Callable[[int], None]) -> None:
        self._reseed = reseed
        lines = enumerate(source.split("\n"), 1)
        # The marking comments that the run has yet to pass, the nearest last.
        self._ahead = [(n, found) for n, line in lines if (found := _LANDMARK.fullmatch(line))]
        self._ahead.reverse()
        self._source = source
        parts = parts_of(source)
        ends = [part for part in parts if isinstance(part, QuestionEnd)]
        self._tests = {end.question: end.test for end in ends}
        # The code that the module has only in comments, with its lines.
        self._for_ipython = [(end.line, end.test) for end in ends] + [
            (part.line, part.code)
            for part in parts
            if isinstance(part, CodeCell) and part.has_magic
        ]
        self._seed = re.search(r"^# Seed of each cell: (\d+) ?(\w*)$", source, re.MULTILINE)
        self._namespace = namespace
        self._snapshots: dict[str, Namespace] = {}
        self._answers: dict[str, list[str]] = {}
        self._final: Namespace = {}
        self._drawn: list[Any] = []
        self._figures: dict[str, list[Any]] = {}
        # By question: what takes the place of its wrong answers, from its end onwards.
        self.corrections: dict[str, Namespace] = {}

    def advance(self, line: int) -> None:
        """Pass the marks above this line: seed each new cell, and record each finished question."""
        if pyplot := sys.modules.get(_PYPLOT):
            # matplotlib sets an attribute of `show`, which a method would not allow.
            vars(pyplot)["show"] = lambda *args, **kwargs: self._show()
        while self._ahead and self._ahead[-1][0] < line:
            number, landmark = self._ahead.pop()
            kind, question, answers = landmark.groups()
            self._show()
            if kind == "End":
                self._namespace.update(self.corrections.get(question, {}))
                self._answers[question] = (answers or "").replace(",", " ").split()
                self._snapshots[question] = self._snapshot(question, number)
                self._figures[question] = self._drawn
            if kind:
                self._drawn = []
            elif self._seed and self._seed[2]:
                self._namespace[self._seed[2]] = int(self._seed[1])
            elif self._seed:
                self._reseed(int(self._seed[1]))

    def finish(self) -> None:
        """Record the names as they stand at the end of the module."""
        self._final = dict(self._namespace)
        if pyplot := sys.modules.get(_PYPLOT):
            vars(pyplot)["show"] = lambda *args, **kwargs: None  # a check must see what is shown

    def turn_to(self, question: str, is_unwritten: Callable[[object], bool]) -> None:
        """Set the module's names to what they were at the end of a question.

        A name that was not yet set, or an answer that was still unwritten, takes its final value.
        """
        then = self._snapshots.get(question)
        names = dict(self._final)
        if then is not None:
            unanswered = {
                name
                for name in self._answers[question]
                if name in then and is_unwritten(then[name])
            }
            # A later cell's `sum = 3` must not hide the built-in from this question.
            later = {
                name: value
                for name, value in names.items()
                if callable(value) or name not in vars(builtins)
            }
            names = later | then | {name: later[name] for name in unanswered & later.keys()}
        self._namespace.clear()
        self._namespace.update(names)

    def pictures(self, question: str) -> list[bytes]:
        """Return the figures that a question drew, as PNG files."""
        files = []
        for figure in self._figures.get(question, [])[:MAX_FIGURES]:
            dpi = min(100, 1200 / max(figure.get_size_inches()))
            figure.savefig(file := io.BytesIO(), format="png", dpi=dpi, bbox_inches="tight")
            files.append(file.getvalue())
        return files

    def _show(self) -> None:
        """Close the open figures, as Jupyter does when it shows them."""
        if (pyplot := sys.modules.get(_PYPLOT)) and (numbers := pyplot.get_fignums()):
            self._drawn += [figure for figure in map(pyplot.figure, numbers) if figure.axes]
            pyplot.close("all")

    def _snapshot(self, question: str, line: int) -> Namespace:
        """Return the module's names, with copies of the values that later code might change.

        Those are the question's answers, and whatever both the question and later code use.
        """
        names = dict(self._namespace)
        tested = _words(self._tests.get(question, ""))
        below = _words(self._source.split("\n", line)[-1])
        below = below.union(*(_words(code) for start, code in self._for_ipython if start > line))
        exposed = {id(names[name]) for name in below & names.keys()}
        used = (_words(code_of_question(self._source, question) or "") | tested) & names.keys()
        at_risk = {*self._answers[question], *(name for name in used if id(names[name]) in exposed)}
        memo: dict[int, Any] = {}
        for name in sorted(at_risk & names.keys()) if below else ():
            if not isinstance(names[name], ModuleType | FunctionType | type):
                try:
                    names[name] = copy.deepcopy(names[name], memo)
                except Exception:  # a generator or an open file, say, is read as it is left
                    memo = {}
        return names


def pickled(namespace: Namespace, names: Collection[str]) -> dict[str, bytes]:
    """Pickle the named values that can go to another process. Functions and classes never do."""
    found = {}
    for name in names:
        if not isinstance(namespace.get(name, type), FunctionType | type):
            # What cannot be pickled is left out, as the caller expects.
            with suppress(pickle.PicklingError, TypeError, AttributeError):
                found[name] = pickle.dumps(namespace[name])
    return found


def _words(code: str) -> set[str]:
    return set(re.findall(r"\w+", re.sub(r"(?m)^#.*", "", code)))
