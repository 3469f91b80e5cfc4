"""Settle a student process in its scratch folder."""

import os
import sys


def move_into(folder: str) -> None:
    """Make a folder this process's current folder, its home and its place for temporary files."""
    os.chdir(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = folder
    if tempfile := sys.modules.get("tempfile"):  # a library may have settled it already
        vars(tempfile)["tempdir"] = folder


def link_data(data: str, scratch: str) -> None:
    """Give a scratch folder the course's data, unless there is none or it has its own `data`."""
    # As text: the first Path in a forked process costs it dozens of page faults.
    if data and not os.access(f"{scratch}/data", os.F_OK):
        os.symlink(data, f"{scratch}/data")  # noqa: PTH211
