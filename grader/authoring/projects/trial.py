"""Take the solution through a project's tests, and write the assignment's settings from that."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any

import yaml
from msgspec.structs import asdict, replace

from grader.authoring.handout import handout_without_engine
from grader.authoring.projects.project import Project
from grader.authoring.projects.weak_tests import passes_without_solution, weak_tests
from grader.errors import UserError
from grader.grading.faults import limit_exceeded
from grader.grading.plain_run import PlainOutcome, PlainRun
from grader.grading.plain_suite import describe_verdict
from grader.grading.provable import fit_to_solution, seconds_for, unprovable_tests
from grader.grading.reference import Reference
from grader.grading.setup import prepare_grading
from grader.model.config import Exercise, Limits
from grader.model.course import Course
from grader.protocol.case_ids import function_of, split_file
from grader.protocol.messages import Decorators, Tested
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy
from grader.sandbox.process import Launcher

# What a limit is raised to, if the solution runs into it.
_GENEROUS: dict[str, float] = {"seconds": 30, "memory_mb": 2048, "disk_mb": 256, "answer_mb": 64}


@dataclass
class Trial:
    """What came of taking the solution through the tests. Tests are named as in `Exercise.test`."""

    exercises: list[Exercise] = field(default_factory=list)
    # Why each test fails on the solution, or each file of tests cannot be imported with it.
    refused: dict[str, str] = field(default_factory=dict)
    # Why each other test cannot be proved.
    unprovable: dict[str, str] = field(default_factory=dict)
    # Those that pytest skips, or expects to fail.
    switched_off: list[str] = field(default_factory=list)
    raised_limits: dict[str, float] = field(default_factory=dict)
    plugins: tuple[str, ...] = ()
    run_in: str | None = None
    buffer_output: bool = False
    # The limits that the solution ran into.
    exceeded: set[str] = field(default_factory=set)
    # The tests that no wrong variant of the solution fails.
    weak: list[str] = field(default_factory=list)
    # For each graded test that has any of gradescope-utils' decorators, what they say.
    decorators: dict[str, Decorators] = field(default_factory=dict)


class Refused(UserError):
    """Some tests fail on the solution."""

    def __init__(self, reasons: dict[str, str]) -> None:
        self.reasons = reasons
        super().__init__(
            "nothing was imported, since these tests cannot be graded:" + listed(reasons),
            "Change them, or pass --leave-out-refused to import the others.",
        )


@dataclass(frozen=True)
class Choices:
    """What the instructor asks of an import."""

    # Students may see every test.
    public: bool = False
    # Tests that fail on the solution are left out, and do not stop the import.
    leave_out: bool = False
    # The starter is meant to pass the tests already.
    refactoring: bool = False


@dataclass(frozen=True)
class Draft:
    """An assignment that is being imported, in a course of its own."""

    course: Course
    name: str
    project: Project
    choices: Choices


def try_suite(draft: Draft) -> Trial:
    """Write the draft's assignment.yaml, and prove that it can then be graded and released."""
    with ExitStack() as stack:
        limits: dict[str, float] = {}
        while True:  # a limit that is raised may let the solution go on to meet another
            launcher = stack.enter_context(_launcher_with(draft, limits))
            trial = _try(draft, launcher, limits.keys())
            if trial.exceeded <= limits.keys():
                break
            limits |= {limit: _GENEROUS[limit] for limit in trial.exceeded}
        if (trial.refused and not draft.choices.leave_out) or not trial.exercises:
            raise Refused(trial.refused or {"(none)": "there is no test that runs"})
        _write_settings(draft, trial)
        assignment = draft.course.assignment(draft.name)
        reference = stack.enter_context(Reference(draft.course, assignment, launcher))
        handout_without_engine(reference, stack.enter_context(prepare_grading(reference)))
    return trial


