"""The shapes of course.yaml, assignment.yaml and the seed file."""

import builtins
import keyword
import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]
# A top-level name, or a method as `Class.method`.
_DEFINITION = r"^[^\W\d]\w*(\.[^\W\d]\w*)?$"
Definition = Annotated[str, Meta(pattern=_DEFINITION)]
# A notebook's question need not be called after what answers it.
ExerciseName = Annotated[str, Meta(pattern=r"^\w[\w.-]*$")]
PythonFile = Annotated[str, Meta(pattern=r"^([A-Za-z_]\w*/)*[A-Za-z_]\w*\.py$")]
# A path that stays inside its project.
ProjectPath = Annotated[str, Meta(pattern=r"^(?!/)(?!(.*/)?\.\.?(/|$))[^\\:]+$")]
ForbiddenName = Annotated[str, Meta(pattern=r"^\.?[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$")]
Order = Literal["counts", "by label", "any", "inferred"]
# Whether what a function does beside returning a value is part of the answer.
EffectsRule = Literal["required", "optional"]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Small = Annotated[float, Meta(ge=0, le=1e6)]
LARGEST_ANSWER_MB = 1024
# The `seconds` that `stubs` writes for a notebook whose author states none.
NOTEBOOK_SECONDS = 5


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error, not a silent default."""


def _require_forbiddable(names: tuple[str, ...]) -> None:
    """Refuse an entry that no code could ever match."""
    for name in names:
        owner, dot, rest = name.partition(".")
        if keyword.iskeyword(name):
            raise ValueError(f"`forbid_names` cannot forbid the keyword `{name}`")
        if owner and bool(dot) == hasattr(builtins, owner):
            last = rest or owner
            raise ValueError(
                f"in `forbid_names`, `{name}` is no built-in or library's name;"
                f" write `.{last}` for a method, or a library's name in full, as `numpy.{last}`"
            )


class Tolerance(Settings, frozen=True):
    """A number is right when |actual − expected| ≤ relative × |expected| + absolute."""

    reason: str
    relative: Small = 1e-6
    absolute: Small = 0.0


class Limits(Settings, frozen=True):
    """The time, memory, disk and processes that a student's code may use."""

    # Time spent computing or sleeping in one call; waiting for a busy processor does not count.
    seconds: Positive = 2.0
    memory_mb: Annotated[int, Meta(ge=32)] = 384
    disk_mb: Annotated[int, Meta(ge=1)] = 16
    answer_mb: Annotated[int, Meta(ge=1, le=LARGEST_ANSWER_MB)] = 2
    # How many processes the tests of an imported suite may have running at once.
    processes: Annotated[int, Meta(ge=0, le=64)] = 0

    @property
    def exercise_seconds(self) -> float:
        """The time for all the calls of one exercise, or for one case of an imported test."""
        return 2 * self.seconds


class Imports(Settings, frozen=True):
    """Which packages beyond the standard library a student may import.

    With `allow`, only those; and never those in `forbid`.
    """

    allow: tuple[Name, ...] | None = None
    forbid: tuple[Name, ...] = ()


class ProjectLayout(Settings, frozen=True):
    """Where things are in an imported project, which keeps its own folders and file names."""

    # The files that the student writes. The first is a Python file.
    student: Annotated[tuple[ProjectPath, ...], Meta(min_length=1)]
    # The files that pytest runs.
    tests: tuple[ProjectPath, ...]
    # The folders, other than the project's own, that Python imports from, such as `src`.
    python_path: tuple[ProjectPath, ...] = ()
    # The file with pytest's settings, if the project has one.
    pytest_settings: ProjectPath | None = None

    def __post_init__(self) -> None:
        if not self.student[0].endswith(".py"):
            raise ValueError("the first file under `student` must be a Python file")


class Exercise(Settings, frozen=True):
    """One entry under `exercises` in assignment.yaml."""

    name: ExerciseName
    # An exercise that is worth 0 is for practice.
    points: Small
    # Its points are no part of the assignment's maximum, so a score can pass that.
    extra_credit: bool = False
    # What people see in place of the name, where that means nothing to them.
    title: str = ""
    formula: str = ""
    hints: tuple[str, ...] = ()
    tolerance: Tolerance | None = None
    # A person marks it: the text that a function returns, or a notebook's cells and figures.
    written: bool = False
    # The student and the marker are told of a written answer that is longer than this.
    words: Annotated[int, Meta(ge=1)] | None = None
    # In a notebook, the names that hold the answer where the question ends.
    answers: tuple[Definition, ...] = ()
    # The exercise is this whole file, run as a program.
    script: PythonFile | None = None
    # In an imported suite, the exercise is this test, as `function` or `Class::method`.
    # In a project, its file and `::` come first.
    test: str = ""
    public: bool = False
    # Whether the isolated run confirms this test's passes. None until that has been tried.
    proved: bool | None = None
    # In a notebook that runs in IPython: it earns nothing unless all of its tests pass.
    all_or_nothing: bool = False
    # The notebook shows its solution on purpose, so `release` does not refuse for that.
    shows_solution: bool = False
    order: Order | None = None
    effects: EffectsRule | None = None
    forbid_names: tuple[ForbiddenName, ...] = ()

    @property
    def label(self) -> str:
        """What people call it: its title, or else its name."""
        return self.title or self.name

    @property
    def definitions(self) -> tuple[str, ...]:
        """What the student writes for it. An imported test may use anything."""
        return () if self.test else self.answers or (self.script or self.name,)

    def __post_init__(self) -> None:
        if self.words and not self.written:
            raise ValueError("`words` is only for an exercise with `written: true`")
        _require_forbiddable(self.forbid_names)


