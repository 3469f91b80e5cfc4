"""The two panels that are being compared, and what has been found out about them so far."""

from dataclasses import dataclass, field

from grader.grading.comparison.figures.measuring import Rulers, of_kind
from grader.grading.comparison.figures.wording import listed, noun_for, plain, quoted
from grader.grading.comparison.values import Undecided, WrongValue
from grader.protocol.figures.drawing import Marks, Panel
from grader.protocol.optional_numpy import np

DRAWN_ANOTHER_WAY = (
    "Its figure is drawn in a way that the grader cannot compare with the solution's,"
    " so a person must look."
)


@dataclass
class PanelPair:
    """A student's panel and the reference's, on the same coordinates."""

    given: Panel
    wanted: Panel
    rulers: Rulers
    # The ids of the student's marks that show something of the reference's.
    _used: set[int] = field(default_factory=set)

    def use(self, *marks: Marks) -> None:
        """Note that some of the student's marks are accounted for."""
        self._used.update(map(id, marks))

    def is_used(self, marks: Marks) -> bool:
        """Tell whether some of the student's marks are accounted for."""
        return id(marks) in self._used

    def lacks(self, wanted: Marks) -> Exception:
        """Return the error for a panel that has no marks of this kind at all."""
        # The outline of a histogram may be a line that goes in steps.
        marks = [wanted, *self.given.marks]
        is_outline = of_kind(marks, "bars") and any(map(_goes_in_steps, of_kind(marks, "line")))
        if is_outline or of_kind(self.given.marks, "shape"):
            return Undecided(DRAWN_ANOTHER_WAY)
        due = set(map(noun_for, self.wanted.marks))
        others = [noun for noun in map(noun_for, self.given.marks) if noun not in due]
        instead = f", not {others[0]}" if others else ""
        return WrongValue(f"there should be {noun_for(wanted)}{instead}")

    def label_of(self, marks: Marks) -> str:
        """Return what the legend calls some of the student's marks, or others of their colour."""
        if marks.label:
            return marks.label
        others = [found for found in self.given.marks if found.kind != marks.kind]
        labels = {found.label for found in others if found.colour == marks.colour} - {""}
        return labels.pop() if len(labels) == 1 else ""

    def mislabelled(self, what: str, label: str, own_label: str) -> Exception:
        """Return the error for marks that the reference calls `label`."""
        legend = self.given.legend
        if own_label:
            return WrongValue(f"{what} should be labelled {quoted(label)}, not {quoted(own_label)}")
        if not legend:
            return WrongValue(f"there should be a legend, with {quoted(label)} for {what}")
        if plain(label) not in map(plain, legend):
            return WrongValue(f"the legend has {listed(legend)}, but not {quoted(label)}")
        if plain(label) not in (plain(found.label) for found in self.given.marks):
            return Undecided(DRAWN_ANOTHER_WAY)  # its entry looks like none of the marks
        return WrongValue(f"the legend's {quoted(label)} should stand for {what}")


def _goes_in_steps(line: Marks) -> bool:
    is_square = (np.diff(line.rows, axis=0) == 0).any(axis=1).all()
    return bool(len(line.rows) > 4 and is_square and np.ptp(line.rows, axis=0).all())
