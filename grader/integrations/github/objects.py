"""Read a student's commits without checking them out, so no hook, filter or link can act."""

import base64
import io
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from grader.collecting.tree import Node, amount
from grader.errors import Refusal, UserError
from grader.integrations.github.access import Access
from grader.integrations.github.failures import Absent, Transient, Unreachable, with_retries

MAX_DOWNLOAD_BYTES = 512 * 2**20
_MAX_SECONDS = 180
# What git says when another try would get the same answer.
_LASTING = re.compile(r"error: (3\d\d|40[0-4])|could not read Username|not found|not our ref")


@contextmanager
def objects_of(access: Access, repository: str) -> Iterator["Objects"]:
    with tempfile.TemporaryDirectory(prefix="statgrade-", ignore_cleanup_errors=True) as folder:
        yield Objects(access, repository, Path(folder))


class Objects:
    """A bare repository that lasts for one student's fetch."""

    def __init__(self, access: Access, repository: str, folder: Path) -> None:
        self._url = f"{access.server}/{repository}.git"
        self._folder = folder
        self._commits: dict[str, str] = {}
        self._read: dict[tuple[str, ...], bytes] = {}
        credentials = base64.b64encode(f"x-access-token:{access.token}".encode()).decode()
        settings = {
            f"http.{access.server}/.extraHeader": f"Authorization: Basic {credentials}",
            # After a redirect, git would send that header to the new host.
            f"http.{self._url}.followRedirects": "false",
            # A stalled download then fails, and is tried again.
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": "30",
            "credential.helper": "",
            "core.hooksPath": os.devnull,
            "fetch.unpackLimit": "1",
            "maintenance.auto": "false",
        }
        # Through the environment, the token reaches neither a command line nor a file.
        self._environment = os.environ | {
            "GIT_DIR": str(folder),
            "GIT_TERMINAL_PROMPT": "0",
            "LC_ALL": "C",
            "GIT_CONFIG_COUNT": str(len(settings)),
        }
        for index, (key, value) in enumerate(settings.items()):
            self._environment[f"GIT_CONFIG_KEY_{index}"] = key
            self._environment[f"GIT_CONFIG_VALUE_{index}"] = value
        try:
            self._git("init", "--bare", "--template=")
        except FileNotFoundError:
            raise UserError("git is not installed", "Install git 2.31 or later.") from None

    def fetch(self, wanted: str) -> str:
        """Download one commit, by its id or its branch's full name, and return its id."""
        if wanted not in self._commits:
            options = ("--quiet", "--depth=1", "--no-tags")
            with_retries(partial(self._git, "fetch", *options, "--", self._url, wanted))
            commit = self._git("rev-parse", "FETCH_HEAD^{commit}").decode().strip()
            self._commits[wanted] = self._commits[commit] = commit
        return self._commits[wanted]

    def is_root(self, commit: str) -> bool:
        """Whether a downloaded commit has no parent. To `git log`, no shallow commit has one."""
        return b"\nparent " not in self._once("cat-file", "commit", commit).partition(b"\n\n")[0]

    def tree(self, name: str) -> list[Node]:
        """Folders are listed only when asked for, so intake's limits bound the work."""
        nodes = []
        for entry in filter(None, self._once("ls-tree", "-l", "-z", name).split(b"\0")):
            facts, _, filename = entry.decode(errors="replace").partition("\t")
            mode, kind, identifier, size = facts.split()
            if kind == "tree":
                nodes.append(Node(filename, children=partial(self.tree, identifier)))
            elif mode.startswith("100"):
                nodes.append(Node(filename, int(size), partial(self._open, identifier)))
            else:  # a link or a submodule
                nodes.append(Node(filename))
        return nodes

    def _open(self, blob: str) -> io.BytesIO:
        return io.BytesIO(self._once("cat-file", "blob", blob))

    def _once(self, *arguments: str) -> bytes:
        if arguments not in self._read:
            self._read[arguments] = self._git(*arguments)
        return self._read[arguments]

    def _git(self, *arguments: str) -> bytes:
        # Files, since a helper that outlives a killed git would hold a pipe open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                ["git", *arguments],
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                env=self._environment,
            )
            try:
                self._watch(process)
            finally:
                process.kill()
                process.wait()
            stream = errors if process.returncode else out
            stream.seek(0)
            said = stream.read()
        if process.returncode:
            raise _failure(said.decode(errors="replace").strip())
        return said

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        deadline = time.monotonic() + _MAX_SECONDS
        while process.returncode is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
            with suppress(FileNotFoundError):  # git renames a pack once it is whole
                packs = self._folder.glob("objects/pack/*")
                if sum(pack.stat().st_size for pack in packs) > MAX_DOWNLOAD_BYTES:
                    raise Refusal(f"It is larger than the limit of {amount(MAX_DOWNLOAD_BYTES)}.")
            if time.monotonic() > deadline:
                raise Unreachable(f"git did not finish in {_MAX_SECONDS} seconds")


def _failure(said: str) -> Unreachable:
    if "couldn't find remote ref" in said:
        return Absent("nothing has been pushed")
    message = "git: " + said.split("\n")[-1][:200]
    if _LASTING.search(said):
        return Unreachable(message)
    # Git does not pass on a rate limit's headers, and without them GitHub asks for a minute.
    return Transient(message, wait=60 if re.search(r"(error:|HTTP) 429", said) else 0)
