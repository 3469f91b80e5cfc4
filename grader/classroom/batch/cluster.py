"""Grade on a Dask cluster. The course travels with the jobs, so no file system is shared."""

import shutil
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.classroom.batch.jobs import Backlog, Job, JobOutcome, Setup
from grader.classroom.batch.provenance import provenance_maker
from grader.classroom.batch.worker import Worker, worker
from grader.errors import GraderFault, UserError
from grader.files import read_files, write_files
from grader.model.course import Course
from grader.model.result import Provenance
from grader.model.work import Work

try:
    import distributed
except ImportError:
    raise UserError("--scheduler needs Dask", "Install statgrade with its `dask` extra.") from None

_JOBS_PER_TASK = 8
_TASKS_PER_WORKER = 3
# pytest is not thread-safe, and a Dask worker may have several threads.
_one_at_a_time = threading.Lock()


class GradingPlugin(distributed.WorkerPlugin):
    """A Dask plugin that holds a copy of the course, and grades jobs with it.

    Dask sends it to every worker, those that join later included.
    """

    def __init__(self, setup: Setup, files: dict[str, bytes], provenance: Provenance) -> None:
        self._setup = setup
        self._files = files
        self._provenance = provenance
        self._stack = ExitStack()
        self._do_job: Worker | None = None

    def grade(self, jobs: list[Job]) -> list[JobOutcome]:
        """Do these jobs. The first call prepares the assignment."""
        with _one_at_a_time:
            self._do_job = self._do_job or self._start()
            return list(map(self._do_job, jobs))

    def _start(self) -> Worker:
        root = Path(tempfile.mkdtemp(prefix="statgrade-course-"))
        self._stack.callback(shutil.rmtree, root, ignore_errors=True)
        write_files(root, self._files)
        Course(root).reference.chmod(0o700)
        # Where the file system is shared after all, the sender's folders are closed too.
        private = (*self._setup.private, Course(self._setup.course).reference)
        setup = replace(self._setup, course=root, private=private)
        on_sender, on_worker = self._provenance.versions, provenance_maker(setup)(Work({})).versions
        if on_sender != on_worker:
            remedy = "Use the same environment on every machine, so that grades cannot differ."
            raise UserError(f"a worker has {on_worker}, but this machine has {on_sender}", remedy)
        return self._stack.enter_context(worker(setup))

    def teardown(self, worker: distributed.Worker) -> None:
        """Stop grading, and delete the copy of the course."""
        with _one_at_a_time:
            self._stack.close()


def _grade(plugin: str, jobs: list[Job]) -> list[JobOutcome]:
    grader = distributed.get_worker().plugins[plugin]
    assert isinstance(grader, GradingPlugin)
    return grader.grade(jobs)


def on_cluster(setup: Setup, backlog: Backlog, address: str) -> Iterator[JobOutcome]:
    """Do the backlog's jobs on the Dask cluster at `address`, and yield each outcome."""
    course = Course(setup.course)
    files = read_files(course.exercises, course.root) | read_files(course.reference, course.root)
    name = f"statgrade-{uuid.uuid4().hex}"
    try:
        client: Any = distributed.Client(address, timeout=15)
    except (OSError, ValueError) as error:
        raise UserError(
            str(error), "Check that the scheduler is running at that address."
        ) from None
    with client:
        client.register_plugin(
            GradingPlugin(setup, files, provenance_maker(setup)(Work({}))), name=name
        )
        try:
            yield from _run_backlog(client, name, backlog)
        except distributed.KilledWorker as error:
            raise GraderFault(f"the cluster's workers keep dying: {error}") from None
        finally:
            with suppress(OSError):
                client.unregister_worker_plugin(name)


def _run_backlog(client: Any, plugin: str, backlog: Backlog) -> Iterator[JobOutcome]:
    """Keep a few tasks queued for each worker. The scheduler redoes those of a dead one."""
    running: Any = distributed.as_completed()

    def top_up() -> None:
        wanted = _TASKS_PER_WORKER * max(len(client.nthreads()), 1)
        while running.count() < wanted and (batch := backlog.take(_JOBS_PER_TASK)):
            running.add(client.submit(_grade, plugin, batch, pure=False))

    top_up()
    for task in running:
        for outcome in task.result():
            backlog.add_follow_up(outcome)
            yield outcome
        top_up()
