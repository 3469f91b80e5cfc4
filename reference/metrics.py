"""Measuring a classifier: the confusion matrix, its rates, thresholds and the ROC curve.

Conventions for every function:

- Labels are 0 and 1, and 1 is positive. Only `error_rate` and `confusion_matrix` take others.
- TP, FP, TN and FN count the true and false positives and negatives. A false positive is
  truly 0 but predicted 1.
- A rate is a fraction, not a percentage. A rate with an empty denominator is NaN.
- Arguments are NumPy arrays, of a single case or of thousands. Leave them unchanged, and return
  unrounded numbers.
"""

import numpy as np


def _share(events: np.ndarray, among: np.ndarray) -> float:
    chosen = np.asarray(events)[among]
    return float(chosen.mean()) if len(chosen) else np.nan


def error_rate(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the fraction of the predictions that are wrong.

    Labels are any sortable values, text included, and there may be more than two.

    Parameters
    ----------
    y_true : ndarray of shape (n,), with K distinct labels
    y_pred : ndarray of shape (n,)

    Returns
    -------
    float, between 0 and 1
    """
    return float(np.mean(np.asarray(y_true) != np.asarray(y_pred)))


def confusion_matrix(y_true: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Count each pair of labels: rows are the predicted class, columns the true class.

    That is the layout of the lectures' results; scikit-learn's is its transpose. The classes
    are all the labels that occur in either argument, sorted, so the matrix is always square.
    Labels are any sortable values, text included. For 0 and 1 it is [[TN, FN], [FP, TP]].

    Parameters
    ----------
    y_true : ndarray of shape (n,), with K distinct labels
    y_pred : ndarray of shape (n,), which may add further labels

    Returns
    -------
    ndarray of counts, with one row and one column for each class
    """
    labels = np.union1d(y_true, y_pred)
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(counts, (np.searchsorted(labels, y_pred), np.searchsorted(labels, y_true)), 1)
    return counts


def classify(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """Predict 1 where the probability is at least the threshold, and 0 elsewhere.

    Parameters
    ----------
    probabilities : ndarray of shape (n,), of class 1
    threshold : float

    Returns
    -------
    ndarray of shape (n,), of 0 and 1
    """
    return np.greater_equal(probabilities, threshold).astype(int)


def sensitivity(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real positives that are caught: TP / (TP + FN).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 1
    """
    return _share(np.equal(y_pred, 1), among=np.equal(y_true, 1))


def specificity(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real negatives that are cleared: TN / (TN + FP).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 0
    """
    return _share(np.equal(y_pred, 0), among=np.equal(y_true, 0))


def false_positive_rate(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real negatives that raise a false alarm: FP / (FP + TN).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 0
    """
    return _share(np.equal(y_pred, 1), among=np.equal(y_true, 0))


def false_negative_rate(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real positives that are missed: FN / (FN + TP).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 1
    """
    return _share(np.equal(y_pred, 0), among=np.equal(y_true, 1))


def positive_predictive_value(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the positive predictions that are right: TP / (TP + FP).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is predicted 1
    """
    return _share(np.equal(y_true, 1), among=np.equal(y_pred, 1))


def negative_predictive_value(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the negative predictions that are right: TN / (TN + FN).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is predicted 0
    """
    return _share(np.equal(y_true, 0), among=np.equal(y_pred, 0))


def threshold_errors(
    y_true: np.ndarray, probabilities: np.ndarray, thresholds: np.ndarray
) -> np.ndarray:
    """Tabulate three error rates at each threshold, predicting 1 where probability >= threshold.

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    probabilities : ndarray of shape (n,), of class 1
    thresholds : ndarray of shape (T,), in any order

    Returns
    -------
    ndarray of shape (T, 3), one row per threshold in the order given: the overall error rate,
    the false positive rate and the false negative rate. An empty denominator gives NaN.
    """
    rates = (error_rate, false_positive_rate, false_negative_rate)
    predictions = (classify(probabilities, threshold) for threshold in thresholds)
    return np.array([[rate(y_true, y_pred) for rate in rates] for y_pred in predictions])


def roc_curve(y_true: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Trace the false and true positive rates as the threshold falls.

    Start at (0, 0). Then take each distinct score as the threshold, from the highest down,
    and predict 1 where score >= threshold; the last point is (1, 1). Scores are any real
    numbers, and only exactly equal ones are tied. Both classes occur. Keep the points that
    lie on a straight stretch. Giving the same point twice in a row does no harm.

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    scores : ndarray of shape (n,), higher for a likelier 1

    Returns
    -------
    (fpr, tpr), two ndarrays with one entry more than there are distinct scores
    """
    _, level = np.unique(scores, return_inverse=True)

    def share_flagged(label: int) -> np.ndarray:
        flagged = np.bincount(level, weights=np.equal(y_true, label))[::-1].cumsum()
        return np.append(0, flagged / flagged[-1])

    return share_flagged(0), share_flagged(1)


def auc(y_true: np.ndarray, scores: np.ndarray) -> float:
    """Find the area under the ROC curve, with its points joined by straight lines.

    This equals the share of (positive, negative) pairs in which the positive scores higher,
    where a tie counts one half. Scores are any real numbers, and both classes occur. A scorer
    that is worse than chance has an area below 0.5.

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    scores : ndarray of shape (n,), higher for a likelier 1

    Returns
    -------
    float, between 0 and 1
    """
    fpr, tpr = roc_curve(y_true, scores)
    return float(np.trapezoid(tpr, fpr))


def cheapest_threshold(
    y_true: np.ndarray,
    probabilities: np.ndarray,
    thresholds: np.ndarray,
    cost_fp: float,
    cost_fn: float,
) -> float:
    """Choose the threshold with the least total cost, cost_fp * FP + cost_fn * FN.

    Predict 1 where probability >= threshold. When several thresholds cost the same, take the
    one that comes first in `thresholds`. Both classes occur. Costs may be very large or very small.

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    probabilities : ndarray of shape (n,), of class 1
    thresholds : ndarray of shape (T,), in any order
    cost_fp : float, the cost of one false positive
    cost_fn : float, the cost of one false negative

    Returns
    -------
    float, one of the thresholds
    """

    def total_cost(threshold: float) -> float:
        overshoot = classify(probabilities, threshold) - y_true
        return cost_fp * np.sum(overshoot == 1) + cost_fn * np.sum(overshoot == -1)

    return float(min(thresholds, key=total_cost))
