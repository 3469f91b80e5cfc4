"""Read and write files."""

from collections.abc import Mapping
from pathlib import Path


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
    # Nearly any bytes decode as UTF-16, but real UTF-16 has a NUL in each comma and line end.
    encodings = ["utf_16", "utf_16_le"] if b"\0" in content else ["utf_8", "cp1252"]
    decoded = from_bytes(content, steps=1, chunk_size=8, cp_isolation=encodings).best()
    return None if decoded is None or "\0" in str(decoded) else str(decoded)
