"""Tell from the names at the top of a download which site made it, and whose each file is."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import takewhile
from typing import TypeVar

import msgspec
import yaml
from msgspec import Struct

from grader.classroom.intake import fetched, site_record
from grader.classroom.intake.dates import CLOCK, read_time
from grader.classroom.intake.submission import Fetching, SiteTerms
from grader.collecting.choose import SOURCE, listed, module_name
from grader.collecting.tree import Node, is_clutter, reading
from grader.errors import Refusal, UserError
from grader.model.class_record import STUDENT_NUMBER, Identity

GRADESCOPE_RECORD = "submission_metadata.yml"
MAX_RECORD_BYTES = 512 * 2**20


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
    fetching: Fetching = field(default_factory=Fetching)
    terms: SiteTerms = field(default_factory=SiteTerms)
    site_attempt: int | None = None

    @property
    def nodes(self) -> list[Node]:
        if self.entry is None or self.filename is None:
            return []
        return [replace(self.entry, name=self.filename)]


Reader = Callable[[list[Node]], Iterator[Claim]]
_Record = TypeVar("_Record")


def _matches(pattern: str, entries: list[Node]) -> list[tuple[Node, re.Match[str]]]:
    found = ((entry, re.fullmatch(pattern, entry.name[:1000])) for entry in entries)
    return [(entry, match) for entry, match in found if match and "/" not in entry.name]


def _shared_start(names: list[str], joint: str) -> str:
    """The leading words that all names share, short of any name's last."""
    columns = zip(*(name.split(joint)[:-1] for name in names), strict=False)
    return "".join(word[0] + joint for word in takewhile(lambda word: len(set(word)) == 1, columns))


@dataclass(frozen=True)
class _CanvasName:
    """One way to read `<name>_[LATE_]<user>_<upload>_<file>`. Typed work has no upload."""

    name: str
    late: bool
    user: str
    upload: int
    file: str

    def distance(self, other: "_CanvasName") -> float:
        """How far apart the numbers of the two are, in orders of magnitude."""
        pairs = [(int(self.user), int(other.user)), (self.upload, other.upload)]
        return sum(abs(math.log10(mine / theirs)) for mine, theirs in pairs if mine and theirs)


def _canvas_readings(filename: str) -> list[_CanvasName]:
    """Canvas joins up the numbers inside a name, but leaves one at its end: `team_1`."""
    rest = r"_(?:(?P<upload>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
    if found := re.fullmatch(rf"(LATE_)?anon_([A-Za-z0-9]+){rest}", filename):
        file = found["file"] or found["typed"]
        return [_CanvasName("", bool(found[1]), f"anon-{found[2]}", int(found[3] or 0), file)]
    rest = rf"_(LATE_|late_)?(\d+){rest}"
    if not (first := re.fullmatch(rf"([^ ]*?){rest}", filename)):
        return []
    second = re.fullmatch(rf"({re.escape(first[1])}_\d+){rest}", filename)
    return [
        _CanvasName(each[1], bool(each[2]), each[3], int(each[4] or 0), each[5] or each[6])
        for each in filter(None, (first, second))
    ]


