"""Notice work that copies a solution which comes with statgrade, and which anyone can read.

Code is reduced to its tokens, without names, comments, strings, signatures or layout. Work is a
copy if it holds most of the short runs of tokens in one solution.
"""

import builtins
import keyword
import re
from pathlib import Path

from grader.model.course import Assignment, Course
from grader.paths import BUNDLED
from grader.reports.highlight import COMMENT, STRING

RUN = 8
# Right answers that were written apart share some runs, since they follow the same formulas.
LEAST_SHARE = 0.8
# A solution with fewer runs is so short that honest work may equal it.
FEWEST_RUNS = 100

# Students' code is never parsed on this side, and a copy need not be valid Python.
_TEXT = re.compile(rf"""{COMMENT}|\b[rbfuRBFU]{{1,2}}(?=["'])|{STRING}""")
_HEADING = re.compile(
    r"^[ \t]*+(?:def\s[^)]{0,2000}+\)[^:\n]*+:|(?:import|from)\s.*)|^(?=[^\W\d])", re.MULTILINE
)
# Formatters add and remove brackets and commas, so those are no tokens.
_TOKEN = re.compile(r"\.[^\W\d]\w*|\d[\w.]*|\w+|[-+*/%@<>=!&|^~\[]")
_FIXED_NAMES = frozenset(keyword.kwlist) | frozenset(dir(builtins))

# The hash of each.
_Runs = set[int]


class PublicSolutions:
    def __init__(self, course: Course, assignment: Assignment) -> None:
        # The engine in a workflow has no bundled course, but its own course began as a copy.
        home = Course(BUNDLED) if Course(BUNDLED).reference.is_dir() else course
        self._earlier = {f"{name}.py" for name in assignment.config.uses}
        starter = _runs_in(assignment.stub) if assignment.stub.exists() else set()
        # Every assignment's, since a course may have renamed this one.
        self._solutions = {
            file.relative_to(home.root).as_posix(): runs
            for name in home.names
            for file in (home.solution(name), *home.alternatives(name))
            if file.exists() and len(runs := _runs_in(file) - starter) >= FEWEST_RUNS
        }
        self._all_runs: _Runs = set().union(*self._solutions.values())

    def shares(self, sources: dict[str, str]) -> dict[str, float]:
        """How much of each solution these modules hold, from 0 to 1."""
        own = _runs("\n".join(text for name, text in sources.items() if name not in self._earlier))
        own &= self._all_runs
        return {name: len(runs & own) / len(runs) for name, runs in self._solutions.items()}

    def copied(self, sources: dict[str, str]) -> str:
        """The solution that these modules copy, if any."""
        shares = self.shares(sources)
        closest = max(shares, key=shares.__getitem__, default="")
        return closest if closest and shares[closest] >= LEAST_SHARE else ""


def _runs_in(file: Path) -> _Runs:
    return _runs(file.read_text(encoding="utf-8", errors="replace"))


def _runs(source: str) -> _Runs:
    """No run crosses from one function or top-level statement to the next.

    So their order makes no difference.
    """
    runs: _Runs = set()
    for body in _HEADING.split(_TEXT.sub("", source)):
        tokens = [
            "name" if token.isidentifier() and token not in _FIXED_NAMES else token
            for token in _TOKEN.findall(body)
        ]
        runs.update(map(hash, zip(*(tokens[start:] for start in range(RUN)), strict=False)))
    return runs
