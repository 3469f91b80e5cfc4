format: 2
title: Logistic regression
extra_axes: true
imports:
  allow: [numpy, pandas]
  forbid: [scipy, sklearn, statsmodels]
tolerance:
  relative: 1e-4
  absolute: 1e-5
  reason: This leaves room for single precision, and for an epsilon up to 1e-7 that guards a logarithm.
exercises:
  - name: linear_probability_fit
    points: 6
    formula: '\hat\beta = (D^\top D)^{-1} D^\top y'
    tolerance:
      relative: 1e-4
      absolute: 1e-4
      reason: Each slope is first multiplied by its predictor's standard deviation, so units do not matter.
    hints:
      - There is one more coefficient than `X` has columns. What does the intercept multiply?
      - Once the column of ones is in front, `np.linalg` can solve the equations for you.
  - name: sigmoid
    points: 5
    formula: 'p = \frac{1}{1 + e^{-\eta}}'
    tolerance: &probability
      relative: 1e-4
      absolute: 1e-7
      reason: This leaves room for single precision, and for scores clipped at 20 or beyond.
    hints:
      - A score of 0 gives 0.5, and larger scores give larger probabilities.
      - Infinity divided by infinity is NaN, but 1 divided by infinity is a harmless 0.
  - name: odds
    points: 3
    formula: '\frac{p}{1 - p}'
    hints:
      - Odds compare the chance that it happens with the chance that it does not.
      - A probability of 0.2 is one success to four failures.
  - name: logit
    points: 3
    formula: '\log\frac{p}{1 - p}'
    hints:
      - This goes from a probability to a score, the opposite way to `sigmoid`.
      - You already have the odds. One step is left.
  - name: predict_probability
    points: 6
    formula: 'p(x) = \frac{1}{1 + e^{-(\beta_0 + \beta_1 x_1 + \dots + \beta_d x_d)}}'
    tolerance: *probability
    hints:
      - First find one score for each row, then turn the scores into probabilities.
      - The first entry of `beta` is added to every score. The others go with the columns of `X`.
  - name: log_likelihood
    points: 10
    formula: '\ell(\beta) = \sum_{i=1}^{n} \left( y_i \log p_i + (1 - y_i) \log(1 - p_i) \right)'
    hints:
      - Each observation adds the log of the probability given to what really happened.
      - Above a score of about 37 the probability rounds to 1, and log(1 − p) is lost.
      - Write both logarithms in terms of the score, then look up `np.logaddexp`.
  - name: gradient
    points: 10
    formula: '\nabla\ell(\beta) = D^\top (y - p)'
    tolerance:
      relative: 1e-4
      absolute: 1e-4
      reason: Its terms cancel, so an entry may be close to 0.
    hints:
      - There is one entry for each coefficient, the intercept included.
      - If there are more 1s than the model expects, raising the intercept must go uphill.
      - Nudge one coefficient by 1e-6. Your log-likelihood should change by 1e-6 times that entry.
  - name: fisher_information
    points: 10
    formula: 'I(\beta) = D^\top W D, \quad W_{ii} = p_i (1 - p_i)'
    tolerance:
      relative: 1e-4
      absolute: 1e-4
      reason: Each entry is first divided by the roots of its two diagonal entries, so units do not matter.
    hints:
      - The result is symmetric, with a row and a column for each coefficient, and a positive diagonal.
      - Multiplying by W only scales each row of D by its weight, so W need never be built.
  - name: fit_logistic
    points: 17
    formula: '\beta \leftarrow \beta + I(\beta)^{-1} \nabla\ell(\beta)'
    tolerance:
      relative: 2e-3
      absolute: 2e-3
      reason: This suits any sound stopping rule. Each slope is first multiplied by its predictor's standard deviation.
    hints:
      - At the answer the gradient is 0. Print it after each step, and watch it shrink.
      - Work out the gradient and the information afresh at every step, and cap the number of steps.
      - Large coefficients do not prove separation. A `beta` that puts every observation on its own side does.
  - name: wald_tests
    points: 10
    formula: 'z_j = \frac{\hat\beta_j}{\sqrt{[I(\hat\beta)^{-1}]_{jj}}}'
    tolerance:
      relative: 1e-3
      absolute: 1e-9
      reason: Inverting a matrix magnifies rounding error, and smaller p-values change no decision.
    hints:
      - Invert the whole matrix first, and only then take its diagonal.
      - A z of 1.96 or of −1.96 must give a p-value of 0.05.
      - "`math.erfc` takes one number at a time."
  - name: odds_ratio
    points: 3
    tolerance:
      relative: 1e-4
      absolute: 1e-5
      reason: This leaves room for single precision.
    formula: 'e^{c \beta_j}'
    hints:
      - A change adds to the log-odds. What does that do to the odds?
      - Two steps of one unit multiply the odds by the same factor twice.
  - name: deviance
    points: 4
    formula: '-2 \sum_{i=1}^{n} \left( y_i \log p_i + (1 - y_i) \log(1 - p_i) \right)'
    hints:
      - The deviance is a total. It is never negative, and lower is better.
      - In NumPy, 0 times log(0) is NaN. Choose each observation's probability before taking the log.
  - name: null_deviance
    points: 4
    formula: '-2n \left( \bar y \log \bar y + (1 - \bar y) \log(1 - \bar y) \right)'
    hints:
      - With no predictors, what is the best single probability to give everyone?
      - You already have a function that scores a set of probabilities.
  - name: deviance_residuals
    points: 5
    formula: 'r_i = \pm\sqrt{-2 \left( y_i \log p_i + (1 - y_i) \log(1 - p_i) \right)}'
    tolerance:
      relative: 1e-4
      absolute: 5e-4
      reason: Clipping p at 1e-7 from 0 and 1 moves a residual of 0 by almost this much.
    hints:
      - Their squares must add up to the deviance.
      - A residual is positive where the outcome is above its probability.
  - name: aic
    points: 2
    formula: '-2\ell + 2k'
    tolerance: &criterion
      relative: 1e-6
      absolute: 1e-2
      reason: Models are compared by differences far larger than this.
    hints:
      - Both a worse fit and an extra coefficient must make it larger.
      - "`k` already counts the intercept."
  - name: bic
    points: 2
    formula: '-2\ell + k \log n'
    tolerance: *criterion
    hints:
      - It differs from AIC only in the price of each coefficient.
      - The logarithm is the natural one.
