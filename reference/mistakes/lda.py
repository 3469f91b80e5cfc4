"""Known mistakes in `lda`. Each docstring is what a student who makes the mistake is told."""

import numpy as np

from grader.kit import mistake
from reference import lda

Array = np.ndarray


def _groups(x: Array, y: Array) -> list[Array]:
    return [x[y == label] for label in np.unique(y)]


def _within(x: Array, y: Array) -> float:
    return sum(np.sum((group - group.mean()) ** 2) for group in _groups(x, y))


def _best(y: Array, scores: Array) -> Array:
    return np.unique(y)[scores.argmax(axis=1)]


def _scores(x: Array, y: Array, x_new: Array, variance: float | None = None) -> Array:
    shared = lda.pooled_variance(x, y) if variance is None else variance
    return lda.discriminant_scores(x_new, lda.class_means(x, y), shared, lda.class_priors(y))


@mistake("class_priors", credit=0.5)
def counts_not_proportions(y: Array) -> Array:
    """You returned how many observations each class has. A prior is a share of the whole
    sample: what should the priors add up to?"""
    return np.unique(y, return_counts=True)[1]


@mistake("class_priors")
def equal_priors(y: Array) -> Array:
    """You gave every class the same prior, 1/K. Estimate them from the sample, so that a
    common class gets a larger one."""
    return np.full(len(np.unique(y)), 1 / len(np.unique(y)))


@mistake("class_priors")
def counts_unused_labels(y: Array) -> Array:
    """You counted every whole number from 0 up to the largest label, as `np.bincount` does.
    Only the labels that occur in `y` are classes, and they may be text."""
    return np.bincount(y) / len(y)


@mistake("class_means")
def divides_by_sample_size(x: Array, y: Array) -> Array:
    """You divided each class's total by n, the size of the whole sample. How many values went
    into that total?"""
    return np.array([group.sum() / len(x) for group in _groups(x, y)])


@mistake("class_means", credit=0.5)
def order_of_appearance(x: Array, y: Array) -> Array:
    """Your classes come in the order in which they first appear in `y`. The convention is
    sorted order, as `np.unique(y)` gives."""
    return np.array([x[y == label].mean() for label in dict.fromkeys(y)])


@mistake("class_means")
def counts_off_by_one(x: Array, y: Array) -> Array:
    """Each class's total is divided by the size of the class before it. Looking a count up at
    `label - 1` works only when the labels are 1, 2, 3."""
    counts = np.unique(y, return_counts=True)[1]
    return np.array([x[y == label].sum() / counts[label - 1] for label in np.unique(y)])


@mistake("class_means")
def integer_result(x: Array, y: Array) -> Array:
    """When `x` holds integers, your means lose their fractions. The array that you store them
    in has taken its type from `x`."""
    return lda.class_means(x, y).astype(x.dtype)


@mistake("class_variances", credit=0.5)
def divides_by_class_size(x: Array, y: Array) -> Array:
    """You divided by n_k, as `np.var` does by default. The class mean was estimated from the
    same values, which costs one degree of freedom."""
    return np.array([group.var() for group in _groups(x, y)])


@mistake("class_variances", credit=0.5)
def standard_deviations(x: Array, y: Array) -> Array:
    """You returned standard deviations. A variance is in squared units."""
    return np.sqrt(lda.class_variances(x, y))


@mistake("class_variances", credit=0.25)
def centres_on_grand_mean(x: Array, y: Array) -> Array:
    """You measured distances from the mean of the whole sample. Each class spreads around its
    own mean."""
    return np.array([np.sum((group - x.mean()) ** 2) / (len(group) - 1) for group in _groups(x, y)])


@mistake("pooled_variance", credit=0.5)
def divides_by_n(x: Array, y: Array) -> float:
    """You divided the within-class sum of squares by n, which makes the estimate too small. How
    many degrees of freedom do the K class means use up?"""
    return _within(x, y) / len(x)


@mistake("pooled_variance", credit=0.5)
def divides_by_n_minus_1(x: Array, y: Array) -> float:
    """You divided by n − 1, which is right when one mean has been estimated. How many means did
    you estimate here?"""
    return _within(x, y) / (len(x) - 1)


