"""Let plain `pytest` run a handout's checks in one process, where a debugger can follow."""

from pathlib import Path
from typing import Any

import pytest

from grader.grading.answer_key import AnswerKey
from grader.grading.fixtures import Fixtures
from grader.grading.judge import Judge
from grader.practice.workspace import KEY_FILE, Workspace
from grader.protocol import calling, codec
from grader.protocol.messages import Call


def register(config: pytest.Config, handout: Path) -> None:
    assignment = Workspace.in_handout(handout).assignment

    def answer(call: Call) -> Any:
        __tracebackhide__ = True
        # Unlike importlib, this keeps the import system out of a traceback.
        function = getattr(__import__(assignment.name), call.function)
        return codec.decode(codec.encode(calling.invoke(function, call, call.values())))

    fixtures = Fixtures(
        Judge(assignment), AnswerKey.read(assignment.folder / KEY_FILE).expected, ""
    )
    fixtures.answer = answer
    config.pluginmanager.register(fixtures)
