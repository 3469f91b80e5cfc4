"""Keep what was handed in, so that a download of only some students loses nobody's work."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.classroom.intake.ids import safe_ids
from grader.classroom.intake.match import pair
from grader.classroom.intake.submission import Fetching, SiteTerms, Submission
from grader.classroom.store import Store, write_whole
from grader.errors import Refusal, UserError
from grader.model.class_record import ClassRecord, Identity
from grader.model.result import Result
from grader.model.work import Work


class _Receipt(Struct, frozen=True):
    """A `Submission` on disk. Its work is decoded only if it is needed."""

    identity: Identity
    refusal: str
    submitted_at: datetime | None
    marked_late: bool
    notes: tuple[str, ...]
    remarks: tuple[str, ...]
    work: msgspec.Raw
    fetching: Fetching = msgspec.field(default_factory=Fetching)
    alternatives: dict[str, Work] = {}
    terms: SiteTerms = msgspec.field(default_factory=SiteTerms)
    site_attempt: int | None = None


def read_received(store: Store) -> list[Submission]:
    """The work of earlier downloads."""
    submissions = []
    for file in sorted(store.received.glob("[!.]*.json")):
        try:
            receipt = _read(file)
        except msgspec.DecodeError as error:
            remedy = "Delete this file, and grade a download that holds the student's work."
            raise UserError(f"damaged ({error})", remedy, file) from None
        submissions.append(
            Submission(
                receipt.identity,
                None if bytes(receipt.work) == b"null" else partial(_work, file),
                receipt.refusal,
                receipt.submitted_at,
                receipt.marked_late,
                receipt.notes,
                receipt.remarks,
                is_earlier=True,
                fetching=receipt.fetching,
                alternatives=receipt.alternatives,
                terms=receipt.terms,
                site_attempt=receipt.site_attempt,
            )
        )
    return submissions


def save_received(store: Store, submissions: Sequence[Submission]) -> None:
    """Make the folder hold these submissions, and no others."""
    store.received.mkdir(exist_ok=True)
    surplus = set(store.received.glob("*.json"))
    for each in submissions:
        if not (each.is_handed_in or each.terms != SiteTerms()):
            continue
        file = store.received / f"{safe_ids([each.identity.student])[0]}.json"
        surplus.discard(file)
        if not each.is_earlier:
            content = _encode(each)
            if not (file.exists() and file.read_bytes() == content):
                write_whole(file, content)
    for file in surplus:
        file.unlink()


def add_marks_without_files(
    store: Store, last: ClassRecord, submissions: dict[str, Submission]
) -> dict[str, Result]:
    """Add to `submissions` the absent students whose files were never kept, and give their results.

    statgrade 0.1.0 kept none.
    """
    older = [
        member
        for member in last.members.values()
        if not member.files_kept and member.status != "missing"
    ]
    present = list(submissions.values())
    pairs = pair([each.identity for each in older], [each.identity for each in present]).pairs
    results = {}
    for here, member in enumerate(older):
        student, was = member.identity.student, member.adjustments
        now = present[pairs[here]] if here in pairs else submissions.get(student)
        if (now and (now.read or now.refusal)) or not (result := store.result(student)):
            continue
        if now:
            del submissions[now.identity.student]
        results[student] = result
        submissions[student] = Submission(
            member.identity,
            refusal="The files were not kept.",
            submitted_at=was.handed_in,
            marked_late=was.late,
            notes=was.notes,
            is_earlier=True,
        )
    return results


def _read(file: Path) -> _Receipt:
    return msgspec.json.decode(file.read_bytes(), type=_Receipt)


def _work(file: Path) -> Work:
    return msgspec.json.decode(_read(file).work, type=Work)


def _encode(each: Submission) -> bytes:
    work, refusal = None, each.refusal
    try:
        work = each.read() if each.read and not refusal else None
    except Refusal as error:
        refusal = str(error)
    encoded = msgspec.Raw(msgspec.json.encode(work))
    about = each.submitted_at, each.marked_late, each.notes, each.remarks
    return msgspec.json.encode(
        _Receipt(
            each.identity,
            refusal,
            *about,
            encoded,
            each.fetching,
            each.alternatives,
            each.terms,
            each.site_attempt,
        )
    )