@mistake("pooled_variance", credit=0.5)
def divides_by_n_minus_2(x: Array, y: Array) -> float:
    """You divided by n − 2, which is right for two classes only. Count the classes in `y`."""
    return _within(x, y) / (len(x) - 2)


@mistake("pooled_variance")
def total_variance(x: Array, y: Array) -> float:
    """You computed the variance of the whole sample, about its overall mean. That includes the
    gaps between the classes; measure each observation from its own class's mean."""
    return x.var(ddof=1)


@mistake("pooled_variance")
def total_variance_over_n(x: Array, y: Array) -> float:
    """You computed the variance of the whole sample, about its overall mean and with divisor n.
    Measure each observation from its own class's mean, then count the degrees of freedom."""
    return x.var()


@mistake("pooled_variance", credit=0.25)
def centres_on_overall_mean(x: Array, y: Array) -> float:
    """Your divisor is right, but you measured distances from the overall mean. That includes
    the gaps between the classes; each observation belongs with its own class's mean."""
    return len(x) * x.var() / (len(x) - len(np.unique(y)))


@mistake("pooled_variance", credit=0.25)
def unweighted_average(x: Array, y: Array) -> float:
    """You averaged the class variances with equal weights. That is right only when the classes
    are the same size: a larger class says more about the shared variance."""
    return lda.class_variances(x, y).mean()


@mistake("pooled_variance", credit=0.25)
def weights_by_priors(x: Array, y: Array) -> float:
    """You weighted the class variances by n_k / n. Each should count by its degrees of freedom,
    which is not quite its size."""
    return lda.class_variances(x, y) @ lda.class_priors(y)


@mistake("pooled_variance", credit=0.25)
def sums_class_variances(x: Array, y: Array) -> float:
    """You added the class variances up, so the result grows with the number of classes. Pooling
    is a weighted average."""
    return lda.class_variances(x, y).sum()


@mistake("pooled_variance")
def variance_of_means(x: Array, y: Array) -> float:
    """You computed the variance of the class means, which is the spread between the classes.
    LDA needs the spread within them."""
    return lda.class_means(x, y).var(ddof=1)


@mistake("pooled_variance")
def no_class_mask(x: Array, y: Array) -> float:
    """You measured every observation from every class's mean. Each one should be measured once,
    from the mean of its own class."""
    return np.sum(np.subtract.outer(x, lda.class_means(x, y)) ** 2) / (len(x) - len(np.unique(y)))


@mistake("pooled_variance", credit=0.5)
def slide_150_divisor(x: Array, y: Array) -> float:
    """You divided by n_1 + n_2 − K, as Ingrassia's slide 150 prints it. The slide is wrong beyond
    two classes: every class's observations count."""
    counts = np.unique(y, return_counts=True)[1]
    return _within(x, y) / (counts[0] + counts[1] - len(counts))


@mistake("pooled_variance")
def slide_150_one_class(x: Array, y: Array) -> float:
    """Only the last class's squares reach your total. If you followed Ingrassia's slide 150, the
    slide is wrong: it leaves out the sum over the classes."""
    last = _groups(x, y)[-1]
    return len(last) * last.var() / (len(x) - len(np.unique(y)))


@mistake("normal_density", credit=0.5)
def variance_as_deviation(x: Array, mean: float, variance: float) -> Array:
    """You used `variance` as if it were the standard deviation σ. It is already σ²."""
    return lda.normal_density(x, mean, variance**2)


@mistake("normal_density", credit=0.5)
def no_half_in_exponent(x: Array, mean: float, variance: float) -> Array:
    """The factor ½ is missing from your exponent, so the curve falls away too quickly."""
    return np.exp(-((x - mean) ** 2) / variance) / np.sqrt(2 * np.pi * variance)


@mistake("normal_density", credit=0.5)
def variance_outside_root(x: Array, mean: float, variance: float) -> Array:
    """Your constant in front divides by the variance itself. It belongs under the square root."""
    return lda.normal_density(x, mean, variance) / np.sqrt(variance)


