"""The student process's main loop: load once, then answer calls until the line goes quiet."""

import faulthandler
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any, NoReturn

from grader.protocol import calling, messages
from grader.protocol.messages import Call, Calls, Failure, ListEdits, Load, Reply
from grader.runner import surroundings
from grader.runner.program import Program

_AS_IT_IS = nullcontext()
_exit_now = os._exit


class StudentRunner:
    """A dying process writes its Python stack where a frame would go: that names the line."""

    def __init__(self, *, own_alarm: bool) -> None:
        # Windows has no signal by which the trusted side could ask for the stack.
        self._own_alarm = own_alarm
        self._observer = surroundings.Observer()

    def serve(self, incoming: int, outgoing: int) -> NoReturn:
        self._incoming = io.BufferedReader(io.FileIO(incoming, closefd=False))
        self._outgoing = outgoing
        faulthandler.enable(self._outgoing, all_threads=False)
        if not self._own_alarm:
            faulthandler.register(signal.SIGUSR1, self._outgoing, all_threads=False, chain=True)
        vars(os).update(_exit=self._exit_with_last_words)
        self._observer.install()
        while True:
            match self._receive():
                case Load() as request:
                    self._load(request)
                case Calls() as request:
                    self._answer_all(request)
                case ListEdits(functions):
                    self._send(messages.Edits(self._edits(functions)))
            if self._own_alarm:
                faulthandler.cancel_dump_traceback_later()

    def ask_for_file(self, name: str, flags: int | None) -> None:
        self._send(messages.ScratchFile(name, flags))

    def _load(self, request: Load) -> None:
        def announce(progress: messages.Running | Reply) -> None:
            self._set_alarm(request.seconds)
            self._send(progress)

        for library in request.preload:
            with suppress(ImportError):
                importlib.import_module(library)
        self._send(messages.Ready())
        sys.path.append(str(Path.cwd()))
        surroundings.reseed()
        self._settings = request
        self._program = Program(request, announce)
        self._send(self._program.outline)
        self._program.load()
        self._observer.take()
        self._send(messages.Loaded(self._program.skipped[:200]))

    def _answer_all(self, request: Calls) -> None:
        surroundings.reseed()
        stand_ins = {
            module: {name: self._stand_in(name) for name in names}
            for module, names in request.stand_ins.items()
        }
        with self._program.helped(stand_ins) if stand_ins else _AS_IT_IS:
            for call in request.calls:
                self._set_alarm(request.seconds)
                self._send(self._answer(call))

    def _answer(self, call: Call) -> Reply:
        try:
            with self._program.edited(*call.edit) if call.edit else _AS_IT_IS:
                function = self._program.function(call.function)
                if function is None:
                    return Reply(failure=Failure("undefined"))
                reply = calling.answer(
                    function, call, self._program.files, labelled=self._settings.labelled
                )
        except BaseException as error:  # an edit that does not compile, or a KeyboardInterrupt
            reply = Reply(failure=calling.describe(error, self._program.files))
        if len(reply.value) > self._settings.answer_bytes:
            reply = Reply(failure=Failure("size"))
        if not (self._observer.printed or self._observer.warning):
            return reply
        printed, warning = self._observer.take()
        return Reply(reply.value, reply.failure, printed, reply.changed, warning)

    def _edits(self, functions: list[str]) -> list[tuple[str, int, int]]:
        found = [
            (name, number, edit.old.lineno)
            for name in functions
            for number, edit in enumerate(self._program.edits(name))
        ]
        return sorted(found, key=lambda edit: edit[1])[:10_000]

    def _stand_in(self, name: str) -> Callable[..., Any]:
        def ask(*args: object, **kwargs: object) -> Any:
            self._send(messages.HelperCall(Call.of(name, *args, **kwargs)))
            reply = self._receive()
            assert isinstance(reply, Reply)
            return calling.outcome(reply)

        return ask

    def _set_alarm(self, seconds: float) -> None:
        if self._own_alarm:
            faulthandler.dump_traceback_later(seconds, file=self._outgoing, exit=True)

    def _exit_with_last_words(self, status: int) -> NoReturn:
        os.write(self._outgoing, messages.EXITING)
        faulthandler.dump_traceback(self._outgoing, all_threads=False)
        _exit_now(status)

    def _send(self, message: messages.Message) -> None:
        data = memoryview(messages.frame(message))
        while data:
            data = data[os.write(self._outgoing, data) :]

    def _receive(self) -> messages.Request:
        size = int.from_bytes(self._incoming.read(messages.HEADER_BYTES))
        if not size:
            _exit_now(0)
        request: messages.Request = messages.read_request(self._incoming.read(size))
        return request
