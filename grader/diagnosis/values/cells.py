"""Say how a column of numbers or texts, or a single one, is related to the right one."""

from collections.abc import Callable, Collection, Iterator

from grader.diagnosis.values.pair import Difference
from grader.protocol.comparable import Cell, rounded
from grader.protocol.optional_numpy import np

_Change = Callable[[np.ndarray], np.ndarray]
# Each is said if this change of the right numbers gives the student's.
_MADE: dict[Difference, _Change] = {
    Difference("sign", "has the wrong sign.", "Check what you subtract from what."): np.negative,
    Difference(
        "percent", "is 100 times too large.", "Is it in percent, where a proportion is asked for?"
    ): lambda right: right * 100,
    Difference("percent", "is 100 times too small.", "Is a percentage asked for?"): lambda right: (
        right / 100
    ),
    Difference("complement", "is the share of the opposite case."): lambda right: 1 - right,
    Difference("reciprocal", "is upside down.", "Check what you divide by what."): np.reciprocal,
    Difference(
        "squared",
        "is the square of what is asked for.",
        "Is it a variance, or is a square root missing?",
    ): np.square,
    Difference("square-root", "has a square root too many, or lacks a square."): np.sqrt,
    Difference("absolute", "has lost its minus signs."): np.abs,
    Difference("running-total", "holds running totals, and not the single values."): np.cumsum,
}
# Each is said if this change of the student's numbers gives the right ones.
_LACKING: dict[Difference, _Change] = {
    Difference("not-absolute", "has minus signs, where absolute values are asked for."): np.abs,
    Difference("not-running-total", "holds single values, and not running totals."): np.cumsum,
}
ADVICE_ON_TEXT = "Look for quotation marks that should not be there, or a missing conversion."
_DECIMALS = range(-9, 7)


def related_cells(
    yours: list[Cell], right: list[Cell], sizes: Collection[int]
) -> Difference | None:
    """Describe two unequal columns of the same length. Return None if nothing relates them."""
    pairs = zip(yours, right, rounded(yours), rounded(right), strict=True)
    wrong = [(own, due) for own, due, *short in pairs if short[0] != short[1]]
    if all(own is None for own, _ in wrong):
        advice = "Look for missing values in the data, or for labels that do not line up."
        what = "has missing values (`NaN`) where it should have none" if yours[1:] else "is `NaN`"
        return Difference("missing-values", f"{what}.", advice)
    if all(due is None for _, due in wrong):
        return Difference("filled-in", "has values where they should be missing (`NaN`).")
    texts = [(own, due) for own, due in wrong if isinstance(own, str) and isinstance(due, str)]
    if len(texts) == len(wrong):
        return _related_texts(texts)
    if all(isinstance(own, str) and not isinstance(due, str) for own, due in wrong):
        text = "holds text where numbers are asked for."
        return Difference("text-for-number", text, ADVICE_ON_TEXT)
    if all(isinstance(due, str) and not isinstance(own, str) for own, due in wrong):
        return Difference("number-for-text", "holds numbers where text is asked for.")
    if {*map(type, yours), *map(type, right)} == {bool}:
        return _related_masks([own for own, _ in wrong], len(yours))
    present = [cells for cells in zip(yours, right, strict=True) if cells != (None, None)]
    if not all(isinstance(cell, int | float) for cells in present for cell in cells):
        return None
    own, due = np.array(present, dtype=float).T
    with np.errstate(all="ignore"):
        return next(_related_numbers(own, due, sizes), None)


def _related_masks(wrong: list[Cell], length: int) -> Difference | None:
    if length < 3:
        return None
    if len(wrong) == length:
        text = "is `True` just where it should be `False`."
        return Difference("opposite", text, "Turn your condition round.")
    if all(wrong):
        return Difference("too-loose", "is `True` too often: the condition lets too much through.")
    if not any(wrong):
        return Difference("too-strict", "is `True` too seldom: the condition leaves too much out.")
    return None


def _related_texts(wrong: list[tuple[str, str]]) -> Difference | None:
    def letters(text: str) -> str:
        return "".join(filter(str.isalnum, text))

    if all(own.lower() == due.lower() for own, due in wrong):
        return Difference("capitals", "is right but for its capital and small letters.")
    if all("".join(own.split()) == "".join(due.split()) for own, due in wrong):
        return Difference("spaces", "is right but for its spaces.", "Check where each one goes.")
    if all(letters(own) == letters(due) != "" for own, due in wrong):
        text = "has the right letters, but not the right punctuation or quotation marks."
        return Difference("punctuation", text)
    return None


