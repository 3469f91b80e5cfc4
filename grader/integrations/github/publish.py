"""Give each student their feedback as an issue, which is no push and needs no right to push."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.classroom.store import Store
from grader.errors import UserError
from grader.integrations.github.api import Access, Api, Unreachable, connect
from grader.model.class_record import ClassRecord
from grader.model.result import Result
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
    record = store.read_class()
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
            raise UserError(f"{error}", "Publishing takes a personal access token.") from None
        for repository, results in readers.items():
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
    first = results[0]
    if not repository:
        return "held back", "the roster names no repository"
    if all(each.status == "missing" and each.score is None for each in results):
        return "held back", "nothing was handed in"
    if unfinished := [each.status for each in results if each.status in ("fault", "pending")]:
        return "held back", f"the result is not final ({unfinished[0]})"
    commit = record.members[first.student].identity.platform["commit"]
    remark = f"Commit {commit} was graded with the hidden checks." if commit else ""
    marker = f"<!-- statgrade: {record.assignment} -->"
    body, *others = {f"{marker}\n\n{summary(each, record.title, remark)}" for each in results}
    if others:
        return "held back", "their group shares a repository, but their marks differ"
    if not api.repository(repository).private:
        return "held back", "the repository is public"
    # A student can type the marker too, so only the token's own issues count.
    issues = api.issues(repository, author)
    issue = next((each for each in issues if marker in (each.body or "")), None)
    if not issue:
        api.open_issue(repository, f"Feedback on {record.assignment}", body)
        return "opened", ""
    if (issue.body or "").strip() == body.strip():
        return "unchanged", ""
    api.edit_issue(repository, issue, body)
    return "updated", ""
