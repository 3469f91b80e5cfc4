"""Every student's page in one zip, named so that the course site can hand each back."""

import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.classroom.store import Store
from grader.integrations.export.report import Report
from grader.model.class_record import ClassRecord, Member


def write_feedback(
    store: Store, record: ClassRecord, members: Sequence[Member], out: Path
) -> Report:
    report = Report()
    readers = defaultdict(list)
    for member in record.members.values():
        readers[_place(member)].append(member)
    by_site = any("feedback" in member.identity.platform for member in record.members.values())
    pages: dict[str, Path] = {}
    for member in members:
        student, place = member.identity.student, _place(member)
        if member.status == "missing" and member.score is None:
            report.left_out[student] = "nothing was handed in"
        elif member.status in ("fault", "pending"):
            report.left_out[student] = f"the page is not final ({member.status})"
        elif by_site and "feedback" not in member.identity.platform:
            report.left_out[student] = f"the {record.platform} download has no place for them"
        elif any(_personal(other) != _personal(member) for other in readers[place]):
            report.left_out[student] = "their group shares one page, but their marks differ"
        else:
            pages.setdefault(place, store.page(student))
            report.exported += 1
    report.require_some("See what needs a person on the class's index.html.")
    out.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for place, page in pages.items():
            archive.write(page, place)
    return report


def _place(member: Member) -> str:
    who = member.identity
    return who.platform.get("feedback", f"{who.student}/") + "feedback.html"


def _personal(member: Member) -> object:
    """What one member of a group may not learn about another: an extension, an override."""
    return member.score, msgspec.structs.replace(member.adjustments, name="")
