"""Known mistakes in `metrics`. Each docstring is what a student who makes the mistake is told."""

import numpy as np

from grader.kit import mistake
from reference import metrics

Array = np.ndarray
Curve = tuple[Array, Array]


def _table(y_true: Array, y_pred: Array, labels: Array) -> Array:
    return np.array([[np.sum((y_pred == p) & (y_true == t)) for t in labels] for p in labels])


def _cells(y_true: Array, y_pred: Array) -> Array:
    """TN, FN, FP, TP."""
    return _table(y_true, y_pred, np.array([0, 1])).ravel()


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def _trace(y_true: Array, predictions: Array) -> Curve:
    """The curve through one point for each row of `predictions`."""
    return predictions[:, y_true == 0].mean(axis=1), predictions[:, y_true == 1].mean(axis=1)


def _steps(y_true: Array, order: Array) -> Curve:
    y = y_true[order]
    return np.append(0, np.cumsum(1 - y) / np.sum(1 - y)), np.append(0, np.cumsum(y) / np.sum(y))


def _area(curve: Curve) -> float:
    return float(np.trapezoid(curve[1], curve[0]))


def _costs(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> Array:
    return np.array([_cells(y, p >= h) @ [0, cost_fn, cost_fp, 0] for h in thresholds])


@mistake("error_rate", credit=0.25)
def accuracy(y_true: Array, y_pred: Array) -> float:
    """You returned the accuracy, the share of predictions that are right. The error rate is the
    share that are wrong."""
    return np.mean(y_true == y_pred)


@mistake("error_rate", credit=0.5)
def percentage(y_true: Array, y_pred: Array) -> float:
    """You returned a percentage. Every rate here is a fraction between 0 and 1."""
    return 100 * np.mean(y_true != y_pred)


@mistake("error_rate", credit=0.5)
def count_of_errors(y_true: Array, y_pred: Array) -> float:
    """You returned how many predictions are wrong. A rate sets that against how many there are."""
    return np.sum(y_true != y_pred)


@mistake("error_rate")
def subtracts_labels(y_true: Array, y_pred: Array) -> float:
    """You averaged the distance between the labels, which counts errors only when they are 0
    and 1. A label is a name: two of them are either the same or different."""
    return np.mean(np.abs(y_true - y_pred))


@mistake("confusion_matrix", credit=0.5)
def truth_in_rows(y_true: Array, y_pred: Array) -> Array:
    """Your matrix is transposed, with the true class in the rows. That is another convention, which
    Ingrassia's slides 113, 174 and 175 follow. Here, as in the lectures' tables of results, the
    rows are the predicted class."""
    return metrics.confusion_matrix(y_pred, y_true)


@mistake("confusion_matrix", credit=0.5)
def relative_frequencies(y_true: Array, y_pred: Array) -> Array:
    """You divided the counts by n. Ingrassia's slide 113 speaks of frequencies, but the slide is
    wrong about the lectures' own tables: each entry is a number of cases."""
    return metrics.confusion_matrix(y_true, y_pred) / len(y_true)


@mistake("confusion_matrix", credit=0.5)
def slide_113(y_true: Array, y_pred: Array) -> Array:
    """You followed Ingrassia's slide 113, with true classes in the rows and frequencies as entries.
    The slide is wrong about the lectures' own tables, which have predicted rows, and counts."""
    return metrics.confusion_matrix(y_pred, y_true) / len(y_true)


@mistake("confusion_matrix", credit=0.5)
def positive_class_first(y_true: Array, y_pred: Array) -> Array:
    """Your classes are in reverse order, as in [[TP, FP], [FN, TN]]. They go in sorted order, so
    class 0 has the first row and column."""
    return metrics.confusion_matrix(y_true, y_pred)[::-1, ::-1]


@mistake("confusion_matrix")
def true_cells_swapped(y_true: Array, y_pred: Array) -> Array:
    """You built [[TP, FN], [FP, TN]], so TP and TN have changed places. Classes go in sorted
    order, with predictions in the rows: which cases belong in the top left corner?"""
    return metrics.confusion_matrix(y_pred, y_true)[::-1, ::-1]


@mistake("confusion_matrix")
def negative_cells_swapped(y_true: Array, y_pred: Array) -> Array:
    """The two counts in your first row have changed places. A true negative is predicted 0 and
    truly 0; a false negative is predicted 0 but truly 1."""
    matrix = metrics.confusion_matrix(y_true, y_pred)
    matrix[0] = matrix[0, ::-1]
    return matrix


@mistake("confusion_matrix")
def flat_counts(y_true: Array, y_pred: Array) -> Array:
    """You returned the counts in one flat row. Arrange them as a square table, with a row for
    each predicted class and a column for each true class."""
    return metrics.confusion_matrix(y_true, y_pred).ravel()


@mistake("confusion_matrix")
def flat_counts_by_truth(y_true: Array, y_pred: Array) -> Array:
    """You returned TN, FP, FN, TP in one flat row. Arrange them as a square table, with a row
    for each predicted class and a column for each true class."""
    return metrics.confusion_matrix(y_pred, y_true).ravel()


@mistake("confusion_matrix")
def only_zero_and_one(y_true: Array, y_pred: Array) -> Array:
    """You counted only the labels 0 and 1. This function takes any labels, and any number of
    them: find out from the arguments which ones occur."""
    return _table(y_true, y_pred, np.array([0, 1]))


@mistake("confusion_matrix")
def classes_from_truth_only(y_true: Array, y_pred: Array) -> Array:
    """You took the classes from `y_true` alone, so a label that is only ever predicted is lost.
    The counts must add up to n."""
    return _table(y_true, y_pred, np.unique(y_true))


@mistake("confusion_matrix")
def drops_empty_lines(y_true: Array, y_pred: Array) -> Array:
    """Your matrix has no row for a class that is never predicted, and no column for one that is
    never true, as with `pd.crosstab`. Rows and columns must list the same classes."""
    matrix = metrics.confusion_matrix(y_true, y_pred)
    return matrix[matrix.any(axis=1)][:, matrix.any(axis=0)]


@mistake("confusion_matrix")
def labels_as_positions(y_true: Array, y_pred: Array) -> Array:
    """You used each label as a row or column number, which works only for 0, 1, 2 and so on.
    Where does the label come among the sorted classes?"""
    return _table(y_true, y_pred, np.arange(max(y_true.max(), y_pred.max()) + 1))


@mistake("classify", credit=0.5)
def strict_inequality(probabilities: Array, threshold: float) -> Array:
    """You predict 0 for a probability that is exactly on the threshold, as Ingrassia's deck does.
    Here, as in the STA 363 slides, reaching the threshold is enough to be positive."""
    return (probabilities > threshold).astype(int)


@mistake("classify")
def slide_29(probabilities: Array, threshold: float) -> Array:
    """You predict 0 above the threshold. Ingrassia's slide 29 says so, but the slide is wrong:
    these are probabilities of class 1, so a high one speaks for class 1."""
    return (probabilities <= threshold).astype(int)


@mistake("classify")
def flags_low_probabilities(probabilities: Array, threshold: float) -> Array:
    """You predict 1 below the threshold and 0 from there up. If that comes from Ingrassia's slide
    29, the slide is wrong: a high probability speaks for class 1."""
    return (probabilities < threshold).astype(int)


@mistake("classify")
def always_one_half(probabilities: Array, threshold: float) -> Array:
    """You cut at 0.5, whatever `threshold` is. Use the argument."""
    return (probabilities >= 0.5).astype(int)


@mistake("sensitivity")
def slide_174(y_true: Array, y_pred: Array) -> float:
    """You computed TP / (TP + FP), the positive predictive value. Ingrassia's slides 174 and 176
    print that, but the slides are wrong: sensitivity is a share of the cases that are truly 1."""
    _, _, fp, tp = _cells(y_true, y_pred)
    return _ratio(tp, tp + fp)


@mistake("sensitivity")
def share_missed(y_true: Array, y_pred: Array) -> float:
    """You returned the share of the real positives that are missed, the false negative rate.
    Sensitivity is the share that are caught."""
    _, fn, _, tp = _cells(y_true, y_pred)
    return _ratio(fn, fn + tp)


@mistake("sensitivity", credit=0.5)
def zero_as_positive(y_true: Array, y_pred: Array) -> float:
    """You computed the specificity, as if 0 were the positive class. If you unpack a confusion
    matrix, check which corner holds TP."""
    tn, _, fp, _ = _cells(y_true, y_pred)
    return _ratio(tn, tn + fp)


@mistake("sensitivity")
def caught_among_all(y_true: Array, y_pred: Array) -> float:
    """You divided TP by n. Only the cases that are truly 1 could have been caught."""
    _, _, _, tp = _cells(y_true, y_pred)
    return _ratio(tp, len(y_true))


@mistake("sensitivity")
def zero_when_no_real_positives(y_true: Array, y_pred: Array) -> float:
    """You return 0 when no case is truly 1. The denominator is then empty, so the rate is unknown
    rather than 0: return NaN."""
    return np.nan_to_num(metrics.sensitivity(y_true, y_pred))


@mistake("specificity")
def among_predicted_negatives(y_true: Array, y_pred: Array) -> float:
    """You computed TN / (TN + FN), the negative predictive value. Specificity is a share of the
    cases that are truly 0. Have FP and FN changed places?"""
    tn, fn, _, _ = _cells(y_true, y_pred)
    return _ratio(tn, tn + fn)


@mistake("specificity")
def share_of_false_alarms(y_true: Array, y_pred: Array) -> float:
    """You returned the false positive rate, which is 1 − specificity. Count the real negatives that
    are predicted rightly."""
    tn, _, fp, _ = _cells(y_true, y_pred)
    return _ratio(fp, fp + tn)


@mistake("specificity")
def rate_of_the_positives(y_true: Array, y_pred: Array) -> float:
    """You computed the sensitivity. Specificity is about the cases that are truly 0. If you unpack
    a confusion matrix, check which corner holds TN."""
    _, fn, _, tp = _cells(y_true, y_pred)
    return _ratio(tp, tp + fn)


@mistake("specificity")
def zero_when_no_real_negatives(y_true: Array, y_pred: Array) -> float:
    """You return 0 when no case is truly 0. The denominator is then empty, so the rate is unknown
    rather than 0: return NaN."""
    return np.nan_to_num(metrics.specificity(y_true, y_pred))


@mistake("false_positive_rate")
def false_discovery_rate(y_true: Array, y_pred: Array) -> float:
    """You computed FP / (FP + TP), the share of the alarms that are false. This rate is a share of
    the cases that are truly 0."""
    _, _, fp, tp = _cells(y_true, y_pred)
    return _ratio(fp, fp + tp)


@mistake("false_positive_rate")
def share_cleared(y_true: Array, y_pred: Array) -> float:
    """You returned the specificity, the share of the real negatives that are cleared. This rate is
    the share that are not."""
    tn, _, fp, _ = _cells(y_true, y_pred)
    return _ratio(tn, tn + fp)


@mistake("false_positive_rate")
def misses_for_false_alarms(y_true: Array, y_pred: Array) -> float:
    """You computed the false negative rate. A false positive is named after the prediction: it is
    predicted 1, and truly 0."""
    _, fn, _, tp = _cells(y_true, y_pred)
    return _ratio(fn, fn + tp)


@mistake("false_positive_rate")
def false_positives_from_wrong_cell(y_true: Array, y_pred: Array) -> float:
    """You computed FN / (FN + TN), so FP and FN have changed places. A false positive is predicted
    1: which row of the confusion matrix is that?"""
    tn, fn, _, _ = _cells(y_true, y_pred)
    return _ratio(fn, fn + tn)


@mistake("false_positive_rate")
def false_alarms_among_all(y_true: Array, y_pred: Array) -> float:
    """You divided FP by n. Only the cases that are truly 0 could have raised a false alarm."""
    _, _, fp, _ = _cells(y_true, y_pred)
    return _ratio(fp, len(y_true))


@mistake("false_positive_rate")
def zero_when_no_false_alarm_possible(y_true: Array, y_pred: Array) -> float:
    """You return 0 when no case is truly 0. The denominator is then empty, so the rate is unknown
    rather than 0: return NaN."""
    return np.nan_to_num(metrics.false_positive_rate(y_true, y_pred))


@mistake("false_negative_rate")
def false_omission_rate(y_true: Array, y_pred: Array) -> float:
    """You computed FN / (FN + TN), a share of the negative predictions. This rate is a share of the
    cases that are truly 1."""
    tn, fn, _, _ = _cells(y_true, y_pred)
    return _ratio(fn, fn + tn)


@mistake("false_negative_rate")
def share_caught(y_true: Array, y_pred: Array) -> float:
    """You returned the sensitivity, the share of the real positives that are caught. This rate is
    the share that are not."""
    _, fn, _, tp = _cells(y_true, y_pred)
    return _ratio(tp, tp + fn)


@mistake("false_negative_rate")
def false_alarms_for_misses(y_true: Array, y_pred: Array) -> float:
    """You computed the false positive rate. A false negative is named after the prediction: it is
    predicted 0, and truly 1."""
    tn, _, fp, _ = _cells(y_true, y_pred)
    return _ratio(fp, fp + tn)


@mistake("false_negative_rate")
def false_negatives_from_wrong_cell(y_true: Array, y_pred: Array) -> float:
    """You computed FP / (FP + TP), so FP and FN have changed places. A false negative is predicted
    0: which row of the confusion matrix is that?"""
    _, _, fp, tp = _cells(y_true, y_pred)
    return _ratio(fp, fp + tp)


@mistake("false_negative_rate")
def misses_among_all(y_true: Array, y_pred: Array) -> float:
    """You divided FN by n. Only the cases that are truly 1 could have been missed."""
    _, fn, _, _ = _cells(y_true, y_pred)
    return _ratio(fn, len(y_true))


@mistake("false_negative_rate")
def zero_when_no_miss_possible(y_true: Array, y_pred: Array) -> float:
    """You return 0 when no case is truly 1. The denominator is then empty, so the rate is unknown
    rather than 0: return NaN."""
    return np.nan_to_num(metrics.false_negative_rate(y_true, y_pred))


@mistake("positive_predictive_value")
def among_real_positives(y_true: Array, y_pred: Array) -> float:
    """You computed TP / (TP + FN), the sensitivity. A predictive value starts from the prediction:
    of the cases predicted 1, how many are?"""
    _, fn, _, tp = _cells(y_true, y_pred)
    return _ratio(tp, tp + fn)


@mistake("positive_predictive_value")
def value_of_the_negatives(y_true: Array, y_pred: Array) -> float:
    """You computed the negative predictive value, as if 0 were the positive class. If you unpack a
    confusion matrix, check which corner holds TP."""
    tn, fn, _, _ = _cells(y_true, y_pred)
    return _ratio(tn, tn + fn)


@mistake("positive_predictive_value")
def zero_when_no_positive_predictions(y_true: Array, y_pred: Array) -> float:
    """You return 0 when no case is predicted 1. The denominator is then empty, so the rate is
    unknown rather than 0: return NaN."""
    return np.nan_to_num(metrics.positive_predictive_value(y_true, y_pred))


@mistake("negative_predictive_value")
def among_real_negatives(y_true: Array, y_pred: Array) -> float:
    """You computed TN / (TN + FP), the specificity. A predictive value starts from the prediction:
    of the cases predicted 0, how many are?"""
    tn, _, fp, _ = _cells(y_true, y_pred)
    return _ratio(tn, tn + fp)


@mistake("negative_predictive_value")
def value_of_the_positives(y_true: Array, y_pred: Array) -> float:
    """You computed the positive predictive value. This one is about the cases predicted 0. If you
    unpack a confusion matrix, check which corner holds TN."""
    _, _, fp, tp = _cells(y_true, y_pred)
    return _ratio(tp, tp + fp)


@mistake("negative_predictive_value")
def zero_when_no_negative_predictions(y_true: Array, y_pred: Array) -> float:
    """You return 0 when no case is predicted 0. The denominator is then empty, so the rate is
    unknown rather than 0: return NaN."""
    return np.nan_to_num(metrics.negative_predictive_value(y_true, y_pred))


@mistake("threshold_errors", credit=0.5)
def rates_swapped(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """Your last two columns have changed places. The false positive rate comes second: it is
    the one that falls as the threshold rises."""
    return metrics.threshold_errors(y_true, probabilities, thresholds)[:, [0, 2, 1]]


@mistake("threshold_errors", credit=0.5)
def one_row_per_rate(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """Your table is transposed. It needs a row for each threshold and a column for each rate."""
    return metrics.threshold_errors(y_true, probabilities, thresholds).T


@mistake("threshold_errors")
def rates_among_all(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """You divided FP and FN by n, so that they add up to the overall error. Each of the two is
    a share of one true class only."""
    _, fn, fp, _ = np.array([_cells(y_true, probabilities >= h) for h in thresholds]).T
    return np.column_stack([fp + fn, fp, fn]) / len(y_true)


@mistake("threshold_errors")
def rates_among_predictions(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """You divided FP and FN by the number of positive and of negative predictions. These two
    rates are shares of the true classes, whose sizes do not move with the threshold."""
    cells = [_cells(y_true, probabilities >= h) for h in thresholds]
    n = len(y_true)
    return np.array(
        [[(fp + fn) / n, _ratio(fp, fp + tp), _ratio(fn, fn + tn)] for tn, fn, fp, tp in cells]
    )


@mistake("threshold_errors", credit=0.5)
def threshold_itself_negative(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """You count a probability that is exactly on the threshold as negative. Reaching the
    threshold is enough, as in `classify`."""
    return metrics.threshold_errors(y_true, probabilities, np.nextafter(thresholds, np.inf))


@mistake("threshold_errors", credit=0.5)
def sorts_thresholds(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """You sorted the thresholds, so the rows no longer line up with the argument. Keep the order
    that you were given."""
    return metrics.threshold_errors(y_true, probabilities, np.sort(thresholds))


@mistake("threshold_errors")
def zero_for_undefined_rate(y_true: Array, probabilities: Array, thresholds: Array) -> Array:
    """When a class does not occur you give its error rate as 0. With an empty denominator the
    rate is unknown: use NaN."""
    return np.nan_to_num(metrics.threshold_errors(y_true, probabilities, thresholds))


@mistake("roc_curve", credit=0.5)
def axes_swapped(y_true: Array, scores: Array) -> Curve:
    """You returned the true positive rates first. The order is (fpr, tpr): the horizontal axis,
    then the vertical one."""
    fpr, tpr = metrics.roc_curve(y_true, scores)
    return tpr, fpr


@mistake("roc_curve", credit=0.5)
def no_origin(y_true: Array, scores: Array) -> Curve:
    """Your curve lacks its first point, (0, 0). Even the highest score, used as the threshold,
    flags somebody: where is the point at which nobody is flagged?"""
    fpr, tpr = metrics.roc_curve(y_true, scores)
    return fpr[1:], tpr[1:]


@mistake("roc_curve", credit=0.5)
def stops_short(y_true: Array, scores: Array) -> Curve:
    """Your curve stops before (1, 1), because the lowest score is never flagged. Does a score
    equal to the threshold count as positive in your code, and is every score tried?"""
    return _trace(y_true, scores > np.unique(scores)[::-1, None])


@mistake("roc_curve", credit=0.5)
def runs_backwards(y_true: Array, scores: Array) -> Curve:
    """You have the right points, but from (1, 1) down to (0, 0). Take the thresholds from the
    highest to the lowest."""
    fpr, tpr = metrics.roc_curve(y_true, scores)
    return fpr[::-1], tpr[::-1]


@mistake("roc_curve")
def thresholds_ascending(y_true: Array, scores: Array) -> Curve:
    """Your curve jumps from (0, 0) to (1, 1) and then walks back, because the thresholds rise.
    `np.unique` sorts upwards, and the curve needs the highest score first."""
    return _trace(y_true, scores >= np.append(np.inf, np.unique(scores))[:, None])


@mistake("roc_curve", credit=0.25)
def fixed_grid(y_true: Array, scores: Array) -> Curve:
    """You tried an even grid of thresholds from 1 to 0. A grid steps over scores that are close
    together, and never reaches those outside [0, 1]. Let the scores be the thresholds."""
    return _trace(y_true, scores >= np.linspace(1, 0, 101)[:, None])


@mistake("roc_curve")
def one_point_per_case(y_true: Array, scores: Array) -> Curve:
    """You take a step for every case, so tied scores give points that no threshold can reach
    and that depend on the row order. Cases with the same score move together."""
    return _steps(y_true, np.argsort(-scores, kind="stable"))


@mistake("roc_curve")
def one_point_per_case_last_first(y_true: Array, scores: Array) -> Curve:
    """You walk back through the sorted cases one at a time, which splits tied scores into points
    that no threshold can reach. Cases with the same score move together."""
    return _steps(y_true, np.argsort(scores, kind="stable")[::-1])


@mistake("roc_curve")
def slide_176(y_true: Array, scores: Array) -> Curve:
    """Your true positive rate is TP / (TP + FP). Ingrassia's slides 174 and 176 print that, but the
    slides are wrong: it is a share of the cases that are truly 1, so it never falls along the
    curve."""
    precisions = [y_true[scores >= h].mean() for h in np.unique(scores)[::-1]]
    return metrics.roc_curve(y_true, scores)[0], np.append(0, precisions)


@mistake("roc_curve", credit=0.5)
def specificity_axis(y_true: Array, scores: Array) -> Curve:
    """Your first array holds the specificity. The horizontal axis is the false positive rate,
    which starts at 0."""
    fpr, tpr = metrics.roc_curve(y_true, scores)
    return 1 - fpr, tpr


@mistake("auc")
def ties_in_row_order(y_true: Array, scores: Array) -> float:
    """You rank tied cases by their row, earlier ones higher, so shuffling the rows changes your
    area. A positive and a negative with the same score count one half."""
    return _area(_steps(y_true, np.argsort(-scores, kind="stable")))


@mistake("auc")
def ties_in_reverse_row_order(y_true: Array, scores: Array) -> float:
    """You rank tied cases by their row, later ones higher, so shuffling the rows changes your
    area. A positive and a negative with the same score count one half."""
    return _area(_steps(y_true, np.argsort(scores, kind="stable")[::-1]))


@mistake("auc")
def ties_count_nothing(y_true: Array, scores: Array) -> float:
    """A tie between a positive and a negative earns nothing in your area, as with rectangles
    that stay under a sloping step. It counts one half."""
    return np.greater.outer(scores[y_true == 1], scores[y_true == 0]).mean()


@mistake("auc")
def ties_count_fully(y_true: Array, scores: Array) -> float:
    """A tie between a positive and a negative is a full win in your area, as with rectangles
    that reach above a sloping step. It counts one half."""
    return np.greater_equal.outer(scores[y_true == 1], scores[y_true == 0]).mean()


@mistake("auc")
def sorted_by_fpr_alone(y_true: Array, scores: Array) -> float:
    """You sorted the points by false positive rate alone, which leaves each vertical run upside
    down, so the trapezoids join the wrong corners. Keep the points in the curve's own order."""
    fpr, tpr = metrics.roc_curve(y_true, scores)
    order = np.lexsort((-tpr, fpr))
    return _area((fpr[order], tpr[order]))


@mistake("auc")
def area_without_origin(y_true: Array, scores: Array) -> float:
    """Your area leaves out the first stretch of the curve, from (0, 0). That shows when a
    positive and a negative share the highest score."""
    return _area(no_origin(y_true, scores))


@mistake("auc", credit=0.25)
def area_on_fixed_grid(y_true: Array, scores: Array) -> float:
    """Your area comes from a fixed grid of thresholds between 0 and 1, which cannot part close
    scores or reach those outside it. Only the order of the scores should matter."""
    return _area(fixed_grid(y_true, scores))


@mistake("auc", credit=0.5)
def count_of_pairs(y_true: Array, scores: Array) -> float:
    """You returned the number of pairs that are ranked rightly. The area is their share: how
    many (positive, negative) pairs are there?"""
    return metrics.auc(y_true, scores) * np.sum(y_true) * np.sum(1 - y_true)


@mistake("auc")
def hard_predictions(y_true: Array, scores: Array) -> float:
    """You turned the scores into 0 and 1 at 0.5 first, which leaves a curve with one corner. The
    area sums up every threshold, so it needs the scores themselves."""
    return metrics.auc(y_true, metrics.classify(scores, 0.5))


@mistake("auc", credit=0.5)
def negative_area(y_true: Array, scores: Array) -> float:
    """Your area has the wrong sign, which happens when the curve is followed from (1, 1) back to
    (0, 0): each trapezoid then has a negative width."""
    return -metrics.auc(y_true, scores)


@mistake("auc", credit=0.25)
def area_above_curve(y_true: Array, scores: Array) -> float:
    """You returned the area above the curve, 1 − AUC. Either the two axes or the two classes
    have changed places: check the order of the arguments where you integrate."""
    return 1 - metrics.auc(y_true, scores)


@mistake("auc")
def never_below_one_half(y_true: Array, scores: Array) -> float:
    """You flip an area below 0.5 to its mirror image. Leave it: it tells the reader that the
    scorer ranks the classes the wrong way round."""
    return 0.5 + abs(metrics.auc(y_true, scores) - 0.5)


@mistake("cheapest_threshold", credit=0.5)
def costs_swapped(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """You charge `cost_fp` for misses and `cost_fn` for false alarms. A false positive is
    predicted 1 and truly 0: check which count is which."""
    return thresholds[_costs(y, p, thresholds, cost_fn, cost_fp).argmin()]


@mistake("cheapest_threshold")
def costs_on_rates(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """You multiplied the costs by the two error rates, which treats the classes as equally
    large. Each wrong case is paid for, so count cases."""
    return thresholds[_costs(y, p, thresholds, cost_fp / sum(1 - y), cost_fn / sum(y)).argmin()]


@mistake("cheapest_threshold")
def ignores_costs(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """You chose the threshold with the fewest errors. The two kinds of error have different
    prices: weigh each by its own."""
    return thresholds[_costs(y, p, thresholds, 1, 1).argmin()]


@mistake("cheapest_threshold", credit=0.5)
def last_of_ties(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """Of equally cheap thresholds you keep the last. A later one should take over only when it
    is strictly cheaper."""
    return metrics.cheapest_threshold(y, p, thresholds[::-1], cost_fp, cost_fn)


@mistake("cheapest_threshold", credit=0.5)
def lowest_of_ties(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """Of equally cheap thresholds you return the smallest. Return the one that is listed first:
    `thresholds` need not be sorted."""
    return metrics.cheapest_threshold(y, p, np.sort(thresholds), cost_fp, cost_fn)


@mistake("cheapest_threshold", credit=0.5)
def strict_cut(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """You count a probability that is exactly on the threshold as negative. Reaching the
    threshold is enough, as in `classify`."""
    return thresholds[_costs(y, p, np.nextafter(thresholds, np.inf), cost_fp, cost_fn).argmin()]


@mistake("cheapest_threshold", credit=0.5)
def returns_position(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> int:
    """You returned the position of the cheapest threshold. Return the threshold itself."""
    return int(_costs(y, p, thresholds, cost_fp, cost_fn).argmin())


@mistake("cheapest_threshold")
def returns_cost(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """You returned the least cost. Return the threshold that achieves it."""
    return _costs(y, p, thresholds, cost_fp, cost_fn).min()


@mistake("cheapest_threshold")
def dearest(y: Array, p: Array, thresholds: Array, cost_fp: float, cost_fn: float) -> float:
    """You chose the threshold with the greatest cost. Look for the least."""
    return thresholds[_costs(y, p, thresholds, cost_fp, cost_fn).argmax()]
