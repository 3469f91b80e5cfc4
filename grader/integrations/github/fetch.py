"""Copy each student's work out of their repository, with the time that GitHub received it."""

import io
import shutil
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.classroom.intake.fetched import EARLIER_COPY, FILENAME, Clone, Fetched, time_remark
from grader.classroom.intake.roster import read_roster
from grader.classroom.names import Names
from grader.classroom.policy import Policy
from grader.classroom.store import Store, write_whole
from grader.collecting.choose import SOURCE, listed
from grader.collecting.pack import MAX_DATA_BYTES, MAX_WORK_BYTES, Packer
from grader.collecting.tree import Files, Node, amount, on_disk
from grader.errors import Refusal, UserError
from grader.integrations.github.access import Access
from grader.integrations.github.api import Api, connect
from grader.integrations.github.failures import Absent, Unreachable
from grader.integrations.github.history import History, NothingHandedIn, graded_files, is_after
from grader.integrations.github.objects import objects_of
from grader.model.class_record import Identity
from grader.model.course import Assignment
from grader.model.work import Work
from grader.progress import counted
from grader.reports.text import printable

# In a zip, no name that a student chose can upset a file system or the instructor's git.
ARCHIVE = "repository.zip"
_MAX_CODE_BYTES = 32 * 2**20
_DOWNLOADS_AT_ONCE = 4


def fetch_class(
    assignment: Assignment,
    wanted: list[Clone],
    out: Path,
    access: Access,
    cut_offs: dict[str, datetime],
) -> list[Clone]:
    """`cut_offs` holds, by a clone's folder, the last minute whose pushes count."""
    with Store(out).lock(), connect(access) as api:
        earlier = {each.folder: each for each in _last_fetch(out) if each.status == "fetched"}
        fetcher = _Fetcher(Packer(assignment), out, access, api, cut_offs, earlier)
        distinct = {clone.folder: clone for clone in wanted if clone.repository}
        with ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as pool:
            fetched = pool.map(fetcher.fetch, distinct.values())
            found = dict(zip(distinct, counted("repository", fetched, len(distinct)), strict=True))
        if len(fetcher.not_found) == len(distinct) > 1:
            raise UserError(
                f"the token can see none of the repositories, such as {min(fetcher.not_found)}",
                "Check --repositories. The token needs the organisation as its resource owner, "
                'access to "All repositories", and any approval that the organisation asks for.',
            )
        clones = [
            replace(found.get(each.folder, each), student=each.student, name=each.name)
            for each in wanted
        ]
        # Only now, so that a run which is cut short leaves no new work under an old time.
        for folder, archive in fetcher.archives.items():
            (out / folder).mkdir(exist_ok=True)
            write_whole(out / folder / ARCHIVE, archive)
        write_whole(out / FILENAME, msgspec.json.format(msgspec.json.encode(Fetched(1, clones))))
        for folder in fetcher.handout_copies:
            shutil.rmtree(out / folder)
    return clones


def cut_offs(
    wanted: list[Clone], until: datetime | None, roster: Path, policy: Path | None
) -> dict[str, datetime]:
    """The cut-off for each folder: `until`, or the latest extension of those who share it."""
    if not (until and policy):
        return {clone.folder: until for clone in wanted if until}
    known = {entry.identity.student: entry.identity for entry in read_roster(roster)}
    students = [
        replace(known.get(each.student, Identity(each.student)), platform={"group": each.folder})
        for each in wanted
    ]
    rules = Policy(policy, Names(students))
    times = sorted((rules.cut_off(clone.student, until), clone.folder) for clone in wanted)
    return {folder: time for time, folder in times}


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
    api: Api
    cut_offs: dict[str, datetime]
    earlier: dict[str, Clone]
    archives: dict[str, bytes] = field(default_factory=dict)
    not_found: list[str] = field(default_factory=list)
    # Folders in which an earlier fetch stored an untouched handout as if it were work.
    handout_copies: list[str] = field(default_factory=list)

    def fetch(self, clone: Clone) -> Clone:
        before, until = self.earlier.get(clone.folder), self.cut_offs.get(clone.folder)
        before = before if (self.out / clone.folder / ARCHIVE).exists() else None
        try:
            return self._fetch(clone, before, until)
        except NothingHandedIn as nothing:
            return replace(clone, status="missing", reason=str(nothing))
        except Refusal as refusal:
            return replace(clone, status="unreachable", reason=str(refusal))
        except Unreachable as error:
            # An outage, or a deleted repository, must not take work away.
            if before and before.submitted_at and not is_after(before.submitted_at, until):
                about_time = time_remark(before.time_source, before.submitted_at, "")
                reason = f"{EARLIER_COPY}, since now {error}. {about_time}"
                return replace(before, reason=reason.strip())
            status = "missing" if isinstance(error, Absent) and not before else "unreachable"
            return replace(clone, status=status, reason=str(error))

    def _fetch(self, clone: Clone, before: Clone | None, until: datetime | None) -> Clone:
        try:
            repository = self.api.repository(clone.repository)
        except Absent:
            self.not_found.append(clone.repository)
            raise
        name, branch = repository.full_name or clone.repository, repository.default_branch
        with objects_of(self.access, name) as objects:
            head = objects.fetch(f"refs/heads/{branch}")
            history = History(objects, self.packer, until)
            found = history.hand_in(head, self.api.pushes(name, branch))
            nodes = objects.tree(found.commit)
            archive, remarks = _archive(self.packer.walk(nodes).files)
            work = graded_files(self.packer, nodes)
            untouched = (found.as_created and repository.template_repository) or (
                work and self._is_stub(work, nodes)
            )
        same = before and (before.commit == found.commit or (work and work == self._stored(clone)))
        time, source, obstacle = found.time, found.time_source, found.obstacle
        if same and before and before.submitted_at and before.submitted_at < time:
            time, source = before.submitted_at, before.time_source
        if untouched:
            if same:
                self.handout_copies.append(clone.folder)
            raise NothingHandedIn(f"the work on `{branch}` is still as it was handed out")
        if is_after(time, until):
            cause = obstacle or "GitHub gave no record of the push"
            raise Unreachable(f"the work may have been pushed after the cut-off ({cause})")
        self.archives[clone.folder] = archive
        reason = " ".join([*remarks, time_remark(source, time, obstacle)]).strip()
        return replace(
            clone,
            commit=found.commit,
            submitted_at=time,
            time_source=source,
            reason=reason,
            cut_off=None if found.commit == head else until,
        )

    def _stored(self, clone: Clone) -> Work | None:
        return graded_files(self.packer, [on_disk(self.out / clone.folder / ARCHIVE)])

    def _is_stub(self, work: Work, nodes: list[Node]) -> bool:
        """Whether the graded module is the assignment's stub, and no other file vies with it."""
        packing = self.packer.pack(nodes)
        return bool(packing and not packing.doubts) and self.packer.is_untouched(work)


def _archive(files: Files) -> tuple[bytes, list[str]]:
    """All the code, and as many of the smallest other files as grading could use."""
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
