"""Tell from the names at the top of a download which site made it, and whose each file is."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

import msgspec
import yaml
from msgspec import Struct

from grader.classroom.intake import fetched
from grader.classroom.intake.choose import SOURCE, module_name
from grader.classroom.intake.submission import Refusal
from grader.classroom.intake.tree import Node
from grader.errors import UserError
from grader.model.class_record import Identity

GRADESCOPE_RECORD = "submission_metadata.yml"
MAX_RECORD_BYTES = 512 * 2**20
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905


@dataclass(frozen=True)
class Claim:
    """That an entry of the download is part of a student's work. Its id may not be safe yet."""

    identity: Identity
    entry: Node | None
    # The name that the student gave it: empty for a folder of the site's, None to pass it over.
    filename: str | None = ""
    time: datetime | None = None
    late: bool = False
    refusal: str = ""
    # For the instructor.
    remark: str = ""

    @property
    def nodes(self) -> list[Node]:
        if self.entry is None or self.filename is None:
            return []
        return [replace(self.entry, name=self.filename)]


Reader = Callable[[list[Node]], Iterator[Claim]]


def clock_time(year: str, month: str, day: str, hour: str, minute: str, half: str) -> datetime:
    """From an English month and a 12- or 24-hour clock, whatever this machine's locale."""
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return datetime(int(year), _MONTHS.index(month[:3].lower()) + 1, int(day), hours, int(minute))


def _matches(pattern: str, entries: list[Node]) -> list[tuple[Node, re.Match[str]]]:
    found = ((entry, re.fullmatch(pattern, entry.name[:1000])) for entry in entries)
    return [(entry, match) for entry, match in found if match and "/" not in entry.name]


def _shared_start(names: list[str], joint: str) -> str:
    """The leading words that all names share, short of any name's last."""
    columns = zip(*(name.split(joint)[:-1] for name in names), strict=False)
    return "".join(word[0] + joint for word in takewhile(lambda word: len(set(word)) == 1, columns))


def canvas(entries: list[Node]) -> Iterator[Claim]:
    pattern = (
        r"(?:(?P<early>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)|(?P<name>[^ ]*?)_(?P<late>LATE_|late_)?"
        r"(?P<user>\d+))_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
    )
    found = _matches(pattern, [entry for entry in entries if not entry.children])
    # Names such as smith_2026_01_lda.py or hw_1_007_lda.py only look like Canvas's: they would
    # make one student of many.
    users = {match["user"] or match["anon"] for _, match in found}
    people = {(match["user"] or match["anon"], match["name"]) for _, match in found}
    filenames = {match["file"] for _, match in found}
    if len(people) > len(users) or (len(users) == 1 and len(filenames) < len(found)):
        return
    uploads = set()
    for entry, match in sorted(found, key=lambda pair: -int(pair[1]["upload"] or 0)):
        student = match["user"] or f"anon-{match['anon']}"
        filename = match["file"] or match["typed"]
        platform = {"canvas": student} if match["user"] else {}
        platform["feedback"] = entry.name.removesuffix(filename)
        identity = Identity(student, match["name"] or "", platform=platform)
        # Canvas calls a second lda.py lda-1.py, and gives it a higher number.
        upload = student, module_name(filename), filename.rpartition(".")[2]
        claim = Claim(identity, entry, filename, late=bool(match["late"] or match["early"]))
        if upload in uploads:
            remark = f"`{filename}` was replaced by a later upload."
            claim = replace(claim, filename=None, remark=remark)
        uploads.add(upload)
        yield claim


def moodle(entries: list[Node]) -> Iterator[Claim]:
    for entry, match in _matches(r"((.*?)_(\d+)_assignsubmission_)[a-z]+(_?)(.*)", entries):
        prefix, name, number, underscore, filename = match.groups()
        folder = f"{prefix}file{underscore if entry.children else ''}/"
        # The number is Moodle's for this assignment only, so it must never pass for a roster id.
        platform = {"moodle": number, "feedback": folder}
        name = "" if name == "Participant" else name
        yield Claim(Identity(f"participant-{number}", name, platform=platform), entry, filename)


