"""The pytest plugin that gives checks `student`, `agrees`, `part_marks`, `rng` and `tmp_path`."""

import hashlib
import shutil
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from grader.grading.comparison.agrees import Agreeing
from grader.grading.comparison.step_comparison import Comparison
from grader.grading.isolated.own_marks import OwnMarks
from grader.protocol.optional_numpy import np

MARKS = (
    "exercise(name): the exercise that a check belongs to, where its name does not say",
    "weight(w): a check's share of its exercise, split among its cases (default 1)",
    "hint(text): shown to a student who fails the check",
    "feature(text): what is special about a public example, such as 'ties'",
)


def derive_seed(secret: str, name: str) -> int:
    """Return the random seed of the check called `name`, given the assignment's secret."""
    # Hashing keeps a student who recovers one generator's state from learning the secret.
    return int.from_bytes(hashlib.sha256(f"{secret} {name}".encode()).digest())


class TemporaryFolders:
    """A maker of folders within the checks' own, under names that are the same on every run."""

    def __init__(self, root: Path) -> None:
        self._root = root

    def getbasetemp(self) -> Path:
        """Return the folder that holds the temporary ones, as pytest's factory does."""
        return self._root

    def mktemp(self, basename: str, numbered: bool = True) -> Path:
        """Make and return a new folder, numbered with the first number that is free."""
        names = (f"{basename}{number}" if numbered else basename for number in range(10_000))
        folder = next(self._root / name for name in names if not (self._root / name).exists())
        folder.mkdir()
        return folder


class Fixtures:
    """The pytest plugin that provides the checks' fixtures.

    `solution` and `comparison` are set for each run of a check.
    """

    solution: Any
    comparison: Comparison | None = None

    def __init__(self, seed: str, folder: Path) -> None:
        self._seed = seed
        self._folder = folder
        self._own_marks: OwnMarks | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        """Declare the marks that a check may carry."""
        for mark in MARKS:
            config.addinivalue_line("markers", mark)

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self) -> Generator[None, object, object]:
        """After a check has passed, compare the answers that it did not look into.

        Only then do its part marks count, so a check that fails earns nothing.
        """
        __tracebackhide__ = True
        result = yield
        if self.comparison:
            self.comparison.finish()
        if self._own_marks:
            self._own_marks.require_whole()
        return result

    @pytest.fixture
    def student(self) -> Any:
        """The student's module."""
        return self.solution

    @pytest.fixture
    def agrees(self) -> Any:
        """The student's module, with each answer also compared with the reference's."""
        return Agreeing(self.comparison, "", self.solution) if self.comparison else self.solution

    @pytest.fixture
    def part_marks(self) -> Iterator[Callable[..., None]]:
        """A function, `part_marks(earned, out_of=1)`, that gives this case a part of its points."""
        self._own_marks = OwnMarks(self.comparison)
        yield self._own_marks.give
        self._own_marks = None

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> np.random.Generator:
        """A generator of this check's own, the same for every student."""
        return np.random.Generator(np.random.PCG64(derive_seed(self._seed, request.node.name)))

    @pytest.fixture(scope="session")
    def tmp_path_factory(self) -> TemporaryFolders:
        """A maker of temporary folders, whose names are the same on every run."""
        return TemporaryFolders(self._folder)

    @pytest.fixture
    def tmp_path(self) -> Iterator[Path]:
        """An empty folder, whose files the student's code can read and write."""
        folder = TemporaryFolders(self._folder).mktemp("tmp")
        yield folder
        shutil.rmtree(folder, ignore_errors=True)

    @pytest.fixture
    def tmpdir(self, tmp_path: Path) -> Any:
        """The folder `tmp_path`, as pytest's older path object."""
        import py  # type: ignore[import-untyped]  # it comes with pytest

        return py.path.local(tmp_path)  # noqa: PTH124


def case(*values: object, feature: str) -> Any:
    """Return a parametrised case that is special in one way, which feedback can then name."""
    return pytest.param(*values, id=feature, marks=pytest.mark.feature(feature))
