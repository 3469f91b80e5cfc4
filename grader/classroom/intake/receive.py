"""From the path that an instructor gives to one submission per student."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import msgspec

from grader.classroom.intake import fetched, platforms, site_record
from grader.classroom.intake.alternatives import alternatives
from grader.classroom.intake.attempts import in_memory, joined, of_attempts
from grader.classroom.intake.ids import safe_ids
from grader.classroom.intake.match import pair
from grader.classroom.intake.platforms import Claim
from grader.classroom.intake.roster import Enrolment, enrol, owners, read_roster
from grader.classroom.intake.submission import Intake, Submission
from grader.collecting import tree
from grader.collecting.choose import SOURCE, is_named, listed, scan_source
from grader.collecting.pack import Packer
from grader.collecting.tree import Node
from grader.errors import Refusal, UserError
from grader.model.class_record import Identity, Problem
from grader.model.course import Assignment
from grader.model.work import Work

# What a site adds to its download about the download itself.
_RECORDS = {
    "Brightspace": "index.html",
    "Gradescope": platforms.GRADESCOPE_RECORD,
    "GitHub": fetched.FILENAME,
    "folder": "scores.csv",  # Classroom 50's, from checks that students can alter
}
_UNOPENED = re.compile(r"\.(rar|7z|tar|gz|tgz|bz2|xz)$", re.IGNORECASE)
_REMEDY = "Give one .py or .ipynb file, a folder such as PATH/<student>/{}, or a site's download."
_NO_CODE_LATER = "The last attempt holds no Python file, so an earlier one counts."
_UNOWNED = (
    "Not graded: it holds no answers that can be read, and nothing says that it is a student's. "
    "If it is, put it in a folder named after them."
)


@dataclass(frozen=True)
class _Survey:
    """What lies at the top of a download: whose each entry is, and those that are nobody's."""

    platform: str
    claims: list[Claim]
    strays: list[Node] = field(default_factory=list)
    # As in `Intake.source`.
    source: dict[str, str] = field(default_factory=dict)


@contextmanager
def receive(
    path: Path | None,
    assignment: Assignment,
    roster: Path | None = None,
    ignore: Sequence[Path] = (),
    *,
    earlier: Sequence[Submission] = (),
    drop_absent: bool = False,
    group_work: bool = False,
    matches: Mapping[str, str] | None = None,
) -> Iterator[Intake]:
    """Find each student's work. It can be read for as long as the context is open.

    `earlier` is what other downloads held, which is joined to this one. Those who have nothing in
    this one keep it, unless `drop_absent`. `matches` gives some work, by its id, to a row of the
    roster.
    """
    enrolled = read_roster(roster) if roster else []
    passed_over = {str(other.resolve()) for other in [*ignore, *filter(None, [roster])]}
    with ExitStack() as stack:
        download = (
            _download(path, passed_over, assignment, enrolled, stack) if path else Intake("", [])
        )
        everything = _with_earlier(download.submissions, earlier, enrolled, matches or {})
        present = {work.identity.student for work in download.submissions}
        if drop_absent:
            everything = [
                replace(work, is_dropped=work.is_absent or work.identity.student not in present)
                for work in everything
            ]
        submissions = [
            Submission(work.identity, terms=work.terms) if work.is_dropped else work
            for work in everything
            if work.identity.student in present or not work.is_dropped
        ]
        problems = download.problems
        for work in submissions:
            remarks = [*work.remarks, *([_NO_CODE_LATER] if work.later else [])]
            problems += [Problem(work.identity.student, remark) for remark in remarks]
        if enrolled:
            submissions = enrol(submissions, enrolled, problems, group_work, matches or {})
        yield _with_safe_ids(replace(download, submissions=submissions, received=everything))


def _download(
    path: Path,
    passed_over: set[str],
    assignment: Assignment,
    roster: list[Enrolment],
    stack: ExitStack,
) -> Intake:
    """What one download holds, under its own ids."""
    remedy = _REMEDY.format(assignment.filename)
    try:
        with tree.reading(path.name):
            survey = _survey(path, passed_over, assignment, stack)
    except Refusal as refusal:
        raise UserError(str(refusal), remedy, path) from None
    platform, claims, strays = survey.platform, survey.claims, survey.strays
    unowned = _unowned(claims, assignment, roster) if platform == "folder" else []
    claims = [claim for claim in claims if claim not in unowned]
    files = [claim.entry for claim in unowned if claim.entry]
    if not claims:
        strays += files
        found = f", only {listed(node.name for node in strays)}" if strays else ""
        raise UserError(f"there are no submissions here{found}", remedy, path)
    problems = [Problem(node.name, _why_stray(node, platform), "stray") for node in strays]
    problems += [Problem(node.name, _UNOWNED, "stray") for node in files]
    by_student = defaultdict(list)
    for claim in claims:
        by_student[claim.identity.student].append(claim)
    packer = Packer(assignment)
    submissions = [_submission(own, packer) for own in by_student.values()]
    return Intake(platform, submissions, problems, source=survey.source)


