"""Fit wrong answers to the terms of the right formula, and say which of them are off."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, product
from typing import Any

from grader.diagnosis.finding import Finding
from grader.diagnosis.general.evidence import Evidence, SampleTrial
from grader.diagnosis.numeric.formula import Term
from grader.diagnosis.state import FailedExercise
from grader.grading.comparison.replies import is_real, value_of
from grader.protocol.optional_numpy import np

Array = np.ndarray
_MAX_WRONG_TERMS = 3
# Numbers beyond those that a fit uses up, so that it cannot be chance.
_SPARE = 3
_MIN_EXAMPLES = 2


def _row_differences(values: Array) -> Array:
    """Centre each row, since scores often count only up to a constant in each row."""
    return values - values.mean(axis=1, keepdims=True) if values.ndim == 2 else values


_SCALES: tuple[Callable[[Array], Array], ...] = (np.asarray, np.log)


def wrong_terms(failed: FailedExercise, evidence: Evidence) -> list[Finding]:
    """Report the fewest terms whose coefficients explain every answer, the largest first."""
    trials = [trial for trial in evidence.trials if trial.sample.is_public and _is_usable(trial)]
    reference = failed.diagnostics.reference
    if not reference or sum(bool(trial.objection) for trial in trials) < _MIN_EXAMPLES:
        return []
    terms = reference.terms(failed.name)
    rows_are_free = all(
        np.ndim(trial.expected) == 2
        and evidence.answer_rules.alike(
            trial.sample.call,
            trial.expected + np.arange(len(trial.expected))[:, None] + 1,
            trial.expected,
        )
        for trial in trials
    )
    centre = _row_differences if rows_are_free else np.asarray
    with np.errstate(all="ignore"):
        fits = [_TermEffects(trials, terms, scale, centre) for scale in _SCALES]
        for count, fit in product(range(1, _MAX_WRONG_TERMS + 1), fits):
            if found := next(fit.solutions(count), None):
                return [_finding(term, weight, fit.is_logarithmic) for term, weight in found]
    return []


def _is_usable(trial: SampleTrial) -> bool:
    is_finite = (
        is_real(value) and np.isfinite(value).all() for value in (trial.shaped, trial.expected)
    )
    return all(is_finite)


class _TermEffects:
    """What each term adds to the right answers, and how far off the student's answers are.

    On its scale, a wrong answer is taken to be the right one plus a multiple of each term's effect.
    """

    def __init__(
        self,
        trials: list[SampleTrial],
        terms: list[Term],
        scale: Callable[[Array], Array],
        centre: Callable[[Array], Array],
    ) -> None:
        self.is_logarithmic = scale is np.log
        self._trials, self._scale, self._centre = trials, scale, centre
        self._right = right = self._stacked([trial.expected for trial in trials])
        gap = self._stacked([trial.shaped for trial in trials]) - right
        self._kept = np.isfinite(gap) & (np.abs(right) < 600 if self.is_logarithmic else True)
        # Each entry counts by its own size, or one huge example would be all that is fitted.
        self._weight = 1 / (1 + np.abs(right) + np.abs(gap))[self._kept]
        self._gap = gap[self._kept] * self._weight if self._kept.mean() > 0.5 else gap[:0]
        effects = ((term, -self._effect(term, 0)) for term in terms if self._gap.size)
        self._columns = [pair for pair in effects if 1e-6 < np.abs(pair[1]).max() < np.inf]

    def _stacked(self, values: list[Any]) -> Array:
        scaled = (self._scale(np.asarray(value, float)) for value in values)
        return np.concatenate([np.ravel(self._centre(array)) for array in scaled])

    def _effect(self, term: Term, weight: float) -> Array:
        """Return how the right answers change when a term gets this weight. NaN if they break."""
        replies = term.weighted(weight)
        values = [value_of(replies[trial.number]) for trial in self._trials]
        for value, trial in zip(values, self._trials, strict=True):
            if not is_real(value) or np.shape(value) != np.shape(trial.expected):
                return np.full(self._gap.shape, np.nan)
        effect: Array = (self._stacked(values) - self._right)[self._kept] * self._weight
        return effect

    def solutions(self, count: int) -> Iterator[list[tuple[Term, Fraction]]]:
        """Yield each choice of `count` terms that fits, with the simple multiple of each."""
        if np.unique(self._gap.round(9)).size < count + _SPARE - 1 or not self._gap.any():
            return
        for chosen in combinations(self._columns, count):
            columns = np.column_stack([column for _, column in chosen])
            changes, _, rank, _ = np.linalg.lstsq(columns, self._gap, rcond=1e-8)
            if rank < count or not np.allclose(columns @ changes, self._gap, rtol=0, atol=1e-7):
                continue
            weights = [Fraction(1 + change).limit_denominator(8) for change in changes]
            is_simple = np.allclose(np.array(weights, float), 1 + changes, atol=1e-5)
            # A term within a square, say, fits some multiple without being that multiple.
            pairs = zip(chosen, map(float, weights), strict=True)
            effects = (self._effect(term, weight) for (term, _), weight in pairs)
            if is_simple and 1 not in weights and np.allclose(sum(effects), self._gap, atol=1e-6):
                order = np.argsort(-np.abs(columns * changes).sum(axis=0))
                yield [(chosen[at][0], weights[at]) for at in order]


def _finding(term: Term, weight: Fraction, is_logarithmic: bool) -> Finding:
    name = f"Compare your code with the formula: {term.description}"
    if not weight:
        return Finding("pattern", "missing-term", f"{name} is missing.", tells="cause")
    if weight == -1 and term.is_factor and is_logarithmic:
        message = f"{name} is upside down. You divide where you should multiply, or the reverse."
        return Finding("pattern", "scaled-term", message, tells="cause")
    if weight == -1:
        return Finding("pattern", "flipped-term", f"{name} has the wrong sign.", tells="cause")
    if term.is_factor and is_logarithmic:
        how = f"is raised to the power {weight}. Look for a missing or extra square or root."
    else:
        how = f"is {weight} times what it should be. Check its constant, and your brackets."
    # The multiple may be only the effect of another slip, such as missing brackets.
    return Finding("pattern", "scaled-term", f"{name} {how}", tells="symptom")