def _related_numbers(
    own: np.ndarray, due: np.ndarray, sizes: Collection[int]
) -> Iterator[Difference]:
    """Yield each relation that holds, the most telling first."""
    are_whole = _close(own, np.round(own)) and _close(due, np.round(due))
    # Two small whole numbers are related in some way or other by mere chance.
    is_telling = not are_whole or len(set(due)) > 2 or max(abs(own).max(), abs(due).max()) > 30
    if not (is_telling or _close(own, -due)):
        return
    yield from (found for found, change in _MADE.items() if _close(own, change(due)))
    yield from (found for found, change in _LACKING.items() if _close(change(own), due))
    if are_whole and (_close(own - due, 1) or _close(due - own, 1)):
        advice = "Check where you start to count, and whether the last one is included."
        yield Difference("off-by-one", f"is off by one{' throughout' * (len(own) > 1)}.", advice)
    yield from _related_by_a_count(own / due, sizes, are_whole=are_whole)
    yield from _related_by_rounding(own, due)
    if set(own) == {0, 1} and len(set(due)) > 2:
        text = "holds only 0 and 1, where other numbers are asked for."
        yield Difference("only-0-and-1", text, "Are these classes, and not probabilities?")
    if len(set(due)) > 2:
        ratios = own[due != 0] / due[due != 0]
        if _close(own, ratios[0] * due) and ratios[0]:
            text = "is wrong by the same factor throughout."
            yield Difference("wrong-factor", text, "Check what you multiply or divide by.")
        if _close(own - due, own[0] - due[0]):
            text = "is wrong by the same amount throughout."
            yield Difference("wrong-offset", text, "Check what you add or subtract.")


def _related_by_a_count(
    ratios: np.ndarray, sizes: Collection[int], *, are_whole: bool
) -> Iterator[Difference]:
    """Yield the relations in which the number of values plays a part.

    Each entry may stand for a group of its own size, which is then not among `sizes`.
    """

    def are_counts(counts: np.ndarray) -> bool:
        if not (np.isfinite(counts).all() and np.allclose(counts, np.round(counts), 0, 1e-4)):
            return False
        whole = set(np.round(counts).tolist())
        if len(whole) == 1:
            return min(whole) > 2 and whole.issubset(sizes)
        return min(whole) >= 1 and not are_whole

    if are_counts(ratios):
        yield Difference("sum-for-mean", "is a total, where a mean or a share is asked for.")
    if are_counts(1 / ratios):
        yield Difference("mean-for-sum", "is a mean or a share, where a total is asked for.")
    advice = "For a variance or a standard deviation, that is the option `ddof`."
    for power in (1, 2):
        if are_counts(1 / (1 - ratios**power)):
            yield Difference("ddof", "is divided by n, where n − 1 is needed.", advice)
        if are_counts(1 / (1 - ratios**-power)):
            yield Difference("ddof", "is divided by n − 1, where n is needed.", advice)


def _related_by_rounding(own: np.ndarray, due: np.ndarray) -> Iterator[Difference]:
    def is_rounding_of(short: np.ndarray, long: np.ndarray) -> bool:
        # 0.93 rounds to 1, but is seldom what was meant by it.
        has_digits = len(set(short)) > 2 or len(f"{abs(short[0]):g}".strip("0.")) > 1
        return has_digits and any(_close(short, np.round(long, places)) for places in _DECIMALS)

    if is_rounding_of(own, due):
        yield Difference("rounded", "is rounded too much.", "Check whether to round, and how far.")
    if is_rounding_of(due, own):
        yield Difference("not-rounded", "is not rounded as far as the question asks.")
    if len(set(own)) > 2 and (_close(own, np.floor(due)) or _close(own, np.trunc(due))):
        text = "has lost its fractions."
        yield Difference("truncated", text, "Look for `//`, `int`, or an array of whole numbers.")


def _close(numbers: np.ndarray, others: np.ndarray | float) -> bool:
    return bool(np.allclose(numbers, others, rtol=1e-9, atol=1e-12))