def _unowned(claims: list[Claim], assignment: Assignment, roster: list[Enrolment]) -> list[Claim]:
    """The loose files in a class's folder that hold no answer and have no student's name."""
    loose = [
        (claim, scan_source(claim.entry, assignment))
        for claim in claims
        if claim.entry and claim.entry.open and SOURCE.search(claim.entry.name)
    ]
    among_folders = 2 * len(loose) <= len(claims)
    if len({claim.identity.student for claim in claims}) == 1:
        return []
    blank = [
        claim
        for claim, scan in loose
        if not scan.answered & assignment.exercises.keys()
        # Where students hand in bare files, an untouched or unreadable one is still a student's.
        and (
            among_folders
            or claim.identity.student == assignment.name
            or not (scan.defined or "\0" in scan.code)
        )
    ]
    # If nobody's work shows an answer, a search of the text cannot find this assignment's.
    if not (blank and any(_shows_answers(claim, assignment) for claim in claims)):
        return []
    pairing = pair([claim.identity for claim in blank], [entry.identity for entry in roster])
    return [claim for here, claim in enumerate(blank) if here not in pairing.pairs | pairing.doubts]


def _shows_answers(claim: Claim, assignment: Assignment) -> bool:
    try:
        files = tree.Walk(claim.nodes).files
    except Refusal:  # it is reported when this student's work is packed
        return False
    sources = (node for path, node in files.items() if SOURCE.search(path.name))
    return any(scan_source(node, assignment).answered for node in sources)


def _with_earlier(
    new: list[Submission],
    earlier: Sequence[Submission],
    roster: list[Enrolment],
    matches: Mapping[str, str],
) -> list[Submission]:
    """Join each student's earlier work to their new work, under any of their ids."""
    received = {submission.identity.student: submission for submission in new}
    absent = [old for old in earlier if old.identity.student not in received]
    # By the id that work had before, the id that its owner has in this download.
    renamed = {}
    if absent and new:
        now = dict(zip(owners(new, roster, matches), received, strict=True))
        for old, owner in zip(absent, owners(absent, roster, matches), strict=True):
            if owner and owner in now:
                renamed[old.identity.student] = now[owner]
    for old in earlier:
        if student := renamed.get(old.identity.student):
            received[student] = joined(in_memory(old), received[student])
        elif (student := old.identity.student) in received:
            received[student] = joined(old, received[student])
        else:
            received[student] = old
    return list(received.values())


def _one_file(file: Node, path: Path, assignment: Assignment) -> list[Claim]:
    """The file, with the modules beside it to import from."""
    claim, *_ = platforms.plain([file], assignment.name)
    wanted = scan_source(file, assignment).imports - {assignment.name}
    beside = [path.with_name(f"{name}.py") for name in sorted(wanted | {*assignment.config.uses})]
    helpers = [tree.on_disk(file) for file in beside if file.is_file() and not file.is_symlink()]
    return [claim, *(Claim(claim.identity, helper, helper.name) for helper in helpers)]


def _entries(node: Node, stack: ExitStack) -> list[Node]:
    if node.children:
        entries = node.children()
    elif node.open:
        entries = tree.in_archive(zipfile.ZipFile(stack.enter_context(node.open())))
    else:
        raise Refusal(f"`{node.name}` is neither a file nor a folder.")
    return [entry for entry in entries if not tree.is_clutter(entry)]


def _survey(path: Path, passed_over: set[str], assignment: Assignment, stack: ExitStack) -> _Survey:
    """Find which site made a download, and whose each of its entries is."""
    root = tree.on_disk(path, passed_over)
    if SOURCE.search(root.name) and not root.children:
        return _Survey("file", _one_file(root, path, assignment))
    entries = _entries(root, stack)
    name = root.name if root.children else root.name.rpartition(".")[0] or root.name
    if len(entries) == 1 and (entries[0].children or (entries[0].is_archive and root.children)):
        with suppress(Refusal), tree.reading(entries[0].name):
            inner = _entries(entries[0], stack)
            zipped_folder = not root.children and (len(inner) > 1 or entries[0].name == name)
            if zipped_folder or _is_class(inner, assignment):
                name, entries = entries[0].name, inner
    if _is_one_student(entries, assignment):
        identity = Identity(name or assignment.name)
        return _Survey("folder", [Claim(identity, entry, entry.name) for entry in entries])
    # Beside a module, a record of a fetch could be a student's own.
    records = [] if _holds_module(entries, assignment) else entries
    source = {}
    if record := platforms.read_record(records, site_record.FILENAME, site_record.SiteRecord):
        entries = [entry for entry in entries if entry.name != site_record.FILENAME]
        platform, claims, source = record.site, [*platforms.by_api(entries, record)], record.source
    elif claims := list(platforms.github(records)):
        platform = "GitHub"
    else:
        platform, claims = _site(entries) or (
            "folder",
            [*platforms.plain(entries, assignment.name)],
        )
    claimed = {claim.entry.name for claim in claims if claim.entry} | {_RECORDS.get(platform)}
    strays = [entry for entry in entries if entry.name not in claimed]
    return _Survey(platform, claims, strays, source)


