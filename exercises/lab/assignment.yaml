# Generated from the source notebook. Edit that, and run `statgrade stubs`.
format: 2
title: 'Lab: libraries and pictures'
data:
- Default.csv
imports:
  allow:
  - numpy
  - pandas
  - sklearn
  - matplotlib
tolerance:
  relative: 0.001
  absolute: 1.0e-05
  reason: This leaves room for a solver that stops a little early, but not for a penalty.
limits:
  seconds: 5
source: fef58e598b43526d
exercises:
- name: scatter
  points: 8
  hints:
  - Call `ax.scatter` once for each class. Each call takes the next colour.
  answers:
  - scatter
- name: boxes
  points: 8
  hints:
  - '`ax.boxplot` takes a list with the balances of each class.'
  answers:
  - boxes
- name: mixture
  points: 10
  formula: f(x) = \pi_1 f_1(x) + \pi_2 f_2(x)
  hints:
  - Make a grid with `np.linspace`, and multiply each normal density by its prior.
  answers:
  - mixture
- name: lda
  points: 8
  hints:
  - Make the model, then call its `fit` with `X` and `y`.
  answers:
  - lda
- name: logistic
  points: 10
  hints:
  - The setting `C` is one over the strength of the penalty.
  answers:
  - logistic
- name: residuals
  points: 6
  formula: e_i = y_i - \hat y_i
  hints:
  - '`predict` gives classes. The probabilities come from `predict_proba`.'
  answers:
  - residuals
- name: deviance_drop
  points: 8
  hints:
  - The null model gives every customer the probability `y.mean()`.
  - '`metrics.log_loss(y, probabilities, normalize=False)` is minus the log-likelihood.'
  answers:
  - deviance_drop
  - degrees_of_freedom
- name: heat_map
  points: 8
  hints:
  - '`metrics.ConfusionMatrixDisplay.from_predictions` draws and labels one. So can `ax.imshow`.'
  answers:
  - heat_map
- name: power
  answers:
  - type_1_error
  - type_2_error
  - power
  points: 9
  hints:
  - Each is a share of one true class, not of all the customers.
- name: error_curves
  points: 8
  hints:
  - Work out the three rates at one threshold, then put that in a loop.
  answers:
  - error_curves
- name: roc
  points: 7
  hints:
  - '`metrics.roc_curve` needs probabilities, not predicted classes.'
  answers:
  - roc
  - auc
- name: your_figure
  points: 5
  written: true
- name: when_lda
  points: 5
  written: true
  words: 100
