"""The output folder. A file in it is whole or absent, whenever the grader is stopped."""

import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.errors import UserError
from grader.model.class_record import ClassRecord
from grader.model.evidence import MarkerEvidence
from grader.model.result import Result

_RESULT = msgspec.json.Decoder(Result)


class FolderInUse(UserError):
    """Another statgrade holds the folder's lock."""

    PROBLEM = "another statgrade is working in this folder"


@contextmanager
def replacing(file: Path) -> Iterator[Path]:
    """Yield a path to write to, which then takes the place of `file` in one step."""
    draft = file.with_name(f".{file.name}")
    try:
        yield draft
        draft.replace(file)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_whole(file: Path, content: bytes) -> None:
    with replacing(file) as draft:
        draft.write_bytes(content)


def write_durably(file: Path, content: bytes) -> None:
    """As `write_whole`, and return only when a power cut could no longer lose it."""
    file.parent.mkdir(exist_ok=True)
    with replacing(file) as draft, draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    if sys.platform != "win32":
        folder = os.open(file.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _is_whole_page(file: Path) -> bool:
    """Tell whether a page has any content and, if it opens a document, also closes it."""
    with file.open("rb") as page:
        start = page.read(len(b"<!doctype"))
        page.seek(max(0, page.seek(0, os.SEEK_END) - 100))
        return b"</html>" in page.read() if b"<!doctype".startswith(start.lower()) else True


@contextmanager
def _locked(path: Path, *, wait: bool) -> Iterator[None]:
    """The system releases the lock however this process ends."""
    with path.open("ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_LOCK if wait else msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                # Unlike flock, lockf is not inherited by forked workers.
                fcntl.lockf(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except (BlockingIOError, PermissionError):
            raise FolderInUse(
                FolderInUse.PROBLEM,
                "Wait for it to finish, or choose another folder.",
                path.parent,
            ) from None
        yield


@dataclass(frozen=True)
class Store:
    """To read a graded class: `record = store.read_class()`, then `store.results(record)`."""

    root: Path

    @property
    def class_file(self) -> Path:
        return self.root / "class.json"

    @property
    def grades(self) -> Path:
        return self.root / "grades.csv"

    @property
    def decisions(self) -> Path:
        return self.root / "decisions.csv"

    @property
    def journal(self) -> Path:
        return self.root / "review"

    @property
    def dashboard(self) -> Path:
        return self.root / "index.html"

    @property
    def similarity(self) -> Path:
        return self.root / "similarity.html"

    @property
    def students(self) -> Path:
        return self.root / "students"

    @property
    def removed(self) -> Path:
        return self.root / "removed"

    @property
    def received(self) -> Path:
        return self.root / "received"

    @property
    def attempts(self) -> Path:
        return self.root / "attempts"

    def folder(self, student: str) -> Path:
        return self.root.joinpath("students", student)

    def page(self, student: str) -> Path:
        return self.folder(student) / "feedback.html"

    def read_class(self) -> ClassRecord:
        """The class, as a finished run left it."""
        record = self.last_class()
        if record is None:
            raise UserError(
                "no class has been graded into this folder",
                "Give the folder that `statgrade grade` was given as --out.",
                self.root,
            )
        self.require_finished(record.finished)
        return record

    def require_finished(self, finished: bool) -> None:
        if not finished:
            raise UserError(
                "grading has not finished", "Run `statgrade grade` again to finish it.", self.root
            )

    def last_class(self) -> ClassRecord | None:
        try:
            return msgspec.json.decode(self.class_file.read_bytes(), type=ClassRecord)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError as error:
            raise UserError(
                f"damaged, or written by another version of statgrade ({error})",
                "Delete this file and grade again, with your --roster and --policy.",
                self.class_file,
            ) from None

    def results(self, record: ClassRecord) -> Iterator[Result]:
        """Every student's result, one at a time, in the order of `record.members`."""
        return map(self.read_result, record.members)

    def read_result(self, student: str) -> Result:
        if (result := self.result(student)) is None:
            raise UserError(
                "the result or its page is missing or damaged",
                "Run `statgrade grade` again to restore it.",
                self.folder(student),
            )
        return result

    def result(self, student: str) -> Result | None:
        """The stored result, if it and its page are intact. A power cut can cut them short."""
        folder = self.folder(student)
        try:
            result = _RESULT.decode((folder / "result.json").read_bytes())
            return result if _is_whole_page(folder / "feedback.html") else None
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def attempt_marks(self, submission: str) -> Result | None:
        """The marks of the attempt whose work has this digest, if they are stored and intact."""
        try:
            return _RESULT.decode((self.attempts / f"{submission}.json").read_bytes())
        except (FileNotFoundError, msgspec.DecodeError):
            return None

    def save_attempt_marks(self, submission: str, result: Result) -> None:
        """Store an attempt's marks, so that it is not run again to compare it with another."""
        self.attempts.mkdir(exist_ok=True)
        write_whole(self.attempts / f"{submission}.json", msgspec.json.encode(result))

    def keep_attempt_marks(self, submissions: Collection[str]) -> None:
        """Delete the marks of all attempts but these."""
        for file in self.attempts.glob("*.json"):
            if file.stem not in submissions:
                file.unlink()

    def has_whole_notices(self, student: str) -> bool:
        """Tell whether the student's notices and evidence can be read, where there are any."""
        try:
            self.notices(student)
            self.evidence(student)
        except msgspec.DecodeError:
            return False
        return True

    def save(self, result: Result, page: str) -> None:
        folder = self.folder(result.student)
        folder.mkdir(parents=True, exist_ok=True)
        # result.json goes first and returns last, so it never stands beside another's page.
        (folder / "result.json").unlink(missing_ok=True)
        write_whole(folder / "feedback.html", page.encode())
        write_whole(folder / "result.json", msgspec.json.encode(result))

    def update(self, result: Result, page: str) -> None:
        """Store new adjustments. If this is cut short, the old result shows what is left to do."""
        write_whole(self.page(result.student), page.encode())
        write_whole(self.folder(result.student) / "result.json", msgspec.json.encode(result))

    def notices(self, student: str) -> tuple[str, ...]:
        """What the engine had to tell the instructor when it last ran this student's work."""
        content = self._read_private("notices", student)
        return msgspec.json.decode(content, type=tuple[str, ...]) if content else ()

    def save_notices(self, student: str, notices: tuple[str, ...]) -> None:
        """Store them at once, since class.json is written only if the run finishes."""
        self._save_private("notices", student, notices)

    def evidence(self, student: str) -> dict[str, str]:
        """By test, why its pass was not confirmed when this student's work was last run."""
        content = self._read_private("evidence", student)
        return msgspec.json.decode(content, type=dict[str, str]) if content else {}

    def save_evidence(self, student: str, evidence: dict[str, str]) -> None:
        """Store the evidence at once, as the notices are."""
        self._save_private("evidence", student, evidence)

    def failures(self, student: str) -> MarkerEvidence | None:
        """The tests that this student's work failed when it was last run, and its repairs."""
        try:
            content = self._read_private("evidence/failures", student)
            return msgspec.json.decode(content, type=MarkerEvidence)
        except msgspec.DecodeError:  # absent, cut short or of a later format, and no mark needs it
            return None

    def save_failures(self, student: str, failures: MarkerEvidence | None) -> None:
        """Store the failures at once, as the notices are."""
        has_any = failures and failures.exercises
        self._save_private("evidence/failures", student, failures if has_any else None)

    def _read_private(self, kind: str, student: str) -> bytes:
        file = self._private_file(kind, student)
        return file.read_bytes() if file.exists() else b""

    def _save_private(self, kind: str, student: str, value: object) -> None:
        file = self._private_file(kind, student)
        if value:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, msgspec.json.encode(value))
        else:
            file.unlink(missing_ok=True)

    def _private_file(self, kind: str, student: str) -> Path:
        # Not in the student's folder, which is theirs to read.
        return self.root / kind / f"{student}.json"

    def save_class(self, record: ClassRecord) -> None:
        write_whole(self.class_file, msgspec.json.encode(record))

    def set_aside(self, student: str) -> None:
        """Move a student's folder out of the class, in place of any that was moved before."""
        self.removed.mkdir(exist_ok=True)
        shutil.rmtree(self.removed / student, ignore_errors=True)
        self.folder(student).rename(self.removed / student)

    @contextmanager
    def lock(self, *, briefly: bool = False) -> Iterator[None]:
        """Keep other runs out. They wait for a holder who has it `briefly`, and fail otherwise."""
        self.root.mkdir(parents=True, exist_ok=True)
        with ExitStack() as turn:
            turn.enter_context(_locked(self.root / ".turn", wait=True))
            with _locked(self.root / ".lock", wait=False):
                if not briefly:
                    turn.close()
                yield