def _site(entries: list[Node]) -> tuple[str, list[Claim]] | None:
    """The site whose names fit at least half of what could be work."""
    work = sum(bool(e.children or e.is_archive or SOURCE.search(e.name)) for e in entries)
    for site, reader in platforms.SITES.items():
        claims = list(reader(entries))
        if claims and 2 * len(claims) >= work:
            return site, claims
    return None


def _holds_module(entries: list[Node], assignment: Assignment) -> bool:
    """Whether the main file lies here, or the folder of a project that holds it."""
    folder, slash, _ = assignment.filename.partition("/")
    names = [entry.name for entry in entries]
    return any(is_named(name, assignment) for name in names) or bool(slash and folder in names)


def _is_class(entries: list[Node], assignment: Assignment) -> bool:
    """A folder round a class, and the folder of a class of one, may look much alike."""
    folders = sum(_holds_module(e.children(), assignment) for e in entries[:50] if e.children)
    return not _holds_module(entries, assignment) and (folders > 2 or bool(_site(entries)))


def _is_one_student(entries: list[Node], assignment: Assignment) -> bool:
    """Whether the module lies at the top, and nobody else's work beside it."""
    if not _holds_module(entries, assignment):
        return False
    if {"check.py", "checks"} <= {entry.name for entry in entries}:
        return True
    own = {name.partition("/")[0] for name in (*assignment.filenames, *assignment.test_files)}
    try:
        return not any(
            scan_source(node, assignment).defined
            for entry in entries
            if not (is_named(entry.name, assignment) or entry.name in own)
            for path, node in tree.Walk([entry]).files.items()
            if SOURCE.search(path.name)
        )
    except Refusal:
        return False


def _why_stray(node: Node, platform: str) -> str:
    if node.flaw:
        return f"Not graded: it {node.flaw}."
    if platform == "folder":
        return "Not graded: it is not a student's folder, nor a .py, .ipynb or .zip file."
    return f"Not graded: nothing in this {platform} download says whose it is."


def _submission(claims: list[Claim], packer: Packer) -> Submission:
    """Return one student's work in one download, whose attempts are told apart by their times."""
    by_attempt = defaultdict(list)
    for claim in claims:
        by_attempt[claim.time, claim.site_attempt].append(claim)
    if len(by_attempt) == 1 or not all(claim.time for claim in claims):
        return _attempt(claims, packer)
    attempts = [_attempt(by_attempt[when], packer) for when in sorted(by_attempt)]
    return of_attempts([attempt for attempt in attempts if attempt.is_handed_in] or attempts[-1:])


def _attempt(claims: list[Claim], packer: Packer) -> Submission:
    first = claims[0]
    submission = Submission(
        first.identity,
        refusal=first.refusal,
        submitted_at=first.time,
        marked_late=any(claim.late for claim in claims),
        fetching=first.fetching,
        terms=first.terms,
        site_attempt=first.site_attempt,
        commit=first.identity.platform.get("commit", ""),
    )
    nodes = [node for claim in claims for node in claim.nodes]
    doubts: list[str] = []
    try:
        if not first.refusal and (packing := packer.pack(nodes)):
            doubts += packing.doubts
            read = partial(_read, packer, nodes)
            submission = replace(submission, read=read, notes=(*doubts, *packing.notes))
    except Refusal as refusal:
        submission = replace(submission, refusal=str(refusal), has_code=_holds_code(nodes))
    if first.site_attempt and not submission.is_handed_in:
        submission = replace(submission, refusal="No file was handed in.", has_code=False)
    if submission.refusal or doubts:
        submission = replace(submission, alternatives=alternatives(packer, nodes))
    remarks = [claim.remark for claim in claims if claim.remark]
    return replace(submission, remarks=(*doubts, *remarks))


def _read(packer: Packer, nodes: list[Node]) -> Work:
    # Packed anew, since a packing holds its student's archives in memory.
    if packing := packer.pack(nodes):
        return packing.read()
    raise Refusal("The files were removed while the class was being graded.")


def _holds_code(nodes: list[Node]) -> bool:
    """Tell whether refused files may hold code, as an archive that cannot be opened may."""
    try:
        files = tree.Walk(nodes).files
    except Refusal:
        return True
    return any(SOURCE.search(path.name) or _UNOPENED.search(path.name) for path in files)


def _with_safe_ids(intake: Intake) -> Intake:
    names = [submission.identity.student for submission in intake.submissions]
    ids = safe_ids(names)
    submissions = []
    for submission, name, student in zip(intake.submissions, names, ids, strict=True):
        identity = submission.identity
        if student != name:
            aliases = (*identity.aliases, name)
            identity = msgspec.structs.replace(identity, student=student, aliases=aliases)
        submissions.append(replace(submission, identity=identity))
    submissions.sort(key=lambda submission: submission.identity.student)
    renamed = dict(zip(names, ids, strict=True))
    problems = [
        msgspec.structs.replace(each, subject=renamed.get(each.subject, each.subject))
        for each in intake.problems
    ]
    return replace(intake, submissions=submissions, problems=problems)
