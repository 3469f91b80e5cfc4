"""Every student's page in one zip, named so that the course site can hand each back."""

import zipfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.classroom.store import Store
from grader.integrations.export.report import Report
from grader.model.class_record import ClassRecord, Member, is_final, why_not_final


def write_feedback(
    store: Store, record: ClassRecord, members: Sequence[Member], out: Path
) -> Report:
    report = Report()
    readers = defaultdict(list)
    everyone = record.members.values()
    # Canvas would hand a page back under the name of the student's own file, such as lda.py.
    is_canvas = record.platform == "Canvas"
    by_site = not is_canvas and any("feedback" in each.identity.platform for each in everyone)
    if is_canvas:
        report.remarks.append("Canvas cannot take this zip: attach each page in SpeedGrader.")
    for member in everyone:
        readers[_place(member, by_site)].append(member)
    pages: dict[str, Path] = {}
    for member in members:
        student, place = member.identity.student, _place(member, by_site)
        # A refused student's page has no score, and tells them what to mend.
        if not is_final(member) and member.status != "refused":
            report.left_out[student] = why_not_final(member)
        elif member.status == "fault":
            report.left_out[student] = "their page tells of a grader fault"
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


def _place(member: Member, by_site: bool) -> str:
    who = member.identity
    return ((by_site and who.platform.get("feedback")) or f"{who.student}/") + "feedback.html"


def _personal(member: Member) -> object:
    """What one member of a group may not learn about another: an extension, an override."""
    return member.score, msgspec.structs.replace(member.adjustments, name="")
