"""Folders and zip archives as one kind of tree. Nothing is unpacked to disk, no link followed."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from grader.errors import Refusal

# For one student, once clutter is left out.
MAX_FILES = 1000
MAX_DEPTH = 20
MAX_NAME = 255
MAX_NESTED_ARCHIVES = 3
# For one student's archives, clutter included, since it has to be listed to be left out.
MAX_ARCHIVE_BYTES = 256 * 2**20
MAX_ARCHIVE_MEMBERS = 100_000

_CLUTTER = re.compile(r"\.(?!\.$)[^/]*|~\$[^/]*|__MACOSX|__pycache__|Thumbs\.db|[Dd]esktop\.ini")
# Most of these come with the handout; Classroom 50 adds the result files to each clone.
_NOT_WORK_FOLDERS = {"checks", "grader", "data", "venv", "site-packages", "node_modules"}
_NOT_WORK_FILES = {"check.py", "conftest.py", "pytest.ini", "statement.html"}
_NOT_WORK = _NOT_WORK_FOLDERS | _NOT_WORK_FILES | {"result.json", "results.json"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Node:
    """A file (`open`), a folder (`children`), or with neither, a link or a device."""

    name: str
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    children: Callable[[], list["Node"]] | None = None
    # Why a submission that holds this is refused.
    flaw: str = ""

    @property
    def is_archive(self) -> bool:
        return self.name.lower().endswith(".zip") and not self.children

    def read(self, limit: int) -> bytes:
        if not self.open:
            raise Refusal(f"`{self.name}` {self.flaw or 'is a link, and links are not followed'}.")
        if self.size > limit:
            raise Refusal(f"`{self.name}` is larger than the limit of {amount(limit)}.")
        with reading(self.name), self.open() as file:
            return file.read(self.size + 1)[: self.size]


def amount(size: int) -> str:
    return f"{size >> 20} MB" if size >= 2**20 else f"{size >> 10} KB"


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        # An OSError's full text would show the student the instructor's paths.
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(f"`{name}` cannot be read: {cause}.") from None


def is_clutter(node: Node) -> bool:
    """What an operating system or a tool put there, not a person."""
    return bool(_CLUTTER.fullmatch(node.name))


def on_disk(path: Path, ignore: Collection[str] = ()) -> Node:
    """A path that the instructor named. `ignore` holds resolved paths to pass over."""
    real = path.resolve()
    return _disk_node(path.absolute().name, str(real), real.stat(), ignore)


def _disk_node(name: str, path: str, status: os.stat_result, ignore: Collection[str]) -> Node:
    name = unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))
    if stat.S_ISDIR(status.st_mode):
        return Node(name, children=partial(_disk_children, path, ignore))
    if stat.S_ISREG(status.st_mode):
        return Node(name, status.st_size, partial(io.FileIO, path))
    return Node(name)


def _disk_children(folder: str, ignore: Collection[str]) -> list[Node]:
    with os.scandir(folder) as entries:
        return [
            _disk_node(entry.name, entry.path, entry.stat(follow_symlinks=False), ignore)
            for entry in sorted(entries, key=lambda entry: entry.name)
            if entry.path not in ignore
        ]


_Members = list[tuple[list[str], zipfile.ZipInfo]]


def in_archive(archive: zipfile.ZipFile) -> list[Node]:
    members = []
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:
            # macOS writes UTF-8 names without setting the flag that says so.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = [part for part in name.split("/") if part not in ("", ".")]
        if parts:
            # An absolute path stays in one piece, and so is seen for what it is.
            members.append(([name] if re.match(r"/|[A-Za-z]:/", name) else parts, member))
    return _archive_children(archive, members)


def _archive_children(archive: zipfile.ZipFile, members: _Members) -> list[Node]:
    nodes = []
    folders: dict[str, _Members] = defaultdict(list)
    for (name, *rest), member in members:
        if name == ".." or "/" in name:
            nodes.append(Node("/".join([name, *rest]), flaw="points outside its archive"))
        elif rest or member.is_dir():
            folders[name] += [(rest, member)] if rest else []
        elif flaw := _flaw(member):
            nodes.append(Node(name, flaw=flaw))
        else:
            nodes.append(Node(name, member.file_size, partial(archive.open, member)))
    for name, inner in folders.items():
        nodes.append(Node(name, children=partial(_archive_children, archive, inner)))
    return sorted(nodes, key=lambda node: node.name)


def _flaw(member: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(member.external_attr >> 16):
        return "is a link inside an archive"
    if member.flag_bits & 1:
        return "is protected by a password"
    # zipfile bounds the memory that unpacking takes only for these two.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return "is packed by an unusual method; use an ordinary zip"
    return ""


Files = dict[PurePosixPath, Node]


class Walk:
    """Lists one student's files, through folders and archives, or raises Refusal."""

    def __init__(self, nodes: list[Node], wanted: Collection[str] = ()) -> None:
        """`wanted` has names that are work in this assignment, whatever they are in others."""
        self._not_work = _NOT_WORK.difference(wanted)
        self.files: Files = {}
        # The handout's files, which are worth a mention only if there is nothing else.
        self.not_work: list[PurePosixPath] = []
        self._passed_over: Files = {}
        self._seen = self._archive_bytes = self._archive_members = 0
        self._visit(nodes, PurePosixPath(), nesting=0)

    def data_in(self, folder: PurePosixPath) -> Files:
        """Return the files in a folder's `data/`, by their paths from that folder.

        They are listed apart, so that they are never taken for the work. Raises Refusal.
        """
        node = self._passed_over.get(folder / "data")
        return Walk([node], ["data"]).files if node else {}

    def _visit(self, nodes: list[Node], folder: PurePosixPath, nesting: int) -> None:
        if len(folder.parts) > MAX_DEPTH:
            raise Refusal(f"Folders are nested more than {MAX_DEPTH} deep.")
        for node in nodes:
            if is_clutter(node):
                continue
            if len(node.name) > MAX_NAME:
                raise Refusal(f"A file's name is longer than {MAX_NAME} characters.")
            path = folder / node.name
            if node.name in self._not_work:
                self.not_work.append(path)
                self._passed_over[path] = node
                continue
            self._seen += 1
            if self._seen > MAX_FILES:
                raise Refusal(f"There are more than {MAX_FILES} files and folders.")
            if node.flaw:
                raise Refusal(f"`{path}` {node.flaw}.")
            if node.children:
                with reading(str(path)):
                    children = node.children()
                # `python -m venv .` puts an environment round the work itself.
                if not any(child.name in _ENVIRONMENT_MARKS for child in children):
                    self._visit(children, path, nesting)
                elif loose := [child for child in children if child.open]:
                    self._visit(loose, path, nesting)
            elif node.is_archive:
                self._visit(self._unpack(node, nesting), path, nesting + 1)
            elif self.files.setdefault(path, node) is not node:
                raise Refusal(f"Two files are called `{path}`.")

    def _unpack(self, node: Node, nesting: int) -> list[Node]:
        if nesting == MAX_NESTED_ARCHIVES:
            raise Refusal(f"Archives are nested more than {MAX_NESTED_ARCHIVES} deep.")
        self._archive_bytes += node.size
        if self._archive_bytes > MAX_ARCHIVE_BYTES:
            raise Refusal(f"`{node.name}` passes the limit of {amount(MAX_ARCHIVE_BYTES)}.")
        content = node.read(MAX_ARCHIVE_BYTES)
        # Counting the members' signatures is far quicker than letting zipfile list them.
        self._archive_members += content.count(b"PK\x01\x02")
        if self._archive_members > MAX_ARCHIVE_MEMBERS:
            raise Refusal(f"`{node.name}` holds more than {MAX_ARCHIVE_MEMBERS:,} files.")
        with reading(node.name):
            return in_archive(zipfile.ZipFile(io.BytesIO(content)))
