format: 2
title: Linear discriminant analysis with one predictor
extra_axes: true
imports:
  allow: [numpy, pandas]
  forbid: [scipy, sklearn, statsmodels]
tolerance:
  relative: 1e-4
  reason: This leaves room for single precision, but not for another formula.
exercises:
  - name: class_priors
    points: 5
    formula: '\hat\pi_k = \frac{n_k}{n}'
    hints:
      - The priors are proportions, so they add up to 1.
      - Look up what `np.unique` can return beside the labels.
  - name: class_means
    points: 10
    formula: '\hat\mu_k = \frac{1}{n_k} \sum_{i:\, y_i = k} x_i'
    tolerance: &near_zero
      relative: 1e-4
      absolute: 1e-7
      reason: This leaves room for single precision, and for an answer that should be exactly 0.
    hints:
      - Take one class at a time, in sorted order of the labels.
      - Comparing `y` with one label gives a mask that picks that class out of `x`.
  - name: class_variances
    points: 10
    formula: '\hat\sigma_k^2 = \frac{1}{n_k - 1} \sum_{i:\, y_i = k} (x_i - \hat\mu_k)^2'
    hints:
      - This has the same outline as `class_means`.
      - Check which divisor `np.var` uses unless you tell it otherwise.
  - name: pooled_variance
    points: 15
    formula: '\hat\sigma^2 = \frac{1}{n - K} \sum_{k=1}^{K} \sum_{i:\, y_i = k} (x_i - \hat\mu_k)^2'
    hints:
      - Moving one whole class along the axis must not change the answer.
      - Add up the squared distances class by class, and divide only once, at the end.
      - A large class must count for more than a small one.
  - name: normal_density
    points: 10
    formula: 'f(x) = \frac{1}{\sqrt{2\pi\sigma^2}} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right)'
    hints:
      - The argument is the variance, which is already squared.
      - At the mean, with variance 1, the density is about 0.3989.
  - name: bayes_posterior
    points: 10
    formula: 'P_k(x) = \frac{\pi_k f_k(x)}{\sum_{l=1}^{K} \pi_l f_l(x)}'
    tolerance: &probability
      relative: 1e-4
      absolute: 1e-6
      reason: This leaves room for single precision; smaller probabilities change no decision.
    hints:
      - Weight each column by its prior, then make each row add up to 1.
      - Row totals of shape (n,) do not line up with an (n, K) table. Shape (n, 1) does.
  - name: discriminant_scores
    points: 15
    formula: '\delta_k(x) = \frac{x \mu_k}{\sigma^2} - \frac{\mu_k^2}{2\sigma^2} + \log \pi_k'
    tolerance:
      relative: 1e-4
      absolute: 1e-4
      reason: It applies to the differences within a row, which may be close to 0.
    hints:
      - The result has one row per observation and one column per class.
      - Only the first term depends on x. The other two are one number per class.
  - name: posterior
    points: 10
    formula: 'P_k = \frac{e^{\delta_k}}{\sum_{l=1}^{K} e^{\delta_l}}'
    tolerance: *probability
    hints:
      - Adding one number to a whole row does not change that row's probabilities.
      - Choose that number, row by row, so that no exponent is above 0.
  - name: decision_boundary
    points: 5
    formula: 'h = \frac{\mu_1 + \mu_2}{2} - \frac{\sigma^2 \log(\pi_1 / \pi_2)}{\mu_1 - \mu_2}'
    tolerance: *near_zero
    hints:
      - With equal priors the boundary is halfway between the means.
      - With unequal priors it moves towards the rarer class. Does yours?
  - name: lda_predict
    points: 10
    tolerance:
      relative: 0
      reason: Labels are exact.
    formula: '\hat y = \operatorname{argmax}_k \, \hat\delta_k(x)'
    hints:
      - Estimate from `x` and `y`, but score `x_new`. Your earlier functions do most of it.
      - The position of the best score is not yet a label.
