"""One student's code as a service that outlasts its accidents: a dead process is replaced."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from msgspec.structs import replace

from grader.model.config import AssignmentConfig
from grader.protocol import messages
from grader.protocol.messages import Call, Failure, Reply, Skipped
from grader.sandbox.link import Ended, Link
from grader.sandbox.process import Launcher

# After this many top-level statements have ended a process, only those that an exercise needs
# are run; after twice as many, the file is given up.
_LOAD_ACCIDENTS = 3
_MAX_MESSAGES = 50_000
_GARBLED = Failure("crash")
_IMPORT = re.compile(r"(?:import|from) (\w+)")


@dataclass
class Budget:
    """What one exercise may use. Its second endless call is its last."""

    per_call: float
    seconds: float
    accidents: int = 8

    @classmethod
    def of(cls, config: AssignmentConfig) -> Self:
        return cls(config.limits.seconds, 2 * config.limits.seconds)


@dataclass
class Code:
    """A submission, and what loading it has taught us. Sessions of one student share it."""

    main: str
    sources: dict[str, str]
    files: Mapping[str, bytes] = field(default_factory=dict)
    avoid: dict[tuple[str, int], Failure] = field(default_factory=dict)
    outline: messages.Outline = field(default_factory=messages.Outline)
    # From the first load, which no hidden input can have reached.
    skipped: list[Skipped] | None = None
    unloadable: Failure | None = None

    @cached_property
    def imported(self) -> set[str]:
        """The packages that it seems to import. A miss only costs the student the import's time."""
        return {name for source in self.sources.values() for name in _IMPORT.findall(source)}


@dataclass
class StandIns:
    """Functions that something else answers, by module."""

    functions: dict[str, list[str]]
    answer: Callable[[Call], Reply]
    used: set[str] = field(default_factory=set)

    def __call__(self, call: Call) -> Reply:
        if not any(call.function in names for names in self.functions.values()):
            return Reply(failure=Failure("undefined"))
        self.used.add(call.function)
        reply = self.answer(Call(call.function, call.arguments, call.keywords))
        # An error's text or place could quote the reference.
        failure = reply.failure and Failure("raised", builtin=reply.failure.builtin)
        return Reply(reply.value, failure)


class Session:
    def __init__(
        self, launcher: Launcher, config: AssignmentConfig, code: Code, *, labelled: bool = True
    ) -> None:
        self._labelled = labelled
        self.code = code
        self._launcher = launcher
        self._config = config
        self._stand_ins: StandIns | None = None
        self._link: Link | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """End the process. The next question starts a fresh one."""
        link, self._link = self._link, None
        if link:
            link.close()

    @contextmanager
    def helped_by(self, stand_ins: StandIns | None) -> Iterator[None]:
        self._stand_ins = stand_ins
        try:
            yield
        finally:
            self._stand_ins = None

    def ask(self, calls: Sequence[Call], budget: Budget) -> list[Reply]:
        """One reply for each call, in one round trip unless something goes wrong."""
        replies: list[Reply] = []
        while len(replies) < len(calls):
            link = self.start() if budget.seconds > 0 and budget.accidents > 0 else None
            if link is None:
                failure = self.code.unloadable or Failure(
                    "not run" if budget.seconds > 0 else "time"
                )
                return replies + [Reply(failure=failure)] * (len(calls) - len(replies))
            try:
                self._exchange(link, calls[len(replies) :], budget, replies)
            except Ended as ended:
                budget.seconds -= link.spent
                budget.accidents -= 1
                self.close()
                # Which call crossed the disk limit is a matter of luck, so they all fail.
                if ended.failure.cause == "disk":
                    return [Reply(failure=ended.failure)] * len(calls)
                replies.append(Reply(failure=ended.failure))
        return replies

    def ask_edited(
        self, edit: tuple[str, int], calls: Sequence[Call], budget: Budget
    ) -> list[Reply]:
        return self.ask([replace(call, edit=edit) for call in calls], budget)

    def edits(self, functions: list[str]) -> list[tuple[str, int, int]]:
        if link := self.start():
            link.allow(self._config.limits.seconds)
            link.send(messages.ListEdits(functions))
            try:
                if isinstance(message := self._hear(link), messages.Edits):
                    return message.edits
            except Ended:
                self.close()
        return []

    def _exchange(
        self, link: Link, calls: Sequence[Call], budget: Budget, replies: list[Reply]
    ) -> None:
        link.allow(min(budget.per_call, budget.seconds))
        stand_ins = self._stand_ins.functions if self._stand_ins else {}
        link.send(messages.Calls(list(calls), budget.per_call, stand_ins))
        for _ in calls:
            reply = self._hear(link)
            if not isinstance(reply, Reply):
                raise Ended(_GARBLED)
            # What a hog still holds on to would starve the next function.
            if reply.failure and reply.failure.builtin == "MemoryError":
                raise Ended(reply.failure)
            replies.append(reply)
            budget.seconds -= link.spent
            link.allow(min(budget.per_call, budget.seconds))
        link.inspect_disk()

    def _hear(self, link: Link) -> messages.Response:
        for _ in range(_MAX_MESSAGES):
            message = link.receive()
            if not (isinstance(message, messages.HelperCall) and self._stand_ins):
                return message
            link.send(self._stand_ins(message.call))
        raise Ended(Failure("time"))

    def start(self) -> Link | None:
        """Load the code, leaving out each top-level statement that ends its process."""
        code = self.code
        while not self._link and not code.unloadable:
            process = self._launcher.launch(code.files, "pandas" in code.imported)
            self._link = Link(
                process, self._config.limits, sum(len(each) + 4096 for each in code.files.values())
            )
            progress: list[messages.Running] = []
            try:
                self._load(self._link, progress)
            except Ended as ended:
                self.close()
                self._learn(ended.failure, progress[-1] if progress else None)
        return self._link

    def _learn(self, failure: Failure, culprit: messages.Running | None) -> None:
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
        code, limits, imports = self.code, self._config.limits, self._config.imports
        exercises = frozenset(each.name for each in self._config.exercises)
        needed = None
        if len(code.avoid) >= _LOAD_ACCIDENTS:
            needed = set(exercises).union(*map(code.outline.reach, exercises))
        link.send(
            messages.Load(
                main=code.main,
                sources=code.sources,
                preload=sorted(
                    code.imported.intersection(imports.allow or ["pandas"]) - {*imports.forbid}
                ),
                allow=imports.allow,
                forbid=imports.forbid,
                avoid=code.avoid,
                exercises=exercises,
                needed=needed,
                seconds=limits.seconds,
                answer_bytes=limits.answer_mb << 20,
                labelled=self._labelled,
            )
        )
        link.await_ready()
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
                case messages.Loaded(skipped):
                    link.inspect_disk()
                    code.skipped = skipped if code.skipped is None else code.skipped
                    return
                case _:
                    break
        raise Ended(_GARBLED)
