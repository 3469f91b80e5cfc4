"""Read a feedback page as text, with everything unfolded."""

import re
from html.parser import HTMLParser

_BLOCKS = {"p", "div", "pre", "tr", "li", "br", "section", "summary", "h1", "h2", "h3", "h4"}
_UNSEEN = {"style", "script", "title", "svg", "button"}
# What stands for a mark-up, before and after its text.
_SIGNS = {"code": ("`", "`"), "mark": ("«", "»"), "td": ("", " ")}


class _PageReader(HTMLParser):
    def __init__(self, only_id: str | None) -> None:
        super().__init__()
        self.text = ""
        self._only_id = only_id
        # The tag and id of each element that has been opened and not yet closed.
        self._open: list[tuple[str, str | None]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._open.append((tag, attributes.get("id")))
        self._write("\n" if tag in _BLOCKS else _SIGNS.get(tag, ("", ""))[0])
        if number := attributes.get("data-n"):  # a line of code, with what is in its margin
            is_flagged = "flagged" in (attributes.get("class") or "")
            self._write(f"\n{'>' if is_flagged else ' '}{number:>7}  ")

    def handle_endtag(self, tag: str) -> None:
        self._write("\n" if tag in _BLOCKS else _SIGNS.get(tag, ("", ""))[1])
        # Elements such as <br> have no end tag, and end with their parent.
        while self._open and self._open.pop()[0] != tag:
            pass

    def handle_data(self, data: str) -> None:
        if not any(tag == "pre" for tag, _ in self._open):
            data = re.sub(r"\s+", " ", data)
            data = data.lstrip() if self.text.endswith(("\n", " ")) else data
        self._write(data)

    def _write(self, text: str) -> None:
        is_wanted = not self._only_id or any(name == self._only_id for _, name in self._open)
        if is_wanted and not any(tag in _UNSEEN for tag, _ in self._open):
            self.text += text


def page_text(page: str, only_id: str | None = None) -> str:
    """Return the text of a page, or of one element of it. Marked code stands between « and »."""
    reader = _PageReader(only_id)
    reader.feed(page)
    lines = reader.text.replace("»«", "").split("\n")
    return "\n".join(line.rstrip() for line in lines if line.strip())
