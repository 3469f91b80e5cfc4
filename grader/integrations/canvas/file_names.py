"""Name an attempt's files as the student did, as far as that is safe on disk."""

import re
import unicodedata
from collections import Counter, defaultdict
from urllib.parse import unquote_plus

from grader.classroom.intake.ids import safe_ids
from grader.integrations.canvas.api import CanvasFile

# What Canvas puts before the extensions of a name that the student has used before.
_ADDITION = re.compile(r"-(\d+|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(\.\w*)*$)")
_STEM_AND_EXTENSION = re.compile(r"(.*?)(\.[A-Za-z0-9]{1,10})?", re.DOTALL)


def file_names(files: list[CanvasFile]) -> list[str]:
    """Return a distinct name for each file, which cannot lead out of its folder on any system."""
    own_names = [_own_name(file) for file in files]
    counts = Counter(own_names)
    stems_by_extension: dict[str, dict[int, str]] = defaultdict(dict)
    extensions = []
    for index, (file, own_name) in enumerate(zip(files, own_names, strict=True)):
        name = own_name if counts[own_name] == 1 else file.display_name
        parts = _STEM_AND_EXTENSION.fullmatch(unicodedata.normalize("NFC", name))
        assert parts, "the pattern fits any text"
        extensions.append(parts[2] or "")
        stems_by_extension[extensions[index].lower()][index] = parts[1]
    safe_stems: dict[int, str] = {}
    for stems in stems_by_extension.values():
        safe_stems.update(zip(stems, safe_ids([*stems.values()]), strict=True))
    return [safe_stems[index] + extension for index, extension in enumerate(extensions)]


def _own_name(file: CanvasFile) -> str:
    """Return `data.csv` for `data-1.csv`, unless the student called it `data-1.csv` themselves."""
    shorter = _ADDITION.sub("", file.display_name, count=1)
    stored = unquote_plus(file.filename)
    return shorter if stored.endswith(shorter) else file.display_name
