"""What a run of the public checks leaves behind under GitHub Actions."""

import os
from pathlib import Path

import click

from grader.model.result import Result
from grader.practice.workspace import Workspace
from grader.reports.actions import annotations, inert
from grader.reports.junit import junit
from grader.reports.markdown import summary


def practice_summary(workspace: Workspace, result: Result) -> str:
    remark = "These are the public checks. Your grade comes from hidden ones."
    return summary(result, workspace.assignment.config.title, remark)


def announce(workspace: Workspace, result: Result, report: str) -> None:
    click.echo("\n".join([inert(report), *annotations(result)]))
    (workspace.folder / "junit.xml").write_bytes(junit(result))
    if file := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(file).open("a", encoding="utf-8") as stream:
            stream.write(practice_summary(workspace, result))
