"""Worker processes on this machine. One that is killed is replaced, and its jobs are redone.

The standard pools break as a whole when one worker dies, and their workers outlive a killed
parent. These end when their pipe closes.
"""

import multiprocessing
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from msgspec.structs import replace

from grader.classroom.batch.jobs import Backlog, Job, JobOutcome, Setup
from grader.classroom.batch.worker import fault_result, worker
from grader.classroom.parent import end_with_parent
from grader.errors import GraderFault, UserError
from grader.memory import collect_rarely
from grader.model.course import Course

_ATTEMPTS = 3


def in_pool(setup: Setup, backlog: Backlog, count: int) -> Iterator[JobOutcome]:
    """Do the backlog's jobs in `count` worker processes, and yield each outcome as it arrives."""
    context = multiprocessing.get_context("spawn")
    processes: list[BaseProcess] = []
    busy: dict[Any, Job] = {}
    idle: list[Any] = []
    deaths: Counter[str] = Counter()

    def start_worker() -> Any:
        ours, theirs = context.Pipe()
        processes.append(context.Process(target=_serve, args=(setup, theirs), daemon=True))
        processes[-1].start()
        theirs.close()
        return ours

    def give_jobs_to_idle_workers() -> None:
        while idle and (jobs := backlog.take(1)):
            assign(idle.pop(), *jobs)

    def assign(pipe: Any, job: Job) -> None:
        busy[pipe] = job
        with suppress(ConnectionError):  # its death shows when its answer is read
            pipe.send(job)

    try:
        idle += [start_worker() for _ in range(count)]
        give_jobs_to_idle_workers()
        while busy:
            ready: list[Any] = wait(list(busy))
            for pipe in ready:
                job = busy.pop(pipe)
                try:
                    answer = pipe.recv()
                except (EOFError, OSError):
                    deaths[job.student] += 1
                    assign(start_worker(), _retry(setup, job, deaths[job.student]))
                    continue
                idle.append(pipe)
                if isinstance(answer, Exception):
                    raise answer
                backlog.add_follow_up(answer)
                give_jobs_to_idle_workers()
                if deaths[job.student] >= _ATTEMPTS:
                    answer = replace(answer, faults=("Workers kept dying while grading this.",))
                yield answer
    finally:
        for pipe in idle:
            pipe.close()
        for process in processes:
            if busy:
                process.kill()
            process.join()


def _retry(setup: Setup, job: Job, deaths: int) -> Job:
    """Return the job to send after a worker died on it. The last try only records a fault."""
    if deaths > _ATTEMPTS:
        raise GraderFault("the workers keep dying; is the machine out of memory?")
    if deaths == _ATTEMPTS:
        return replace(
            job,
            subject=fault_result(Course(setup.course).assignment(setup.assignment), job.student),
        )
    return job


def _serve(setup: Setup, pipe: Connection) -> None:
    """Run as a worker process: answer each job on the pipe, until the pipe closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to act on
    collect_rarely()
    end_with_parent()
    try:
        with worker(setup) as do_job, suppress(EOFError):
            while True:
                pipe.send(do_job(pipe.recv()))
    except (UserError, GraderFault, OSError) as error:
        with suppress(OSError):
            pipe.send(error)
