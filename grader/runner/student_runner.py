"""The student process's main loop: load the code once, then answer requests until the end."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext, redirect_stdout, suppress
from typing import Any, NoReturn

from msgspec.structs import replace

from grader.protocol import calling, codec, messages
from grader.protocol.folders import Folder
from grader.protocol.messages import Call, Calls, EditId, Failure, Load, Operation, Reply
from grader.runner import surroundings
from grader.runner.capture import Capture
from grader.runner.imitating import in_container_of
from grader.runner.line import Line
from grader.runner.live import LiveEndpoint
from grader.runner.program import Program
from grader.runner.repair_requests import find_repair
from grader.runner.replacing import Replacer
from grader.runner.tracing import Tracer

_NO_REPLACEMENT = nullcontext()


class StudentRunner:
    """The student's side of the isolated run. It takes over the standard streams at once.

    `limit_memory` is called once the libraries are in, and before any of the student's code.
    """

    def __init__(self, line: Line, limit_memory: Callable[[], None]) -> None:
        self._line = line
        self._limit_memory = limit_memory
        self._capture = Capture()
        self._capture.install()
        self._connection = 0

    def serve(self) -> NoReturn:
        """Answer requests until the trusted side ends this process."""
        while True:
            self.serve_one()

    def serve_one(self) -> None:
        """Wait for one request, and answer it."""
        with self._line.lock:
            request = self._line.receive()
        match request:
            case Calls():
                self._answer_all(request)
            case Load():
                self._load(request)
            case Operation():
                self._operate(request)
            case messages.FindRepair():
                self._find_repair(request)
            case messages.Trace():
                self._trace(request)
        self._line.set_alarm(None)

    def _load(self, request: Load) -> None:
        def announce(progress: messages.Running | Reply) -> None:
            self._line.set_alarm(request.seconds)
            self._line.send(progress)

        surroundings.preload(request.preload)
        self._line.watch_loops(request)
        self._limit_memory()
        self._line.send(messages.Ready())
        self._answer_bytes = request.answer_bytes
        self._program = program = Program(request, announce)
        self._replacer = Replacer(program, request.sources)
        self._sources = request.sources
        sys.path.append(program.folder)
        surroundings.reseed()
        self._line.send(program.outline)
        program.load()
        self._capture.take()
        self._capture.install()
        self._scratch = Folder(program.folder)
        self._line.send(messages.Loaded(program.skipped[:200], program.functions()))

    def _operate(self, operation: Operation) -> None:
        if self._connection != operation.scope[0]:
            if self._connection:  # the checks start again with a fresh folder
                self._scratch = Folder(self._program.folder)
            self._connection = operation.scope[0]
            self._live = LiveEndpoint(
                self._line, self._capture, self._program, self._scratch, self._answer_bytes
            )
        self._line.set_alarm(operation.seconds)
        self._live.serve(operation, lambda: self._replacing(operation.stand_ins, operation.edit))

    def _answer_all(self, request: Calls) -> None:
        with self._replacing(request.stand_ins, None):
            for call in request.calls:
                self._line.set_alarm(request.seconds)
                self._line.send(self._answer(call))

    def _answer(self, call: Call) -> Reply:
        files = self._program.files
        try:
            with self._replacing({}, call.edit):
                function = self._program.find(call.function)
                if not callable(function):
                    return Reply(failure=Failure("undefined", message=call.function))
                reply = calling.answer(function, call, files, self._answer_bytes)
        except BaseException as error:  # an edit that does not compile, or a KeyboardInterrupt
            reply = Reply(failure=calling.describe(error, files))
        # Only a live run shows a check the files that the call has changed.
        is_whole = reply.is_whole and not self._scratch.has_changes()
        return replace(reply, output=self._capture.take(), is_whole=is_whole)

    def _replacing(
        self, stand_ins: dict[str, list[str]], edit: EditId | None
    ) -> AbstractContextManager[Any]:
        if not (stand_ins or edit):
            return _NO_REPLACEMENT
        with ExitStack() as stack:
            stack.enter_context(self._replacer.helped(stand_ins, self._stand_in))
            if edit:
                stack.enter_context(self._replacer.edited(*edit))
            return stack.pop_all()

    def _find_repair(self, request: messages.FindRepair) -> None:
        self._line.set_alarm(request.seconds)
        file = self._program.outline.spans.get(request.name, (request.name,))[0]
        failure = None
        try:
            with self._replacing(request.stand_ins, None):
                find_repair(request, self._program, self._sources[file[:-3]], self._line)
        except Exception as error:
            failure = calling.describe(error, ())
        self._capture.take()
        self._line.send(Reply(failure=failure))

    def _trace(self, request: messages.Trace) -> None:
        self._line.set_alarm(request.seconds)
        with self._replacing(request.stand_ins, request.call.edit):
            function = self._program.find(request.call.function)
            traced = (
                Tracer(self._program, self._sources).trace(function, request.call)
                if function
                else None
            )
        self._line.send(replace(traced or messages.Traced(), output=self._capture.take()))

    def _stand_in(self, name: str, own: Any) -> Callable[..., Any]:
        """Return a function that has the trusted side answer in place of the student's `own`.

        Only data reaches a stand-in. For anything else, the student's own function answers.
        """

        def ask(*args: object, **kwargs: object) -> Any:
            values = [*args, *kwargs.values()]
            writers = [codec.Writer("") for _ in values]
            arguments = tuple(w.pack(value) for w, value in zip(writers, values, strict=True))
            if own and any(writer.holds_objects for writer in writers):
                return own(*args, **kwargs)
            with self._line.lock:
                self._line.send(messages.HelperCall(Call(name, arguments, tuple(kwargs))))
                answer = self._line.receive()
            assert isinstance(answer, messages.HelperReply)
            reply = answer.reply
            if own and not reply.is_whole:
                return own(*args, **kwargs)
            sample = None
            if own and answer.is_to_imitate:
                with suppress(Exception), redirect_stdout(None):  # then there is nothing to imitate
                    sample = calling.invoke(own, list(map(codec.decode, arguments)), tuple(kwargs))
            for position, now in reply.changed.items():
                codec.refill(values[position], codec.decode(now))
            sys.stdout.write(reply.output.printed)
            if answer.is_to_yield:
                return (item for item in calling.outcome(reply))
            return in_container_of(sample, calling.outcome(reply))

        return ask
