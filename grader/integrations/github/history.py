"""Find in GitHub's record of a branch the commit to grade, and when its work was handed in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import chain, dropwhile
from pathlib import PurePosixPath

from grader.classroom.intake.fetched import FIRST_SEEN, LATER_PUSH, PUSHED
from grader.collecting.pack import Packer
from grader.collecting.tree import Node
from grader.errors import Refusal
from grader.integrations.github.api import Push
from grader.integrations.github.failures import Unreachable
from grader.integrations.github.objects import Objects
from grader.model.work import Work

_MAX_PUSHES_COMPARED = 30


class NothingHandedIn(Exception):
    """The repository was read, and holds no work that counts."""


@dataclass(frozen=True)
class HandIn:
    commit: str
    # Unless its source is PUSHED, the work may be older than this.
    time: datetime
    time_source: str
    # What kept the time from being exact.
    obstacle: str = ""
    # Whether the graded files are still those of the commit that the repository began with.
    as_created: bool = False


def graded_files(packer: Packer, nodes: list[Node]) -> Work | None:
    """What would be graded. Where that is nothing, intake gives the reason at grading."""
    try:
        packing = packer.pack(nodes)
        return packing.read() if packing else None
    except Refusal:
        return None


def is_after(time: datetime, until: datetime | None) -> bool:
    """Whether a time is past the cut-off, whose whole minute counts."""
    return until is not None and time.replace(second=0, microsecond=0) > until


@dataclass(frozen=True)
class History:
    objects: Objects
    packer: Packer
    until: datetime | None

    def hand_in(self, head: str, record: Iterator[Push]) -> HandIn:
        """`record` is newest first, and is read only as far as it is needed."""
        first_seen = HandIn(head, datetime.now(UTC).replace(microsecond=0), FIRST_SEEN)
        try:
            if not (newest := next(record, None)):
                return replace(first_seen, as_created=self.objects.is_root(head))
            # The record may be ahead of the download, or lag behind it.
            known = dropwhile(lambda push: push.after != head, chain([newest], record))
            if not (latest := next(known, None)):
                return first_seen
            in_time = dropwhile(
                lambda push: is_after(push.timestamp, self.until), chain([latest], known)
            )
            graded = next(in_time, None)
        except Unreachable as error:
            return replace(first_seen, obstacle=str(error))
        if not (graded and _exists(graded.after)):
            raise NothingHandedIn("nothing was pushed before the cut-off")
        return self._first_push(graded, in_time)

    def _first_push(self, graded: Push, older: Iterator[Push]) -> HandIn:
        """Go back over the pushes that left the graded files alone: they make nobody late."""
        first, work = graded, self._work(graded.after)

        def found(obstacle: str = "", as_created: bool = False) -> HandIn:
            source = LATER_PUSH if obstacle else PUSHED
            return HandIn(graded.after, first.timestamp, source, obstacle, as_created)

        if not work:
            return found()
        try:
            for _ in range(_MAX_PUSHES_COMPARED):
                push = next(older, None)
                if not push and first.activity_type == "branch_creation":
                    return found(as_created=self.objects.is_root(first.after))
                earlier = self._work(push.after) if push else None
                if not push or earlier != work:
                    break
                first = push
            else:
                return found(f"only {_MAX_PUSHES_COMPARED} pushes are compared")
            if self._work(first.before) == work:
                as_created = not push and self.objects.is_root(first.before)
                return found("GitHub's record leaves a push out", as_created)
        except (Refusal, Unreachable) as error:
            return found(str(error))
        if earlier and _named_files(earlier, self.packer) == _named_files(work, self.packer):
            return found("this one changed only data files that the code does not name")
        return found()

    def _work(self, commit: str) -> Work | None:
        if not _exists(commit):
            return None
        return graded_files(self.packer, self.objects.tree(self.objects.fetch(commit)))


def _exists(commit: str) -> bool:
    return bool(commit.strip("0"))


def _named_files(work: Work, packer: Packer) -> dict[str, bytes]:
    """The code, and the data files that it names. It might still read others, by a pattern."""
    code = b"\n".join(content for name, content in work.files.items() if name.endswith(".py"))
    return {
        name: content
        for name, content in work.files.items()
        if name.endswith(".py")
        or name in packer.assignment.data_filenames
        or PurePosixPath(name).name.encode() in code
    }
