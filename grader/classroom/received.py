"""Keep every attempt that was handed in, so that no later download loses anybody's work."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.intake.ids import safe_ids
from grader.classroom.intake.match import pair
from grader.classroom.intake.submission import Fetching, SiteTerms, Submission
from grader.classroom.store import Store, write_whole
from grader.errors import Refusal, UserError
from grader.model.class_record import ClassRecord, Identity
from grader.model.result import Result
from grader.model.work import Work


class _Receipt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A `Submission` on disk. Its work is decoded only if it is needed."""

    # Format 1 has one attempt, and no `digest` or `commit`.
    format: Literal[1, 2] = 1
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
    has_code: bool = True
    commit: str = ""
    digest: str = ""
    key: str = ""
    is_dropped: bool = False
    earlier: tuple["_Receipt", ...] = ()
    later: tuple["_Receipt", ...] = ()


# The fields that a receipt and a submission hold in the same form.
_AS_THEY_ARE = set(_Receipt.__struct_fields__) - {"format", "work", "digest", "earlier", "later"}


def read_received(store: Store) -> list[Submission]:
    """The work of earlier downloads."""
    submissions = []
    for file in sorted(store.received.glob("[!.]*.json")):
        try:
            submissions.append(_submission(_read(file), file))
        except msgspec.DecodeError as error:
            remedy = "Delete this file, and grade a download that holds the student's work."
            raise UserError(f"damaged ({error})", remedy, file) from None
    return submissions


def save_received(store: Store, submissions: Sequence[Submission]) -> None:
    """Make the folder hold these submissions, and no others."""
    store.received.mkdir(exist_ok=True)
    surplus = set(store.received.glob("*.json"))
    for submission in submissions:
        # Of a student without work, only a deadline or an excuse from the site is worth keeping.
        if not (submission.is_handed_in or submission.terms != SiteTerms()):
            continue
        file = store.received / f"{safe_ids([submission.identity.student])[0]}.json"
        surplus.discard(file)
        content = msgspec.json.encode(_receipt(submission))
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


def _submission(receipt: _Receipt, file: Path) -> Submission:
    digest, read = receipt.digest, None
    if bytes(receipt.work) != b"null":
        digest = digest or _work(receipt).digest()
        read = partial(_find_work, file, digest)
    if receipt.format == 1:
        receipt = replace(receipt, commit=receipt.identity.platform.get("commit", ""))
    return Submission(
        **{name: getattr(receipt, name) for name in _AS_THEY_ARE},
        read=read,
        digest=digest,
        is_earlier=True,
        earlier=tuple(_submission(attempt, file) for attempt in receipt.earlier),
        later=tuple(_submission(attempt, file) for attempt in receipt.later),
    )


def _work(receipt: _Receipt) -> Work:
    return msgspec.json.decode(receipt.work, type=Work)


def _find_work(file: Path, digest: str) -> Work:
    """Read an attempt by its digest, since the file may have been written again with more."""
    receipt = _read(file)
    attempts = (attempt for attempt in receipt.earlier if attempt.digest == digest)
    return _work(next(attempts, receipt))


def _receipt(submission: Submission) -> _Receipt:
    fields = {name: getattr(submission, name) for name in _AS_THEY_ARE}
    work = None
    try:
        work = submission.read() if submission.read and not submission.refusal else None
    except Refusal as error:
        fields["refusal"] = str(error)
    return _Receipt(
        **fields,
        format=2,
        work=msgspec.Raw(msgspec.json.encode(work)),
        digest=work.digest() if work else "",
        earlier=tuple(map(_receipt, submission.earlier)),
        later=tuple(map(_receipt, submission.later)),
    )
