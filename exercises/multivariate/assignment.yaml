format: 2
title: LDA and QDA with several predictors
extra_axes: true
imports:
  allow: [numpy, pandas]
  forbid: [scipy, sklearn, statsmodels]
tolerance:
  relative: 1e-3
  absolute: 1e-5
  reason: Inverting a matrix magnifies rounding error, and smaller probabilities change no decision.
exercises:
  - name: class_mean_vectors
    points: 8
    formula: '\hat\mu_k = \frac{1}{n_k} \sum_{i:\, y_i = k} x_i'
    tolerance:
      relative: 1e-4
      absolute: 1e-4
      reason: This leaves room for single precision, and for an answer that should be exactly 0.
    hints:
      - Take one class at a time, in sorted order of the labels. Each gives one row of the result.
      - Average down the rows, so that every predictor keeps its own mean. Look up `axis`.
  - name: class_covariances
    points: 10
    formula: '\hat\Sigma_k = \frac{1}{n_k - 1} \sum_{i:\, y_i = k} (x_i - \hat\mu_k)(x_i - \hat\mu_k)^\top'
    tolerance: &covariance
      relative: 1e-4
      absolute: 1e-5
      reason: Each entry is first divided by its two predictors' standard deviations, so units do not matter.
    hints:
      - Each class gives a symmetric p by p matrix, with the predictors' variances on its diagonal.
      - Subtract the class's mean from its rows. One matrix product then adds up all the terms.
      - If you use `np.cov`, check whether it expects the predictors in rows or in columns.
      - For one predictor `np.cov` gives a bare number. Look up `np.atleast_2d`.
  - name: pooled_covariance
    points: 12
    formula: '\hat\Sigma = \frac{1}{n - K} \sum_{k=1}^{K} \sum_{i:\, y_i = k} (x_i - \hat\mu_k)(x_i - \hat\mu_k)^\top'
    tolerance: *covariance
    hints:
      - Moving one whole class must not change the answer.
      - Add up the classes' sums of products, and divide only once, at the end.
      - If you start from the class covariances, undo each one's own divisor first.
  - name: mvn_density
    points: 10
    formula: 'f(x) = \frac{\exp\left(-\frac{1}{2} (x - \mu)^\top \Sigma^{-1} (x - \mu)\right)}{\sqrt{(2\pi)^p \det\Sigma}}'
    tolerance:
      relative: 1e-3
      reason: Inverting a matrix magnifies rounding error. A density may be tiny, so only ratios count.
    hints:
      - Get one row right first. Its exponent is a single number.
      - At the mean, with the identity as covariance, it is 0.1592 for p = 2 and 0.0635 for p = 3.
      - On arrays, `*` and `1 / a` work entry by entry. Neither is the matrix operation.
  - name: lda_scores
    points: 12
    formula: '\delta_k(x) = x^\top \Sigma^{-1} \mu_k - \frac{1}{2} \mu_k^\top \Sigma^{-1} \mu_k + \log \pi_k'
    tolerance: &scores
      relative: 1e-3
      absolute: 1e-3
      reason: It applies to the differences within a row, which may be close to 0.
    hints:
      - The result has one row per observation and one column per class.
      - Each class has p slopes and one intercept, none of which depends on x. Find those first.
      - With one predictor this must reduce to the score that you know, which divides by the variance.
  - name: qda_scores
    points: 12
    formula: '\delta_k(x) = -\frac{1}{2} (x - \mu_k)^\top \Sigma_k^{-1} (x - \mu_k) - \frac{1}{2} \log\det\Sigma_k + \log \pi_k'
    tolerance: *scores
    hints:
      - Fill one column at a time, from that class's mean, covariance and prior.
      - LDA could drop two terms because they were the same for every class. Here they are not.
      - Work with the logarithm throughout. Far from a mean, the density itself rounds to 0.
  - name: lda_posterior
    points: 8
    formula: &posterior 'P_k(x) = \frac{e^{\hat\delta_k(x)}}{\sum_{l=1}^{K} e^{\hat\delta_l(x)}}'
    hints:
      - Estimate from `X` and `y`, but score `X_new`. Your earlier functions do most of it.
      - Adding one number to a whole row of scores leaves its probabilities alone.
      - Choose that number, row by row, so that no exponent is above 0.
  - name: qda_posterior
    points: 8
    formula: *posterior
    hints:
      - Only two things differ from `lda_posterior`, the covariances and the scores.
      - Far from every class all the scores are very negative. Shift each row before exponentiating.
  - name: lda_log_odds
    points: 8
    formula: '\log\frac{P_2(x)}{P_1(x)} = \log\frac{\pi_2}{\pi_1} + \left(x - \frac{\mu_1 + \mu_2}{2}\right)^\top \Sigma^{-1} (\mu_2 - \mu_1)'
    tolerance:
      relative: 1e-3
      absolute: 1e-3
      reason: Inverting a matrix magnifies rounding error, and a coefficient may be close to 0.
    hints:
      - Subtract the first class's score from the second's, and collect the terms that contain x.
      - Halfway between the means, the log-odds must equal those of the priors.
  - name: first_discriminant
    points: 9
    formula: '\max_a \frac{a^\top B a}{a^\top \hat\Sigma a}, \quad a^\top \hat\Sigma a = 1'
    tolerance:
      relative: 1e-3
      absolute: 1e-3
      reason: Each entry is first multiplied by its predictor's standard deviation, so units do not matter.
    hints:
      - With two classes it points the same way as the slopes of `lda_log_odds`. Test with that.
      - "`np.linalg.eig` puts eigenvectors in columns, in no particular order. `eigh` is for symmetric matrices only."
      - An eigenvector comes with length 1, which is not the scale asked for.
  - name: covariance_parameter_count
    points: 3
    formula: '\frac{p(p + 1)}{2} \text{ for each matrix}'
    tolerance:
      relative: 0
      reason: A count is exact.
    hints:
      - Draw a symmetric 3 by 3 matrix. How many of its entries are you free to choose?
      - How many matrices does each method estimate?