class AssignmentConfig(Settings, frozen=True):
    """The contents of assignment.yaml."""

    # Format 1 is migrated when it is loaded.
    format: Literal[1, 2]
    title: str
    exercises: Annotated[tuple[Exercise, ...], Meta(min_length=1)]
    tolerance: Tolerance = Tolerance("Room for rounding error in a different order of operations.")
    limits: Limits = Limits()
    imports: Imports = Imports()
    # Earlier assignments whose modules this one imports.
    uses: tuple[Name, ...] = ()
    # Files of exercises/data that the handout carries.
    data: tuple[str, ...] = ()
    show_expected: bool = True
    # Graded feedback shows the hidden tests that the work fails, with their inputs and answers.
    show_hidden_tests: bool = False
    # An array in an answer may have extra axes of length 1, so that a column stands for a vector.
    extra_axes: bool = False
    order: Order | None = None
    effects: EffectsRule | None = None
    forbid_names: tuple[ForbiddenName, ...] = ()
    # Further files that the student writes.
    files: tuple[PythonFile, ...] = ()
    # The reference's imports, helpers, classes and variables that the stub hands out whole.
    given: tuple[Definition, ...] = ()
    project: ProjectLayout | None = None
    # Tests of an imported suite that are not graded.
    left_out: tuple[str, ...] = ()
    # The installed pytest plugins that an imported suite needs, by their entry points' names.
    plugins: tuple[str, ...] = ()
    # The folder of a project in which its tests run, if that is not the project's own.
    run_in: ProjectPath | None = None
    # The tests read `sys.stdout.getvalue()`, as they can under `unittest --buffer`.
    buffer_output: bool = False
    # An imported starter is meant to pass every test already, so `release` does not refuse it.
    refactoring: bool = False
    # The fingerprint of the source notebook, if the assignment's files are generated from one.
    source: str = ""
    # When a notebook is graded, each cell starts with `random` and NumPy seeded with this;
    # or, if one is named, with this variable set to it.
    cell_seed: Annotated[int, Meta(ge=0, lt=2**32)] | None = None
    seed_variable: Name | None = None
    # The notebook runs in IPython with its tests put back, and the isolated run confirms passes.
    in_ipython: bool = False
    # The tool that the source notebook was first written for.
    imported_from: Literal["", "otter", "nbgrader", "notebook"] = ""
    # The notebooks that were joined into the source notebook, which students may hand in apart.
    notebooks: tuple[str, ...] = ()
    # Libraries that the source notebook imports, but without which it passes all of its tests.
    optional_libraries: tuple[Name, ...] = ()
    # Nothing says which of the source notebook's cells students may have, so `release` refuses.
    needs_starter: bool = False

    def __post_init__(self) -> None:
        _require_forbiddable(self.forbid_names)
        if self.show_hidden_tests and not self.show_expected:
            raise ValueError(
                "`show_hidden_tests` shows expected answers, so it needs `show_expected`"
            )
        names = [exercise.name for exercise in self.exercises]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"exercise `{min(repeated)}` is listed twice")
        titles = [exercise.title for exercise in self.exercises if exercise.title != exercise.name]
        if shared := [title for title in titles if title and (titles + names).count(title) > 1]:
            raise ValueError(f"two exercises are called `{shared[0]}`")
        if not self.source and (odd := [n for n in names if not re.match(_DEFINITION, n)]):
            raise ValueError(f"exercise `{odd[0]}` is not a name that Python code can define")


class CourseConfig(Settings, frozen=True):
    """The contents of course.yaml."""

    format: Literal[1]
    title: str
    # Teaching order. Assignments that are not listed follow, by name.
    order: tuple[Name, ...] = ()


class SeedFile(Settings, frozen=True):
    """The contents of seed.yaml."""

    format: Literal[1]
    seed: Annotated[str, Meta(min_length=16)]