def listed(reasons: dict[str, str]) -> str:
    """Return a line for each reason, with the tests that it holds for."""
    tests = defaultdict(list)
    for test, reason in reasons.items():
        tests[reason].append(test)
    return "".join(f"\n  {', '.join(names)}: {reason}" for reason, names in tests.items())


def _launcher_with(draft: Draft, limits: dict[str, float]) -> closing[Launcher]:
    """Write settings that have these limits, and start a launcher that enforces them."""
    # The tests are not known until pytest has listed them.
    placeholder = Exercise("unknown", 1, test="unknown")
    _write_settings(draft, Trial([placeholder], raised_limits=limits))
    assignment = draft.course.assignment(draft.name)
    return closing(launcher_for(make_policy(draft.course, assignment, "optional")))


def _try(draft: Draft, launcher: Launcher, raised: Collection[str]) -> Trial:
    with Reference(draft.course, draft.course.assignment(draft.name), launcher) as reference:
        assignment = reference.assignment
        first = fit_to_solution(reference)
        # A second run shows what passes only by luck.
        solution = reference.code(reference.sources)
        second = PlainRun(launcher, assignment, reference.hidden_file, solution).run()
        trial = _verdicts(draft, first, second)
        is_settled = draft.choices.leave_out or not trial.refused
        if trial.exercises and is_settled and trial.exceeded <= set(raised):
            assignment.adjust(exercises=tuple(trial.exercises))
            _try_wrong_variants(reference, trial, first)
    needed = replace(assignment.config.limits, seconds=max(Limits().seconds, seconds_for(first)))
    defaults = asdict(Limits())
    trial.raised_limits = {
        key: value for key, value in asdict(needed).items() if value != defaults[key]
    }
    config = assignment.config
    trial.plugins, trial.run_in = config.plugins, config.run_in
    trial.buffer_output = config.buffer_output
    return trial


def _try_wrong_variants(reference: Reference, trial: Trial, outcome: PlainOutcome) -> None:
    """Find which of the trial's tests can fail at all, and which can be proved."""
    graded = {exercise.test for exercise in trial.exercises}
    ids = [id for id in outcome.verdicts if function_of(id) in graded and outcome.passed(id)]
    trial.weak = weak_tests(reference, ids, outcome.slowest)
    if len(trial.weak) == len(graded) and passes_without_solution(reference, ids, outcome.slowest):
        assignment = reference.assignment
        if assignment.project:
            files = ", ".join(f"`{name}`" for name in assignment.filenames)
            problem = f"the tests never use {files}, so that everyone would get full marks"
            raise UserError(problem, "Name the files that they test with --student.")
        remedy = "NAME is the module that the tests import."
        raise UserError(f"it never imports `{assignment.name}`", remedy, reference.hidden_file.path)
    faults = unprovable_tests(reference, outcome.slowest)
    trial.unprovable = {fault.test: fault.reason for fault in faults}
    trial.exceeded |= {limit_exceeded(fault.failure) for fault in faults} & {"answer_mb"}
    trial.exercises = [
        replace(exercise, proved=exercise.test not in trial.unprovable)
        for exercise in trial.exercises
    ]


