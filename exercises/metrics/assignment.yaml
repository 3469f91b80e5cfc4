format: 2
title: Measuring a classifier
extra_axes: true
imports:
  allow: [numpy, pandas]
  forbid: [scipy, sklearn, statsmodels]
tolerance:
  relative: 1e-4
  absolute: 1e-6
  reason: This leaves room for single precision, but not for one miscounted case.
exercises:
  - name: error_rate
    points: 6
    formula: '\frac{1}{n} \sum_{i=1}^{n} I(y_i \ne \hat y_i)'
    hints:
      - Labels may be text, so compare them rather than subtracting them.
      - The mean of an array of True and False is the share of True.
  - name: confusion_matrix
    points: 12
    tolerance:
      relative: 0
      reason: Counts are exact.
    formula: '\begin{pmatrix} TN & FN \\ FP & TP \end{pmatrix}'
    hints:
      - Each column should add up to the number of cases that truly are in that class.
      - A class may occur in only one of the two arguments. It still needs a row and a column.
      - Find each label's position among the sorted classes before you use it as an index.
  - name: classify
    points: 5
    tolerance:
      relative: 0
      reason: Labels are exact.
    formula: '\hat y_i = I(p_i \ge h)'
    hints:
      - A high probability means class 1.
      - What should happen to a probability that is exactly on the threshold?
  - name: sensitivity
    points: 5
    formula: '\frac{TP}{TP + FN}'
    hints:
      - Look only at the cases that are truly 1.
      - &one_class When only one class occurs, your confusion matrix is 1 by 1. Counting directly is safer.
  - name: specificity
    points: 5
    formula: '\frac{TN}{TN + FP}'
    hints:
      - Look only at the cases that are truly 0.
      - *one_class
  - name: false_positive_rate
    points: 5
    formula: '\frac{FP}{FP + TN}'
    hints:
      - Only a case that is truly 0 can become a false positive.
      - Which earlier rate has the same denominator? What do the two add up to?
  - name: false_negative_rate
    points: 5
    formula: '\frac{FN}{FN + TP}'
    hints:
      - Only a case that is truly 1 can become a false negative.
      - Which earlier rate has the same denominator? What do the two add up to?
  - name: positive_predictive_value
    points: 5
    formula: '\frac{TP}{TP + FP}'
    hints:
      - Look only at the cases that are predicted 1.
      - A high threshold may leave no such case. The answer is then NaN, not 0.
  - name: negative_predictive_value
    points: 5
    formula: '\frac{TN}{TN + FN}'
    hints:
      - Look only at the cases that are predicted 0.
      - A low threshold may leave no such case. The answer is then NaN, not 0.
  - name: threshold_errors
    points: 10
    formula: '\left( \frac{FP + FN}{n},\ \frac{FP}{FP + TN},\ \frac{FN}{FN + TP} \right)'
    hints:
      - As the threshold rises, the second column can only fall and the third can only rise.
      - Classify once for each threshold. Three of your earlier functions then fill its row.
  - name: roc_curve
    points: 15
    formula: '\left( \frac{FP(h)}{FP(h) + TN(h)},\ \frac{TP(h)}{TP(h) + FN(h)} \right)'
    hints:
      - The predictions change only when the threshold passes one of the scores.
      - Cases with the same score are flagged together, so they make one step, not several.
      - No score is a high enough threshold to flag nobody. Add that point yourself.
  - name: auc
    points: 12
    formula: 'P(s_+ > s_-) + \frac{1}{2} P(s_+ = s_-)'
    hints:
      - Shuffling the rows must not change the answer, even when scores are tied.
      - Add up the trapezoids under your ROC curve, or compare every positive with every negative.
  - name: cheapest_threshold
    points: 10
    formula: '\text{cost}(h) = c_{FP} \cdot FP(h) + c_{FN} \cdot FN(h)'
    hints:
      - The costs are per case, so they multiply counts, not rates.
      - Return the threshold itself. When a later one only equals the best so far, keep the earlier.
