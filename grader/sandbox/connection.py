"""The trusted end of a live connection to one student process."""

import io
import itertools
import threading
import types
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from time import process_time
from typing import Any, NoReturn

from grader.errors import GraderFault
from grader.protocol import codec
from grader.protocol.calling import NEVER_AN_ANSWER, NoAnswer, as_answer, describe
from grader.protocol.contents import exception_class, is_library
from grader.protocol.endpoint import PLAIN_CLASSES, Endpoint, TooManyHandles
from grader.protocol.messages import NO_OUTPUT, Failure, Operation, Outcome, Output, Transfer
from grader.protocol.proxies import is_proxy
from grader.sandbox import lending, usage
from grader.sandbox.check_run import CheckRun, Surroundings
from grader.sandbox.lent_access import LentAccess
from grader.sandbox.link import Ended, Link
from grader.sandbox.session import GARBLED, ROUND_TRIP_SECONDS, Budget, Session

# The student side does the same encoding and decoding as this one, though with colder memory.
_TRANSFER_ALLOWANCE = 3
_MAX_NESTING = 40
_NUMBERS = itertools.count(1)
# What a run records if the code printed anything.
_PRINTS = "prints"


class Connection(Endpoint):
    """The trusted end of a live connection, which lasts as long as its student process.

    Operations count towards whichever check is in `run`.
    """

    def __init__(self, session: Session, link: Link, surroundings: Surroundings) -> None:
        self.session = session
        self.link = link
        self.run: CheckRun | None = None
        self._surroundings = surroundings
        self._limit = session.config.limits.answer_mb << 20
        self._lock = threading.RLock()
        self._depth = 0
        self._scope = 0
        self._identity = session.connection = next(_NUMBERS)
        # The check's own data as it was before the student's code changed it.
        self._originals: dict[int, tuple[Any, Any]] = {}
        self._passed_classes: set[int] = set()
        self._access = LentAccess(self.note_refusal)
        super().__init__(0, surroundings.folder)

    @property
    def is_alive(self) -> bool:
        """Whether the process still runs, and no newer connection has replaced this one."""
        return self.session.link is self.link and self.session.connection == self._identity

    def new_scope(self) -> None:
        """Start a new scope, and undo the student's changes to the check's data.

        The same data may be given to the next student.
        """
        for target, original in self._originals.values():
            codec.refill(target, original)
        self._originals = {}
        self._labels: dict[int, str] = {}
        self._scope += 1
        super().new_scope()

    def note_refusal(self) -> None:
        """Note that the boundary withheld something, so that a failure may not be the student's."""
        if self.run:
            self.run.was_refused = True

    def label(self, proxy: Any, name: str) -> None:
        """Note the name of a function or method, for when it is called."""
        self._labels[id(proxy)] = name

    def label_of(self, proxy: Any) -> str:
        """Return the name under which the checks got an object; empty if they got it otherwise."""
        return self._labels.get(id(proxy), "")

    def perform(self, operator: str, /, *args: Any, **kwargs: Any) -> Any:
        """Have the student's process apply an operator, and return or raise its result.

        Raise NoAnswer if the process dies, passes a limit, or gives no usable answer.
        """
        __tracebackhide__ = True
        if self._is_decoding:
            raise codec.CodecError("an object where data belongs")
        with self._lock:
            run = self.run
            if run is None or run.accident or not self.is_alive:
                raise NoAnswer((run and run.accident) or Failure("not run"))
            observer = None if self._depth else run.observer
            if observer:
                observer.before(operator, args, kwargs)
            try:
                result, failure, output = self._attempt(run, operator, args, kwargs)
            except NoAnswer as accident:
                result, failure, output = accident, accident.failure, NO_OUTPUT
            if observer:
                observer.after(result, failure, output)
        if failure is None:
            if operator == "getattr" and is_proxy(result):
                self.label(result, args[1])
            return result
        # Such a name is asked for by a library, and not by the check.
        is_probe = operator == "getattr" and args[1].startswith("__")
        run.last_failure = run.last_failure if is_probe else failure
        run.uses.add(failure.builtin)
        error = as_answer(result, failure, NEVER_AN_ANSWER if run.allowed is None else run.allowed)
        if isinstance(error, NoAnswer):
            run.accident = run.accident or failure
        raise error

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Keep what our own operations print away from the check."""
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """Keep our own operations out of the example that a student is shown."""
        run = self.run or CheckRun(Budget(0, 0), None)
        observer, run.observer = run.observer, None
        try:
            yield
        finally:
            run.observer = observer

    def fail(self, failure: Failure) -> NoReturn:
        """End the check, though the process may go on."""
        if self.run:
            self.run.accident = self.run.accident or failure
        raise NoAnswer(failure)

    def _attempt(
        self, run: CheckRun, operator: str, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> tuple[Any, Failure | None, Output]:
        started = process_time()
        run.operations += 1
        run.budget.operations -= not self._depth
        if failure := run.budget.exhaustion:
            self.fail(failure)
        if run.budget.operations < 0:
            self.fail(Failure("operations"))
        self._depth += 1
        try:
            with self._surroundings.patches_toggled():
                values, outcome = self._exchange(run, operator, [*args, *kwargs.values()], kwargs)
            self._surroundings.incoming(outcome.output, outcome.files)
        except Ended as ended:
            if self._depth > 1:
                raise
            with self._surroundings.patches_toggled():
                failure = self.session.lose(ended.failure, run.budget)
            self.fail(failure)
        except GraderFault as fault:
            run.breakdown = fault
            with self._surroundings.patches_toggled():
                self.session.close()
            self.fail(Failure("not run"))
        finally:
            self._depth -= 1
        if not self._depth:
            self._surroundings.charge(self._seconds, process_time() - started)
        self._note_call(run, operator, [*args, *kwargs.values()], values[1:])
        return values[0] if values else None, outcome.failure, outcome.output

    def _exchange(
        self, run: CheckRun, operator: str, values: list[Any], keywords: dict[str, Any]
    ) -> tuple[list[Any], Outcome]:
        link, session, is_outermost = self.link, self.session, self._depth == 1
        started = process_time()
        if self._depth > _MAX_NESTING:
            raise Ended(Failure("raised", "RecursionError", "RecursionError"))
        ambient, patches = self._surroundings.ambient() if is_outermost else (None, [])
        transfer = self.pack([*values, *patches])
        files = self._surroundings.outgoing(transfer.values) if is_outermost else {}
        file_times = self._surroundings.file_times() if is_outermost else {}
        run.is_among_changes |= bool(ambient or files or file_times)
        stand_ins = session.stand_ins.functions if session.stand_ins else {}
        if is_outermost:
            link.allow(run.budget.allowance)
        self._discount(started)
        link.send(
            Operation(
                *(operator, transfer, tuple(keywords), NO_OUTPUT, files),
                *((self._identity, self._scope), ambient, run.budget.per_call, stand_ins),
                *(session.edit, file_times),
            )
        )
        outcome, in_callbacks = self._await_outcome(run)
        started = process_time()
        self._note_output(run, outcome.output)
        if outcome.was_refused:
            self.note_refusal()
        if outcome.failure and outcome.failure.builtin == "MemoryError":
            raise Ended(outcome.failure)  # the memory that it holds would starve later calls
        if not (outcome.failure or outcome.transfer.values):
            raise Ended(GARBLED)
        received = self._unpack_or_end(outcome.transfer)
        # Arguments count too, since other right code may change one or hand it back.
        usage.note("answer_mb", self.limit_needed / usage.MEGABYTE)
        if is_outermost:
            self._discount(started)
            run.is_among_changes |= bool(outcome.files)
            # The time that the process reports is exact, but may be forged. The measured time is a
            # lower bound that it cannot forge.
            claimed = outcome.seconds if 0 <= outcome.seconds < 1e6 else 0
            self._seconds = max(link.spent, claimed + in_callbacks)
            run.budget.seconds -= self._seconds
            run.slowest = max(run.slowest, self._seconds)
        return received, outcome

    def _discount(self, started: float) -> None:
        """Take the cost of the transfer, as measured on this side, off the student's time."""
        self.link.adjust(-ROUND_TRIP_SECONDS / 2 - _TRANSFER_ALLOWANCE * (process_time() - started))

    def _await_outcome(self, run: CheckRun) -> tuple[Outcome, float]:
        """Answer callbacks until the outcome comes. Also returns the time that they took."""
        seconds, limits = 0.0, None
        with ExitStack() as stack:
            while isinstance(message := self.session.hear(self.link, run.budget), Operation):
                run.budget.callbacks -= 1
                if run.budget.callbacks < 0:
                    raise Ended(Failure("operations"))
                limits = limits or lending.CallbackLimits(
                    stack, self.session.config.limits.memory_mb, is_measured=self.link.is_measured
                )
                seconds += self._serve(message, run, limits)
                self.link.inspect()
        if not isinstance(message, Outcome):
            raise Ended(GARBLED)
        return message, seconds

    def _serve(self, operation: Operation, run: CheckRun, limits: lending.CallbackLimits) -> float:
        started = process_time()
        values = self._unpack_or_end(operation.transfer)[: len(operation.transfer.values)]
        failure = None
        self._note_output(run, operation.output)
        with self._surroundings.patches_toggled():
            self._surroundings.incoming(operation.output, {})
            called = process_time()
            try:
                with limits.at_most(run.budget.allowance):
                    result = self._apply(operation, values)
            except (Ended, KeyboardInterrupt):
                raise
            except NoAnswer as accident:
                raise Ended(accident.failure) from None
            except BaseException as error:
                result, failure = error, describe(error, ())
            seconds = process_time() - called
        if operation.operator == "call" and (result is None or lending.is_mock(values[0])):
            arguments = [codec.encode(value, self._surroundings.folder) for value in values[1:]]
            run.callbacks_made.append((values[0], arguments))
        try:
            transfer = self.pack([result], self._limit * 4)
        except codec.CodecError:
            raise Ended(Failure("size")) from None
        self._discount(started + seconds)
        self.link.adjust(seconds - ROUND_TRIP_SECONDS / 2)
        self.link.send(Outcome(transfer, failure, seconds=run.budget.per_call))
        return seconds

    def _apply(self, operation: Operation, values: list[Any]) -> Any:
        operator = operation.operator
        target = values[1] if operator == "special" else values[0]
        # A named tuple crosses as a copy, but its class's methods stay here.
        lent = type(target) if codec.is_named_tuple(type(target)) else target
        if is_proxy(target) or not self._is_lent(lent):
            self._access.refuse(TypeError("the check did not pass this in"))
        was_passed = id(target) in self._passed_classes
        return self._access.apply(operator, values, operation.keywords, was_passed=was_passed)

    def _note_output(self, run: CheckRun, output: Output) -> None:
        """Count output that was cut short as a refusal, unless the reference printed nothing."""
        if output.printed or output.errors:
            run.uses.add(_PRINTS)
        if output.is_cut and _PRINTS in (run.allowed or ()):
            self.note_refusal()

    def _unpack_or_end(self, transfer: Transfer) -> list[Any]:
        try:
            return self.unpack(transfer, self._limit)
        except codec.CodecError as error:
            is_flood = TooManyHandles in (type(error), type(error.__cause__))
            raise Ended(Failure("operations" if is_flood else "size")) from None

    def _note_call(
        self, run: CheckRun, operator: str, values: list[Any], updated: list[Any]
    ) -> None:
        if operator == "call" and (name := self._labels.get(id(values[0]))):
            run.uses.add(f"{name}()")
            ids = set(map(id, updated))
            run.changed |= {(name, at) for at, value in enumerate(values[1:]) if id(value) in ids}

    def _changing(self, target: Any) -> None:
        data_type = codec.data_type_of(type(target))
        if data_type and id(target) not in self._originals:
            self._originals[id(target)] = target, data_type.build(*data_type.parts(target))

    def _name_or_copy(self, value: Any) -> list[Any] | None:
        if form := super()._name_or_copy(value):
            return form
        if self.run:
            self.run.lends = True
        if type(value) is types.ModuleType and is_library(value.__name__):
            return ["named", value.__name__, ""]
        is_exception = isinstance(value, type) and issubclass(value, BaseException)
        if (
            is_exception
            or lending.stays_here(value)
            or not (data := lending.pickled(value, self.pack_object))
        ):
            self._passed_classes |= {id(value)} if isinstance(value, type) else set()
            return None
        return ["pickled", id(value), data]

    def _find(self, tree: list[Any]) -> Any:
        match tree:
            case ["named", "builtins", str(name)]:
                return PLAIN_CLASSES.get(name) or exception_class("builtins", name) or Exception
        raise codec.CodecError("not a name")
