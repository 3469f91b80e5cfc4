"""`statgrade review`."""

import getpass
import signal
import tempfile
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from grader.cli.common import EXISTING_FILE, FOLDER, course_option
from grader.reports.progress_line import showing_progress
from grader.reports.text import printable


@click.command()
@click.argument("out", metavar="DIR", type=FOLDER)
@click.option("--no-browser", is_flag=True, help="Only print the link.")
@click.option("--marker", metavar="NAME", help="Who is deciding. [default: your login]")
@click.option("--share", metavar="K/N", default="1/1", help="Mark only share K of N, such as 2/3.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--roster", type=EXISTING_FILE, help="Where the class list is, if it has moved.")
@click.option("--policy", type=EXISTING_FILE, help="Where the policy is, if it has moved.")
@click.option(
    "--unconfined", is_flag=True, help="When grading again, run student code without the sandbox."
)
@course_option
def review(
    out: Path,
    no_browser: bool,
    marker: str | None,
    share: str,
    port: int,
    roster: Path | None,
    policy: Path | None,
    unconfined: bool,
    course_folder: Path | None,
) -> None:
    """Mark answers and settle what needs you, in the browser.

    DIR is a graded class. Each decision is saved there as it is made.
    """
    from grader.classroom.batch.remembered import course_of
    from grader.classroom.graded_class import GradedClass
    from grader.classroom.store import Store
    from grader.review.answers import Share
    from grader.review.server import serving
    from grader.review.state import Review
    from grader.review.updater import Updater

    store = Store(out)
    store.read_class()
    with showing_progress("Reading the class"):
        graded = GradedClass(store, course_of(out, course_folder))
    options = [
        f"--{name}={file}" for name, file in (("roster", roster), ("policy", policy)) if file
    ]
    updater = Updater(graded, options + ["--unconfined"] * unconfined)
    session = Review(graded, updater, printable(marker or getpass.getuser()), Share.parse(share))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with serving(session, port) as link, tempfile.TemporaryDirectory() as private:
        click.echo(f"{link}\nWhoever has this link can change the marks. Ctrl-C stops the page.")
        if not no_browser:
            # Other users can read a browser's command line, so it is given a private file instead.
            opener = Path(private) / "review.html"
            opener.write_text(f'<meta http-equiv="refresh" content="0;url={link}">', "utf-8")
            webbrowser.open(opener.as_uri())
        with suppress(KeyboardInterrupt):
            while True:
                time.sleep(3600)
