format: 2
title: "Case study: who defaults on a credit card?"
order: by label
uses: [logistic, multivariate, metrics]
data: [Default.csv, OJ.csv]
extra_axes: true
imports:
  allow: [numpy, pandas]
  forbid: [scipy, sklearn, statsmodels]
tolerance:
  relative: 1e-3
  absolute: 1e-4
  reason: This leaves room for a fit that stops a little early, but not for another model.
exercises:
  - name: dummy_code
    points: 10
    formula: 'x_{\text{studentYes}} = I(\text{student} = \text{Yes})'
    tolerance:
      relative: 1e-6
      reason: Numbers are only copied, so single precision is all the room they need.
    hints:
      - A text column with three levels needs two new columns. The first level is all zeros.
      - Try coding a single row. Does it get the same columns as the training data?
      - Decide on the columns by looking at `training`, and fill them by looking at `rows`.
  - name: coefficient_table
    points: 12
    formula: 'z_j = \frac{\hat\beta_j}{SE(\hat\beta_j)}'
    tolerance:
      relative: 1e-3
      reason: This leaves room for a fit that stops a little early, in any units.
    hints:
      - Your `logistic` module wants NumPy arrays, with a response of 0 and 1 and no column of ones.
      - The coefficients come intercept first, then in the order of the coded columns.
  - name: predict_customers
    points: 8
    formula: 'P(\text{event} \mid x) = \frac{1}{1 + e^{-\hat\beta_0 - x^\top \hat\beta}}'
    hints:
      - The customers must be coded into the same columns, in the same order, as the data.
      - Which frame should `dummy_code` take the levels from, if every customer is a student?
  - name: confounding_table
    points: 7
    formula: '\text{odds ratio} = e^{\hat\beta}'
    hints:
      - Fit two models, and keep one coefficient of each.
      - Position 0 is the intercept. Where does `predictor` land once the confounder is coded too?
  - name: compare_models
    points: 8
    formula: '\text{AIC} = \text{deviance} + 2k, \qquad \text{BIC} = \text{deviance} + k \log n'
    tolerance:
      relative: 1e-4
      absolute: 0.005
      reason: This leaves room for rounding to two decimals, but not for one more parameter.
    hints:
      - Count the coefficients that were fitted, not the names in the list.
      - Your `aic` and `bic` take the log-likelihood, not the deviance.
  - name: best_models
    points: 3
    tolerance:
      relative: 0
      reason: Names are exact.
    hints:
      - Both criteria measure lack of fit plus a penalty. Is more of that better?
      - pandas can give you the label of the row that holds a column's smallest value.
  - name: stratified_split
    points: 10
    tolerance:
      relative: 1e-6
      reason: Rows are only copied, so single precision is all the room they need.
    hints:
      - Treat each class as a small data set of its own, then put the parts together.
      - Make one generator from the seed, and shuffle positions, since index labels may repeat.
      - The test set is whatever was not drawn. It needs no draw of its own.
  - name: error_table
    points: 7
    hints:
      - There is one fit, and it never sees the test set.
      - The baseline is wrong on exactly the events, and each frame has its own share of them.
  - name: compare_auc
    points: 7
    tolerance:
      relative: 0
      absolute: 1e-3
      reason: This leaves room for two nearly equal scores to change places.
    hints:
      - The AUC needs probabilities, not predicted classes.
      - A posterior has one column per class. Which one belongs to the event?
  - name: threshold_table
    points: 7
    hints:
      - Fit once. Only the step from probabilities to predictions depends on the threshold.
      - Your confusion matrix has the predictions in its rows. In which order do its cells come?
  - name: loyalty_table
    points: 5
    hints:
      - The chance of buying Citrus Hill should rise with loyalty to it.
      - The straight line's prediction is its fitted value, with no sigmoid and no clipping.
  - name: simulate_errors
    points: 6
    tolerance:
      relative: 0
      absolute: 0.02
      reason: It applies to each column's average, on top of eight standard errors for the draw.
    hints:
      - Make one generator from the seed, before the loop, and let every draw come from it.
      - A generator's `multivariate_normal` draws one class. Stack the classes and label them.
      - The error on the training points would flatter QDA. Measure it on new ones.
  - name: explain_confounding
    points: 5
    written: true
    words: 120
    hints:
      - Compare the average balance of students with that of the other customers.
      - Each coefficient compares students with somebody. With whom?
  - name: recommend_threshold
    points: 5
    written: true
    words: 120
    hints:
      - Put a price on the FP and FN of each row of your table.
      - Which rows was the model fitted on, and which was it measured on?
