"""Run one student's code as a service, whose process is replaced whenever it dies."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from msgspec.structs import replace

from grader.model.config import AssignmentConfig
from grader.protocol import messages
from grader.protocol.messages import Call, EditId, Failure, HelperReply, Reply, Skipped
from grader.protocol.sandbox_config import NOTEBOOK_SHELL, ProcessKind
from grader.sandbox import libraries, usage
from grader.sandbox.link import Ended, Link, start_process
from grader.sandbox.process import Launcher
from grader.source.notebook_text import is_notebook

# After this many top-level statements have ended a process, only those that an exercise needs
# are run; after twice as many, the file is given up.
_LOAD_ACCIDENTS = 3
_MAX_MESSAGES = 50_000
GARBLED = Failure("crash")
# What a round trip may cost a student process, beside the data in it. It is not charged.
ROUND_TRIP_SECONDS = 0.0003


@dataclass
class Budget:
    """The time, restarts and operations that one exercise may still use."""

    per_call: float
    seconds: float
    # How many processes it may end.
    accidents: int = 8
    # Things that a check asks of the student's code, and that the code asks of the check.
    operations: int = 20_000
    callbacks: int = 200_000

    @classmethod
    def of(cls, config: AssignmentConfig) -> Self:
        """Return the full budget that an assignment gives to one exercise."""
        return cls(config.limits.seconds, config.limits.exercise_seconds)

    @property
    def exhaustion(self) -> Failure | None:
        """The failure to report if the time or the restarts have run out, or else None."""
        if self.seconds <= 0:
            return Failure("total time")
        return Failure("not run") if self.accidents <= 0 else None

    @property
    def allowance(self) -> float:
        """The seconds that the next call may take."""
        return min(self.per_call, self.seconds)


@dataclass
class Code:
    """A submission, and what loading it has taught us. Sessions of one student share it."""

    main: str
    sources: dict[str, str]
    files: Mapping[str, bytes] = field(default_factory=dict)
    # The modules to run at the start; by default, the main one.
    modules: list[str] | None = None
    # The libraries that the course's own code imports, which a check may send objects of.
    course_imports: frozenset[str] = frozenset()
    # The folders, other than the work's own, that Python imports from.
    python_path: tuple[str, ...] = ()
    # The files among `sources` that are the instructor's, which a student cannot change.
    given: frozenset[str] = frozenset()
    avoid: dict[tuple[str, int], Failure] = field(default_factory=dict)
    outline: messages.Outline = field(default_factory=messages.Outline)
    # From the first load, which no hidden input can have reached.
    skipped: list[Skipped] | None = None
    unloadable: Failure | None = None
    # If so, its processes look for endless loops. A student's is only once it has timed out.
    may_be_endless: bool = False

    def note_accident(self, failure: Failure) -> None:
        """Learn from what has ended one of its processes."""
        self.may_be_endless |= failure.cause == "time"

    @property
    def loads_in_part(self) -> bool:
        """Whether loading it in the isolated run had to leave a statement out."""
        return bool(self.skipped or self.avoid)

    @property
    def loads_only_by_salvage(self) -> bool:
        """Whether Python cannot import it: it is a notebook's cells, or a statement never ends."""
        is_endless = any(failure.cause == "time" for failure in self.avoid.values())
        return is_endless or is_notebook(self.sources[self.main])

    @cached_property
    def imported(self) -> set[str]:
        """The modules of installed packages that the sources import."""
        own = messages.top_names(self.sources, self.python_path)
        found = libraries.imported_by(self.sources.values())
        return {name for name in found if name.partition(".")[0] not in own}


@dataclass
class StandIns:
    """Functions that something else answers, by module."""

    functions: dict[str, list[str]]
    answer: Callable[[Call], HelperReply]
    used: set[str] = field(default_factory=set)

    def __call__(self, call: Call) -> HelperReply:
        if not any(call.function in names for names in self.functions.values()):
            return HelperReply(Reply(failure=Failure("undefined")))
        answer = self.answer(Call(call.function, call.arguments, call.keywords))
        self.used |= {call.function} if answer.reply.is_whole else set()
        return answer


