"""Measuring a classifier: the confusion matrix, its rates, thresholds and the ROC curve.

Conventions for every function:

- Labels are 0 and 1, and 1 is positive. Only `error_rate` and `confusion_matrix` take others.
- TP, FP, TN and FN count the true and false positives and negatives. A false positive is
  truly 0 but predicted 1.
- A rate is a fraction, not a percentage. A rate with an empty denominator is NaN.
- Arguments are NumPy arrays, of a single case or of thousands. Leave them unchanged, and return
  unrounded numbers.

You may import: the standard library, numpy, pandas.
"""

import numpy as np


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

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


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

    Tolerance: none. Counts are exact.
    """
    raise NotImplementedError


def classify(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """Predict 1 where the probability is at least the threshold, and 0 elsewhere.

    Parameters
    ----------
    probabilities : ndarray of shape (n,), of class 1
    threshold : float

    Returns
    -------
    ndarray of shape (n,), of 0 and 1

    Tolerance: none. Labels are exact.
    """
    raise NotImplementedError


def sensitivity(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real positives that are caught: TP / (TP + FN).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 1

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


def specificity(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real negatives that are cleared: TN / (TN + FP).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 0

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


def false_positive_rate(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real negatives that raise a false alarm: FP / (FP + TN).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 0

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


def false_negative_rate(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the real positives that are missed: FN / (FN + TP).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is truly 1

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


def positive_predictive_value(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the positive predictions that are right: TP / (TP + FP).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is predicted 1

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


def negative_predictive_value(y_true: np.ndarray, y_pred: np.ndarray) -> float:
    """Find the share of the negative predictions that are right: TN / (TN + FN).

    Parameters
    ----------
    y_true : ndarray of shape (n,), of 0 and 1
    y_pred : ndarray of shape (n,), of 0 and 1

    Returns
    -------
    float, NaN when no case is predicted 0

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError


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

    Tolerance: 0.0001 relative plus 1e-06 absolute. This leaves room for single precision, but
    not for one miscounted case.
    """
    raise NotImplementedError