@mistake("normal_density")
def multiplies_by_normaliser(x: Array, mean: float, variance: float) -> Array:
    """You multiplied by the normalising constant √(2πσ²), where the density divides by it."""
    return lda.normal_density(x, mean, variance) * 2 * np.pi * variance


@mistake("normal_density")
def exponent_times_variance(x: Array, mean: float, variance: float) -> Array:
    """Your exponent is multiplied by the variance rather than divided by it. Python reads
    `a / 2 * b` as `(a / 2) * b`."""
    return np.exp(-((x - mean) ** 2) / 2 * variance) / np.sqrt(2 * np.pi * variance)


@mistake("bayes_posterior", credit=0.25)
def ignores_priors(densities: Array, priors: Array) -> Array:
    """You normalised the densities without the priors, which treats a rare class as if it were
    as common as the others."""
    return densities / densities.sum(axis=1, keepdims=True)


@mistake("bayes_posterior", credit=0.25)
def not_normalised(densities: Array, priors: Array) -> Array:
    """You returned prior × density, the numerator of Bayes' theorem. The rows do not add up to 1
    yet."""
    return densities * priors


@mistake("bayes_posterior")
def normalises_columns(densities: Array, priors: Array) -> Array:
    """Your columns add up to 1. It is each row, one observation across all the classes, that
    must."""
    return densities * priors / (densities * priors).sum(axis=0)


@mistake("bayes_posterior")
def priors_missing_from_total(densities: Array, priors: Array) -> Array:
    """The priors are in your numerator but not in your denominator, so the rows do not add up
    to 1."""
    return densities * priors / densities.sum(axis=1, keepdims=True)


@mistake("discriminant_scores", credit=0.25)
def no_log_prior(x: Array, means: Array, variance: float, priors: Array) -> Array:
    """Your scores leave out the priors, so they are right only when the classes are equally
    common. A common class should start ahead."""
    return lda.discriminant_scores(x, means, variance, priors) - np.log(priors)


@mistake("discriminant_scores", credit=0.25)
def prior_without_log(x: Array, means: Array, variance: float, priors: Array) -> Array:
    """You added the prior itself. The score is on the log scale, and so must the prior be."""
    return no_log_prior(x, means, variance, priors) + priors


@mistake("discriminant_scores", credit=0.5)
def no_half_on_squared_mean(x: Array, means: Array, variance: float, priors: Array) -> Array:
    """Your μ² term is twice too large: its factor ½ is missing."""
    return lda.discriminant_scores(x, means, variance, priors) - means**2 / (2 * variance)


@mistake("discriminant_scores")
def squares_the_variance(x: Array, means: Array, variance: float, priors: Array) -> Array:
    """You squared `variance`. The σ² of the formula is the variance itself."""
    return lda.discriminant_scores(x, means, variance**2, priors)


@mistake("discriminant_scores")
def mean_term_times_variance(x: Array, means: Array, variance: float, priors: Array) -> Array:
    """Your μ² term is multiplied by the variance rather than divided by it. Python reads
    `a / 2 * b` as `(a / 2) * b`."""
    return np.outer(x, means) / variance - means**2 / 2 * variance + np.log(priors)


@mistake("discriminant_scores", credit=0.25)
def prior_times_density(x: Array, means: Array, variance: float, priors: Array) -> Array:
    """You returned prior × density. A score is the logarithm of that, which stays usable far
    from the means, where the density rounds to 0."""
    return priors * np.column_stack([lda.normal_density(x, mean, variance) for mean in means])


@mistake("posterior")
def no_shift(scores: Array) -> Array:
    """You exponentiate the scores as they are, which overflows above about 710. Adding one
    number to a whole row leaves its probabilities alone: which number would be safe?"""
    return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)


@mistake("posterior")
def one_shift_for_all_rows(scores: Array) -> Array:
    """You shift every row by the largest score in the whole table, so a much lower row becomes
    0/0. Each row needs its own shift."""
    return no_shift(scores - scores.max())


@mistake("posterior")
def row_totals_misaligned(scores: Array) -> Array:
    """Your row totals have shape (n,), so NumPy lines them up with the columns rather than the
    rows. They need shape (n, 1)."""
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1)


@mistake("posterior")
def softmax_down_columns(scores: Array) -> Array:
    """Your columns add up to 1. It is each row, one observation across all the classes, that
    must."""
    return lda.posterior(scores.T).T


