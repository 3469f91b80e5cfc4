"""Share jobs among workers: this process, a local pool, or a Dask cluster."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from grader.classroom.batch.jobs import Backlog, Done, Job, Setup
from grader.classroom.batch.worker import worker


def mark_all(
    setup: Setup, jobs: Iterable[Job], count: int, scheduler: str | None = None
) -> Iterator[Done]:
    """Results come in any order. Jobs are taken only as workers become free."""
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
        with worker(setup) as do:
            while next_jobs := backlog.take(1):
                done = do(*next_jobs)
                backlog.note(done)
                yield done
