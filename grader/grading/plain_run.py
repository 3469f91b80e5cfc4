"""The plain run: real pytest in the student's confined process, on a fresh copy of the project.

It imitates nothing, so its verdicts are those of the course's own tool. It also holds the tests,
so all that it says may be forged, and may quote them.
"""

import math
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.grading.check_file import CheckFile
from grader.grading.plain_project import project_files
from grader.grading.requirements import installed_plugins
from grader.model.course import Assignment
from grader.progress import step
from grader.protocol.case_ids import function_of
from grader.protocol.messages import CONTROL_TESTS, Collected, Failure, Proceed, RunTests, Tested
from grader.protocol.sandbox_config import ProcessKind
from grader.sandbox.link import Ended, Link, start_process
from grader.sandbox.process import Launcher
from grader.sandbox.session import GARBLED, Code, libraries_to_share, load_request

# After this many of one test's cases have each ended a process, its other cases are not run.
_MAX_ACCIDENTS = 8
_NOT_RUN = Failure("not run")


@dataclass
class PlainOutcome:
    """What pytest said of some code, in as many processes as that took."""

    # By case id. A case that pytest did not find has none.
    verdicts: dict[str, Tested] = field(default_factory=dict)
    # The cases that ended their process, by a hang, a crash or another limit.
    accidents: set[str] = field(default_factory=set)
    # What the first process found.
    collected: Collected | None = None
    # The signs of tampering. Each completes "The code ...".
    signs: set[str] = field(default_factory=set)
    # The seconds that the longest case, or the importing of the tests, took.
    slowest: float = 0

    @property
    def finished(self) -> list[str]:
        """The cases that ran to their end, in the order in which they ran."""
        ran = (id for id, tested in self.verdicts.items() if tested.failure != _NOT_RUN)
        return [id for id in ran if id not in self.accidents]

    @property
    def was_split(self) -> bool:
        """Whether an accident came between two finished cases, so that they shared no process."""
        order, finished = list(self.verdicts), self.finished
        between = order[order.index(finished[0]) : order.index(finished[-1])] if finished else []
        return not self.accidents.isdisjoint(between)

    def passed(self, case_id: str) -> bool:
        """Tell whether pytest passed a case. To skip it is not to pass it."""
        return case_id in self.verdicts and self.verdicts[case_id].verdict == "passed"

    @property
    def scores(self) -> dict[str, float]:
        """What each case that called `set_score` gave to it."""
        return {
            id: tested.score for id, tested in self.verdicts.items() if tested.score is not None
        }

    def earns(self, case_id: str) -> bool:
        """Tell whether a case passed, or else set a score above zero."""
        tested = self.verdicts.get(case_id)
        return self.passed(case_id) or bool(tested and (tested.score or 0) > 0)

    def note_case(self, tested: Tested, *, has_ended: bool) -> None:
        """Take down a case's verdict, and whether the case ended its process."""
        self.verdicts[tested.id] = tested
        self.signs.update(tested.signs)
        if has_ended:
            self.accidents.add(tested.id)

    def note_control(self, tested: Tested, case_ids: list[str], *, has_ended: bool) -> None:
        """Take down the verdict of a control test, which runs around these cases and must fail."""
        self.signs.update(tested.signs)
        if has_ended or tested.verdict != "failed":
            self.signs.add("keeps a test that must fail from failing")
        if has_ended:  # a new process would end in the same way, so the cases that are left fail
            self.verdicts |= {id: tested for id in case_ids if id not in self.verdicts}


