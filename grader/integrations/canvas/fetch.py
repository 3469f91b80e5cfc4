"""Copy a class's attempts from Canvas into a folder that `statgrade grade` reads."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.classroom.intake.site_record import FILENAME, SiteAttempt, SiteRecord, SiteStudent
from grader.classroom.store import Store, write_whole
from grader.collecting.tree import MAX_ARCHIVE_BYTES, Node, amount, is_clutter
from grader.errors import UserError
from grader.files import write_files
from grader.integrations.canvas.api import (
    CanvasApi,
    CanvasAttempt,
    CanvasFile,
    CanvasGroup,
    CanvasSubmission,
    CanvasUser,
)
from grader.integrations.canvas.connection import CanvasFailure, Connection
from grader.integrations.canvas.file_names import file_names
from grader.progress import counted
from grader.reports.text import printable

SITE = "Canvas"
# Keys of `Identity.platform`, by which `publish` sees what has changed in Canvas since the fetch.
LAST_ATTEMPT, DUE_DATE = "canvas last attempt", "canvas due date"
_UNFINISHED = "the fetch did not finish"


@dataclass(frozen=True)
class FetchReport:
    """What a fetch recorded, and how many of its attempts had not been downloaded before."""

    title: str
    record: SiteRecord
    downloaded: int

    @property
    def failures(self) -> list[str]:
        """A line for each attempt whose files could not be fetched."""
        return [
            f"{student.student} {student.name}, attempt {attempt.number}: {attempt.failure}"
            for student in self.record.students
            for attempt in student.attempts
            if attempt.failure
        ]

    def describe(self) -> str:
        """Return the summary for the terminal."""
        students = self.record.students
        folders = _folders(self.record)
        lines = [
            f"{self.title}: {sum(bool(student.attempts) for student in students)} of "
            f"{len(students)} students handed in, "
            f"{sum(student.excused for student in students)} excused.",
            f"Attempts with files: {len(folders)}. Newly downloaded: {self.downloaded}.",
        ]
        if self.record.late_penalty:
            lines.append("Canvas takes this course's late penalty, so statgrade will take none.")
        if self.failures:
            lines.append("Not fetched, so these scores may wait. Run the command again:")
            lines += [f"  {failure}" for failure in self.failures]
        return printable("\n".join(lines))


def fetch_class(api: CanvasApi, out: Path) -> FetchReport:
    """Record the class as it is in Canvas now, and download the attempts that `out` lacks."""
    with Store(out).lock():
        earlier_folders = _folders_of_last_fetch(out, api.address.url)
        record, files = _read_class(api)
        for folder in earlier_folders - files.keys():
            _set_aside(out / folder)
        wanted = {folder: files[folder] for folder in files if not (out / folder).is_dir()}
        # If this run is cut short, new work is known to exist, and so older work does not count.
        _save(out, record, dict.fromkeys(wanted, _UNFINISHED))
        failures = _download_all(api.connection, out, wanted)
        record = _save(out, record, failures)
    return FetchReport(api.assignment.name, record, len(wanted) - len(failures))


def fetched_state(submission: CanvasSubmission) -> dict[str, str]:
    """Return the facts on which a score rests, under the keys LAST_ATTEMPT and DUE_DATE."""
    times = {LAST_ATTEMPT: submission.submitted_at, DUE_DATE: submission.cached_due_date}
    return {key: time.isoformat() if time else "none" for key, time in times.items()}


def _folders_of_last_fetch(out: Path, url: str) -> set[str]:
    file = out / FILENAME
    if not file.exists():
        if any(not entry.name.startswith(".") for entry in out.iterdir()):
            raise UserError("this folder holds other files", "Give --out a new folder.", out)
        return set()
    try:
        record = msgspec.json.decode(file.read_bytes(), type=SiteRecord)
    except msgspec.DecodeError as error:
        problem = f"damaged, or written by another version of statgrade ({error})"
        raise UserError(problem, "Give --out a new folder.", file) from None
    if record.source.get("url") != url:
        problem = f"this folder holds the work for {record.source.get('url')}"
        raise UserError(problem, "Give --out another folder.", out)
    return _folders(record) & {entry.name for entry in out.iterdir()}


def _folders(record: SiteRecord) -> set[str]:
    return {attempt.folder for student in record.students for attempt in student.attempts} - {""}


def _read_class(api: CanvasApi) -> tuple[SiteRecord, dict[str, list[CanvasFile]]]:
    """Return the record of the class, and the files that belong in each attempt's folder."""
    teams = _team_names(api.groups())
    submissions = api.submissions("submission_history")
    # A student to whom the work is not assigned has no submission, not even an empty one.
    users = {user.id: user for user in api.students() if user.id in submissions}
    if not users:
        remedy = "Is it published, and assigned to anyone?"
        raise UserError("this assignment has no students", remedy, api.address.url)
    students = [
        _student(user, submissions[user.id], teams.get(user.id, "")) for user in users.values()
    ]
    files = {
        folder: attempt.attachments
        for user in users
        for attempt in submissions[user].attempts
        if (folder := _folder(user, attempt))
    }
    record = SiteRecord(
        format=1,
        site=SITE,
        source={"url": api.address.url},
        timezone=api.time_zone(),
        late_penalty=api.late_penalty(),
        students=students,
    )
    return record, files


