# Each catalogued mistake of `lda` again, in a student's style. Synthetic and model-written.
format: 1
mistakes:
  - exercise: class_priors
    id: counts-not-proportions
    code: |
      import pandas as pd
      def class_priors(y):
          return pd.Series(y).value_counts().sort_index().values
  - exercise: class_priors
    id: equal-priors
    code: |
      def class_priors(y):
          classes = set(y)
          return [1 / len(classes) for c in classes]
  - exercise: class_priors
    id: counts-unused-labels
    code: |
      def class_priors(y):
          priors = []
          for k in range(max(y) + 1):
              priors.append(np.mean(y == k))
          return np.array(priors)
  - exercise: class_means
    id: divides-by-sample-size
    code: |
      def class_means(x, y):
          means = []
          for k in sorted(set(y)):
              means.append(np.sum(x[y == k]) / len(y))
          return np.array(means)
  - exercise: class_means
    id: order-of-appearance
    code: |
      import pandas as pd
      def class_means(x, y):
          return pd.Series(x).groupby(y, sort=False).mean().to_numpy()
  - exercise: class_means
    id: counts-off-by-one
    code: |
      def class_means(x, y):
          sizes = [list(y).count(k) for k in sorted(set(y))]
          means = []
          for k in sorted(set(y)):
              means.append(np.sum(x[y == k]) / sizes[k - 1])
          return np.array(means)
  - exercise: class_means
    id: integer-result
    code: |
      def class_means(x, y):
          classes = np.unique(y)
          means = np.zeros_like(x[: len(classes)])
          for i, k in enumerate(classes):
              means[i] = np.mean(x[y == k])
          return means
  - exercise: class_variances
    id: divides-by-class-size
    code: |
      def class_variances(x, y):
          result = []
          for k in np.unique(y):
              xk = x[y == k]
              result.append(sum((xk - np.mean(xk)) ** 2) / len(xk))
          return np.array(result)
  - exercise: class_variances
    id: standard-deviations
    code: |
      import pandas as pd
      def class_variances(x, y):
          return pd.Series(x).groupby(y).std().values
  - exercise: class_variances
    id: centres-on-grand-mean
    code: |
      def class_variances(x, y):
          result = []
          for k in np.unique(y):
              xk = x[y == k]
              result.append(sum((xk - np.mean(x)) ** 2) / (len(xk) - 1))
          return np.array(result)
  - exercise: pooled_variance
    id: divides-by-n
    code: |
      import pandas as pd
      def pooled_variance(x, y):
          centred = x - pd.Series(x).groupby(y).transform("mean")
          return (centred**2).mean()
  - exercise: pooled_variance
    id: divides-by-n-minus-1
    code: |
      def pooled_variance(x, y):
          residuals = [xi - x[y == yi].mean() for xi, yi in zip(x, y)]
          return np.var(residuals, ddof=1)
  - exercise: pooled_variance
    id: divides-by-n-minus-2
    code: |
      def pooled_variance(x, y):
          classes = np.unique(y)
          total = 0
          for k in classes:
              xk = x[y == k]
              total += np.sum((xk - np.mean(xk)) ** 2)
          return total / (len(x) - 2)
  - exercise: pooled_variance
    id: total-variance
    code: |
      def pooled_variance(x, y):
          m = sum(x) / len(x)
          return sum((v - m) ** 2 for v in x) / (len(x) - 1)
  - exercise: pooled_variance
    id: total-variance-over-n
    code: |
      def pooled_variance(x, y):
          return np.mean(x**2) - np.mean(x) ** 2
  - exercise: pooled_variance
    id: centres-on-overall-mean
    code: |
      def pooled_variance(x, y):
          classes = np.unique(y)
          total = 0
          for k in classes:
              xk = x[y == k]
              total += np.sum((xk - np.mean(x)) ** 2)
          return total / (len(x) - len(classes))
  - exercise: pooled_variance
    id: unweighted-average
    code: |
      import pandas as pd
      def pooled_variance(x, y):
          return pd.Series(x).groupby(y).var().mean()
  - exercise: pooled_variance
    id: weights-by-priors
    code: |
      def pooled_variance(x, y):
          total = 0
          for k in set(y):
              total += np.mean(y == k) * np.var(x[y == k], ddof=1)
          return total
  - exercise: pooled_variance
    id: sums-class-variances
    code: |
      def pooled_variance(x, y):
          return sum(np.std(x[y == k], ddof=1) ** 2 for k in set(y))
  - exercise: pooled_variance
    id: variance-of-means
    code: |
      import pandas as pd
      def pooled_variance(x, y):
          return pd.Series(x).groupby(y).mean().var()
  - exercise: pooled_variance
    id: no-class-mask
    code: |
      def pooled_variance(x, y):
          classes = np.unique(y)
          total = 0
          for k in classes:
              xk = x[y == k]
              total += np.sum((x - np.mean(xk)) ** 2)
          return total / (len(x) - len(classes))
  - exercise: pooled_variance
    id: slide-150-divisor
    code: |
      def pooled_variance(x, y):
          classes = np.unique(y)
          total = 0
          for k in classes:
              xk = x[y == k]
              total += np.sum((xk - np.mean(xk)) ** 2)
          n1, n2 = sum(y == classes[0]), sum(y == classes[1])
          return total / (n1 + n2 - len(classes))
  - exercise: pooled_variance
    id: slide-150-one-class
    code: |
      def pooled_variance(x, y):
          classes = np.unique(y)
          total = 0
          for k in classes:
              xk = x[y == k]
              total = np.sum((xk - np.mean(xk)) ** 2)
          return total / (len(x) - len(classes))
  - exercise: normal_density
    id: variance-as-deviation
    code: |
      import math
      def normal_density(x, mean, variance):
          z = (x - mean) / variance
          return np.exp(-0.5 * z * z) / (variance * math.sqrt(2 * math.pi))
  - exercise: normal_density
    id: no-half-in-exponent
    code: |
      import math
      def normal_density(x, mean, variance):
          sd = variance**0.5
          return [math.exp(-(((v - mean) / sd) ** 2)) / (sd * math.sqrt(2 * math.pi)) for v in x]
  - exercise: normal_density
    id: variance-outside-root
    code: |
      def normal_density(x, mean, variance):
          front = 1 / (np.sqrt(2 * np.pi) * variance)
          return front * np.exp(-0.5 * (x - mean) ** 2 / variance)
  - exercise: normal_density
    id: multiplies-by-normaliser
    code: |
      def normal_density(x, mean, variance):
          c = (2 * np.pi * variance) ** 0.5
          return c * np.e ** (-np.square(x - mean) / (2 * variance))
  - exercise: normal_density
    id: exponent-times-variance
    code: |
      import math
      def normal_density(x, mean, variance):
          d = x - mean
          power = -d * d / 2 * variance
          return 1 / math.sqrt(2 * math.pi * variance) * np.exp(power)
  - exercise: bayes_posterior
    id: ignores-priors
    code: |
      def bayes_posterior(densities, priors):
          return np.array([row / sum(row) for row in densities])
  - exercise: bayes_posterior
    id: not-normalised
    code: |
      def bayes_posterior(densities, priors):
          return densities @ np.diag(priors)
  - exercise: bayes_posterior
    id: normalises-columns
    code: |
      import pandas as pd
      def bayes_posterior(densities, priors):
          table = pd.DataFrame(densities) * priors
          return (table / table.sum()).values
  - exercise: bayes_posterior
    id: priors-missing-from-total
    code: |
      def bayes_posterior(densities, priors):
          result = np.zeros(densities.shape)
          for i, row in enumerate(densities):
              result[i] = row * priors / np.sum(row)
          return result
  - exercise: discriminant_scores
    id: no-log-prior
    code: |
      def discriminant_scores(x, means, variance, priors):
          return -((x[:, None] - means) ** 2) / (2 * variance)
  - exercise: discriminant_scores
    id: prior-without-log
    code: |
      def discriminant_scores(x, means, variance, priors):
          scores = np.zeros((len(x), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = x * mu / variance - mu**2 / (2 * variance) + priors[k]
          return scores
  - exercise: discriminant_scores
    id: no-half-on-squared-mean
    code: |
      import math
      def discriminant_scores(x, means, variance, priors):
          return np.array([[mu * (v - mu) / variance + math.log(p) for mu, p in zip(means, priors)] for v in x])
  - exercise: discriminant_scores
    id: squares-the-variance
    code: |
      def discriminant_scores(x, means, variance, priors):
          z = (x.reshape(-1, 1) - means) / variance
          return np.log(priors) - 0.5 * z**2
  - exercise: discriminant_scores
    id: mean-term-times-variance
    code: |
      def discriminant_scores(x, means, variance, priors):
          scores = np.zeros((len(x), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = x * mu / variance - mu**2 / 2 * variance + np.log(priors[k])
          return scores
  - exercise: discriminant_scores
    id: prior-times-density
    code: |
      def discriminant_scores(x, means, variance, priors):
          f = np.exp(-((x[:, None] - means) ** 2) / (2 * variance)) / np.sqrt(2 * np.pi * variance)
          return f * priors
  - exercise: posterior
    id: no-shift
    code: |
      def posterior(scores):
          rows = []
          for row in scores:
              e = np.exp(row)
              rows.append(e / sum(e))
          return np.array(rows)
  - exercise: posterior
    id: one-shift-for-all-rows
    code: |
      def posterior(scores):
          e = np.exp(scores - np.max(scores))
          return e / np.sum(e, axis=1)[:, None]
  - exercise: posterior
    id: row-totals-misaligned
    code: |
      def posterior(scores):
          top = np.max(scores, axis=1).reshape(-1, 1)
          e = np.exp(scores - top)
          return e / np.sum(e, 1)
  - exercise: posterior
    id: softmax-down-columns
    code: |
      def posterior(scores):
          e = np.exp(scores - np.max(scores, axis=0))
          return e / np.sum(e, axis=0)
  - exercise: posterior
    id: no-exponential
    code: |
      def posterior(scores):
          return np.array([row / np.sum(row) for row in scores])
  - exercise: decision_boundary
    id: midpoint-only
    code: |
      def decision_boundary(means, variance, priors):
          m1, m2 = means
          return (m1**2 - m2**2) / (2 * (m1 - m2))
  - exercise: decision_boundary
    id: prior-odds-inverted
    code: |
      import math
      def decision_boundary(means, variance, priors):
          m1, m2 = means
          p1, p2 = priors
          return (m1 + m2) / 2 + variance * (math.log(p2) - math.log(p1)) / (m2 - m1)
  - exercise: decision_boundary
    id: slide-143
    code: |
      import math
      def decision_boundary(means, variance, priors):
          m1, m2 = means
          p1, p2 = priors
          return (m1 * m1 - m2 * m2 + variance * math.log(p1 / p2)) / (2 * m1 - 2 * m2)
  - exercise: decision_boundary
    id: slide-147
    code: |
      import math
      def decision_boundary(means, variance, priors):
          m1, m2 = means
          p1, p2 = priors
          return 0.5 * (m1 + m2 + variance * math.log(p2 / p1) / (m1 - m2))
  - exercise: lda_predict
    id: returns-position
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = np.array([x[y == k].mean() for k in classes])
          pi = np.array([np.mean(y == k) for k in classes])
          s2 = sum(((x[y == k] - m) ** 2).sum() for k, m in zip(classes, mu)) / (len(x) - len(mu))
          result = []
          for v in x_new:
              d = np.log(pi) - (v - mu) ** 2 / (2 * s2)
              result.append(np.argmax(d))
          return np.array(result)
  - exercise: lda_predict
    id: returns-position-plus-1
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = np.array([x[y == k].mean() for k in classes])
          pi = np.array([np.mean(y == k) for k in classes])
          s2 = sum(((x[y == k] - m) ** 2).sum() for k, m in zip(classes, mu)) / (len(x) - len(mu))
          result = []
          for v in x_new:
              d = np.log(pi) - (v - mu) ** 2 / (2 * s2)
              result.append(list(d).index(max(d)) + 1)
          return np.array(result)
  - exercise: lda_predict
    id: picks-lowest-score
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = np.array([x[y == k].mean() for k in classes])
          pi = np.array([np.mean(y == k) for k in classes])
          s2 = sum(((x[y == k] - m) ** 2).sum() for k, m in zip(classes, mu)) / (len(x) - len(mu))
          result = []
          for v in x_new:
              d = np.log(pi) - (v - mu) ** 2 / (2 * s2)
              result.append(classes[np.argmin(d)])
          return np.array(result)
  - exercise: lda_predict
    id: nearest-mean
    code: |
      import pandas as pd
      def lda_predict(x, y, x_new):
          means = pd.Series(x).groupby(y).mean()
          return [(means - v).abs().idxmin() for v in x_new]
  - exercise: lda_predict
    id: compares-raw-densities
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = np.array([x[y == k].mean() for k in classes])
          pi = np.array([np.mean(y == k) for k in classes])
          s2 = sum(((x[y == k] - m) ** 2).sum() for k, m in zip(classes, mu)) / (len(x) - len(mu))
          result = []
          for v in x_new:
              d = pi * np.exp(-((v - mu) ** 2) / (2 * s2))
              result.append(classes[np.argmax(d)])
          return np.array(result)
  - exercise: lda_predict
    id: tie-goes-to-last
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = np.array([x[y == k].mean() for k in classes])
          pi = np.array([np.mean(y == k) for k in classes])
          s2 = sum(((x[y == k] - m) ** 2).sum() for k, m in zip(classes, mu)) / (len(x) - len(mu))
          result = []
          for v in x_new:
              d = np.log(pi) - (v - mu) ** 2 / (2 * s2)
              result.append(max(zip(d, classes))[1])
          return np.array(result)
  - exercise: lda_predict
    id: fits-total-variance
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = np.array([x[y == k].mean() for k in classes])
          pi = np.array([np.mean(y == k) for k in classes])
          s2 = np.std(x, ddof=1) ** 2
          result = []
          for v in x_new:
              d = np.log(pi) - (v - mu) ** 2 / (2 * s2)
              result.append(classes[np.argmax(d)])
          return np.array(result)
  - exercise: lda_predict
    id: slide-154
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          h = decision_boundary(class_means(x, y), pooled_variance(x, y), class_priors(y))
          return np.array([classes[0] if v <= h else classes[0] for v in x_new])
