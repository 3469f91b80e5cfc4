"""Read and write files."""

from collections.abc import Mapping
from pathlib import Path

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def read_files(folder: Path, root: Path | None = None) -> dict[str, bytes]:
    """By their paths from `root`. A link counts as what it points to, as it would in a copy."""
    files = (file for file in sorted(folder.rglob("*")) if "__pycache__" not in file.parts)
    found = (file for file in files if file.is_file())
    return {file.relative_to(root or folder).as_posix(): file.read_bytes() for file in found}


def guess_text(content: bytes) -> str | None:
    """The text of a file that does not say how it is encoded; None if it is not text."""
    from charset_normalizer import from_bytes  # most commands never need it

    # Names and code are no prose: judged as such, they are often given a wrong code page. So the
    # choice is among few, and rests on the file's start and on what decodes at all.
    decoded = from_bytes(content, steps=1, chunk_size=8, cp_isolation=_ENCODINGS).best()
    return None if decoded is None or "\0" in str(decoded) else str(decoded)
