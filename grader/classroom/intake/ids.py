"""Make students' ids safe as folder names, changing as few as possible."""

import hashlib
import re
from collections import Counter

_UNSAFE = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|^[. ]|[. ]$|^$'
    r"|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))",
    re.IGNORECASE,
)
_MAX_BYTES = 120


def safe_ids(names: list[str]) -> list[str]:
    """A changed id ends in a digest of the original, so it is the same in every download."""
    spellings = Counter(name.casefold() for name in names)
    repeats: Counter[str] = Counter()
    ids = []
    for name in names:
        safe = _UNSAFE.sub("_", name).encode()[:_MAX_BYTES].decode(errors="ignore")
        clashes = spellings[name.casefold()] > 1 and name != name.casefold()
        if safe != name or clashes or repeats[name]:
            safe += "-" + hashlib.sha256(f"{name}/{repeats[name]}".encode()).hexdigest()[:6]
        repeats[name] += 1
        ids.append(safe)
    return ids