@mistake("posterior")
def no_exponential(scores: Array) -> Array:
    """You divided the scores by their total. They are logarithms, so they must be exponentiated
    first."""
    return scores / scores.sum(axis=1, keepdims=True)


@mistake("decision_boundary")
def midpoint_only(means: Array, variance: float, priors: Array) -> float:
    """You returned the midpoint of the means, which is right only for equal priors. The
    boundary moves towards the rarer class."""
    return means.mean()


@mistake("decision_boundary", credit=0.5)
def prior_odds_inverted(means: Array, variance: float, priors: Array) -> float:
    """Your boundary moves the right distance from the midpoint, but towards the more common
    class. Check the sign of the prior term, and the order of the classes in it."""
    return lda.decision_boundary(means, variance, priors[::-1])


@mistake("decision_boundary", credit=0.5)
def slide_143(means: Array, variance: float, priors: Array) -> float:
    """You used the formula on Ingrassia's slide 143, and the slide is wrong: its log term has the
    wrong sign and half the size. Set the two scores equal and solve for x."""
    log_term = variance * np.log(priors[0] / priors[1])
    return (means[0] ** 2 - means[1] ** 2 + log_term) / (2 * (means[0] - means[1]))


@mistake("decision_boundary", credit=0.5)
def slide_147(means: Array, variance: float, priors: Array) -> float:
    """Your boundary moves only half as far from the midpoint as it should. That gives the −0.1733
    of Ingrassia's slides 147 and 148, but the slides are wrong: set the two scores equal and solve
    for x."""
    return lda.decision_boundary(means, variance / 2, priors)


@mistake("lda_predict", credit=0.5)
def returns_position(x: Array, y: Array, x_new: Array) -> Array:
    """You returned the position of the best class (0, 1, ...), not its label. The two agree only
    when the labels happen to be 0, 1, ..."""
    return _scores(x, y, x_new).argmax(axis=1)


@mistake("lda_predict", credit=0.5)
def returns_position_plus_1(x: Array, y: Array, x_new: Array) -> Array:
    """You returned the position of the best class plus 1. That is its label only when the labels
    happen to be 1, 2, ..."""
    return returns_position(x, y, x_new) + 1


@mistake("lda_predict")
def picks_lowest_score(x: Array, y: Array, x_new: Array) -> Array:
    """You chose the class with the lowest score. The most probable class has the highest."""
    return _best(y, -_scores(x, y, x_new))


@mistake("lda_predict")
def nearest_mean(x: Array, y: Array, x_new: Array) -> Array:
    """You chose the class with the nearest mean, which leaves out the priors. Near a boundary,
    the more common class should win."""
    return _best(y, -np.abs(np.subtract.outer(x_new, lda.class_means(x, y))))


@mistake("lda_predict")
def compares_raw_densities(x: Array, y: Array, x_new: Array) -> Array:
    """Far from every mean you predict the first class. That happens when densities are compared
    directly, since they all round to 0 there; their logarithms, the scores, do not."""
    means, variance = lda.class_means(x, y), lda.pooled_variance(x, y)
    return _best(y, prior_times_density(x_new, means, variance, lda.class_priors(y)))


@mistake("lda_predict", credit=0.5)
def tie_goes_to_last(x: Array, y: Array, x_new: Array) -> Array:
    """When two classes score the same you choose the later one. The convention is the first."""
    return np.unique(y)[::-1][_scores(x, y, x_new)[:, ::-1].argmax(axis=1)]


@mistake("lda_predict")
def fits_total_variance(x: Array, y: Array, x_new: Array) -> Array:
    """Your predictions are those of LDA with the variance of the whole sample. It needs the
    pooled, within-class variance."""
    return _best(y, _scores(x, y, x_new, x.var(ddof=1)))


@mistake("lda_predict")
def slide_154(x: Array, y: Array, x_new: Array) -> Array:
    """Every point gets the first class. Both branches of the rule on Ingrassia's slide 154 say so,
    but the slide is wrong: the other side of the boundary belongs to the second class."""
    return np.full(len(x_new), np.unique(y)[0])
