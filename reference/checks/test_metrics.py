"""Hidden checks for `metrics`.

The four confusion counts are distinct primes, so no two ratios of them agree by accident. A case
whose answer a constant could match (NaN, 0, 1, one half) is paired with an ordinary one.
"""

import numpy as np
import pytest

from grader.kit import assert_close

weight = pytest.mark.weight
hint = pytest.mark.hint

any_labels = pytest.mark.parametrize("labels", [(1, 2), (-4, 10, 2), ("mid", "low", "highest")])
PRIMES = np.array([2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53])


def from_counts(rng, matrix, labels=None):
    """Shuffled (y_true, y_pred) whose confusion matrix is `matrix`."""
    cells = rng.permutation(np.repeat(np.arange(matrix.size), matrix.ravel()))
    predicted, true = np.divmod(cells, len(matrix))
    names = np.arange(len(matrix)) if labels is None else np.array(labels)
    return names[true], names[predicted]


def draw_counts(rng, classes=2):
    return rng.choice(PRIMES[: max(8, classes**2)], (classes, classes), replace=False)


def draw_scores(rng, negatives, positives, shift=1.0):
    """Probabilities that rank the classes neither perfectly nor exactly at chance."""
    while True:
        y = rng.permutation(np.repeat([0, 1], [negatives, positives]))
        scores = 1 / (1 + np.exp(-rng.normal(shift * (y - 0.5))))
        wins = np.greater.outer(scores[y == 1], scores[y == 0]).mean()
        if 0.1 < (wins - 0.5) * np.sign(shift) < 0.45:
            return y, scores


def draw_ties(rng):
    """Every level holds both classes, the top and the bottom ones too."""
    sizes = rng.integers(1, 4, 8) + np.array([6, 3, 0, 0, 0, 0, 1, 3])
    levels = np.sort(rng.choice(np.arange(1, 16), 4, replace=False)) / 16
    return np.repeat(np.repeat([0, 1], 4), sizes), np.repeat(np.tile(levels, 2), sizes)


@weight(3)
@pytest.mark.parametrize("classes", [2, 3])
def test_error_rate(agrees, rng, classes):
    """Two classes, and three."""
    agrees.error_rate(*from_counts(rng, draw_counts(rng, classes)))


@any_labels
@hint("Labels need not be 0 and 1, or even numbers.")
def test_error_rate_labels(agrees, rng, labels):
    """Any labels."""
    agrees.error_rate(*from_counts(rng, draw_counts(rng, len(labels)), labels))


def test_error_rate_extremes(agrees, rng):
    """All right, all wrong, and a single case."""
    y = rng.permutation(9) % 2
    agrees.error_rate(y, y)
    agrees.error_rate(y, 1 - y)
    agrees.error_rate(y[:1], 1 - y[:1])


@weight(6)
@hint("Rows are the predicted class, and columns the true class.")
@pytest.mark.parametrize("classes", [2, 3, 4])
def test_confusion_matrix(agrees, rng, classes):
    """Two, three and four classes."""
    agrees.confusion_matrix(*from_counts(rng, draw_counts(rng, classes)))


@weight(2)
@any_labels
@hint("Labels need not be 0, 1, 2, and classes go in sorted order.")
def test_confusion_matrix_labels(agrees, rng, labels):
    """Any labels."""
    agrees.confusion_matrix(*from_counts(rng, draw_counts(rng, len(labels)), labels))


@weight(2)
@hint("Take the classes from both arguments.")
@pytest.mark.parametrize("empty", [np.s_[1, :], np.s_[:, 0]], ids=["row", "column"])
def test_confusion_matrix_missing_class(agrees, rng, empty):
    """A class that occurs in only one argument."""
    matrix = draw_counts(rng, 3)
    matrix[empty] = 0
    agrees.confusion_matrix(*from_counts(rng, matrix))


def test_confusion_matrix_large_counts(agrees, rng):
    """A large count, and an empty cell."""
    agrees.confusion_matrix(
        *from_counts(rng, draw_counts(rng) * [[1, 1], [1, 0]] + [[300, 0], [0, 0]])
    )


@hint("With one class the matrix is 1 by 1.")
def test_confusion_matrix_one_case(agrees, rng):
    """A single case, right or wrong."""
    label = rng.integers(0, 2, 1)
    agrees.confusion_matrix(label, label)
    agrees.confusion_matrix(label, 1 - label)


@weight(3)
@pytest.mark.parametrize("level", [0.15, 0.5, 0.8])
def test_classify(agrees, rng, level):
    """Low, middling and high thresholds."""
    threshold = level + rng.uniform(-0.05, 0.05)
    near = threshold + np.array([-1e-5, 1e-5])
    agrees.classify(rng.permutation(np.append(rng.uniform(size=9), near)), threshold)


@hint("A probability equal to the threshold is positive.")
def test_classify_on_threshold(agrees, rng):
    """Probabilities on the threshold, at both ends too."""
    probabilities = rng.permutation(9) / 8
    for threshold in (0.0, rng.integers(1, 8) / 8, 1.0):
        agrees.classify(probabilities, threshold)


