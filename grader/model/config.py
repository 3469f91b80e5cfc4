"""The shapes of course.yaml, assignment.yaml and the seed file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Name = Annotated[str, Meta(pattern=r"^[A-Za-z_]\w*$")]
# A top-level name, or a method as `Class.method`.
Definition = Annotated[str, Meta(pattern=r"^[^\W\d]\w*(\.[^\W\d]\w*)?$")]
PythonFile = Annotated[str, Meta(pattern=r"^([A-Za-z_]\w*/)*[A-Za-z_]\w*\.py$")]
ForbiddenName = Annotated[str, Meta(pattern=r"^\.?[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$")]
Order = Literal["counts", "by label", "any"]
Positive = Annotated[float, Meta(gt=0, le=1e6)]
Small = Annotated[float, Meta(ge=0, le=1e6)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Base of everything read from YAML: a misspelt key is an error, not a silent default."""


class Tolerance(Settings, frozen=True):
    """A number is right when |actual − expected| ≤ relative × |expected| + absolute."""

    reason: str
    relative: Small = 1e-6
    absolute: Small = 0.0


class Limits(Settings, frozen=True):
    # Time spent computing or sleeping in one call; waiting for a busy processor does not count.
    seconds: Positive = 2.0
    memory_mb: Annotated[int, Meta(ge=32)] = 384
    disk_mb: Annotated[int, Meta(ge=1)] = 16
    answer_mb: Annotated[int, Meta(ge=1, le=64)] = 2

    @property
    def exercise_seconds(self) -> float:
        """For all the calls that the checks of one exercise make."""
        return 2 * self.seconds


class Imports(Settings, frozen=True):
    """Beyond the standard library: with `allow`, only these; and never those in `forbid`."""

    allow: tuple[Name, ...] | None = None
    forbid: tuple[Name, ...] = ()


class Exercise(Settings, frozen=True):
    name: Definition
    points: Positive
    formula: str = ""
    hints: tuple[str, ...] = ()
    tolerance: Tolerance | None = None
    # The function returns text, which a person marks.
    written: bool = False
    # The exercise is this whole file, run as a program.
    script: PythonFile | None = None
    # In an imported suite, the exercise is this test, as `function` or `Class::method`.
    test: str = ""
    public: bool = False
    order: Order | None = None
    forbid_names: tuple[ForbiddenName, ...] = ()

    @property
    def definitions(self) -> tuple[str, ...]:
        """What the student writes for it. An imported test may use anything."""
        return () if self.test else (self.script or self.name,)


class AssignmentConfig(Settings, frozen=True):
    # The two differ only in what `order` is when it is not given.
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
    order: Order | None = None
    forbid_names: tuple[ForbiddenName, ...] = ()
    # Further files that the student writes.
    files: tuple[PythonFile, ...] = ()
    # The reference's imports, helpers, classes and variables that the stub hands out whole.
    given: tuple[Definition, ...] = ()
    # Tests of an imported suite that are not graded.
    left_out: tuple[str, ...] = ()

    @property
    def is_imported(self) -> bool:
        """Whether its checks are an existing test suite, in which each test is an exercise."""
        return any(exercise.test for exercise in self.exercises)

    def __post_init__(self) -> None:
        names = [exercise.name for exercise in self.exercises]
        if repeated := {name for name in names if names.count(name) > 1}:
            raise ValueError(f"exercise `{min(repeated)}` is listed twice")


class CourseConfig(Settings, frozen=True):
    format: Literal[1]
    title: str
    # Teaching order. Assignments that are not listed follow, by name.
    order: tuple[Name, ...] = ()


class SeedFile(Settings, frozen=True):
    format: Literal[1]
    seed: Annotated[str, Meta(min_length=16)]