def _canvas_names(entries: list[Node]) -> list[tuple[Node, _CanvasName]]:
    """Tell the group `team_1` from the file `1_lda.py`, by the rest of the download."""
    files = [entry for entry in entries if not entry.children and "/" not in entry.name]
    found = [(entry, each) for entry in files if (each := _canvas_readings(entry.name[:1000]))]
    sure = [first for _, (first, *other) in found if not other and first.user.isdigit()]
    sure.sort(key=lambda name: name.upload)
    numbers = defaultdict(set)
    for _, (first, *_) in found:
        numbers[first.name].add(first.user)

    def likelier(readings: list[_CanvasName]) -> _CanvasName:
        first, last = readings[0], readings[-1]
        if first is last:
            return first
        if sure:
            return min(readings, key=sure[len(sure) // 2].distance)
        # Groups are numbered from 1, and under one name.
        return last if len(first.user) < 3 or len(numbers[first.name]) > 1 else first

    return [(entry, likelier(readings)) for entry, readings in found]


def canvas(entries: list[Node]) -> Iterator[Claim]:
    found = _canvas_names(entries)
    # Names such as smith_2026_01_lda.py or hw_1_007_lda.py only look like Canvas's: they would
    # make one student of many.
    users = {each.user for _, each in found}
    people = {(each.user, each.name) for _, each in found}
    filenames = {each.file for _, each in found}
    if len(people) > len(users) or (len(users) == 1 and len(filenames) < len(found)):
        return
    uploads = set()
    for entry, each in sorted(found, key=lambda pair: -pair[1].upload):
        platform = {"canvas": each.user} if each.user.isdigit() else {}
        claim = Claim(Identity(each.user, each.name, platform=platform), entry, each.file)
        claim = replace(claim, late=each.late)
        # Canvas calls a second lda.py lda-1.py, and gives it a higher number.
        upload = each.user, module_name(each.file), each.file.rpartition(".")[2]
        if upload in uploads:
            remark = f"`{each.file}` was replaced by a later upload."
            claim = replace(claim, filename=None, remark=remark)
        uploads.add(upload)
        yield claim


def moodle(entries: list[Node]) -> Iterator[Claim]:
    pattern = r"((.*?)(?:_(\d+))?_assignsubmission_)[a-z]+(_?)(.*)"
    for entry, match in _matches(pattern, entries):
        prefix, name, number, underscore, filename = match.groups()
        if number:
            folder = f"{prefix}file{underscore if entry.children else ''}/"
            # The number is Moodle's for this assignment only, so it must never pass for an id.
            platform = {"moodle": number, "feedback": folder}
            name = "" if name == "Participant" else name
            identity = Identity(f"participant-{number}", name, platform=platform)
        else:
            # The default group has no number, and without one Moodle takes no feedback back.
            identity = Identity(name, name)
        yield Claim(identity, entry, filename)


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
    date = r"(?:\d{4}-\d\d-\d\d|[^-]*?\d{4}[^-]*?)"
    pattern = rf"((\d+)-(\d+) - (.+?) ?- ({date}\s{CLOCK}))(?: ?- ?(?P<file>.+))?"
    found = _matches(pattern, entries)
    # One number is the student's, and the other the assignment's.
    numbers = [{match[group] for _, match in found} for group in (2, 3)]
    student = 3 if len(numbers[1]) > len(numbers[0]) else 2
    attempts = defaultdict(set)
    for _, match in found:
        attempts[match[student]].add(match[5])
    for entry, match in found:
        feedback = (
            match[1] + "/" if entry.children else entry.name.removesuffix(match["file"] or "")
        )
        platform = {"brightspace": match[student], "feedback": feedback}
        *ids, name = match[4].split(" - ")
        identity = Identity(match[student], name, aliases=tuple(ids), platform=platform)
        own = attempts[match[student]]
        refusal = ""
        if len(own) > 1 and not all(map(read_time, own)):
            refusal = f"The dates do not tell which attempt is the latest: {listed(sorted(own))}."
        yield Claim(identity, entry, match["file"] or "", read_time(match[5]), refusal=refusal)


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
            platform |= {STUDENT_NUMBER: sid} if sid else {}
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


def read_record(entries: list[Node], filename: str, kind: type[_Record]) -> _Record | None:
    """Return what `statgrade fetch` recorded in the file of this name, if there is one."""
    if not (file := next((entry for entry in entries if entry.name == filename), None)):
        return None
    try:
        return msgspec.json.decode(file.read(MAX_RECORD_BYTES), type=kind)
    except (Refusal, msgspec.DecodeError) as error:
        raise UserError(str(error), "Run `statgrade fetch` again.", file.name) from None


def by_api(entries: list[Node], record: site_record.SiteRecord) -> Iterator[Claim]:
    """Yield a claim for each attempt that a site's API listed, and for each student without one."""
    by_name = {entry.name: entry for entry in entries}
    for student in record.students:
        platform = student.platform | ({"group": student.group} if student.group else {})
        identity = Identity(student.student, student.name, student.email, student.aliases, platform)
        terms = SiteTerms(student.due, record.timezone, student.excused, record.late_penalty)
        if not student.attempts:
            yield Claim(identity, None, terms=terms)
        for attempt in student.attempts:
            entry, failure = by_name.get(attempt.folder), attempt.failure
            if attempt.folder and not (entry or failure):
                failure = f"there is no folder `{attempt.folder}`"
            yield Claim(
                identity,
                entry,
                time=attempt.submitted_at,
                refusal=failure and f"Attempt {attempt.number} could not be fetched: {failure}.",
                terms=terms,
                site_attempt=attempt.number,
            )


def github(entries: list[Node]) -> Iterator[Claim]:
    by_name = {entry.name: entry for entry in entries}
    if not (record := read_record(entries, fetched.FILENAME, fetched.Fetched)):
        return
    clones = record.students
    sharing = Counter(clone.folder for clone in clones if clone.folder)
    for clone in clones:
        platform = {"repository": clone.repository, "commit": clone.commit}
        if sharing[clone.folder] > 1:
            platform["group"] = clone.folder
        identity = Identity(clone.student, clone.name, platform=platform)
        entry = by_name.get(clone.folder)
        if clone.status == "fetched" and entry:
            yield Claim(
                identity,
                entry,
                time=clone.submitted_at,
                remark=clone.reason,
                fetching=clone.fetching,
            )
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
    # The N of Classroom 50's `group-N` must not pass for a student's id.
    shared = re.sub("(?<=-)group-$", "", shared)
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
        time = _nbgrader_time(entry, assignment)
        yield Claim(Identity(student, aliases=tuple(sorted(short))), entry, filename, time)


def _nbgrader_time(folder: Node, assignment: str) -> datetime | None:
    """Return the time in <student>/<assignment>/timestamp.txt, which `nbgrader collect` brings.

    Work in a plain folder is otherwise on time, so a student gains nothing by writing this file.
    """
    # A folder that cannot be read is refused when it is packed. A file that holds no time is the
    # student's own.
    with suppress(Refusal, ValueError), reading(folder.name):
        inside = folder.children() if folder.children else []
        places = [place for place in inside if place.children and not is_clutter(place)]
        places = [place for place in places if place.name.casefold() == assignment] or places
        if len(places) == 1 and places[0].children:
            inside += places[0].children()
        for file in inside:
            if file.name == "timestamp.txt":
                date, clock, *zone = file.read(100).decode("utf-8-sig").split()
                time = datetime.fromisoformat(f"{date} {clock}")
                # Any other zone is an abbreviation, for which the policy's `site_timezone` stands.
                return time.replace(tzinfo=UTC) if zone in (["UTC"], ["GMT"]) else time
    return None


# Tried in this order: the first whose names fit half of the work is taken (`receive._site`).
SITES: dict[str, Reader] = {
    "Gradescope": gradescope,
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Canvas": canvas,
}
