format: 2
title: Models as classes, cross-validation and the bootstrap
data: [Default.csv]
given: [Classifier, LDA.__init__, LogisticRegression.__init__]
extra_axes: true
imports:
  allow: [numpy]
  forbid: [scipy, sklearn, statsmodels]
tolerance:
  relative: 1e-6
  reason: Room for rounding error; row numbers must be exact.
exercises:
  - name: LDA.fit
    points: 14
    formula: '\hat\Sigma = \frac{1}{n - K} \sum_{c=1}^{K} \sum_{i:\, y_i = c} (x_i - \hat\mu_c)(x_i - \hat\mu_c)^\top'
    tolerance: &estimate
      relative: 1e-4
      absolute: 1e-12
      reason: This leaves room for rounding, but not for another divisor or a ridge.
    hints:
      - A plain variable is lost when the method ends. `self.means_ = ...` stays on the model.
      - "`self.priors` is the setting, and `self.priors_` is what this fit uses. Change only the second."
  - name: LDA.predict_proba
    points: 10
    formula: &posterior 'P(c \mid x) = \frac{e^{\delta_c(x)}}{\sum_{l=1}^{K} e^{\delta_l(x)}}'
    tolerance: &probability
      relative: 1e-3
      absolute: 1e-6
      reason: Inverting a matrix magnifies rounding error, and smaller probabilities change no decision.
    hints:
      - All that the scores need is on `self`, from the last fit.
      - Shift each row of scores so that no exponent is above 0.
  - name: QDA.fit
    points: 10
    formula: '\hat\Sigma_c = \frac{1}{n_c - 1} \sum_{i:\, y_i = c} (x_i - \hat\mu_c)(x_i - \hat\mu_c)^\top'
    tolerance: *estimate
    hints:
      - Start from empty lists inside `fit`, so that a second fit keeps nothing of the first.
      - For one predictor `np.cov` gives a bare number, not a 1 by 1 matrix.
  - name: QDA.predict_proba
    points: 10
    formula: *posterior
    tolerance: *probability
    hints:
      - Each class's score has its own inverse and its own determinant.
      - "`np.linalg.slogdet` gives the logarithm of a determinant, however small that is."
  - name: LogisticRegression.fit
    points: 14
    formula: '\beta \leftarrow \beta + I(\beta)^{-1} \nabla\ell(\beta)'
    tolerance:
      relative: 2e-3
      absolute: 1e-7
      reason: This suits any sound stopping rule.
    hints:
      - Fisher scoring needs 0s and 1s. Compare `y` with the second of `classes_`.
      - Multiplying by W only scales each row by its weight, so W need never be built.
  - name: LogisticRegression.predict_proba
    points: 6
    formula: 'P(2 \mid x) = \frac{1}{1 + e^{-(\beta_0 + \beta^\top x)}}'
    tolerance: *probability
    hints:
      - There is a column for each class, and each row adds up to 1.
  - name: LogisticRegression.predict
    points: 6
    hints:
      - One method can call another, as `self.predict_proba(X)`.
      - Return labels from `classes_`, not 0 and 1.
  - name: k_folds
    points: 10
    hints:
      - "`yield train, test` inside a loop hands out one pair, and carries on when the next is wanted."
      - Seven rows in three folds make test sets of 3, 2 and 2 rows.
  - name: cross_validate
    points: 10
    hints:
      - "`make_model` is not a model. Call it, once for each fold, to get one."
      - "`X[train]` picks the rows whose numbers are in `train`."
  - name: bootstrap
    points: 10
    hints:
      - Draw row numbers, and use the same ones for `X` and for `y`.
      - Make one generator from the seed, before the loop, and let every draw come from it.
