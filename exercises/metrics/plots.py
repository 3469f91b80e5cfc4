"""Pictures for the feedback page. Each is drawn from the reference, and from the student's code."""

import numpy as np

from grader.kit import Figure, Mismatch, Solution, counts, curve, plot, rule

# The ten customers of the statement's worked example.
TRUTH = np.array([1, 1, 0, 1, 0, 1, 0, 0, 0, 0])
PROBABILITIES = np.array([0.9, 0.7, 0.7, 0.6, 0.5, 0.3, 0.2, 0.2, 0.1, 0.05])
THRESHOLDS = np.arange(41) / 40


@plot("confusion_matrix", "classify")
def confusion_counts(solution: Solution) -> Figure:
    matrix = solution.confusion_matrix(TRUTH, solution.classify(PROBABILITIES, 0.5))
    if np.size(matrix) != 4:
        raise Mismatch("The predictions hold labels other than 0 and 1.")
    table = counts(matrix, ["predicted 0", "predicted 1"], ["truly 0", "truly 1"])
    return Figure("The ten customers at threshold 0.5", "true class", "predicted class", [table])


@plot("threshold_errors", "cheapest_threshold")
def threshold_trade_off(solution: Solution) -> Figure:
    errors = solution.threshold_errors(TRUTH, PROBABILITIES, THRESHOLDS)
    names = ["overall error", "false positive rate", "false negative rate"]
    curves = [curve(THRESHOLDS, errors[:, column], name) for column, name in enumerate(names)]
    best = solution.cheapest_threshold(TRUTH, PROBABILITIES, THRESHOLDS, 1.0, 5.0)
    choice = rule(best, "cheapest if a miss costs 5")
    title = "One kind of error is traded for the other"
    return Figure(title, "threshold", "rate", [*curves, choice])


@plot("roc_curve", "auc")
def roc(solution: Solution) -> Figure:
    fpr, tpr = solution.roc_curve(TRUTH, PROBABILITIES)
    model, guessing = curve(fpr, tpr, "ROC curve"), curve([0, 1], [0, 1], "guessing")
    title = "The ROC curve of the ten customers"
    return Figure(title, "false positive rate", "true positive rate", [model, guessing])