class Session:
    """One student's code, loaded in a process that is started on demand and after each death."""

    def __init__(self, launcher: Launcher, config: AssignmentConfig, code: Code) -> None:
        self.code = code
        self.config = config
        self.stand_ins: StandIns | None = None
        self.edit: EditId | None = None
        # The exercise that is being asked about, which in a notebook decides what a name means.
        self.question = ""
        # The functions of the main module, in the present process.
        self.functions: frozenset[str] = frozenset()
        self.link: Link | None = None
        # Passed to each link: anything that takes longer than this raises TooSlowForNow.
        self.seconds_for_now = math.inf
        # The number of the live connection that the process last heard from.
        self.connection = 0
        self._launcher = launcher

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process. The next question starts a fresh one."""
        link, self.link = self.link, None
        if link:
            link.close()

    @contextmanager
    def altered(self, stand_ins: StandIns | None, edit: EditId | None = None) -> Iterator[None]:
        """Answer with these stand-ins, and with one function changed by this edit."""
        before = self.stand_ins, self.edit
        self.stand_ins, self.edit = stand_ins, edit
        try:
            yield
        finally:
            self.stand_ins, self.edit = before

    def ask(self, calls: Sequence[Call], budget: Budget) -> list[Reply]:
        """Return one reply for each call, in one round trip unless something goes wrong."""
        replies: list[Reply] = []
        if self.edit:
            calls = [replace(call, edit=self.edit) for call in calls]
        while len(replies) < len(calls):
            if budget.exhaustion or not (link := self.start()):
                failure = self.code.unloadable or budget.exhaustion
                return replies + [Reply(failure=failure)] * (len(calls) - len(replies))
            try:
                self._exchange(link, calls[len(replies) :], budget, replies)
            except Ended as ended:
                failure = self.lose(ended.failure, budget)
                # Which call crossed such a limit is a matter of luck, so they all fail.
                if failure.cause in ("disk", "threads"):
                    return [Reply(failure=failure)] * len(calls)
                replies.append(Reply(failure=failure))
        return replies

    def lose(self, failure: Failure, budget: Budget) -> Failure:
        """End the process after an accident, and return a failure that names the limit hit."""
        self.code.note_accident(failure)
        if failure.cause == "time" and budget.seconds < budget.per_call:
            failure = replace(failure, cause="total time")
        budget.seconds -= self.link.spent if self.link else 0
        budget.accidents -= 1
        self.close()
        return failure

    def trace(self, call: Call, seconds: float) -> messages.Traced:
        """Trace a call line by line. The result is empty if the process dies meanwhile."""
        request = messages.Trace(call, seconds, self._stand_in_functions)
        traced = self.converse(request, Budget(seconds, seconds), lambda _: None)
        return traced if isinstance(traced, messages.Traced) else messages.Traced()

    def converse(
        self,
        request: messages.Message,
        budget: Budget,
        answer: Callable[[messages.Response], messages.Message | None],
    ) -> messages.Response | None:
        """Send a request, and answer what comes back. Returns the message that has no answer."""
        message: messages.Message | None = request
        heard = None
        while message and not budget.exhaustion and (link := self.start()):
            link.allow(budget.allowance)
            try:
                link.send(message)
                heard = self.hear(link, budget)
            except Ended:
                break
            budget.seconds -= max(link.spent, ROUND_TRIP_SECONDS)
            message = answer(heard)
        if message:
            self.close()
        return None if message else heard

    @property
    def _stand_in_functions(self) -> dict[str, list[str]]:
        return self.stand_ins.functions if self.stand_ins else {}

    def _exchange(
        self, link: Link, calls: Sequence[Call], budget: Budget, replies: list[Reply]
    ) -> None:
        link.allow(budget.allowance)
        link.send(messages.Calls(list(calls), budget.per_call, self._stand_in_functions))
        for _ in calls:
            reply = self.hear(link, budget)
            if not isinstance(reply, Reply):
                raise Ended(GARBLED)
            # The memory that the process still holds would starve the next function.
            if reply.failure and reply.failure.builtin == "MemoryError":
                raise Ended(reply.failure)
            replies.append(reply)
            budget.seconds -= link.spent
            link.allow(budget.allowance)
        link.inspect_resources()

    def hear(self, link: Link, budget: Budget) -> messages.Response:
        """Return the next message, after answering any calls to stand-ins that come first."""
        while isinstance(message := link.receive(), messages.HelperCall) and self.stand_ins:
            budget.callbacks -= 1
            if budget.callbacks < 0:
                raise Ended(Failure("operations"))
            link.inspect()
            link.send(self.stand_ins(message.call))
        return message

    def start(self) -> Link | None:
        """Load the code, leaving out each top-level statement that ends its process."""
        code = self.code
        while not self.link and not code.unloadable:
            kind = ProcessKind(libraries_to_share(self.config, code))
            self.link = start_process(self._launcher, kind, code.files, self.config.limits)
            progress: list[messages.Running] = []
            try:
                self._load(self.link, progress)
            except Ended as ended:
                self.close()
                self._note_load_failure(ended.failure, progress[-1] if progress else None)
        return self.link

    def _note_load_failure(self, failure: Failure, culprit: messages.Running | None) -> None:
        self.code.note_accident(failure)
        avoid = self.code.avoid
        if not culprit or (culprit.file, culprit.position) in avoid:
            self.code.unloadable = failure
            return
        if not failure.line:
            failure = replace(failure, file=culprit.file, line=culprit.line)
        avoid[culprit.file, culprit.position] = failure
        if len(avoid) > 2 * _LOAD_ACCIDENTS:
            self.code.unloadable = failure

    def _load(self, link: Link, progress: list[messages.Running]) -> None:
        code, limits = self.code, self.config.limits
        link.send(load_request(self.config, code))
        link.await_ready()
        link.seconds_for_now = self.seconds_for_now
        remaining = 3 * limits.seconds
        link.allow(remaining)
        if isinstance(outline := link.receive(), messages.Outline):
            code.outline = outline
        while len(progress) < _MAX_MESSAGES:
            remaining -= link.spent
            link.allow(min(limits.seconds, remaining))
            match link.receive():
                case messages.Running() as statement:
                    progress.append(statement)
                case Reply(failure=Failure() as failure):
                    raise Ended(failure)
                case messages.Loaded(skipped, functions):
                    link.inspect_resources()
                    usage.note("seconds", limits.seconds - remaining / 3)
                    self.functions = functions
                    code.skipped = skipped if code.skipped is None else code.skipped
                    return
                case _:
                    break
        raise Ended(GARBLED)


def libraries_to_share(config: AssignmentConfig, code: Code) -> tuple[str, ...]:
    """Return the libraries that this code's process should find imported by its fork server."""
    return libraries.for_server(
        libraries.permitted(code.imported, config.imports),
        [*libraries.permitted(code.course_imports, config.imports), *_shell_for(config)],
    )


def _shell_for(config: AssignmentConfig) -> list[str]:
    return [NOTEBOOK_SHELL] if config.in_ipython else []


def load_request(config: AssignmentConfig, code: Code) -> messages.Load:
    """Return the message that gives a student process its code, and the assignment's rules."""
    exercises = frozenset(name for exercise in config.exercises for name in exercise.definitions)
    needed = None
    if len(code.avoid) >= _LOAD_ACCIDENTS:
        needed = set(exercises).union(*map(code.outline.reach, exercises))
    forbidden = (exercise.forbid_names for exercise in config.exercises)
    wanted = libraries.permitted(code.imported | code.course_imports, config.imports)
    return messages.Load(
        main=code.main,
        sources=code.sources,
        modules=[code.main] if code.modules is None else code.modules,
        python_path=code.python_path,
        preload=[*wanted, *_shell_for(config)],
        allow=config.imports.allow,
        forbid=config.imports.forbid,
        forbidden_names=frozenset(config.forbid_names).union(*forbidden),
        avoid=code.avoid,
        exercises=exercises,
        needed=needed,
        has_shell=config.in_ipython,
        watches_loops=code.may_be_endless,
        seconds=config.limits.seconds,
        answer_bytes=config.limits.answer_mb << 20,
    )
