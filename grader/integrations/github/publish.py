"""Give each student their feedback as an issue, which is no push and needs no right to push."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from grader.classroom.graded_class import current_class
from grader.classroom.store import Store
from grader.errors import UserError
from grader.integrations.github.access import Access
from grader.integrations.github.api import Api, connect
from grader.integrations.github.failures import Unreachable
from grader.integrations.github.feedback_issue import FeedbackIssue
from grader.model.class_record import ClassRecord, why_not_final
from grader.model.result import Result
from grader.progress import counted
from grader.reports.markdown import summary
from grader.reports.text import printable

# GitHub allows 80 new things a minute, but only 500 an hour.
_WRITES_AN_HOUR = 480

Fate = Literal["opened", "updated", "unchanged", "held back", "failed"]


@dataclass(frozen=True)
class Delivery:
    student: str
    fate: Fate
    reason: str = ""


def publish_class(store: Store, access: Access) -> Iterator[Delivery]:
    record = current_class(store)
    if record.platform != "GitHub":
        remedy = "Grade the folder that `statgrade fetch` wrote, or use `statgrade export`."
        raise UserError("this class's work did not come from GitHub", remedy, store.root)
    readers: dict[str, list[Result]] = defaultdict(list)
    for result in store.results(record):
        platform = record.members[result.student].identity.platform
        readers[platform.get("repository", "")].append(result)
    pace = 3600 / _WRITES_AN_HOUR if len(readers) > _WRITES_AN_HOUR else 1
    with connect(access, pace) as api:
        try:
            author = api.login()
        except Unreachable as error:
            remedy = "Nothing was published. It takes a person's access token, not an app's."
            raise UserError(f"{error}", remedy) from None
        for repository, results in counted("repository", readers.items()):
            try:
                fate, reason = _deliver(api, author, record, repository, results)
            except Unreachable as error:
                fate, reason = "failed", str(error)
            yield from (Delivery(result.student, fate, reason) for result in results)


def describe(deliveries: list[Delivery]) -> str:
    counts = Counter(each.fate for each in deliveries).most_common()
    lines = ["Feedback: " + ", ".join(f"{count} {fate}" for fate, count in counts) + "."]
    lines += [f"  {each.student} {each.fate}: {each.reason}" for each in deliveries if each.reason]
    return printable("\n".join(lines))


def _deliver(
    api: Api, author: str, record: ClassRecord, repository: str, results: list[Result]
) -> tuple[Fate, str]:
    if not repository:
        return "held back", "the roster names no repository"
    members = (record.members[result.student] for result in results)
    if reason := next(filter(None, map(why_not_final, members)), ""):
        return "held back", reason
    if any(
        each.adjustments.late and not record.members[each.student].files_kept for each in results
    ):
        return "held back", "statgrade 0.1.0 did not store whether its time is exact: grade again"
    body, *others = {_feedback(record, each) for each in results}
    if others:
        return "held back", "their group shares a repository, but their marks differ"
    found = api.repository(repository)
    if not found.private or found.visibility == "internal":
        return "held back", f"the repository is {found.visibility or 'public'}"
    issue = FeedbackIssue(api, found.full_name or repository, author, record.assignment)
    return issue.write(body), ""


def _feedback(record: ClassRecord, result: Result) -> str:
    member = record.members[result.student]
    if "inexact time" in result.adjustments.doubts:
        # The instructor's total settled the score, but not the time.
        result = replace(result, adjustments=replace(result.adjustments, late=False))
    commit = member.identity.platform["commit"]
    remark = f"Commit {commit} was graded with the hidden checks." if commit else ""
    return summary(result, record.title, remark)
