"""Share jobs among workers: this process, a local pool, or a Dask cluster."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from grader.classroom.batch.jobs import Backlog, Job, JobOutcome, Setup
from grader.classroom.batch.worker import worker


def mark_all(
    setup: Setup, jobs: Iterable[Job], count: int, scheduler: str | None = None
) -> Iterator[JobOutcome]:
    """Do the jobs on up to `count` workers, and yield their outcomes in any order.

    A job that leaves a follow-up has several outcomes. Jobs are taken from `jobs` only as workers
    become free. With a `scheduler`, the workers are those of that Dask cluster.
    """
    jobs = iter(jobs)
    first = list(islice(jobs, count))
    if not first:
        return
    backlog = Backlog(chain(first, jobs))
    if scheduler:
        from grader.classroom.batch.cluster import on_cluster

        yield from on_cluster(setup, backlog, scheduler)
    elif len(first) > 1:
        from grader.classroom.batch.pool import in_pool

        yield from in_pool(setup, backlog, len(first))
    else:
        with worker(setup) as do_job:
            while next_jobs := backlog.take(1):
                outcome = do_job(*next_jobs)
                backlog.add_follow_up(outcome)
                yield outcome
