"""Prove that an assignment is sound: right work gets full marks, and wrong work does not."""

import ast
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from grader.authoring.leaks import find_leaks, starter_passes
from grader.authoring.mutants.equivalents import read_equivalents
from grader.authoring.mutants.making import mutants_of
from grader.authoring.mutants.mutant import Mutant
from grader.authoring.mutants.trial import Trial
from grader.authoring.stubs import drifted_stubs
from grader.diagnosis.general.evidence import Evidence
from grader.diagnosis.general.matching import match
from grader.diagnosis.recording import AnswerKeyCache
from grader.errors import UserError
from grader.files import read_files
from grader.grading.cases import CaseResult
from grader.grading.course_code import functions_in
from grader.grading.faults import UnsoundChecks
from grader.grading.isolated.suite import Suite
from grader.grading.known_mistakes import loses_marks, observed
from grader.grading.marks import marks_for
from grader.grading.method_marks import MethodMarks
from grader.grading.prepared import Grading
from grader.grading.reference import Reference
from grader.grading.setup import grading_with_checks_only, reasons_for_lost_marks
from grader.grading.submission import mark_checked_exercises
from grader.grading.unstated_effects import exercises_with_effects
from grader.model.course import Assignment, Course
from grader.progress import Step, step
from grader.reports.assets import page_assets
from grader.reports.statement import statement_html
from grader.sandbox.launch import launcher_for
from grader.sandbox.policy import make_policy


@dataclass(frozen=True)
class Proof:
    """A claim about an assignment, which holds unless there are objections."""

    claim: str
    objections: list[str]
    # What would make the claim stronger. It does not keep the assignment from passing.
    advice: list[str] = field(default_factory=list)


def verify(course: Course, assignment: Assignment, other_seeds: int = 2) -> Iterator[Proof]:
    """Yield each claim about an assignment, as soon as it has been tried."""
    drift = [f"Run `statgrade stubs {assignment.name}`."] * bool(drifted_stubs(course, assignment))
    if not assignment.rules.has_plain_run:
        yield Proof("the stub is the one that the reference generates", drift)
    others = [course.exercises / name for name in course.names if name != assignment.name]
    files = {
        name: content
        for name, content in read_files(course.exercises, course.root).items()
        if not any((course.root / name).is_relative_to(other) for other in others)
    }
    leaks = find_leaks(course, assignment, files)
    yield Proof("nothing under exercises/ gives a solution away", leaks)

    launcher = launcher_for(make_policy(course, assignment, "optional"))
    with (
        step("running the checks on the reference") as activity,
        closing(launcher),
        Reference(course, assignment, launcher) as reference,
    ):
        verifier = _Verifier(reference, activity)
        verifier.require_readable()
        yield Proof("the public checks and examples are sound", verifier.public())
        own = list(verifier.verdicts(course.seed))
        yield from own
        if not other_seeds or len(own) == 1 or not assignment.rules.has_authored_checks:
            return
        known = {objection for proof in own for objection in proof.objections}
        new = [
            f"With other seed {number}: {objection}"
            for number in range(1, other_seeds + 1)
            for proof in verifier.verdicts(f"{course.seed} {number}", f"other seed {number}: ")
            for objection in proof.objections
            if objection not in known
        ]
        yield Proof(f"these verdicts hold on {other_seeds} other seeds", new)


