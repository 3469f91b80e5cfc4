"""`statgrade check`, which is also a handout's `python check.py`."""

import os
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from copy import copy
from pathlib import Path

import click

from grader.cli.common import course_option
from grader.errors import UserError
from grader.reports.console import plain_errors
from grader.reports.progress_line import showing_progress


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("names", nargs=-1, metavar="[ASSIGNMENT] [EXERCISE]...")
@click.option("--hint", "hints", count=True, help="Show a hint. Repeat it for stronger ones.")
@click.option("--watch", is_flag=True, help="Check again each time that you save.")
@click.option("--html", is_flag=True, help="Also write feedback.html, with pictures.")
@course_option
@click.pass_obj
def check(
    handout: Path | None,
    names: tuple[str, ...],
    hints: int,
    watch: bool,
    html: bool,
    course_folder: Path | None = None,
) -> None:
    """Run the public checks on your own work.

    It checks all the exercises, or those that you name.
    """
    from grader.practice.workspace import CHECKS_FOLDER, KEY_FILE, find_workspaces
    from grader.sandbox.spawned import Spawner

    if not (handout or course_folder) and Path(CHECKS_FOLDER, KEY_FILE).exists():
        # A handout carries the engine that reads its answer key, whichever release made it.
        options = ["--hint"] * hints + ["--watch"] * watch + ["--html"] * html
        sys.exit(subprocess.call([sys.executable, "check.py", *names, *options]))
    on_actions = os.environ.get("GITHUB_ACTIONS") == "true"
    html = html or on_actions
    with plain_errors(), ExitStack() as stack:
        workspaces = find_workspaces(list(names), course_folder, handout)
        only = [
            name
            for name in names
            if name not in {workspace.assignment.name for workspace in workspaces}
        ]
        known = [name for workspace in workspaces for name in workspace.assignment.exercises]
        if unknown := [name for name in only if name not in known]:
            choices = (
                known
                if len(workspaces) == 1
                else [workspace.assignment.name for workspace in workspaces]
            )
            raise UserError(f"there is no `{unknown[0]}`", f"Choose from: {', '.join(choices)}.")
        workspaces = [
            workspace
            for workspace in workspaces
            if not only or workspace.assignment.exercises.keys() & only
        ]
        spawners = [
            stack.enter_context(closing(Spawner(workspace.assignment.shared_data)))
            for workspace in workspaces
        ]
        # Imported only now, while the student's process is busy with its own imports.
        from grader.grading.requirements import MissingLibraries
        from grader.practice.practice_runner import PracticeRunner
        from grader.practice.watching import saves
        from grader.reports.terminal import report

        practices = []
        for workspace, spawner in zip(workspaces, spawners, strict=True):
            try:
                with showing_progress(f"Loading the checks of {workspace.assignment.name}"):
                    practices.append((workspace, PracticeRunner(workspace, spawner, draws=html)))
            except MissingLibraries as missing:
                if len(workspaces) == 1:
                    raise
                click.echo(f"Not checked: {missing}\n")

        def check_all() -> bool:
            all_right = True
            for workspace, practice in practices:
                with showing_progress(f"Checking {workspace.assignment.name}"):
                    result = practice.check(only)
                command = (
                    "python check.py" if handout else f"statgrade check {workspace.assignment.name}"
                )
                text = report(result, workspace.assignment, hints, command)
                if on_actions:
                    from grader.practice.actions import announce

                    announce(workspace, result, text)
                else:
                    click.echo(text)
                if html:
                    page = workspace.folder / "feedback.html"
                    page.write_text(practice.page(result), encoding="utf-8")
                    click.echo(f"Open {page}")
                all_right &= all(each.status in ("passed", "pending") for each in result.exercises)
            return all_right

        if not watch:
            sys.exit(0 if check_all() else 1)
        with suppress(KeyboardInterrupt):
            for _ in saves(workspaces):
                click.clear()
                check_all()
                click.echo("Watching for a save. Ctrl-C stops.")
                for spawner in spawners:
                    spawner.prepare()


def check_handout(folder: Path) -> None:
    """Run `check` as the `python check.py` of this handout, which has no course to choose."""
    options = [option for option in check.params if option.name in ("hints", "watch", "html")]
    command = copy(check)
    command.params = [click.Argument(["names"], nargs=-1, metavar="[EXERCISE]..."), *options]
    command(prog_name="python check.py", obj=folder)
