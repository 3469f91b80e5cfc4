# Each catalogued mistake of `multivariate` again, in a student's style. Synthetic and model-written.
format: 1
mistakes:
  - exercise: class_mean_vectors
    id: means-transposed
    code: |
      def class_mean_vectors(X, y):
          return np.column_stack([np.mean(X[y == k], 0) for k in sorted(set(y))])
  - exercise: class_mean_vectors
    id: one-mean-for-all-predictors
    code: |
      def class_mean_vectors(X, y):
          return [np.mean(X[y == k]) for k in sorted(set(y))]
  - exercise: class_mean_vectors
    id: sums-all-entries
    code: |
      def class_mean_vectors(X, y):
          classes = np.unique(y)
          means = np.zeros((len(classes), X.shape[1]))
          for i, k in enumerate(classes):
              means[i] = np.sum(X[y == k]) / np.sum(y == k)
          return means
  - exercise: class_mean_vectors
    id: keeps-label-column
    code: |
      import pandas as pd
      def class_mean_vectors(X, y):
          frame = pd.DataFrame(X)
          frame["label"] = y
          return np.array([part.mean().values for _, part in frame.groupby("label")])
  - exercise: class_mean_vectors
    id: divides-by-sample-size
    code: |
      def class_mean_vectors(X, y):
          classes = np.unique(y)
          means = np.zeros((len(classes), X.shape[1]))
          for i, k in enumerate(classes):
              means[i] = np.sum(X[y == k], axis=0) / len(X)
          return means
  - exercise: class_mean_vectors
    id: order-of-appearance
    code: |
      import pandas as pd
      def class_mean_vectors(X, y):
          return pd.DataFrame(X).groupby(y, sort=False).mean().values
  - exercise: class_mean_vectors
    id: counts-off-by-one
    code: |
      def class_mean_vectors(X, y):
          classes = np.unique(y)
          means = np.zeros((len(classes), X.shape[1]))
          sizes = [np.sum(y == k) for k in classes]
          for i, k in enumerate(classes):
              means[i] = np.sum(X[y == k], axis=0) / sizes[k - 1]
          return means
  - exercise: class_mean_vectors
    id: labels-from-zero
    code: |
      def class_mean_vectors(X, y):
          return np.array([np.mean(X[y == k], axis=0) for k in range(len(set(y)))])
  - exercise: class_mean_vectors
    id: labels-from-one
    code: |
      def class_mean_vectors(X, y):
          means = []
          for k in range(1, len(set(y)) + 1):
              means.append(X[y == k].mean(0))
          return np.array(means)
  - exercise: class_mean_vectors
    id: integer-means
    code: |
      def class_mean_vectors(X, y):
          classes = np.unique(y)
          means = np.zeros_like(X[: len(classes)])
          for i, k in enumerate(classes):
              means[i] = np.sum(X[y == k], axis=0) / np.sum(y == k)
          return means
  - exercise: class_covariances
    id: divides-by-class-size
    code: |
      def class_covariances(X, y):
          return np.array([np.atleast_2d(np.cov(X[y == k].T, bias=True)) for k in np.unique(y)])
  - exercise: class_covariances
    id: class-scatter-undivided
    code: |
      def class_covariances(X, y):
          result = []
          for k in np.unique(y):
              Xk = X[y == k]
              C = Xk - np.mean(Xk, axis=0)
              result.append(sum(np.outer(c, c) for c in C))
          return np.array(result)
  - exercise: class_covariances
    id: centres-on-grand-mean
    code: |
      def class_covariances(X, y):
          result = []
          for k in np.unique(y):
              Xk = X[y == k]
              C = Xk - np.mean(X, axis=0)
              result.append(np.dot(C.T, C) / (len(Xk) - 1))
          return np.array(result)
  - exercise: class_covariances
    id: not-centred
    code: |
      def class_covariances(X, y):
          result = []
          for k in np.unique(y):
              Xk = X[y == k]
              result.append(np.dot(Xk.T, Xk) / (len(Xk) - 1))
          return np.array(result)
  - exercise: class_covariances
    id: variances-only
    code: |
      def class_covariances(X, y):
          return np.array([np.diag(X[y == k].var(axis=0, ddof=1)) for k in np.unique(y)])
  - exercise: class_covariances
    id: correlations
    code: |
      import pandas as pd
      def class_covariances(X, y):
          return np.array([part.corr().values for _, part in pd.DataFrame(X).groupby(y)])
  - exercise: class_covariances
    id: integer-covariances
    code: |
      def class_covariances(X, y):
          classes, p = np.unique(y), X.shape[1]
          out = np.zeros((len(classes), p, p), dtype=X.dtype)
          for i, k in enumerate(classes):
              out[i] = np.cov(X[y == k], rowvar=False)
          return out
  - exercise: pooled_covariance
    id: divides-by-n
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          return S / n
  - exercise: pooled_covariance
    id: divides-by-n-minus-1
    code: |
      import pandas as pd
      def pooled_covariance(X, y):
          frame = pd.DataFrame(X)
          return (frame - frame.groupby(y).transform("mean")).cov().values
  - exercise: pooled_covariance
    id: divides-by-n-minus-2
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          return S / (n - 2)
  - exercise: pooled_covariance
    id: divides-by-n-minus-p
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          return S / (n - p)
  - exercise: pooled_covariance
    id: scatter-undivided
    code: |
      def pooled_covariance(X, y):
          C = X - np.array([X[y == k].mean(axis=0) for k in y])
          return C.T @ C
  - exercise: pooled_covariance
    id: total-covariance
    code: |
      import pandas as pd
      def pooled_covariance(X, y):
          return pd.DataFrame(X).cov().to_numpy()
  - exercise: pooled_covariance
    id: total-covariance-over-n
    code: |
      def pooled_covariance(X, y):
          return np.atleast_2d(np.cov(X, rowvar=False, ddof=0))
  - exercise: pooled_covariance
    id: centres-on-overall-mean
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - X.mean(axis=0)
                  S += np.outer(d, d)
          return S / (n - len(classes))
  - exercise: pooled_covariance
    id: covariance-of-means
    code: |
      import pandas as pd
      def pooled_covariance(X, y):
          return pd.DataFrame(X).groupby(y).mean().cov().values
  - exercise: pooled_covariance
    id: no-class-mask
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in X:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          return S / (n - len(classes))
  - exercise: pooled_covariance
    id: no-class-mask-over-n
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in X:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          return S / n
  - exercise: pooled_covariance
    id: inner-products
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += d @ d.T
          return S / (n - len(classes))
  - exercise: pooled_covariance
    id: elementwise-squares
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = 0
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += d * d.T
          return S / (n - len(classes))
  - exercise: pooled_covariance
    id: slide-150-divisor
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          n1, n2 = np.sum(y == classes[0]), np.sum(y == classes[1])
          return S / (n1 + n2 - len(classes))
  - exercise: pooled_covariance
    id: ridge-of-a-thousandth
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S = np.zeros((p, p))
          for k in classes:
              Xk = X[y == k]
              for row in Xk:
                  d = row - Xk.mean(axis=0)
                  S += np.outer(d, d)
          return S / (n - len(classes)) + 0.001 * np.identity(p)
  - exercise: pooled_covariance
    id: unweighted-average
    code: |
      def pooled_covariance(X, y):
          classes = sorted(set(y))
          total = 0
          for k in classes:
              total += np.atleast_2d(np.cov(X[y == k].T))
          return total / len(classes)
  - exercise: pooled_covariance
    id: weights-by-priors
    code: |
      def pooled_covariance(X, y):
          classes = sorted(set(y))
          total = 0
          for k in classes:
              nk = np.sum(y == k)
              total += nk / len(y) * np.atleast_2d(np.cov(X[y == k].T))
          return total
  - exercise: pooled_covariance
    id: weights-by-class-size
    code: |
      def pooled_covariance(X, y):
          classes = sorted(set(y))
          total = 0
          for k in classes:
              nk = np.sum(y == k)
              total += nk * np.atleast_2d(np.cov(X[y == k].T))
          return total / (len(y) - len(classes))
  - exercise: pooled_covariance
    id: sums-class-covariances
    code: |
      import pandas as pd
      def pooled_covariance(X, y):
          return sum(part.cov().values for _, part in pd.DataFrame(X).groupby(y))
  - exercise: pooled_covariance
    id: diagonal-only
    code: |
      def pooled_covariance(X, y):
          classes = sorted(set(y))
          total = 0
          for k in classes:
              nk = np.sum(y == k)
              total += (nk - 1) * np.diag(np.var(X[y == k], axis=0, ddof=1))
          return total / (len(y) - len(classes))
  - exercise: pooled_covariance
    id: slide-150-one-class
    code: |
      def pooled_covariance(X, y):
          classes = sorted(set(y))
          total = 0
          for k in classes:
              nk = np.sum(y == k)
              total = (nk - 1) * np.atleast_2d(np.cov(X[y == k].T))
          return total / (len(y) - len(classes))
  - exercise: pooled_covariance
    id: ridge-of-a-hundredth
    code: |
      def pooled_covariance(X, y):
          classes = sorted(set(y))
          total = 0
          for k in classes:
              nk = np.sum(y == k)
              total += (nk - 1) * np.atleast_2d(np.cov(X[y == k].T))
          S = total / (len(y) - len(classes))
          S[np.diag_indices(len(S))] += 0.01
          return S
  - exercise: mvn_density
    id: no-half-in-exponent
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          inverse = np.linalg.inv(covariance)
          constant = (2 * np.pi) ** (p / 2) * np.sqrt(np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: determinant-outside-root
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          inverse = np.linalg.inv(covariance)
          constant = (2 * np.pi) ** (p / 2) * np.linalg.det(covariance)
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: constant-for-one-predictor
    code: |
      def mvn_density(X, mean, covariance):
          inverse = np.linalg.inv(covariance)
          constant = np.sqrt(2 * np.pi * np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: constant-for-two-predictors
    code: |
      def mvn_density(X, mean, covariance):
          inverse = np.linalg.inv(covariance)
          constant = 2 * np.pi * np.sqrt(np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: constant-counts-rows
    code: |
      def mvn_density(X, mean, covariance):
          p = len(X)
          inverse = np.linalg.inv(covariance)
          constant = (2 * np.pi) ** (p / 2) * np.sqrt(np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: multiplies-by-normaliser
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          inverse = np.linalg.inv(covariance)
          constant = 1 / np.sqrt((2 * np.pi) ** p * np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: exponent-without-inverse
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          constant = (2 * np.pi) ** (p / 2) * np.sqrt(np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ covariance @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: reciprocal-for-inverse
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          inverse = covariance**-1.0
          constant = (2 * np.pi) ** (p / 2) * np.sqrt(np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(np.exp(-0.5 * d @ inverse @ d) / constant)
          return np.array(result)
  - exercise: mvn_density
    id: independent-predictors
    code: |
      def mvn_density(X, mean, covariance):
          v = np.diag(covariance)
          return np.prod(np.exp(-((X - mean) ** 2) / (2 * v)) / np.sqrt(2 * np.pi * v), axis=1)
  - exercise: mvn_density
    id: log-density
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          inverse = np.linalg.inv(covariance)
          constant = (2 * np.pi) ** (p / 2) * np.sqrt(np.linalg.det(covariance))
          result = []
          for x in X:
              d = x - mean
              result.append(-0.5 * d @ inverse @ d - np.log(constant))
          return np.array(result)
  - exercise: lda_scores
    id: no-log-prior
    code: |
      def lda_scores(X, means, covariance, priors):
          inverse = np.linalg.inv(covariance)
          scores = np.zeros((len(X), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = X @ inverse @ mu - 0.5 * mu @ inverse @ mu 
          return scores
  - exercise: lda_scores
    id: prior-without-log
    code: |
      def lda_scores(X, means, covariance, priors):
          inverse = np.linalg.inv(covariance)
          scores = np.zeros((len(X), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = X @ inverse @ mu - 0.5 * mu @ inverse @ mu + priors[k]
          return scores
  - exercise: lda_scores
    id: prior-counted-for-sample
    code: |
      def lda_scores(X, means, covariance, priors):
          inverse = np.linalg.inv(covariance)
          scores = np.zeros((len(X), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = X @ inverse @ mu - 0.5 * mu @ inverse @ mu + len(X) * priors[k] * np.log(priors[k])
          return scores
  - exercise: lda_scores
    id: no-half-on-mean-term
    code: |
      def lda_scores(X, means, covariance, priors):
          inverse = np.linalg.inv(covariance)
          scores = np.zeros((len(X), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = X @ inverse @ mu - mu @ inverse @ mu + np.log(priors[k])
          return scores
  - exercise: lda_scores
    id: no-mean-term
    code: |
      def lda_scores(X, means, covariance, priors):
          return X @ np.linalg.inv(covariance) @ means.T + np.log(priors)
  - exercise: lda_scores
    id: slide-159
    code: |
      def lda_scores(X, means, covariance, priors):
          scores = np.zeros((len(X), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = X @ covariance @ mu - 0.5 * mu @ covariance @ mu + np.log(priors[k])
          return scores
  - exercise: lda_scores
    id: entrywise-inverse
    code: |
      def lda_scores(X, means, covariance, priors):
          inverse = 1 / covariance
          scores = np.zeros((len(X), len(means)))
          for k, mu in enumerate(means):
              scores[:, k] = X @ inverse @ mu - 0.5 * mu @ inverse @ mu + np.log(priors[k])
          return scores
  - exercise: lda_scores
    id: distance-not-halved
    code: |
      def lda_scores(X, means, covariance, priors):
          d = X[:, None, :] - means
          distance = np.einsum("nki,ij,nkj->nk", d, np.linalg.inv(covariance), d)
          return -distance + np.log(priors)
  - exercise: lda_scores
    id: lda-prior-times-density
    code: |
      def lda_scores(X, means, covariance, priors):
          d = X[:, None, :] - means
          distance = np.einsum("nki,ij,nkj->nk", d, np.linalg.inv(covariance), d)
          density = np.exp(-distance / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance))
          return density * priors
  - exercise: lda_scores
    id: lda-log-of-density
    code: |
      def lda_scores(X, means, covariance, priors):
          d = X[:, None, :] - means
          distance = np.einsum("nki,ij,nkj->nk", d, np.linalg.inv(covariance), d)
          density = np.exp(-distance / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance))
          return np.log(density) + np.log(priors)
  - exercise: qda_scores
    id: qda-no-log-prior
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * distance - 0.5 * np.log(np.linalg.det(S)))
          return np.array(columns).T
  - exercise: qda_scores
    id: qda-prior-without-log
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * distance - 0.5 * np.log(np.linalg.det(S)) + prior)
          return np.array(columns).T
  - exercise: qda_scores
    id: no-log-determinant
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * distance + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: log-determinant-added
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * distance - 0.5 * np.log(np.linalg.det(np.linalg.inv(S))) + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: log-determinant-not-halved
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * distance - np.linalg.slogdet(S)[1] + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: determinant-without-log
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * distance - 0.5 * np.linalg.det(S) + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: no-half-on-distance
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-distance - 0.5 * np.log(np.linalg.det(S)) + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: distance-without-inverse
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ S * d, axis=1)
              columns.append(-0.5 * distance - 0.5 * np.log(np.linalg.det(S)) + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: slide-184
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * (X - np.average(means, axis=0, weights=priors)), axis=1)
              columns.append(-0.5 * distance - 0.5 * np.log(np.linalg.det(S)) + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: slide-184-average-mean
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * (X - np.mean(means, axis=0)), axis=1)
              columns.append(-0.5 * distance - 0.5 * np.log(np.linalg.det(S)) + np.log(prior))
          return np.array(columns).T
  - exercise: qda_scores
    id: qda-prior-times-density
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(prior * np.exp(-distance / 2) / np.sqrt((2 * np.pi) ** len(mu) * np.linalg.det(S)))
          return np.array(columns).T
  - exercise: qda_scores
    id: qda-log-of-density
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              d = X - mu
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              density = np.exp(-distance / 2) / np.sqrt((2 * np.pi) ** len(mu) * np.linalg.det(S))
              columns.append(np.log(prior * density))
          return np.array(columns).T
  - exercise: qda_scores
    id: no-quadratic-term
    code: |
      def qda_scores(X, means, covariances, priors):
          scores = np.zeros((len(X), len(priors)))
          for k in range(len(priors)):
              w = np.linalg.solve(covariances[k], means[k])
              scores[:, k] = X @ w - means[k] @ w / 2 + np.log(priors[k]) - np.log(np.linalg.det(covariances[k])) / 2
          return scores
  - exercise: qda_scores
    id: lda-formula
    code: |
      def qda_scores(X, means, covariances, priors):
          scores = np.zeros((len(X), len(priors)))
          for k in range(len(priors)):
              w = np.linalg.solve(covariances[k], means[k])
              scores[:, k] = X @ w - means[k] @ w / 2 + np.log(priors[k])
          return scores
  - exercise: lda_posterior
    id: lda-equal-priors
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(1 / len(groups))
          e = np.exp(scores - scores.max(axis=1)[:, None])
          return e / e.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: fits-total-covariance
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = np.atleast_2d(np.cov(X.T))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores - scores.max(axis=1)[:, None])
          return e / e.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: fits-with-divisor-n
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / len(X)
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores - scores.max(axis=1)[:, None])
          return e / e.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: fits-unweighted-average
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum(np.atleast_2d(np.cov(g.T)) for g in groups) / len(groups)
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores - scores.max(axis=1)[:, None])
          return e / e.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: lda-returns-scores
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          return scores
  - exercise: lda_posterior
    id: lda-no-exponential
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          return scores / scores.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: lda-no-shift
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores)
          return e / e.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: lda-raw-densities
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              d = X_new - g.mean(axis=0)
              scores[:, k] = len(g) * np.exp(-np.sum(d @ np.linalg.inv(S) * d, axis=1) / 2)
          return scores / scores.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: one-shift-for-all-rows
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores - np.max(scores))
          return e / e.sum(axis=1)[:, None]
  - exercise: lda_posterior
    id: lda-normalises-columns
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores - scores.max(axis=0))
          return e / e.sum(axis=0)
  - exercise: lda_posterior
    id: row-totals-misaligned
    code: |
      def lda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          S = sum((len(g) - 1) * np.atleast_2d(np.cov(g.T)) for g in groups) / (len(X) - len(groups))
          scores = np.zeros((len(X_new), len(groups)))
          for k, g in enumerate(groups):
              w = np.linalg.solve(S, g.mean(axis=0))
              scores[:, k] = X_new @ w - g.mean(axis=0) @ w / 2 + np.log(len(g) / len(X))
          e = np.exp(scores - scores.max(axis=1)[:, None])
          return e / e.sum(axis=1)
  - exercise: qda_posterior
    id: qda-equal-priors
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          columns = []
          for g in groups:
              S = np.atleast_2d(np.cov(g, rowvar=False))
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(-0.5 * (distance + np.linalg.slogdet(S)[1]))
          scores = np.stack(columns, axis=1)
          e = np.exp(scores - np.max(scores, axis=1, keepdims=True))
          return e / np.sum(e, axis=1, keepdims=True)
  - exercise: qda_posterior
    id: fits-lda
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          C = np.vstack([g - g.mean(axis=0) for g in groups])
          S = C.T @ C / (len(X) - len(groups))
          columns = []
          for g in groups:
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(np.log(len(g) / len(X)) - 0.5 * (distance + np.linalg.slogdet(S)[1]))
          scores = np.stack(columns, axis=1)
          e = np.exp(scores - np.max(scores, axis=1, keepdims=True))
          return e / np.sum(e, axis=1, keepdims=True)
  - exercise: qda_posterior
    id: fits-with-divisor-class-size
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          columns = []
          for g in groups:
              S = np.atleast_2d(np.cov(g, rowvar=False, bias=True))
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(np.log(len(g) / len(X)) - 0.5 * (distance + np.linalg.slogdet(S)[1]))
          scores = np.stack(columns, axis=1)
          e = np.exp(scores - np.max(scores, axis=1, keepdims=True))
          return e / np.sum(e, axis=1, keepdims=True)
  - exercise: qda_posterior
    id: qda-returns-scores
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          columns = []
          for g in groups:
              S = np.atleast_2d(np.cov(g, rowvar=False))
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(np.log(len(g) / len(X)) - 0.5 * (distance + np.linalg.slogdet(S)[1]))
          return np.stack(columns, axis=1)
  - exercise: qda_posterior
    id: qda-no-exponential
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          columns = []
          for g in groups:
              S = np.atleast_2d(np.cov(g, rowvar=False))
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(np.log(len(g) / len(X)) - 0.5 * (distance + np.linalg.slogdet(S)[1]))
          scores = np.stack(columns, axis=1)
          return scores / np.sum(scores, axis=1, keepdims=True)
  - exercise: qda_posterior
    id: qda-raw-densities
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          columns = []
          for g in groups:
              S = np.atleast_2d(np.cov(g, rowvar=False))
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(len(g) / len(X) * np.exp(-distance / 2) / np.sqrt(np.linalg.det(2 * np.pi * S)))
          scores = np.stack(columns, axis=1)
          return scores / np.sum(scores, axis=1, keepdims=True)
  - exercise: qda_posterior
    id: qda-normalises-columns
    code: |
      def qda_posterior(X, y, X_new):
          groups = [X[y == k] for k in np.unique(y)]
          columns = []
          for g in groups:
              S = np.atleast_2d(np.cov(g, rowvar=False))
              d = X_new - g.mean(axis=0)
              distance = np.sum(d @ np.linalg.inv(S) * d, axis=1)
              columns.append(np.log(len(g) / len(X)) - 0.5 * (distance + np.linalg.slogdet(S)[1]))
          scores = np.stack(columns, axis=1)
          e = np.exp(scores - np.max(scores, axis=0))
          return e / np.sum(e, axis=0)
  - exercise: lda_log_odds
    id: first-against-second
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = np.linalg.inv(covariance) @ (m1 - m2)
          intercept = np.log(priors[0] / priors[1]) - 0.5 * np.dot(m1 + m2, slopes)
          return intercept, slopes
  - exercise: lda_log_odds
    id: prior-odds-inverted
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = np.linalg.inv(covariance) @ (m2 - m1)
          intercept = np.log(priors[0] / priors[1]) - 0.5 * np.dot(m1 + m2, slopes)
          return intercept, slopes
  - exercise: lda_log_odds
    id: no-prior-odds
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = np.linalg.inv(covariance) @ (m2 - m1)
          intercept = -0.5 * np.dot(m1 + m2, slopes)
          return intercept, slopes
  - exercise: lda_log_odds
    id: intercept-from-priors-alone
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = np.linalg.inv(covariance) @ (m2 - m1)
          intercept = np.log(priors[1]) - np.log(priors[0]) 
          return intercept, slopes
  - exercise: lda_log_odds
    id: midpoint-not-halved
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = np.linalg.inv(covariance) @ (m2 - m1)
          intercept = np.log(priors[1]) - np.log(priors[0]) - np.dot(m1 + m2, slopes)
          return intercept, slopes
  - exercise: lda_log_odds
    id: difference-for-sum
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = np.linalg.inv(covariance) @ (m2 - m1)
          intercept = np.log(priors[1]) - np.log(priors[0]) - 0.5 * np.dot(m2 - m1, slopes)
          return intercept, slopes
  - exercise: lda_log_odds
    id: slopes-without-inverse
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          slopes = covariance @ (m2 - m1)
          intercept = np.log(priors[1]) - np.log(priors[0]) - 0.5 * np.dot(m1 + m2, slopes)
          return intercept, slopes
  - exercise: first_discriminant
    id: unit-length
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a
  - exercise: first_discriminant
    id: scale-without-root
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / (a @ W @ a)
  - exercise: first_discriminant
    id: unit-scatter
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups)
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: scaled-with-divisor-n
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / len(X)
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: unit-total-variance
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ np.atleast_2d(np.cov(X.T)) @ a)
  - exercise: first_discriminant
    id: classes-count-equally
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: means-not-centred
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: ignores-within-spread
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: first-eigenvector
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, 0])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: symmetric-solver
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          W = sum((g - g.mean(axis=0)).T @ (g - g.mean(axis=0)) for g in groups) / (len(X) - len(groups))
          B = 0
          for g in groups:
              d = g.mean(axis=0) - X.mean(axis=0)
              B = B + len(g) * np.outer(d, d)
          values, vectors = np.linalg.eigh(np.linalg.inv(W) @ B)
          a = np.real(vectors[:, np.argmax(values)])
          return a / np.sqrt(a @ W @ a)
  - exercise: first_discriminant
    id: unscaled-slopes
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          C = np.vstack([g - g.mean(axis=0) for g in groups])
          W = C.T @ C / (len(X) - len(groups))
          a = np.linalg.inv(W) @ (groups[1].mean(axis=0) - groups[0].mean(axis=0))
          return a
  - exercise: first_discriminant
    id: first-two-classes-only
    code: |
      def first_discriminant(X, y):
          groups = [X[y == k] for k in np.unique(y)]
          C = np.vstack([g - g.mean(axis=0) for g in groups])
          W = C.T @ C / (len(X) - len(groups))
          a = np.linalg.inv(W) @ (groups[1].mean(axis=0) - groups[0].mean(axis=0))
          return a / (a @ W @ a) ** 0.5
  - exercise: covariance_parameter_count
    id: counts-every-entry
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          one = p**2
          if shared:
              return one
          return n_classes * one
  - exercise: covariance_parameter_count
    id: leaves-out-diagonal
    code: |
      import math
      def covariance_parameter_count(p, n_classes, shared):
          one = math.comb(p, 2)
          if shared:
              return one
          return n_classes * one
  - exercise: covariance_parameter_count
    id: shared-reversed
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          one = sum(range(p + 1))
          if not shared:
              return one
          return n_classes * one
  - exercise: covariance_parameter_count
    id: always-one-matrix
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          return int(p * (p + 1) / 2)
  - exercise: covariance_parameter_count
    id: counts-means-too
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          matrices = 1 if shared else n_classes
          return n_classes * p + matrices * p * (p + 1) // 2
  - exercise: class_covariances
    id: bare-variances
    code: |
      def class_covariances(X, y):
          result = []
          for k in np.unique(y):
              result.append(np.cov(X[y == k].T))
          return np.array(result)
  - exercise: mvn_density
    id: floors-the-determinant
    code: |
      def mvn_density(X, mean, covariance):
          det = max(np.linalg.det(covariance), 1e-6)
          d = X - mean
          q = np.sum(d @ np.linalg.inv(covariance) * d, axis=1)
          return np.exp(-0.5 * q) / np.sqrt((2 * np.pi) ** X.shape[1] * det)
