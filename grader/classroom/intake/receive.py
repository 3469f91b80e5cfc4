"""From the path that an instructor gives to one submission per student."""

import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

import msgspec

from grader.classroom.intake import fetched, platforms, tree
from grader.classroom.intake.choose import SOURCE, is_named, listed, scan_source
from grader.classroom.intake.ids import safe_ids
from grader.classroom.intake.pack import Packer
from grader.classroom.intake.platforms import Claim
from grader.classroom.intake.roster import enrol, read_roster
from grader.classroom.intake.submission import Intake, Refusal, Submission
from grader.classroom.intake.tree import Node
from grader.errors import UserError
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
_REMEDY = "Give one .py or .ipynb file, a folder such as PATH/<student>/{}, or a site's download."


@contextmanager
def receive(
    path: Path, assignment: Assignment, roster: Path | None = None, ignore: Sequence[Path] = ()
) -> Iterator[Intake]:
    """Find each student's work. It can be read for as long as the context is open."""
    enrolled = read_roster(roster) if roster else None
    passed_over = {str(other.resolve()) for other in [*ignore, *filter(None, [roster])]}
    remedy = _REMEDY.format(assignment.filename)
    with ExitStack() as stack:
        try:
            with tree.reading(path.name):
                platform, claims, strays = _survey(path, passed_over, assignment, stack)
        except Refusal as refusal:
            raise UserError(str(refusal), remedy, path) from None
        if not claims:
            found = f", only {listed(node.name for node in strays)}" if strays else ""
            raise UserError(f"there are no submissions here{found}", remedy, path)
        problems = [Problem(node.name, _why_stray(node, platform)) for node in strays]
        by_student = defaultdict(list)
        for claim in claims:
            by_student[claim.identity.student].append(claim)
        packer = Packer(assignment)
        submissions = [_submission(own, packer, problems) for own in by_student.values()]
        if enrolled:
            submissions = enrol(submissions, enrolled, problems)
        yield _with_safe_ids(Intake(platform, submissions, problems))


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


def _survey(
    path: Path, passed_over: set[str], assignment: Assignment, stack: ExitStack
) -> tuple[str, list[Claim], list[Node]]:
    """The platform, whose each entry is, and the entries that are nobody's."""
    root = tree.on_disk(path, passed_over)
    if SOURCE.search(root.name) and not root.children:
        return "file", _one_file(root, path, assignment), []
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
        return "folder", [Claim(identity, entry, entry.name) for entry in entries], []
    # Beside a module, this record could be a student's own.
    if not _holds_module(entries, assignment) and (claims := list(platforms.github(entries))):
        platform = "GitHub"
    else:
        platform, claims = _site(entries) or (
            "folder",
            [*platforms.plain(entries, assignment.name)],
        )
    claimed = {claim.entry.name for claim in claims if claim.entry} | {_RECORDS.get(platform)}
    return platform, claims, [entry for entry in entries if entry.name not in claimed]


def _site(entries: list[Node]) -> tuple[str, list[Claim]] | None:
    """The site whose names fit at least half of what could be work."""
    work = sum(bool(e.children or e.is_archive or SOURCE.search(e.name)) for e in entries)
    for site, reader in platforms.SITES.items():
        claims = list(reader(entries))
        if claims and 2 * len(claims) >= work:
            return site, claims
    return None


def _holds_module(entries: list[Node], assignment: Assignment) -> bool:
    return any(is_named(entry.name, assignment) for entry in entries)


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
    try:
        return not any(
            scan_source(node, assignment).defined
            for entry in entries
            if not is_named(entry.name, assignment)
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


def _submission(claims: list[Claim], packer: Packer, problems: list[Problem]) -> Submission:
    claims, doubts = _latest_attempt(claims)
    first = claims[0]
    late = any(claim.late for claim in claims)
    submission = Submission(first.identity, None, first.refusal, first.time, late)
    nodes = [node for claim in claims for node in claim.nodes]
    try:
        if packing := packer.pack(nodes):
            doubts += packing.doubts
            read = partial(_read, packer, nodes)
            submission = replace(submission, read=read, notes=(*doubts, *packing.notes))
    except Refusal as refusal:
        submission = replace(submission, refusal=str(refusal))
    remarks = [claim.remark for claim in claims if claim.remark]
    problems += [Problem(first.identity.student, message) for message in doubts + remarks]
    return submission


def _read(packer: Packer, nodes: list[Node]) -> Work:
    # Packed anew, since a packing holds its student's archives in memory.
    if packing := packer.pack(nodes):
        return packing.read()
    raise Refusal("The files were removed while the class was being graded.")


def _latest_attempt(claims: list[Claim]) -> tuple[list[Claim], list[str]]:
    """The last attempt that holds code: a report sent in afterwards does not replace it."""
    attempts: dict[datetime | None, list[Claim]] = defaultdict(list)
    for claim in claims:
        attempts[claim.time].append(claim)
    times = sorted(filter(None, attempts), reverse=True)
    if len(times) < 2:
        return claims, []
    time = next((time for time in times if _holds_code(attempts[time])), times[0])
    doubt = f"The attempt of {time:%Y-%m-%d %H:%M} was graded: later ones hold no Python file."
    return attempts[time], [] if time == times[0] else [doubt]


def _holds_code(claims: list[Claim]) -> bool:
    try:
        files = tree.Walk([node for claim in claims for node in claim.nodes]).files
    except Refusal:
        return True
    return any(SOURCE.search(path.name) for path in files)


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
    problems = [Problem(renamed.get(p.subject, p.subject), p.message) for p in intake.problems]
    return Intake(intake.platform, submissions, problems)
