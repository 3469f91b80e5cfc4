"""Tell the instructor what publishing will change, and afterwards what it did."""

from collections import defaultdict

from grader.integrations.canvas.plan import Plan
from grader.integrations.canvas.publish import Publication
from grader.reports.text import points, printable


def describe_plan(publication: Publication) -> str:
    """Return a line for each change, and the students who are held back under each reason."""
    api, plans = publication.api, publication.plans
    changes = [plan for plan in plans if plan.is_change]
    held = [(_name(plan), plan.obstacle) for plan in plans if plan.obstacle]
    unchanged = len(plans) - len(changes) - len(held)
    held += publication.unmatched.items()
    lines = [f"{api.assignment.name}, at {api.address.url}"]
    lines += [f"  {_name(plan)}: {_change(plan)}" for plan in changes]
    lines += _by_reason("Held back", held)
    if any(plan.is_someone_elses for plan in plans):
        lines.append("To replace what someone set in Canvas, add --overwrite ID.")
    lines.append(f"{len(changes)} to publish, {len(held)} held back, {unchanged} unchanged.")
    if changes:
        lines += _remarks(publication, changes)
    return printable("\n".join(lines))


def describe_outcomes(outcomes: list[tuple[Plan, str]]) -> str:
    """Return how many changes were made, and why any others were not."""
    failed = [(_name(plan), reason) for plan, reason in outcomes if reason]
    lines = [f"Published {len(outcomes) - len(failed)} of {len(outcomes)}."]
    if failed:
        lines += [*_by_reason("Not finished", failed), "It is safe to run the command again."]
    return printable("\n".join(lines))


def _name(plan: Plan) -> str:
    return f"{plan.member.identity.student} {plan.member.identity.name}".strip()


def _by_reason(heading: str, students: list[tuple[str, str]]) -> list[str]:
    names = defaultdict(list)
    for name, reason in students:
        names[reason].append(name)
    return [f"{heading}, as {reason}:\n  {', '.join(names[reason])}" for reason in names]


def _change(plan: Plan) -> str:
    before, after = plan.before, plan.after
    if before.score == after.score:
        parts = [f"stays {points(after.score)}"]
    else:
        parts = [f"{points(before.score) or 'no grade'} -> {points(after.score)}"]
    if deducted := plan.member.adjustments.deducted:
        parts.append(f"after a late penalty of {points(deducted * plan.terms.scale)} here")
    elif plan.terms.canvas_takes_penalty and plan.seconds_charged:
        parts.append("from which Canvas takes its late penalty")
    elif after.lateness != before.lateness:
        parts.append("with no late penalty in Canvas")
    if plan.writes_page:
        parts.append(f"feedback on attempt {plan.attempt}" if plan.attempt else "feedback")
    return ", ".join(parts)


def _remarks(publication: Publication, changes: list[Plan]) -> list[str]:
    assignment, remarks = publication.api.assignment, []
    if assignment.points_possible != publication.max_score:
        here, there = points(publication.max_score), points(assignment.points_possible)
        remarks.append(
            f"Scores are scaled from {here} to {there} points."
            if changes[0].terms.scale != 1
            else f"Scores are not scaled: they are out of {here} here, and {there or 0} in Canvas."
        )
    if not assignment.post_manually:
        return [*remarks, "Students will see these at once."]
    remarks.append("Students will see these when you post the grades in Canvas.")
    if posted := sum(plan.submission.posted_at is not None for plan in changes):
        remarks.append(f"Already posted, and so seen at once: {posted}.")
    return remarks