@dataclass(frozen=True)
class PlainRun:
    """One way of running a file of tests on one student's code."""

    launcher: Launcher
    assignment: Assignment
    tests: CheckFile
    code: Code
    # The cases, or the whole tests, after which to look for tampering.
    watched: frozenset[str] = frozenset()
    # To salvage the code: the names that the solution defines, by module.
    salvage: dict[str, list[str]] | None = None
    # Any case that takes longer than this raises TooSlowForNow.
    seconds_for_now: float = math.inf
    # Give up at the first accident, where the other verdicts would then be of no use.
    stops_at_an_accident: bool = False
    # Hold even unconfined code to `processes: 0`, so that an import on a Mac learns of the need.
    tests_need_for_processes: bool = False

    def run(self, case_ids: list[str] | None = None) -> PlainOutcome:
        """Run these cases, or all. One that ends its process fails, and costs the rest nothing."""
        outcome = self._run_with_restarts(case_ids, stops=self.stops_at_an_accident)
        # A case may depend on what earlier ones left behind, which a new process has lost.
        if outcome.was_split:
            together = self._run_with_restarts(outcome.finished, stops=True)
            outcome.signs |= together.signs
            if not together.accidents:
                outcome.verdicts |= together.verdicts
        return outcome

    def _run_with_restarts(self, case_ids: list[str] | None, *, stops: bool) -> PlainOutcome:
        """Run each case once. After an accident, stop or go on in a new process."""
        outcome = PlainOutcome()
        while case_ids is None or case_ids:
            with closing(self._start(case_ids)) as link:
                case_ids = self._follow(link, case_ids, outcome)
            if outcome.accidents and stops:
                break
            accidents = Counter(map(function_of, outcome.accidents))
            for id in case_ids:
                if accidents[function_of(id)] >= _MAX_ACCIDENTS:
                    outcome.verdicts[id] = Tested(id, "failed", _NOT_RUN)
            case_ids = [id for id in case_ids if id not in outcome.verdicts]
        return outcome

    def _start(self, case_ids: list[str] | None) -> Link:
        config, code = self.assignment.config, self.code
        plugins = installed_plugins(config.plugins)
        plugin_modules = [plugin.partition(":")[0] for plugin in plugins]
        libraries = (*libraries_to_share(config, code), *plugin_modules)
        kind = ProcessKind(libraries, is_plain=True, processes=config.limits.processes)
        files = project_files(self.assignment, self.tests, code)
        hidden = {*self.tests.tests, *self.tests.support}
        sources = {
            key: text for key, text in code.sources.items() if f"{key}.py" in files.keys() - hidden
        }
        request = RunTests(
            files=list(self.tests.tests),
            is_project=bool(config.project),
            settings=config.project.pytest_settings if config.project else None,
            run_in=config.run_in,
            buffer_output=config.buffer_output,
            refuses_processes=self.tests_need_for_processes and not kind.processes,
            cases=case_ids,
            load=replace(load_request(config, code), sources=sources),
            plugins=plugins,
            salvage=self.salvage,
            watched=self.watched,
            hidden_files=sorted(hidden),
            seconds=config.limits.exercise_seconds,
        )
        link = start_process(self.launcher, kind, files, config.limits)
        link.send(request)
        return link

    def _follow(self, link: Link, case_ids: list[str] | None, outcome: PlainOutcome) -> list[str]:
        """Take down one process's verdicts. Return the cases that it did not get to."""
        link.await_ready()
        link.seconds_for_now = self.seconds_for_now
        collected = self._collection(link, outcome)
        outcome.collected = outcome.collected or collected
        if collected.obstacle:
            outcome.verdicts |= {id: replace(collected.obstacle, id=id) for id in case_ids or ()}
            return []
        broken = {tested.id: tested for tested in collected.broken_files}
        for id in case_ids or ():
            if obstacle := broken.get(self.tests.file_of(id)):
                outcome.verdicts[id] = replace(obstacle, id=id)
        found = dict.fromkeys(case.id for case in collected.cases)
        wanted = found.keys() if case_ids is None else set(case_ids)
        order = [id for id in found if id in wanted]
        controls = CONTROL_TESTS if self.watched else ()
        total = len(outcome.verdicts) + len(order)
        for id in (*controls, *order, *controls):
            with step(f"test {min(len(outcome.verdicts) + 1, total)} of {total}"):
                tested, has_ended = self._verdict(link, id, outcome)
            if id in controls:
                outcome.note_control(tested, order, has_ended=has_ended)
            else:
                outcome.note_case(tested, has_ended=has_ended)
            if has_ended:
                break
        return [id for id in order if id not in outcome.verdicts]

    def _collection(self, link: Link, outcome: PlainOutcome) -> Collected:
        try:
            message = self._next_message(link, outcome)
        except Ended as ended:
            message = ended.failure
            self.code.note_accident(message)
        if isinstance(message, Collected):
            return message
        failure = message if isinstance(message, Failure) else GARBLED
        return Collected([], obstacle=Tested("", "failed", failure, is_import_failure=True))

    def _verdict(self, link: Link, case_id: str, outcome: PlainOutcome) -> tuple[Tested, bool]:
        """Return a case's verdict, and whether its process can go no further."""
        try:
            message = self._next_message(link, outcome)
            link.inspect_resources()
        except Ended as ended:
            self.code.note_accident(ended.failure)
            return Tested(case_id, "failed", ended.failure), True
        if not (isinstance(message, Tested) and message.id == case_id):
            return Tested(case_id, "failed", GARBLED), True
        # What a hog still holds on to would starve the next test.
        if message.failure and message.failure.builtin == "MemoryError":
            return message, True
        link.send(Proceed())
        return message, False

    def _next_message(self, link: Link, outcome: PlainOutcome) -> object:
        link.allow(self.assignment.config.limits.exercise_seconds)
        message = link.receive()
        outcome.slowest = max(outcome.slowest, link.spent)
        return message