def blackboard(entries: list[Node]) -> Iterator[Claim]:
    found = _matches(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", entries)
    # Titles and usernames both may hold underscores. A receipt settles where one ends.
    title = _shared_start([match[1] for _, match in found], "_")
    names = {}
    for entry, match in found:
        if not match[3]:
            with suppress(Refusal):
                receipt = entry.read(2**20).decode("utf-8-sig", errors="replace")
                who = re.match(r"\w+ ?: (.*) \((\S+)\)\s", receipt)
                if who and match[1].endswith(f"_{who[2]}"):
                    title, names[match[1]] = match[1].removesuffix(who[2]), who[1]
    for entry, match in found:
        with suppress(ValueError):
            time = datetime.strptime(match[2], "%Y-%m-%d-%H-%M-%S")
            identity = Identity(match[1].removeprefix(title), names.get(match[1], ""))
            yield Claim(identity, entry, match[3] or "the typed submission", time)


def brightspace(entries: list[Node]) -> Iterator[Claim]:
    pattern = (
        r"((\d+)-(\d+) - (.+?) - (?:([A-Za-z]+)\.? (\d\d?)|(\d\d?) ([A-Za-z]+)\.?),? (\d{4}) "
        r"(\d\d?)[_:]?(\d\d)(?:\s?([AaPp][Mm]))?)(?: ?- ?(.+))?"
    )
    found = _matches(pattern, entries)
    # One number is the student's, and the other the assignment's.
    numbers = [{match[group] for _, match in found} for group in (2, 3)]
    student = 3 if len(numbers[1]) > len(numbers[0]) else 2
    for entry, match in found:
        with suppress(ValueError):
            month, day = match[5] or match[8], match[6] or match[7]
            time = clock_time(match[9], month, day, match[10], match[11], match[12] or "")
            feedback = match[1] + ("/" if entry.children else " - ")
            platform = {"brightspace": match[student], "feedback": feedback}
            identity = Identity(match[student], match[4], platform=platform)
            yield Claim(identity, entry, match[13] or "", time)


class _Submitter(Struct, rename=":{}".format):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Upload(Struct, rename=":{}".format):
    submitters: list[_Submitter] | str = ""
    created_at: str = ""


def gradescope(entries: list[Node]) -> Iterator[Claim]:
    by_name = {entry.name: entry for entry in entries}
    if not (record := by_name.get(GRADESCOPE_RECORD)):
        return
    # A base loader builds only text, lists and mappings, so that ids keep their zeros.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        content = yaml.load(record.read(MAX_RECORD_BYTES), loader)
        uploads = msgspec.convert(content, dict[str, _Upload])
        times = {
            folder: datetime.fromisoformat(re.sub(r" (?=[Z+-])", "", upload.created_at))
            for folder, upload in uploads.items()
            if upload.created_at
        }
    except (Refusal, ValueError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise UserError(str(error), "Export the submissions again.", record.name) from None
    for folder, upload in uploads.items():
        entry = by_name.get(folder)
        people = [] if isinstance(upload.submitters, str) else upload.submitters
        for person in people or [_Submitter()]:
            sid = "" if person.sid in ("~", "null") else person.sid
            platform = {"group": folder} if len(people) > 1 else {}
            # Every account has its own address, while the sid is optional and typed by hand.
            identity = Identity(
                person.email or sid or folder,
                person.name,
                person.email,
                (sid,) if sid else (),
                platform,
            )
            filename = "" if entry and entry.children else folder
            refusal = "" if entry else f"The export lists `{folder}`, but does not hold it."
            remark = "" if people else "Gradescope names no student for this submission."
            yield Claim(identity, entry, filename, times.get(folder), False, refusal, remark)


def github(entries: list[Node]) -> Iterator[Claim]:
    by_name = {entry.name: entry for entry in entries}
    if not (record := by_name.get(fetched.FILENAME)):
        return
    try:
        clones = msgspec.json.decode(record.read(MAX_RECORD_BYTES), type=fetched.Fetched).students
    except (Refusal, msgspec.DecodeError) as error:
        raise UserError(str(error), "Run `statgrade fetch` again.", record.name) from None
    sharing = Counter(clone.folder for clone in clones if clone.folder)
    for clone in clones:
        platform = {"repository": clone.repository, "commit": clone.commit}
        if sharing[clone.folder] > 1:
            platform["group"] = clone.folder
        identity = Identity(clone.student, clone.name, platform=platform)
        entry = by_name.get(clone.folder)
        if clone.status == "fetched" and entry:
            yield Claim(identity, entry, time=clone.submitted_at, remark=clone.reason)
        else:
            cause = clone.reason or f"there is no folder `{clone.folder}`"
            missing = clone.status == "missing"
            refusal = "" if missing else f"The repository could not be fetched: {cause}"
            yield Claim(identity, None, refusal=refusal)


def plain(entries: list[Node], assignment: str) -> Iterator[Claim]:
    """PATH/<student>/, PATH/<student>.zip, PATH/<student>.py or PATH/<student>.ipynb."""
    # Clones are called <classroom>-<assignment>-<login>, and files often <student>_<assignment>.
    affix = re.compile(rf"^(.*[-_ ])?{assignment}[-_ ]|[-_ ]{assignment}$", re.IGNORECASE)
    folders = [entry.name for entry in entries if entry.children]
    shared = _shared_start(folders, "-")
    shared = shared if len(folders) > 1 and shared.count("-") > 1 else ""
    for entry in entries:
        if "/" in entry.name:
            continue
        if entry.is_archive:
            student, filename = entry.name[:-4], entry.name
        elif not entry.children and (suffix := SOURCE.search(entry.name)):
            student, filename = entry.name[: suffix.start()], assignment + suffix[1].lower()
        elif not entry.open:
            student, filename = entry.name, "" if entry.children else entry.name
        else:
            continue
        short = {affix.sub("", student), student.removeprefix(shared)} - {student, ""}
        yield Claim(Identity(student, aliases=tuple(sorted(short))), entry, filename)


SITES: dict[str, Reader] = {
    "Gradescope": gradescope,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Canvas": canvas,
}
