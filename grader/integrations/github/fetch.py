"""Copy each student's work out of their repository, with the time that GitHub received it."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain, dropwhile, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.classroom.intake.choose import SOURCE, listed
from grader.classroom.intake.fetched import FILENAME, Clone, Fetched
from grader.classroom.intake.pack import MAX_DATA_BYTES, MAX_WORK_BYTES, Packer
from grader.classroom.intake.submission import Refusal
from grader.classroom.intake.tree import Node, Walk, amount, on_disk
from grader.classroom.store import Store, write_whole
from grader.errors import UserError
from grader.integrations.github.api import Absent, Access, Push, Unreachable, connect
from grader.integrations.github.objects import Objects, objects_of
from grader.model.course import Assignment
from grader.reports.text import printable

# In a zip, no name that a student chose can upset a file system or the instructor's git.
ARCHIVE = "repository.zip"
PUSHED, FIRST_SEEN = "push record", "first seen"
_MAX_CODE_BYTES = 32 * 2**20
_MAX_PUSHES_COMPARED = 30
# Few enough to stay under GitHub's limit on requests per minute.
_AT_ONCE = 4
_UNRECORDED = "GitHub gave no record of this push, so its time is when statgrade first saw it."


def fetch_class(
    assignment: Assignment, wanted: list[Clone], out: Path, access: Access, until: datetime | None
) -> list[Clone]:
    with Store(out).lock():
        earlier = {each.folder: each for each in _last_fetch(out) if each.status == "fetched"}
        fetcher = _Fetcher(Packer(assignment), out, access, until, earlier)
        distinct = {clone.folder: clone for clone in wanted if clone.repository}
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            found = dict(zip(distinct, pool.map(fetcher.fetch, distinct.values()), strict=True))
        clones = [
            replace(found.get(each.folder, each), student=each.student, name=each.name)
            for each in wanted
        ]
        # Only now, so that a run which is cut short leaves no new work under an old time.
        for folder, archive in fetcher.archives.items():
            (out / folder).mkdir(exist_ok=True)
            write_whole(out / folder / ARCHIVE, archive)
        write_whole(out / FILENAME, msgspec.json.format(msgspec.json.encode(Fetched(1, clones))))
    return clones


def describe(clones: list[Clone]) -> str:
    counts = Counter(clone.status for clone in clones).most_common()
    lines = [", ".join(f"{count} {status}" for status, count in counts) + "."]
    lines += [
        f"  {clone.student} ({clone.repository or 'no repository'}): {clone.reason}"
        for clone in clones
        if clone.reason
    ]
    return printable("\n".join(lines))


def _last_fetch(out: Path) -> list[Clone]:
    record = out / FILENAME
    try:
        return msgspec.json.decode(record.read_bytes(), type=Fetched).students
    except FileNotFoundError:
        return []
    except msgspec.DecodeError as error:
        remedy = "Restore it, or delete it and lose the times of first sight."
        raise UserError(f"damaged ({error})", remedy, record) from None


@dataclass(frozen=True)
class _Fetcher:
    packer: Packer
    out: Path
    access: Access
    until: datetime | None
    earlier: dict[str, Clone]
    archives: dict[str, bytes] = field(default_factory=dict)

    def fetch(self, clone: Clone) -> Clone:
        before = self.earlier.get(clone.folder)
        before = before if (self.out / clone.folder / ARCHIVE).exists() else None
        try:
            return self._fetch(clone, before)
        except Refusal as refusal:
            return replace(clone, status="unreachable", reason=str(refusal))
        except Unreachable as error:
            if before:  # an outage, or a deleted repository, must not take a grade away
                reason = f"The copy fetched earlier is graded, since now {error}."
                return replace(before, reason=reason)
            status = "missing" if isinstance(error, Absent) else "unreachable"
            return replace(clone, status=status, reason=str(error))

    def _fetch(self, clone: Clone, before: Clone | None) -> Clone:
        now = datetime.now(UTC).replace(microsecond=0)
        with connect(self.access) as api:
            branch = api.repository(clone.repository).default_branch
            with objects_of(self.access, clone.repository) as objects:
                commit = objects.fetch(f"refs/heads/{branch}")
                pushes = self._pushes(api.pushes(clone.repository, branch), commit)
                if pushes and pushes[0].after != commit:
                    commit = objects.fetch(pushes[0].after)
                nodes = objects.tree(commit)
                archive, remarks = _archive(nodes)
                work = self._digest(nodes)
                time = self._first_push(objects, pushes, work, remarks) if pushes else now
        clone = replace(
            clone, commit=commit, submitted_at=time, time_source=PUSHED if pushes else FIRST_SEEN
        )
        if before and before.submitted_at:
            same = before.commit == commit or (
                work and work == self._digest([on_disk(self.out / clone.folder / ARCHIVE)])
            )
            if same and before.submitted_at < time:
                clone = replace(
                    clone, submitted_at=before.submitted_at, time_source=before.time_source
                )
            elif not same and self.until and time > self.until:
                raise Unreachable("the work has changed, and maybe after the cut-off")
        self.archives[clone.folder] = archive
        remarks += [_UNRECORDED] * (clone.time_source == FIRST_SEEN)
        return replace(clone, reason=" ".join(remarks))

    def _pushes(self, record: Iterator[Push], head: str) -> list[Push]:
        """From the push to grade, backwards. Empty if GitHub's record is closed, or lags."""
        known = dropwhile(lambda push: push.after != head, record)
        try:
            if not (latest := next(known, None)):
                return []
            in_time = (
                push
                for push in chain([latest], known)
                if not self.until or push.timestamp.replace(second=0) <= self.until
            )
            pushes = list(islice(in_time, _MAX_PUSHES_COMPARED))
        except Unreachable:
            return []
        if not pushes:
            raise Absent("nothing was pushed before the cut-off")
        return pushes

    def _first_push(
        self, objects: Objects, pushes: list[Push], work: str, remarks: list[str]
    ) -> datetime:
        """A later push that leaves the graded files alone makes nobody late."""
        first, *older = pushes
        try:
            for push in older if work else ():
                deleted = not push.after.strip("0")
                if deleted or self._digest(objects.tree(objects.fetch(push.after))) != work:
                    break
                first = push
        except (Refusal, Unreachable) as error:
            remarks.append(f"An earlier push may hold the same work, but is unreadable: {error}")
        return first.timestamp

    def _digest(self, nodes: list[Node]) -> str:
        """Of what would be graded; empty if nothing would be."""
        with suppress(Refusal):
            if packing := self.packer.pack(nodes):
                return packing.read().digest()
        return ""


def _archive(nodes: list[Node]) -> tuple[bytes, list[str]]:
    """All the code, and as many of the smallest other files as grading could use."""
    files = Walk(nodes).files
    code = {path for path in files if SOURCE.search(path.name)}
    if sum(files[path].size for path in code) > _MAX_CODE_BYTES:
        raise Refusal(f"The code files pass the limit of {amount(_MAX_CODE_BYTES)}.")
    content, room, left_out = io.BytesIO(), MAX_WORK_BYTES, []
    with zipfile.ZipFile(content, "w") as archive:
        for path, node in sorted(files.items(), key=lambda file: file[1].size):
            if not node.open or (path not in code and node.size > min(room, MAX_DATA_BYTES)):
                left_out.append(path)
                continue
            room -= 0 if path in code else node.size
            # A ZipInfo has a fixed date, so unchanged work makes no new commit.
            member = zipfile.ZipInfo(str(path))
            archive.writestr(member, node.read(_MAX_CODE_BYTES), zipfile.ZIP_DEFLATED)
    remark = f"Left out, as a link, a submodule or a large file: {listed(left_out)}."
    return content.getvalue(), [remark] if left_out else []