def _verdicts(draft: Draft, first: PlainOutcome, second: PlainOutcome) -> Trial:
    assert first.collected
    trial = Trial()

    def refuse(name: str, problem: str, tested: Tested) -> None:
        place = f" (at line {tested.test_line})" if tested.test_line else ""
        trial.refused[name] = f"{problem}: {describe_verdict(tested)}{place}"
        trial.exceeded |= set(filter(None, [limit_exceeded(tested.failure)]))

    obstacles = {tested.id: tested for tested in first.collected.broken_files}
    if first.collected.obstacle:
        obstacles = dict.fromkeys(draft.project.tests, first.collected.obstacle)
    for file, obstacle in obstacles.items():
        refuse(file, "cannot be imported", obstacle)
    passed: Counter[str] = Counter()
    decorated: dict[str, Decorators] = {}
    for case in first.collected.cases:
        test, tested = function_of(case.id), first.verdicts[case.id]
        if tested.verdict == "failed":
            refuse(test, "fails on the solution", tested)
        elif tested.verdict == "passed" and not second.passed(case.id):
            trial.refused.setdefault(test, "passed on the solution once, and then failed")
        passed[test] += tested.verdict == "passed"
        if case.decorators:
            decorated[test] = case.decorators
            if (case.decorators.out_of or 0) < 0:
                trial.refused[test] = "its weight is negative"
    sound = [test for test in passed if test not in trial.refused]
    trial.switched_off = [test for test in sound if not passed[test]]
    graded = {test: passed[test] for test in sound if passed[test]}
    trial.decorators = {test: decorated[test] for test in graded if test in decorated}
    trial.exercises = _exercises(draft, graded, decorated)
    return trial


def _exercises(
    draft: Draft, cases: dict[str, int], decorated: dict[str, Decorators]
) -> list[Exercise]:
    """Return an exercise for each test. `cases` says how many of its cases the solution passes."""
    project, exercises = draft.project, []
    decorators = {test: decorated.get(test, Decorators()) for test in cases}
    names = _exercise_names(list(cases))
    for test in sorted(cases, key=lambda test: _position(decorators[test].number)):
        file, function = split_file(test)
        file = file or next(iter(project.tests))
        # In a suite that was written for Gradescope, only a weight gives points.
        points = (decorators[test].out_of or 0) if decorated else cases[test]
        points = project.points.get(f"{file}::{function}", points)
        is_shown = draft.choices.public or file in project.public
        is_secret = decorators[test].is_secret or f"{file}::{function}" in project.secret
        is_public = is_shown and not (is_secret or file in project.never_public)
        exercises.append(Exercise(names[test], points, test=test, public=is_public))
    return exercises


def _exercise_names(tests: list[str]) -> dict[str, str]:
    """Name each test by its function, with its class and file in front as far as others clash."""
    endings = {}
    for test in tests:
        parts = test.replace(".py::", "::").replace("/", "::").split("::")
        joined = ("_".join(parts[start:]) for start in reversed(range(len(parts))))
        endings[test] = [re.sub(r"\W|^(?=\d)", "_", ending) for ending in joined]
    uses = Counter(ending for own in endings.values() for ending in own)
    return {
        test: next((ending for ending in own if uses[ending] == 1), own[-1])
        for test, own in endings.items()
    }


def _position(number: str) -> tuple[bool, list[str | int]]:
    """Return a key that sorts 1.2 before 1.10, and a test without a number last."""
    parts = re.split(r"(\d+)", number)
    return not number, [int(part) if part.isdecimal() else part for part in parts]


def _write_settings(draft: Draft, trial: Trial) -> None:
    fields = ("name", "points", "public", "test", "proved")
    layout = draft.project.layout(draft.name)
    if layout:
        tests = tuple(name for name in layout.tests if name not in trial.refused)
        layout = replace(layout, tests=tests)
    left_out = [*trial.refused, *trial.switched_off]
    settings: dict[str, Any] = {
        "format": 2,
        "title": draft.name,
        "project": layout and {key: value for key, value in asdict(layout).items() if value},
        "limits": trial.raised_limits,
        "plugins": trial.plugins,
        "run_in": trial.run_in,
        "buffer_output": trial.buffer_output,
        "refactoring": draft.choices.refactoring,
        "exercises": [
            {key: getattr(exercise, key) for key in fields} for exercise in trial.exercises
        ],
        "left_out": [test for test in left_out if test not in draft.project.tests],
    }
    stated = {key: value for key, value in settings.items() if value}
    text = yaml.safe_dump(stated, sort_keys=False, allow_unicode=True)
    (draft.course.exercises / draft.name / "assignment.yaml").write_text(text, encoding="utf-8")
