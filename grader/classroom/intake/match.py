"""Pair students from two sources, by the surest evidence that both have, and never by a guess."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.model.class_record import Identity

# Sites with numbers of their own, which may by chance equal somebody else's student number.
NUMBERING = ("canvas", "moodle", "brightspace")


@dataclass
class Pairing:
    """By position in the two lists."""

    pairs: dict[int, int]
    # Those who fit several, or fit one whom another fits too.
    doubts: dict[int, set[int]]


def words(name: str) -> list[str]:
    """A name's parts, without letter case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def squashed(name: str) -> str:
    return "".join(words(name))


def labels(who: Identity) -> set[str]:
    return {label.casefold() for label in (who.student, who.email, *who.aliases) if label}


def _site_numbers(who: Identity) -> set[str]:
    return {f"{site} {who.platform[site]}" for site in NUMBERING if site in who.platform}


def _worn_labels(who: Identity) -> set[str]:
    """As a spreadsheet leaves an id, without its zeros; and an address as a login."""
    return {re.sub(r"^0+(?=\d+$)|@.*", "", label) for label in labels(who)}


def _names(who: Identity) -> set[str]:
    """Family name first or last; Brightspace may put a login in front."""
    spellings = [who.name] if who.name else [who.student, *who.aliases]
    names = {
        "".join(parts[cut:] + parts[:cut])
        for parts in map(words, spellings)
        for cut in range(len(parts))
    }
    return names | {squashed(label) + name for label in labels(who) for name in names if who.name}


def _names_agree(one: Identity, other: Identity) -> bool:
    """Loosely: one shared word is enough, even within the run-on names of a Canvas download."""
    return not (one.name and other.name) or any(
        len(word) > 1 and word in squashed(a.name)
        for a, b in ((one, other), (other, one))
        for word in [squashed(b.name), *words(b.name)]
    )


def _is_anonymous(work: Identity, row: Identity) -> bool:
    """Whether Moodle named the work "Participant", in the language of the worksheet's row."""
    number = work.platform.get("moodle")
    return bool(number) and squashed(f"{work.name}{number}") in map(squashed, row.aliases)


def _is_participant(work: Identity, row: Identity) -> bool:
    """Whether work has the name of this row of Moodle's, or had it before it was matched."""
    is_former_name = bool(row.name) and squashed(row.name) in map(squashed, work.aliases)
    return _names_agree(work, row) or _is_anonymous(work, row) or is_former_name


def _scripts(name: str) -> set[str]:
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in name if letter.isalpha()}


def _shared_numbers(
    these: Sequence[Identity], those: Sequence[Identity], sites: Sequence[str]
) -> dict[int, int]:
    """Pair by a number that both have, if the names show that such numbers are no coincidence.

    Names in different scripts cannot be compared, and so do not count against it.
    """
    rows = defaultdict(list)
    for there, row in enumerate(those):
        for number in filter(str.isdigit, labels(row)):
            rows[number].append(there)
    pairs = {}
    for here, who in enumerate(these):
        fitting = {there for label in labels(who) for there in rows.get(label, ())}
        # Where both have a site's own number, that has decided already.
        if len(fitting) == 1 and not any(
            site in who.platform and site in those[min(fitting)].platform for site in sites
        ):
            pairs[here] = min(fitting)
    namings = [(these[here], those[there]) for here, there in pairs.items()]
    conflicts = sum(
        not _names_agree(one, other) and bool(_scripts(one.name) & _scripts(other.name))
        for one, other in namings
    )
    return pairs if 2 * conflicts < len(pairs) else {}


def _may_be_same(one: Identity, other: Identity, sites: Sequence[str], by_id: bool) -> bool:
    for site in sites:
        if site in one.platform and site in other.platform:
            # Moodle puts a group's number where a participant's would be.
            is_person = site != "moodle" or _is_participant(one, other)
            return one.platform[site] == other.platform[site] and is_person
    if not by_id and one.email and other.email and one.email.casefold() != other.email.casefold():
        return False
    numbered = _site_numbers(one) or _site_numbers(other)
    if numbered and all(label.isdigit() for label in labels(one) & labels(other)):
        return _names_agree(one, other)
    return True


def pair(
    these: Sequence[Identity],
    those: Sequence[Identity],
    sites: Sequence[str] = NUMBERING,
    chosen: dict[int, int] | None = None,
) -> Pairing:
    """`sites` are those whose numbers mean the same on both sides. `chosen` pairs stand."""
    pairs = dict(chosen or {})
    doubts: dict[int, set[int]] = {}

    def match(keys: Callable[[Identity], set[str]], by_id: bool, named: bool = True) -> None:
        taken = set(pairs.values())
        index = defaultdict(set)
        for there, who in enumerate(those if len(pairs) < len(these) else ()):
            for key in () if there in taken else keys(who):
                index[key].add(there)
        fits = {
            here: {
                there
                for key in keys(who)
                for there in index.get(key, ())
                if _may_be_same(who, those[there], sites, by_id)
            }
            for here, who in enumerate(these)
            if here not in pairs and (named or not who.name)
        }
        suitors = Counter(there for fitting in fits.values() for there in fitting)
        for here, fitting in fits.items():
            if len(fitting) == 1 and suitors[min(fitting)] == 1:
                pairs[here] = min(fitting)
            elif fitting:
                doubts[here] = fitting

    match(_site_numbers, by_id=True)
    match(labels, by_id=True)
    # Where most ids agree, someone with an unknown id and a known name is a namesake.
    ids_agree = 2 * len(pairs) >= len(these)
    match(_worn_labels, by_id=False)
    match(_names, by_id=False, named=not ids_agree)
    taken = set(pairs.values())
    if len(pairs) < len(these):
        by_number = _shared_numbers(these, those, sites)
        suitors = Counter(by_number.values())
        for here, there in by_number.items():
            if here not in pairs and there not in taken and suitors[there] == 1:
                pairs[here] = there
                taken.add(there)
    free = {here: fitting - taken for here, fitting in doubts.items() if here not in pairs}
    return Pairing(pairs, {here: fitting for here, fitting in free.items() if fitting})


def merged(first: Identity, second: Identity) -> Identity:
    """One student under the first's id, with what the second knows besides."""
    known = (*first.aliases, second.student, *second.aliases)
    return Identity(
        first.student,
        second.name or ("" if _is_anonymous(first, second) else first.name),
        first.email or second.email,
        tuple(label for label in dict.fromkeys(known) if label != first.student),
        second.platform | first.platform,
    )