def test_classify_tiny(agrees, rng):
    """Tiny probabilities, and a single one."""
    agrees.classify(1e-12 * rng.permutation(6), 2.5e-12)
    agrees.classify(rng.uniform(0.3, 0.4, 1), 0.2)


class RateChecks:
    """Each of the six rates inherits these."""

    @weight(7)
    @pytest.mark.parametrize("factors", [1, [[13, 1], [1, 1]]], ids=["mixed", "rare positives"])
    def test_rate(self, agrees, rng, factors):
        """Four different counts."""
        getattr(agrees, self.name)(*from_counts(rng, draw_counts(rng) * factors))

    @weight(2)
    @hint("A rate is NaN when its own denominator is empty, and only then.")
    @pytest.mark.parametrize("axis", [0, 1])
    def test_rate_missing_class(self, agrees, rng, axis):
        """A class that never occurs, or is never predicted."""
        for kept in ([[1, 1], [0, 0]], [[0, 0], [1, 1]]):
            getattr(agrees, self.name)(
                *from_counts(rng, draw_counts(rng) * np.swapaxes(kept, 0, axis))
            )

    @hint("When both arguments hold a single class, the confusion matrix has a single cell.")
    def test_rate_one_cell(self, agrees, rng):
        """Every case in the same cell, or a single case."""
        for cell, count in zip(
            np.eye(4, dtype=int), [*rng.integers(5, 9, 1), 1, 1, 5], strict=True
        ):
            getattr(agrees, self.name)(*from_counts(rng, count * cell.reshape(2, 2)))


@pytest.mark.exercise("sensitivity")
class TestSensitivity(RateChecks):
    name = "sensitivity"


@pytest.mark.exercise("specificity")
class TestSpecificity(RateChecks):
    name = "specificity"


@pytest.mark.exercise("false_positive_rate")
class TestFalsePositiveRate(RateChecks):
    name = "false_positive_rate"


@pytest.mark.exercise("false_negative_rate")
class TestFalseNegativeRate(RateChecks):
    name = "false_negative_rate"


@pytest.mark.exercise("positive_predictive_value")
class TestPositivePredictiveValue(RateChecks):
    name = "positive_predictive_value"


@pytest.mark.exercise("negative_predictive_value")
class TestNegativePredictiveValue(RateChecks):
    name = "negative_predictive_value"


@weight(6)
@pytest.mark.parametrize(("sizes", "count"), [((19, 7), 5), ((8, 13), 3), ((23, 11), 1)])
def test_threshold_errors(agrees, rng, sizes, count):
    """Unbalanced classes, at several thresholds or one."""
    agrees.threshold_errors(*draw_scores(rng, *sizes), np.sort(rng.uniform(0.3, 0.7, count)))


@weight(2)
@hint("A probability equal to the threshold is positive.")
def test_threshold_errors_on_threshold(agrees, rng):
    """Probabilities on the threshold, and thresholds 0 and 1."""
    y, probabilities = draw_ties(rng)
    agrees.threshold_errors(y, probabilities, np.unique([0, *probabilities, 1]))


@hint("Keep one row for each threshold, in the order given.")
def test_threshold_errors_order(agrees, rng):
    """Thresholds out of order, and repeated."""
    y, probabilities = draw_scores(rng, 14, 9)
    agrees.threshold_errors(y, probabilities, np.quantile(probabilities, [0.6, 0.1, 0.85, 0.1]))


@hint("A rate with an empty denominator is NaN.")
def test_threshold_errors_one_class(agrees, rng):
    """Only one class occurs."""
    for label in (0, 1):
        agrees.threshold_errors(np.full(7, label), rng.uniform(size=7), np.array([0, 0.4, 1]))


class RankingChecks:
    """The curve and its area inherit these."""

    @weight(5)
    @pytest.mark.parametrize("sizes", [(7, 4), (5, 12), (41, 18)])
    def test_ranking(self, agrees, rng, sizes):
        """Unbalanced classes, with no ties."""
        getattr(agrees, self.name)(*draw_scores(rng, *sizes))

    @weight(3)
    @hint("No threshold can part cases with the same score.")
    @pytest.mark.parametrize("step", [1, -1])
    def test_ranking_ties(self, agrees, rng, step):
        """Ties across the classes, in two row orders."""
        y, scores = draw_ties(rng)
        getattr(agrees, self.name)(y[::step], scores[::step])

    @weight(2)
    @hint("Only the order of the scores matters: not their size, nor the gaps between them.")
    @pytest.mark.parametrize(("start", "gap"), [(0.4, 1e-6), (-30.0, 4.5), (-7, 1), (1e-13, 1e-13)])
    def test_ranking_any_scale(self, agrees, rng, start, gap):
        """Close scores, whole numbers, and scores outside [0, 1]."""
        y, scores = draw_scores(rng, 9, 6)
        getattr(agrees, self.name)(y, start + gap * scores.argsort().argsort())

    @hint("Class 1 is always the positive one, even when it scores lower.")
    def test_ranking_below_chance(self, agrees, rng):
        """A scorer that is worse than chance."""
        getattr(agrees, self.name)(*draw_scores(rng, 11, 6, shift=-1))

    def test_ranking_sizes(self, agrees, rng):
        """One case of each class, and as many as the test set of `credit` has."""
        getattr(agrees, self.name)(np.array([1, 0]), np.sort(rng.uniform(size=2)))
        y, scores = draw_scores(rng, 2900, 100)
        getattr(agrees, self.name)(y, scores.round(1))

    def test_ranking_extremes(self, agrees, rng):
        """A perfect scorer, a constant one, and a single positive."""
        y, scores = draw_scores(rng, 6, 3)
        getattr(agrees, self.name)(y, (y + scores) / 2)
        getattr(agrees, self.name)(y, np.full(9, 0.25))
        getattr(agrees, self.name)(np.where(scores == np.sort(scores)[6], 1, 0), scores)


