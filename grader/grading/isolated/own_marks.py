"""Take the part marks that an authored check gives, with its `part_marks` fixture."""

import sys
from fractions import Fraction
from typing import Any

from grader.grading.comparison.step_comparison import Comparison
from grader.grading.isolated.guard import CannotCross
from grader.protocol.decorators import is_less
from grader.protocol.optional_numpy import HAS_NUMPY, np

_NUMPY_NUMBER_CODES = "?" + np.typecodes["AllInteger"] + np.typecodes["Float"] if HAS_NUMPY else ""
_NUMBER_TYPES = {bool, int, float, Fraction, *(np.dtype(code).type for code in _NUMPY_NUMBER_CODES)}


class Shortfall(AssertionError):
    """A check ran to its end, but gave less than the whole. The case fails, and keeps `share`."""

    def __init__(self, earned: float, out_of: float) -> None:
        super().__init__(f"it earns {earned:g} out of {out_of:g}")
        self.share = earned / out_of


class OwnMarks:
    """What one run of one check has given to `part_marks`."""

    def __init__(self, comparison: Comparison | None) -> None:
        self._comparison = comparison
        self._given: list[tuple[object, object]] = []

    def give(self, earned: float, out_of: float = 1) -> None:
        """Let this case earn `earned / out_of` of its points, if the rest of the check passes."""
        self._given.append((earned, out_of))
        # A wrong answer that the check caught is counted in these marks, and must not cost all.
        if self._comparison:
            self._comparison.mismatch = None

    def require_whole(self) -> None:
        """After the check has passed, raise a Shortfall if it gave less than the whole.

        Marks that make no sense raise CannotCross, so that a person decides: the fault may lie
        with the check, or the student's code may have got a number of its own into them.
        """
        __tracebackhide__ = True
        if not self._given:
            return
        if len(self._given) > 1:
            raise CannotCross("it calls `part_marks` more than once")
        earned, out_of = map(_as_float, self._given[0])
        if out_of == 0 or is_less(out_of, earned):
            raise CannotCross(f"it gives `part_marks` {earned:g} out of {out_of:g}")
        if self._comparison and self._comparison.mismatch:
            raise self._comparison.mismatch
        if is_less(earned, out_of):
            raise Shortfall(earned, out_of)


def share_kept(error: BaseException | None) -> float:
    """Return the share of its points that a case keeps although it ended in this error."""
    return error.share if type(error) is Shortfall else 0


def _as_float(value: Any) -> float:
    __tracebackhide__ = True
    # A handle to a student's object can claim any class, so only these very types will do.
    if type(value) in _NUMBER_TYPES:
        number = value.item() if isinstance(value, np.generic) else value
        if 0 <= number <= sys.float_info.max:
            return float(number)
    raise CannotCross("it gives `part_marks` something other than a number from 0 upwards")