def _team_names(groups: Mapping[int, CanvasGroup]) -> dict[int, str]:
    """Return the name of each student's group. Groups that share a name gain their id."""
    counts = Counter(group.name.casefold() for group in set(groups.values()))
    return {
        user: group.name if counts[group.name.casefold()] == 1 else f"{group.name} ({group.id})"
        for user, group in groups.items()
    }


def _student(user: CanvasUser, submission: CanvasSubmission, team: str) -> SiteStudent:
    ids = {"canvas": str(user.id), "SIS User ID": user.sis_user_id, "SIS Login ID": user.login_id}
    attempts = [
        SiteAttempt(attempt.attempt or 1, time, _folder(user.id, attempt))
        for attempt in submission.attempts
        if (time := attempt.submitted_at)
    ]
    return SiteStudent(
        student=str(user.id),
        name=user.name,
        email=user.email or "",
        aliases=tuple(filter(None, (user.login_id, user.sis_user_id))),
        platform={key: value for key, value in ids.items() if value} | fetched_state(submission),
        group=team,
        due=submission.cached_due_date,
        excused=bool(submission.excused),
        attempts=tuple(attempts),
    )


def _folder(user: int, attempt: CanvasAttempt) -> str:
    """Return the name of an attempt's folder, or "" if it has no files, as typed text has none."""
    if not attempt.attachments:
        return ""
    # Unlike its number, its time tells an attempt from any other.
    return f"{user}-attempt-{attempt.attempt or 1}-{attempt.submitted_at:%Y%m%dT%H%M%S}"


def _set_aside(folder: Path) -> None:
    """Keep the files of a student who has left the course, where `grade` does not look."""
    target = folder.parent / ".left" / folder.name
    target.parent.mkdir(exist_ok=True)
    if target.exists():
        shutil.rmtree(target)
    folder.rename(target)


def _save(out: Path, record: SiteRecord, failures: Mapping[str, str]) -> SiteRecord:
    """Write the record, with the reason for each folder that is absent, and return it."""
    students = []
    for student in record.students:
        attempts = [
            replace(attempt, failure=failures.get(attempt.folder, ""))
            for attempt in student.attempts
        ]
        students.append(replace(student, attempts=tuple(attempts)))
    record = replace(record, students=students)
    write_whole(out / FILENAME, msgspec.json.format(msgspec.json.encode(record)))
    return record


def _download_all(
    connection: Connection, out: Path, wanted: Mapping[str, list[CanvasFile]]
) -> dict[str, str]:
    """Fill each folder, and return the reason for each that could not be filled."""
    # The members of a group have the same files, which are downloaded once.
    sharing = defaultdict(list)
    for folder, files in wanted.items():
        sharing[tuple(file.id for file in files)].append(folder)

    def fill(folders: list[str]) -> dict[str, str]:
        try:
            contents = _download(connection, wanted[folders[0]])
        except CanvasFailure as failure:
            return dict.fromkeys(folders, str(failure))
        for folder in folders:
            _write_whole_folder(out / folder, contents)
        return {}

    failures: dict[str, str] = {}
    for found in counted("download", connection.map(fill, sharing.values()), len(sharing)):
        failures |= found
    return failures


def _download(connection: Connection, files: list[CanvasFile]) -> dict[str, bytes]:
    files = [file for file in files if not is_clutter(Node(file.display_name))]
    if sum(file.size or 0 for file in files) > MAX_ARCHIVE_BYTES:
        raise CanvasFailure(f"its files pass the limit of {amount(MAX_ARCHIVE_BYTES)}")
    contents = {}
    for name, file in zip(file_names(files), files, strict=True):
        if not file.url or file.size is None:
            raise CanvasFailure(f"`{name}` is locked, or its upload has not finished")
        contents[name] = connection.with_retries(partial(connection.download, file.url, file.size))
    return contents


def _write_whole_folder(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Make the folder appear in one step, since one that exists is never downloaded again."""
    draft = folder.with_name(f".{folder.name}")
    if draft.exists():
        shutil.rmtree(draft)
    draft.mkdir()
    write_files(draft, contents)
    draft.rename(folder)