@pytest.mark.exercise("roc_curve")
class TestRocCurve(RankingChecks):
    name = "roc_curve"


@pytest.mark.exercise("auc")
class TestAuc(RankingChecks):
    name = "auc"


def test_auc_swapped_classes(student, rng):
    """Swapping the classes mirrors the area about one half."""
    y, scores = draw_scores(rng, 8, 5)
    area, mirrored = student.auc(y, scores), student.auc(1 - y, scores)
    assert_close(np.add(area, mirrored), 1, relative=1e-4)
    assert np.all(np.greater(area, mirrored)), "The better ranking must have the larger area."


def draw_ladder(rng, scale):
    """Six rungs whose odds of class 1 rise, so that each ratio of costs has its own best cut."""
    negatives, positives = np.array([16, 8, 4, 2, 1, 1]), np.array([1, 1, 1, 1, 1, 2])
    sizes = np.concatenate([negatives * scale[0], positives * scale[1]])
    rungs = (np.arange(6) + rng.uniform(0.6, 0.9, 6)) / 6
    order = rng.permutation(sizes.sum())
    y = np.repeat(np.repeat([0, 1], 6), sizes)[order]
    return y, np.repeat(np.tile(rungs, 2), sizes)[order], rungs


@weight(6)
@hint("Each false positive costs `cost_fp`, and each false negative `cost_fn`.")
@pytest.mark.parametrize(
    ("scale", "ratio"), [((1, 1), 11), ((1, 2), 2.8), ((1, 9), 0.31), ((2, 1), 2.8)]
)
def test_cheapest_threshold(agrees, rng, scale, ratio):
    """Unequal costs, either way round."""
    y, probabilities, rungs = draw_ladder(rng, scale)
    for cost in (rng.uniform(0.1, 0.3), rng.uniform(20, 50) * 1e4):
        agrees.cheapest_threshold(y, probabilities, rungs - 0.03, cost, cost * ratio)


@hint("A probability equal to the threshold is positive.")
def test_cheapest_threshold_on_threshold(agrees, rng):
    """Probabilities on the thresholds."""
    y, probabilities, rungs = draw_ladder(rng, (1, 1))
    agrees.cheapest_threshold(y, probabilities, rungs, 2, 11)
    # Twelve positives lie on the fourth rung, so counting them as missed moves the best cut.
    on_a_rung = np.append(y, [1] * 11), np.append(probabilities, [rungs[3]] * 11)
    agrees.cheapest_threshold(*on_a_rung, rungs, 2, 3)


@hint("The best threshold may flag everybody, or nobody.")
def test_cheapest_threshold_extremes(agrees, rng):
    """Costs so lopsided that an end wins."""
    y, probabilities, rungs = draw_ladder(rng, (1, 1))
    for costs in ((0.5, 90.0), (90.0, 0.5)):
        agrees.cheapest_threshold(y, probabilities, np.append(rungs - 0.03, 1), *costs)


def test_cheapest_threshold_tiny(agrees, rng):
    """Tiny costs, and a single threshold."""
    y, probabilities, rungs = draw_ladder(rng, (1, 1))
    agrees.cheapest_threshold(y, probabilities, rungs - 0.03, 1e-12, 11e-12)
    agrees.cheapest_threshold(y, probabilities, rungs[2:3], 1.0, 3.0)


@weight(2)
@hint("Of equally cheap thresholds, take the one that is listed first.")
@pytest.mark.parametrize("step", [1, -1])
def test_cheapest_threshold_tie(agrees, rng, step):
    """Ties, with the thresholds in two orders."""
    # With 32 negatives and 8 positives every rate is exact, so the tie survives any arithmetic.
    y, probabilities, rungs = draw_ladder(rng, (1, 1))
    y, probabilities = np.append(y, 1), np.append(probabilities, 1)
    agrees.cheapest_threshold(y, probabilities, (rungs - 0.03)[::step], 1.0, 4.0)
