"""Count how many of real students' endless loops can be proved so, on Refactory's programs.

Each wrong program gets its course's calls until one runs out of time. The programs run unconfined.
"""

import os
import resource
import signal
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click

from benchmarks.measure import print_table
from benchmarks.refactory import questions
from grader.runner.endless.watching import LoopWatch

# A right answer to any of these questions takes microseconds.
_SECONDS = 0.15
_MEMORY_BYTES = 2 << 30
_PROVED = 7
_FATES = {_PROVED: "Proved endless", -signal.SIGVTALRM: "Waited out"}


def fate_of(program: str, calls: list[str]) -> str | None:
    """Return what came of the first call that does not end, or None if all do."""
    if child := os.fork():
        return _FATES.get(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
        watch = LoopWatch([program], lambda: os._exit(_PROVED))
        namespace: dict[str, object] = {}
        for code in (program, *calls):
            signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS)
            watch.restart(is_running=True)
            with suppress(Exception):  # a wrong answer of another kind
                exec(code, namespace)
    finally:
        os._exit(0)


@click.command()
@click.argument("checkout", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(checkout: Path) -> None:
    """CHECKOUT is a clone of github.com/githubhuyang/refactory."""
    fates: Counter[str | None] = Counter()
    for question in questions(checkout):
        calls = [call for call, _ in question.examples()]
        fates.update(fate_of(program, calls) for program in question.programs("wrong").values())
    row = [str(count) for count in (fates.total(), *(fates[fate] for fate in _FATES.values()))]
    print_table("Programs, by their first call that hangs.", ["Wrong", *_FATES.values()], [row])


if __name__ == "__main__":
    main()
