"""Join a new download to the attempts that earlier ones held, so that none is lost."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec.structs import replace as replace_fields

from grader.classroom.intake.match import merged
from grader.classroom.intake.submission import SiteTerms, Submission
from grader.errors import Refusal
from grader.model.class_record import Identity, digest

# What `Identity.platform` says of one piece of work, and not of the student.
_ABOUT_THE_WORK = ("group", "repository", "commit")


def of_attempts(attempts: Sequence[Submission]) -> Submission:
    """Return the last attempt that holds code, with the others in its `earlier` and `later`."""
    if len(attempts) == 1:
        return attempts[0]
    attempts = [_with_key(attempt) for attempt in attempts]
    with_code = [index for index, attempt in enumerate(attempts) if attempt.has_code]
    last = with_code[-1] if with_code else len(attempts) - 1
    return replace(
        attempts[last], earlier=tuple(attempts[:last]), later=tuple(attempts[last + 1 :])
    )


def joined(old: Submission, new: Submission) -> Submission:
    """Return one student's attempts from two sources, each attempt once."""
    terms = old.terms if new.terms == SiteTerms() else new.terms
    if not old.is_handed_in:
        return replace(new, identity=_known_from_both(old.identity, new.identity), terms=terms)
    kept = [_with_digest(attempt) for attempt in old.attempts]
    arrived = []
    for attempt in map(_with_digest, new.attempts if new.is_handed_in else ()):
        if same := next((known for known in kept if _is_same(known, attempt)), None):
            kept.remove(same)
            attempt = _fuller(same, attempt)
        arrived.append(attempt)
    if arrived:
        # Of a refusal without a time or a choice of files, there is nothing to keep.
        kept = [known for known in kept if known.read or known.alternatives or known.submitted_at]
    attempts = kept + arrived
    # A repository's present state is its last, even after a return to an older commit.
    if _have_comparable_times(attempts) and "repository" not in new.identity.platform:
        attempts.sort(key=lambda attempt: attempt.submitted_at or 0)
    # A fetch that finds no work in a repository has looked at all pushes up to its cut-off.
    is_withdrawn = bool(old.commit) and "repository" in new.identity.platform
    return replace(
        of_attempts(attempts),
        identity=_known_from_both(old.identity, new.identity),
        is_dropped=not arrived and (old.is_dropped or is_withdrawn),
        terms=terms,
    )


def in_memory(submission: Submission) -> Submission:
    """Return stored work that can still be read once its file is gone, as when its id changes."""

    def held(attempt: Submission) -> Submission:
        if not attempt.read:
            return attempt
        work = attempt.read()
        return replace(attempt, read=lambda: work)

    return of_attempts([held(attempt) for attempt in submission.attempts])


def _known_from_both(old: Identity, new: Identity) -> Identity:
    """Return the new identity, with the old id and site's numbers that a mailed file lacks."""
    platform = {name: value for name, value in old.platform.items() if name not in _ABOUT_THE_WORK}
    return merged(new, replace_fields(old, name=new.name or old.name, platform=platform))


def _is_same(old: Submission, new: Submission) -> bool:
    """Tell whether two downloads hold the same attempt."""
    is_same_time = old.submitted_at == new.submitted_at
    if new.site_attempt and old.site_attempt == new.site_attempt and not (old.read and new.read):
        return is_same_time
    if old.refusal and old.submitted_at and is_same_time:
        return True  # the files have been mended, or are refused again
    if old.digest != new.digest:
        return False
    if old.submitted_at and new.submitted_at:
        return is_same_time or bool(new.commit and new.commit == old.commit)
    # Without times, only the site's "late" shows that the same files were handed in again.
    return bool(old.submitted_at) or old.marked_late or not new.marked_late


def _fuller(old: Submission, new: Submission) -> Submission:
    """Return the new copy of an attempt, unless only the old one has its files or its time."""
    if old.read and not new.read:
        return replace(old, is_earlier=False)
    if old.submitted_at and not (new.submitted_at or new.commit):
        return replace(old, read=new.read, is_earlier=False)
    return new


def _have_comparable_times(attempts: Sequence[Submission]) -> bool:
    times = [attempt.submitted_at for attempt in attempts if attempt.submitted_at]
    return len(times) == len(attempts) and len({time.tzinfo is None for time in times}) == 1


def _with_digest(attempt: Submission) -> Submission:
    if attempt.digest:
        return attempt
    if attempt.read and not attempt.refusal:
        try:
            return replace(attempt, digest=attempt.read().digest())
        except Refusal as refusal:
            attempt = replace(attempt, read=None, refusal=str(refusal))
    choices = [work.digest() for work in attempt.alternatives.values()]
    return replace(attempt, digest=digest((attempt.refusal, choices), 16))


def _with_key(attempt: Submission) -> Submission:
    if attempt.key:
        return attempt
    attempt = _with_digest(attempt)
    time = attempt.submitted_at.isoformat() if attempt.submitted_at else attempt.marked_late
    return replace(attempt, key=digest((attempt.digest, time, attempt.site_attempt)))
