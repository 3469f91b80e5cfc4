"""Report a command's errors on the console."""

import codecs
import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from grader.errors import GraderFault, UserError
from grader.memory import collect_rarely, use_one_blas_thread
from grader.reports.text import printable, spell_out

# A path that is missing, closed or of the wrong kind is the user's to mend, unlike a full disk.
_THE_USERS = (
    UserError,
    FileNotFoundError,
    FileExistsError,
    NotADirectoryError,
    IsADirectoryError,
    PermissionError,
)


@contextmanager
def plain_errors() -> Iterator[None]:
    """End with a message rather than a traceback: exit 2 for the user's errors, 1 for ours."""
    collect_rarely()
    use_one_blas_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name or formula outside the console's code page must not end the run.
        codecs.register_error("spell-out", spell_out)
        sys.stdout.reconfigure(errors="spell-out")
    try:
        yield
    except BrokenPipeError:
        raise
    except (UserError, GraderFault, OSError) as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        sys.exit(2 if isinstance(error, _THE_USERS) else 1)