class _Verifier:
    def __init__(self, reference: Reference, activity: Step) -> None:
        self._reference = reference
        self._activity = activity
        self._course, self._assignment = reference.course, reference.assignment
        self._key_cache = AnswerKeyCache(reference, None)
        self._checked = self._assignment.checked
        self._is_imported = not self._assignment.rules.has_authored_checks
        self._solution = self._course.main_solution(self._assignment)
        self._alternatives = self._course.alternatives(self._assignment.name)
        self._gradings: dict[str, Grading] = {}
        self._mutants: list[Mutant] | None = None

    def require_readable(self) -> None:
        """Name at once all that is left of an exercise that has gone, or is misspelt."""
        problems = []
        readers: list[Callable[[], object]] = [
            lambda: self._hidden(self._course.seed),
            lambda: self._key_cache.public,
            lambda: self._reference.catalogue,
            lambda: statement_html(self._assignment, page_assets(self._key_cache)),
        ]
        for read in readers:
            try:
                read()
            except UnsoundChecks:
                continue  # these are objections to a claim, and are listed under it
            except UserError as error:
                problems.append(str(error))
        if problems:
            raise UserError("\n".join(dict.fromkeys(problems)))

    def public(self) -> list[str]:
        self._activity.text = "trying the public checks"
        try:
            suite = self._key_cache.public
        except UnsoundChecks as unsound:
            return list(map(str, unsound.faults))
        if self._is_imported:
            return []
        if bare := [
            f"`{name}` has no public check." for name in self._checked if not suite.cases(name)
        ]:
            return bare
        grading = Grading(self._assignment, self._assignment.rules, self._reference.launcher, suite)
        objections = [
            each for file in self._alternatives for each in self._shortfalls(grading, file)
        ]
        return objections + [each for name in self._checked for each in self._unexposed(name)]

    def verdicts(self, seed: str, label: str = "") -> Iterator[Proof]:
        """Yield the claims about the hidden checks. `label` goes before each word of progress."""
        self._activity.text = f"{label}marking the reference and the stub"
        claim = "the reference gets full marks, and the stub " + (
            "less" if self._is_imported else "none"
        )
        try:
            grading = self._hidden(seed)
        except UnsoundChecks as unsound:
            yield Proof(claim, list(map(str, unsound.faults)))
            return
        yield Proof(claim, self._shortfalls(grading, self._solution) + self._stub_marks(grading))
        if names := exercises_with_effects(grading.suite):
            yield self._effects(names)
        self._activity.text = f"{label}marking the other solutions"
        objections = [
            each for file in self._alternatives for each in self._shortfalls(grading, file)
        ]
        claim = f"{len(self._alternatives)} other solutions get full marks"
        yield Proof(claim, objections, self._variety())
        if not self._is_imported:
            self._activity.text = f"{label}marking the mistakes"
            yield self._mistakes(grading.suite)
        yield self._mutation(grading, label)

    def _effects(self, names: list[str]) -> Proof:
        """Say, of each exercise that has effects beside its value, whether they count."""
        rules = {name: self._reference.answer_rules.effects(name) for name in names}
        outcomes = ", ".join(f"{rule or 'undecided'} in `{name}`" for name, rule in rules.items())
        advice = [
            f"Work on `{name}` that differs only there will wait for you. Give it"
            " `effects: required` or `effects: optional`, which its stub then states."
            for name, rule in rules.items()
            if not rule
        ]
        return Proof(f"effects beside a returned value are {outcomes}", [], advice)

    def _hidden(self, seed: str) -> Grading:
        if seed not in self._gradings:
            self._gradings[seed] = grading_with_checks_only(self._reference, seed)
        return self._gradings[seed]

    def _unexposed(self, name: str) -> Iterator[str]:
        key = self._key_cache.exercise(name)
        behaviours = {each.id: each.objections for each in key.behaviours}
        recordings = {each.id: each for each in key.mistakes}
        for id in dict.fromkeys([*recordings, *behaviours]):
            found = None
            if recording := recordings.get(id):
                evidence = Evidence.gather(
                    name, key, self._reference.answer_rules, recording.replies
                )
                found = (named := match(evidence, key.mistakes)) and named.id
            if not found and any(behaviours.get(id, {}).values()):
                found = next(other for other in behaviours if behaviours[other] == behaviours[id])
            if not found:
                yield f"No public example gets a wrong answer from {name}/{id}."
            elif found != id:
                yield f"No public example tells {name}/{id} from {found}."

    def _shortfalls(self, grading: Grading, solution: Path) -> list[str]:
        where = solution.relative_to(self._course.root).as_posix()
        return [
            f"{where} {problem}"
            for problem in reasons_for_lost_marks(grading, self._reference.other_solution(solution))
        ]

    def _stub_marks(self, grading: Grading) -> list[str]:
        if not self._assignment.stub.exists():
            return []
        if self._is_imported:
            passes_all = starter_passes(self._reference, grading)
            return ["The stub passes every test."] if passes_all else []
        with grading.session(self._reference.other_solution(self._assignment.folder)) as session:
            marked = mark_checked_exercises(grading, session, self._checked)
        earning = (name for name in self._checked if marked[name].marks.score)
        return [f"The stub earns marks for `{name}`." for name in earning]

    def _variety(self) -> list[str]:
        """Advise an author whose other solutions are too few, or too alike, to show much."""
        folder = f"reference/alternatives/{self._assignment.name}/"
        is_short = len(self._alternatives) < 2 and not self._is_imported
        is_short &= not self._assignment.rules.has_notebook_questions
        advice = []
        if is_short:
            advice.append(f"Two other solutions in {folder} would show that the checks are fair.")
        earlier = {self._solution: self._bodies(self._solution)}
        for file in self._alternatives:
            bodies = self._bodies(file)
            for other, theirs in earlier.items():
                same = [name for name in bodies if bodies[name] == theirs.get(name)]
                if 2 * len(same) > len(bodies):
                    advice.append(f"{folder}{file.name} is mostly a copy of {other.name}.")
            earlier[file] = bodies
        return advice

    def _bodies(self, solution: Path) -> dict[str, list[str]]:
        """The statements of each function and method that an exercise asks for."""
        sources = self._reference.other_solution(solution).sources
        trees = (ast.parse(sources[name[:-3]]) for name in self._assignment.filenames)
        return {
            name: list(map(ast.dump, node.body[bool(ast.get_docstring(node)) :]))
            for tree in trees
            for name, node in functions_in(tree).items()
            if not {name, name.partition(".")[0]}.isdisjoint(self._checked)
        }

    def _mistakes(self, suite: Suite) -> Proof:
        mistakes = self._reference.catalogue
        objections = [
            f"{each.exercise}/{each.id} gets full marks."
            for each in mistakes
            if not loses_marks(each, self._reference, suite)
        ]
        claim = f"each catalogued mistake loses marks ({len(mistakes)} in all)"
        if credited := sum(bool(each.credit) for each in mistakes):
            claim += f"; method marks for {credited} lower none and make none full"
        return Proof(claim, objections + self._unsound_credits(suite))

    def _unsound_credits(self, suite: Suite) -> list[str]:
        method_marks = MethodMarks(self._reference, suite)
        credited = [each for each in self._reference.catalogue if each.credit]
        objections = []
        for mistake in credited:
            name, label = mistake.exercise, f"{mistake.exercise}/{mistake.id}"
            failed = observed(mistake, self._reference, suite)
            results = {
                case: CaseResult(AssertionError() if case in failed else None)
                for case in suite.cases(name)
            }
            found = list(method_marks.credits(name, failed))
            points = self._assignment.exercises[name].points
            before, after = (marks_for(points, results, credits).score for credits in ((), found))
            if failed and points and not before <= after < points:
                objections.append(f"Method marks take {label} from {before:g} to {after:g}.")
            if mistake.id not in {each.mistake for each in found}:
                objections.append(f"{label} gives no wrong answer by which to earn its credit.")
        return objections

    def _mutation(self, grading: Grading, label: str) -> Proof:
        file = self._course.equivalents(self._assignment.name)
        equivalent = read_equivalents(file)
        if self._mutants is None:
            self._mutants = list(mutants_of(self._reference, grading.suite.rehearsal))
        caught, survivors = 0, []
        with grading.session(self._reference.other_solution(self._solution)) as session:
            trial = Trial(self._reference, grading, session)
            mutants = list(filter(trial.covers, self._mutants))
            to_try = [mutant for mutant in mutants if mutant.name not in equivalent]
            for number, mutant in enumerate(to_try, start=1):
                self._activity.text = f"{label}mutant {number} of {len(to_try)}"
                verdict = trial.verdict(mutant)
                if verdict == "caught":
                    caught += 1
                elif verdict == "survives":
                    survivors.append(mutant)
        declared = len(mutants) - len(to_try)
        # The suite is as its author left it, so the count is only for their information.
        if self._is_imported:
            claim = (
                f"{caught + declared} of {caught + declared + len(survivors)} mutants lose marks"
            )
            return Proof(claim, [], self._tests_left_out())
        stale = sorted(equivalent - {mutant.name for mutant in mutants})
        objections = [mutant.report() for mutant in survivors]
        objections += [
            f"{file.name} declares a mutant that does not exist: {text}" for _, text in stale
        ]
        claim = f"{caught + len(survivors)} mutants lose marks ({declared} declared equivalent)"
        advice = ["No mutant could be made, so this shows nothing. Add mistakes of your own."]
        return Proof(claim, objections, [] if mutants else advice)

    def _tests_left_out(self) -> list[str]:
        exercises = self._assignment.config.exercises
        unproved = sum(exercise.proved is False for exercise in exercises)
        if not unproved:
            return []
        return [
            "The mutants were tried only on the proved tests:"
            f" {len(exercises) - unproved} of {len(exercises)}."
        ]
