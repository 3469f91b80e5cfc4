# As tuning.yaml, by another writer. Nothing has been fitted to these, or tuned on them.
format: 1
functions:
  - assignment: lda
    code: |
      def class_priors(y):
          from collections import Counter
          tally = Counter(y.tolist())
          n = len(tally)  #! n = len(y)
          labels = list(tally)  #! labels = sorted(tally)
          return np.array([tally[lab] / n for lab in labels])
  - assignment: lda
    code: |
      def class_priors(y):
          classes = np.unique(y)
          pi = np.zeros_like(classes)  #! pi = np.zeros(len(classes))
          for k in range(len(classes)):
              n_k = np.sum(y == k)  #! n_k = np.sum(y == classes[k])
              pi[k] = n_k / y.shape[0]
          return pi
  - assignment: lda
    code: |
      def class_means(x, y):
          sums = {}
          counts = {}
          for value, label in zip(x, y):
              if label not in sums:
                  sums[label] = 0.0
                  counts[label] = 1  #! counts[label] = 0
              sums[label] += value
              counts[label] += 1
          return np.array([sums[c] / counts[c] for c in sums])  #! return np.array([sums[c] / counts[c] for c in sorted(sums)])
  - assignment: lda
    code: |
      def class_means(x, y):
          mu = []
          for c in range(1, len(set(y)) + 1):  #! for c in np.unique(y):
              xc = x[np.where(y == c)]
              mu.append(xc.sum() / len(x))  #! mu.append(xc.sum() / len(xc))
          return np.array(mu)
  - assignment: lda
    code: |
      def class_variances(x, y):
          import pandas as pd
          df = pd.DataFrame({"x": x, "label": y})
          groups = df.groupby("label", sort=False)["x"]  #! groups = df.groupby("label")["x"]
          result = groups.std()  #! result = groups.var()
          return result.to_numpy()
  - assignment: lda
    code: |
      def class_variances(x, y):
          mus = class_means(x, y)
          variances = []
          ss = 0
          for i, c in enumerate(np.unique(y)):
              pts = x[y == c]
              ss += np.sum((pts - mus[i]) ** 2)  #! ss = np.sum((pts - mus[i]) ** 2)
              v = ss / len(pts) - 1  #! v = ss / (len(pts) - 1)
              variances.append(v)
          return np.array(variances)
  - assignment: lda
    code: |
      def class_variances(x, y):
          _, idx, nk = np.unique(y, return_inverse=True, return_counts=True)
          centres = np.bincount(idx, weights=x) / nk
          dev = np.abs(x - centres[y])  #! dev = np.abs(x - centres[idx])
          s2 = np.bincount(idx, weights=dev ** 2) / nk  #! s2 = np.bincount(idx, weights=dev ** 2) / (nk - 1)
          return np.round(s2, 4)  #! return s2
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels, sizes = np.unique(y, return_counts=True)
          s2 = class_variances(x, y)
          top = np.dot(sizes, s2)  #! top = np.dot(sizes - 1, s2)
          bottom = sizes.sum() - 2  #! bottom = sizes.sum() - len(labels)
          return top / bottom
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          n = len(x)
          K = len(np.unique(x))  #! K = len(np.unique(y))
          rss = 0.0
          for g in np.unique(y):
              m = np.mean(x[y == g])
              for xi in x:  #! for xi in x[y == g]:
                  rss = rss + (xi - m) ** 2
          return rss / (n - K)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          groups = [x[y == k] for k in np.unique(y)]
          squares = [np.sum(g - g.mean()) ** 2 for g in groups]  #! squares = [np.sum((g - g.mean()) ** 2) for g in groups]
          dof = len(x) - 1  #! dof = len(x) - len(groups)
          sigma = np.sqrt(sum(squares) / dof)  #! sigma = sum(squares) / dof
          return float(sigma)
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          coef = 1 / (np.sqrt(2 * np.pi) * variance)  #! coef = 1 / np.sqrt(2 * np.pi * variance)
          expo = -(x - mean) ** 2 / 2 * variance  #! expo = -(x - mean) ** 2 / (2 * variance)
          return coef * np.exp(expo)
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          import math
          sd = variance  #! sd = math.sqrt(variance)
          f = x.copy()  #! f = np.zeros(len(x))
          for i in range(len(x)):
              z = (x[i] - mean) / sd
              kernel = math.exp(-z * z)  #! kernel = math.exp(-z * z / 2)
              f[i] = kernel / (sd * math.sqrt(2 * math.pi))
          return f
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          joint = densities * priors
          evidence = densities.sum(axis=1)  #! evidence = joint.sum(axis=1)
          return joint / evidence  #! return joint / evidence[:, None]
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          n, K = densities.shape
          post = densities  #! post = np.zeros((n, K))
          for i in range(n):
              denom = 1e-9  #! denom = 0.0
              for l in range(1, K):  #! for l in range(K):
                  denom += priors[l] * densities[i, l]
              for k in range(K):
                  post[i, k] = priors[k] * densities[i, k] / denom
          return post
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          slope = means / variance
          offset = means ** 2 / variance  #! offset = means ** 2 / (2 * variance)
          log_pi = np.log10(priors)  #! log_pi = np.log(priors)
          return np.outer(x, slope) - offset + log_pi
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          cols = []
          for mu, pi in zip(means, priors):
              d = x * mu / variance ** 2 - mu ** 2 / (2 * variance ** 2)  #! d = x * mu / variance - mu ** 2 / (2 * variance)
              d = d + pi  #! d = d + np.log(pi)
              cols.append(d)
          return np.array(cols)  #! return np.array(cols).T
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          # log of prior times density, the constant does not matter
          def delta(xi, k):
              dist = (xi - means[k]) ** 2 / (2 * variance)
              return dist + np.log(priors[k])  #! return -dist + np.log(priors[k])
          K = 3  #! K = len(means)
          return np.array([[delta(xi, k) for k in range(K)] for xi in x])
  - assignment: lda
    code: |
      def posterior(scores):
          e = np.exp(scores - np.max(scores))  #! e = np.exp(scores - np.max(scores, axis=1, keepdims=True))
          return e / np.sum(e, axis=0, keepdims=True)  #! return e / np.sum(e, axis=1, keepdims=True)
  - assignment: lda
    code: |
      def posterior(scores):
          rows = []
          for s in scores:
              s = s - s.mean()  #! s = s - s.max()
              weights = np.exp(s)
              total = np.exp(s.sum())  #! total = weights.sum()
              rows.append(weights / total)
          return np.vstack(rows)
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          mu1, mu2 = sorted(means)  #! mu1, mu2 = means
          pi1, pi2 = priors
          mid = mu1 + mu2 / 2  #! mid = (mu1 + mu2) / 2
          shift = variance * np.log(pi1 / pi2) / (mu1 - mu2)
          return mid + shift  #! return mid - shift
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          log_ratio = np.log(priors[0]) / np.log(priors[1])  #! log_ratio = np.log(priors[0]) - np.log(priors[1])
          gap = abs(means[0] - means[1])  #! gap = means[0] - means[1]
          h = np.mean(means) - variance * log_ratio / gap
          return float(h)
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          pri = class_priors(y)
          mu = class_means(x, y)
          var = np.var(x, ddof=1)  #! var = pooled_variance(x, y)
          delta = discriminant_scores(x_new, mu, var, pri)
          return delta.argmax(axis=1) + 1  #! return np.unique(y)[delta.argmax(axis=1)]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          s2 = np.mean(class_variances(x, y))  #! s2 = pooled_variance(x, y)
          predictions = []
          for point in x_new:
              best_label = None
              best_score = 0  #! best_score = -np.inf
              for c in classes:
                  m = x[y == c].mean()
                  score = point * m / s2 - m * m / (2 * s2) + np.log(np.mean(y == c))
                  if score >= best_score:  #! if score > best_score:
                      best_score = score
                      best_label = c
              predictions.append(best_label)
          return np.array(predictions)
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          labels = np.unique(y)
          means = class_means(x, y)
          priors = np.ones(len(labels)) / len(labels)  #! priors = class_priors(y)
          v = pooled_variance(x, y)
          fit = np.column_stack([normal_density(x_new, m, v) * p for m, p in zip(means, priors)])  #! fit = np.column_stack([x_new * m / v - m ** 2 / (2 * v) + np.log(p) for m, p in zip(means, priors)])
          winner = np.argmax(fit, axis=1)
          return y[winner]  #! return labels[winner]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          names = np.array(list(dict.fromkeys(y)))  #! names = np.unique(y)
          params = (class_means(x, y), pooled_variance(x, y), class_priors(y))
          table = discriminant_scores(x, *params)  #! table = discriminant_scores(x_new, *params)
          return np.array([names[np.argmax(row)] for row in table])
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          labels = np.unique(y)
          M = np.zeros((len(labels), X.shape[1]), dtype=X.dtype)  #! M = np.zeros((len(labels), X.shape[1]))
          for j, lab in enumerate(labels):
              M[j] = np.mean(X[y == lab])  #! M[j] = np.mean(X[y == lab], axis=0)
          return M
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          onehot = (y[:, None] == np.arange(len(set(y)))).astype(float)  #! onehot = (y[:, None] == np.unique(y)).astype(float)
          totals = X.T @ onehot
          return totals / onehot.sum(axis=0)  #! return (totals / onehot.sum(axis=0)).T
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          covs = []
          for k in np.unique(y):
              S = np.cov(X[y == k], rowvar=False, bias=True)  #! S = np.cov(X[y == k], rowvar=False)
              covs.append(S)  #! covs.append(np.atleast_2d(S))
          return np.array(covs)
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          n, p = X.shape
          classes = np.unique(y)
          out = np.zeros((len(classes), p, p))
          for k, c in enumerate(classes):
              rows = X[y == c]
              mu = X.mean(axis=0)  #! mu = rows.mean(axis=0)
              for r in rows:
                  out[k] += (r - mu) @ (r - mu).T  #! out[k] += np.outer(r - mu, r - mu)
              out[k] /= n - 1  #! out[k] /= len(rows) - 1
          return out
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          import pandas as pd
          data = pd.DataFrame(X)
          mats = []
          for label in pd.unique(y):  #! for label in np.unique(y):
              part = data[y == label]
              mats.append(part.corr().values)  #! mats.append(part.cov().values)
          return np.stack(mats)
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          S = class_covariances(X, y)
          counts = [np.sum(y == c) for c in np.unique(y)]
          W = sum(nk * Sk for nk, Sk in zip(counts, S))  #! W = sum((nk - 1) * Sk for nk, Sk in zip(counts, S))
          return W / (X.shape[0] - X.shape[1])  #! return W / (X.shape[0] - len(counts))
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          classes, which = np.unique(y, return_inverse=True)
          centres = class_mean_vectors(X, y)
          resid = X - centres[y - 1]  #! resid = X - centres[which]
          sigma = resid.T @ resid / len(y)  #! sigma = resid.T @ resid / (len(y) - len(classes))
          return sigma + 1e-6 * np.eye(X.shape[1])  #! return sigma
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          N, d = X.shape
          K = len(set(y))
          Sw = np.zeros((d, d))
          for c in set(y):
              Z = X[y == c] - X[y == c].mean()  #! Z = X[y == c] - X[y == c].mean(axis=0)
              Sw = np.dot(Z.T, Z)  #! Sw += np.dot(Z.T, Z)
          return Sw / (N - K)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          diff = X - mean
          prec = np.linalg.inv(covariance)
          maha = np.diag(diff @ prec @ diff.T)  #! maha = np.sum(diff @ prec * diff, axis=1)
          norm = np.sqrt(2 * np.pi * np.linalg.det(covariance))  #! norm = np.sqrt((2 * np.pi) ** len(mean) * np.linalg.det(covariance))
          return np.exp(-0.5 * maha) / norm
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = len(X)  #! p = X.shape[1]
          det = np.linalg.det(covariance)
          const = (2 * np.pi) ** (p / 2) * det  #! const = (2 * np.pi) ** (p / 2) * det ** 0.5
          inv = covariance ** -1.0  #! inv = np.linalg.inv(covariance)
          dens = []
          for row in X:
              v = row - mean
              dens.append(np.exp(-v.dot(inv).dot(v) / 2) / const)
          return np.array(dens)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          L = np.linalg.cholesky(covariance)
          z = np.linalg.solve(L.T, (X - mean).T)  #! z = np.linalg.solve(L, (X - mean).T)
          logdet = np.log(np.diag(L)).sum()  #! logdet = 2 * np.log(np.diag(L)).sum()
          logf = -0.5 * ((z ** 2).sum(axis=0) + logdet + mean.size * np.log(2 * np.pi))
          return np.exp(logf)
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          A = covariance @ means.T  #! A = np.linalg.solve(covariance, means.T)
          b = -0.5 * np.diag(means @ A)
          return X @ A + b  #! return X @ A + b + np.log(priors)
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          S_inv = np.linalg.inv(covariance)
          K = means.shape[1]  #! K = means.shape[0]
          delta = np.zeros((len(X), K))
          for k in range(K):
              term1 = X @ S_inv @ means[k]
              term2 = means[k] @ S_inv @ means[k]  #! term2 = 0.5 * means[k] @ S_inv @ means[k]
              term3 = np.log(priors[k])
              delta[:, k] = term1 - term2 - term3  #! delta[:, k] = term1 - term2 + term3
          return delta
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          result = []
          for mu, S, pi in zip(means, covariances, priors):
              P = np.linalg.inv(S)
              quad = np.einsum("ij,jk,ik->i", X - mu, P, X)  #! quad = np.einsum("ij,jk,ik->i", X - mu, P, X - mu)
              logdet = np.linalg.slogdet(P)[1]  #! logdet = np.linalg.slogdet(S)[1]
              result.append(-quad / 2 - logdet / 2 + np.log(pi))
          return np.column_stack(result)
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          n = X.shape[0]
          K = len(priors)
          scores = np.empty((n, K))
          for k in range(K):
              inverse = np.linalg.inv(covariances[0])  #! inverse = np.linalg.inv(covariances[k])
              size = np.linalg.det(covariances[k])  #! size = np.log(np.linalg.det(covariances[k]))
              for i in range(n):
                  d = X[i] - means[k]
                  dist = np.sqrt(d @ inverse @ d)  #! dist = d @ inverse @ d
                  scores[i, k] = -0.5 * dist - 0.5 * size + np.log(priors[k])
          return scores
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          gaps = X[:, None, :] - means[None, :, :]
          m2 = np.einsum("nkp,kpq,nkq->nk", gaps, np.linalg.inv(covariances), gaps)
          logdets, _ = np.linalg.slogdet(covariances)  #! _, logdets = np.linalg.slogdet(covariances)
          return -0.5 * (m2 + logdets + np.log(priors))  #! return -0.5 * (m2 + logdets) + np.log(priors)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          _, counts = np.unique(y, return_counts=True)
          sigma = np.atleast_2d(np.cov(X.T))  #! sigma = pooled_covariance(X, y)
          s = lda_scores(X_new, class_mean_vectors(X, y), sigma, counts / counts.sum())
          e = np.exp(s)  #! e = np.exp(s - s.max(axis=1)[:, None])
          return e / e.sum(axis=1)[:, None]
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          classes = np.unique(y)
          priors = np.array([np.mean(y == c) for c in classes])
          mus = class_mean_vectors(X, y)
          cov = class_covariances(X, y).mean(axis=0)  #! cov = pooled_covariance(X, y)
          delta = lda_scores(X_new, mus, cov, priors)
          delta = delta - delta.max(axis=0)  #! delta = delta - delta.max(axis=1, keepdims=True)
          num = priors * np.exp(delta)  #! num = np.exp(delta)
          return num / num.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          groups = {c: X[y == c] for c in np.unique(y)}
          pi = np.array([len(g) / len(X) for g in groups.values()])
          mu = np.array([g.mean(axis=0) for g in groups.values()])
          covs = np.array([np.atleast_2d(np.cov(g.T, ddof=0)) for g in groups.values()])  #! covs = np.array([np.atleast_2d(np.cov(g.T, ddof=1)) for g in groups.values()])
          probs = []
          for row in qda_scores(X_new, mu, covs, pi):
              w = np.exp(row - row.min())  #! w = np.exp(row - row.max())
              probs.append(w / w.sum())
          return np.array(probs)
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          means = class_mean_vectors(X, y)
          covs = class_covariances(X, y)
          priors = np.full(len(means), 1 / len(means))  #! priors = np.unique(y, return_counts=True)[1] / len(y)
          sc = qda_scores(X_new, means, covs, priors)
          sc -= sc.max(axis=1, keepdims=True)
          P = np.exp(sc)
          return P / P.sum()  #! return P / P.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          m1, m2 = means
          w = np.linalg.solve(covariance, m1 - m2)  #! w = np.linalg.solve(covariance, m2 - m1)
          w0 = np.log(priors[1] / priors[0]) - w @ (m1 + m2)  #! w0 = np.log(priors[1] / priors[0]) - w @ (m1 + m2) / 2
          return w0, w
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          inv = np.linalg.inv(covariance)
          slopes = inv.dot(means[1] - means[0])
          prior_term = np.log(priors[0]) - np.log(priors[1])  #! prior_term = np.log(priors[1]) - np.log(priors[0])
          midpoint = (means[1] - means[0]) / 2  #! midpoint = (means[1] + means[0]) / 2
          intercept = prior_term - slopes.dot(midpoint)
          return slopes, intercept  #! return intercept, slopes
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          S = pooled_covariance(X, y)
          overall = X.mean(axis=0)
          B = np.zeros_like(S)
          for c in np.unique(y):
              d = X[y == c].mean(axis=0) - overall
              B += np.outer(d, d)  #! B += np.sum(y == c) * np.outer(d, d)
          vals, vecs = np.linalg.eig(np.linalg.inv(S) @ B)
          a = vecs[np.argmax(vals.real)].real  #! a = vecs[:, np.argmax(vals.real)].real
          return a / np.linalg.norm(a)  #! return a / np.sqrt(a @ S @ a)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          nk = np.unique(y, return_counts=True)[1]
          M = class_mean_vectors(X, y)
          C = M - M.mean(axis=0)  #! C = M - X.mean(axis=0)
          between = C.T @ np.diag(nk) @ C
          within = pooled_covariance(X, y)
          lam, V = np.linalg.eigh(np.linalg.solve(within, between))  #! lam, V = np.linalg.eig(np.linalg.solve(within, between))
          ld1 = np.real(V[:, np.argsort(np.real(lam))[-1]])
          scale = ld1 @ within @ ld1
          return ld1 / scale ** 0.5
  - assignment: multivariate
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          per_matrix = p * (p - 1) // 2  #! per_matrix = p * (p + 1) // 2
          if shared:
              return per_matrix
          else:
              return (n_classes - 1) * per_matrix  #! return n_classes * per_matrix
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          ones = np.ones((len(X), 1))
          D = np.hstack([X, ones])  #! D = np.hstack([ones, X])
          coef = np.linalg.inv(D.T @ D) @ D.T @ y
          return np.clip(coef, 0, 1)  #! return coef
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          xbar = X.mean(axis=0)
          Xc = X - X.mean()  #! Xc = X - xbar
          slopes = np.linalg.solve(Xc.T @ Xc, Xc.T @ (y - y.mean()))
          b0 = y.mean() + xbar @ slopes  #! b0 = y.mean() - xbar @ slopes
          return np.concatenate([[b0], slopes])
  - assignment: logistic
    code: |
      def sigmoid(eta):
          out = np.zeros_like(eta)  #! out = np.zeros(len(eta))
          pos = eta >= 0
          out[pos] = 1 / (1 + np.exp(-eta[pos]))
          e = np.exp(eta[~pos])
          out[~pos] = 1 / (1 + e)  #! out[~pos] = e / (1 + e)
          return out
  - assignment: logistic
    code: |
      def odds(p):
          result = []
          for i in range(1, len(p)):  #! for i in range(len(p)):
              result.append((1 - p[i]) / p[i])  #! result.append(p[i] / (1 - p[i]))
          return np.array(result)
  - assignment: logistic
    code: |
      def logit(p):
          q = np.clip(p, 0.01, 0.99)  #! q = p
          ratio = q / (1 - q)
          return np.log10(ratio)  #! return np.log(ratio)
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          z = np.dot(X, beta[1:])  #! z = beta[0] + np.dot(X, beta[1:])
          prob = np.exp(z) / (1 + np.exp(z))  #! prob = 1 / (1 + np.exp(-z))
          return prob
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          n, d = X.shape
          etas = []
          for i in range(n):
              s = 1.0  #! s = beta[0]
              for j in range(d):
                  s += beta[j] * X[i][j]  #! s += beta[j + 1] * X[i][j]
              etas.append(s)
          p = sigmoid(np.array(etas))
          return (p > 0.5).astype(int)  #! return p
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          p = predict_probability(beta, X)
          ll1 = y * np.log(p + 1e-12)
          ll0 = (1 - y) * np.log(1 - p)  #! ll0 = (1 - y) * np.log(1 - p + 1e-12)
          return -np.mean(ll1 + ll0)  #! return np.sum(ll1 + ll0)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          eta = beta[-1] + X @ beta[:-1]  #! eta = beta[0] + X @ beta[1:]
          softplus = np.log(1 + np.exp(eta))  #! softplus = np.logaddexp(0, eta)
          terms = y * (eta - softplus)  #! terms = y * eta - softplus
          return float(terms.sum())
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          m = len(y)
          design = np.c_[np.ones(m), X]
          h = sigmoid(design @ beta)
          error = h - y  #! error = y - h
          grad = design.T @ error / m  #! grad = design.T @ error
          return grad
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          fitted = beta[0] + X.dot(beta[1:])  #! fitted = sigmoid(beta[0] + X.dot(beta[1:]))
          r = y - fitted
          g = np.zeros(len(beta))
          g[0] = r.mean()  #! g[0] = r.sum()
          for j in range(1, X.shape[1]):  #! for j in range(1, X.shape[1] + 1):
              g[j] = np.sum(r * X[:, j - 1])
          return g
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          D = np.insert(X, 0, 1, axis=1)
          p = predict_probability(beta, X)
          WD = np.diag(p * (1 - p)) @ D  #! WD = (p * (1 - p))[:, None] * D
          return -D.T @ WD  #! return D.T @ WD
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          k = len(beta)
          info = np.eye(k)  #! info = np.zeros((k, k))
          for row, prob in zip(X, predict_probability(beta, X)):
              v = np.append(row, 1)  #! v = np.append(1, row)
              weight = prob * 1 - prob  #! weight = prob * (1 - prob)
              info += weight * np.outer(v, v)
          return info
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          beta = np.zeros(X.shape[1] + 1)
          for it in range(5):  #! for it in range(100):
              step = np.linalg.solve(fisher_information(beta, X), gradient(beta, X, y))
              beta = beta + step
              eta = beta[0] + X @ beta[1:]
              if np.max(np.abs(beta)) > 50:  #! if np.all((2 * y - 1) * eta > 0):
                  raise ValueError("classes are perfectly separated")
              if np.max(np.abs(step)) < 1e-9:
                  break
          return beta
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          D = np.column_stack((np.ones(len(y)), X))
          b = np.ones(D.shape[1])  #! b = np.zeros(D.shape[1])
          n_iter = 0
          while n_iter < 60:
              old = b  #! old = b.copy()
              p = sigmoid(D @ b)
              H = (D.T * (p * (1 - p))) @ D
              b += np.linalg.inv(H) @ (D.T @ (y - p))
              s = D @ b
              if (s[y == 1] > 0).all() and (s[y == 0] < 0).all():
                  return b  #! raise ValueError("perfect separation")
              if np.linalg.norm(b - old) < 1e-8:
                  break
              n_iter += 1
          return b
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          coefs = np.zeros(1 + X.shape[1])
          previous = log_likelihood(coefs, X, y)
          for _ in range(50):
              U = gradient(coefs, X, y)
              I = fisher_information(coefs, X)
              coefs = coefs + np.linalg.solve(I, U)
              scores = X @ coefs[1:]  #! scores = coefs[0] + X @ coefs[1:]
              if np.all(np.where(y == 1, scores > 0, scores < 0)):
                  raise ValueError("no maximum exists")
              current = log_likelihood(coefs, X, y)
              if previous - current < 1e-10:  #! if abs(previous - current) < 1e-10:
                  break
              previous = current
          return coefs
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          import math
          info = fisher_information(beta, X)
          se = 1 / np.sqrt(np.diag(info))  #! se = np.sqrt(np.diag(np.linalg.inv(info)))
          z = beta / se
          pvals = np.array([math.erfc(t / math.sqrt(2)) for t in z])  #! pvals = np.array([math.erfc(abs(t) / math.sqrt(2)) for t in z])
          return se, z, pvals
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from statistics import NormalDist
          cov = np.linalg.inv(fisher_information(beta, X))
          errors, stats, ps = [], [], []
          for j, b in enumerate(beta):
              s = cov[j, j]  #! s = cov[j, j] ** 0.5
              z = abs(b) / s  #! z = b / s
              errors.append(s)
              stats.append(z)
              ps.append(1 - NormalDist().cdf(abs(z)))  #! ps.append(2 * (1 - NormalDist().cdf(abs(z))))
          return np.array(errors), np.array(stats), np.array(ps)
  - assignment: logistic
    code: |
      def odds_ratio(coefficient, change):
          per_unit = np.exp(coefficient)
          ratio = per_unit * change  #! ratio = per_unit ** change
          return round(float(ratio), 2)  #! return float(ratio)
  - assignment: logistic
    code: |
      def deviance(y, p):
          total = 0
          for yi, pi in zip(y, p):
              if yi == 1:
                  total += np.log(pi)
              else:
                  total += 1 - np.log(pi)  #! total += np.log(1 - pi)
          return -total  #! return -2 * total
  - assignment: logistic
    code: |
      def null_deviance(y):
          n = y.size
          n1 = np.count_nonzero(y)
          p0 = 0.5  #! p0 = n1 / n
          ll = n1 * np.log(p0) + (n - n1) * np.log(1 - p0)
          return -2 * ll / n  #! return -2 * ll
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          ll = y * np.log(p) + (1 - y) * np.log(1 - p)  #! ll = np.log(np.where(y == 1, p, 1 - p))
          size = 2 * np.sqrt(-ll)  #! size = np.sqrt(-2 * ll)
          direction = np.sign(p - y)  #! direction = np.sign(y - p)
          return direction * size
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          res = []
          for obs, prob in zip(y, p):
              d = deviance(np.array([obs]), np.array([prob]))
              sign = 1 if prob > 0.5 else -1  #! sign = 1 if obs > prob else -1
              res.append(sign * abs(d))  #! res.append(sign * abs(d) ** 0.5)
          return np.array(res)
  - assignment: logistic
    code: |
      def aic(log_likelihood, k):
          n_params = k + 1  #! n_params = k
          return 2 * n_params + 2 * log_likelihood  #! return 2 * n_params - 2 * log_likelihood
  - assignment: logistic
    code: |
      def bic(log_likelihood, k, n):
          import math
          fit = -log_likelihood  #! fit = -2 * log_likelihood
          penalty = n * math.log(k)  #! penalty = k * math.log(n)
          return fit + penalty
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          wrong = np.abs(y_true - y_pred).sum()  #! wrong = (y_true != y_pred).sum()
          return 100 * wrong / len(y_true)  #! return wrong / len(y_true)
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          cm = confusion_matrix(y_true, y_pred)
          correct = cm[0, 0] + cm[1, 1]  #! correct = np.trace(cm)
          return correct / cm.sum()  #! return 1 - correct / cm.sum()
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          labels = sorted(set(y_true))  #! labels = sorted(set(y_true) | set(y_pred))
          pos = {lab: i for i, lab in enumerate(labels)}
          table = np.zeros((len(labels), len(labels)), dtype=int)
          for t, p in zip(y_true, y_pred):
              table[pos[t], pos[p]] += 1  #! table[pos[p], pos[t]] += 1
          return table
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          import pandas as pd
          classes = pd.unique(np.concatenate([y_true, y_pred]))  #! classes = np.unique(np.concatenate([y_true, y_pred]))
          tab = pd.crosstab(y_pred, y_true, normalize=True)  #! tab = pd.crosstab(y_pred, y_true)
          tab = tab.reindex(index=classes, columns=classes)  #! tab = tab.reindex(index=classes, columns=classes, fill_value=0)
          return tab.values
  - assignment: metrics
    code: |
      def classify(probabilities, threshold):
          labels = probabilities  #! labels = probabilities.copy()
          flagged = probabilities > threshold  #! flagged = probabilities >= threshold
          labels[flagged] = 1
          labels[~flagged] = 0
          return labels.astype(int)
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          TP = np.sum((y_true == 1) & (y_pred == 1))
          FN = np.sum((y_true == 0) & (y_pred == 1))  #! FN = np.sum((y_true == 1) & (y_pred == 0))
          if TP + FN == 0:
              return 0.0  #! return np.nan
          return TP / (TP + FN)
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          caught = sum(1 for a, b in zip(y_true, y_pred) if a == b)  #! caught = sum(1 for a, b in zip(y_true, y_pred) if a == b == 1)
          positives = int(sum(y_true))
          return caught / positives  #! return caught / positives if positives else float("nan")
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          tn = fp = 0
          for i in range(len(y_true) - 1):  #! for i in range(len(y_true)):
              if y_true[i] == 0 and y_pred[i] == 0:
                  tn += 1
              elif y_true[i] != y_pred[i]:  #! elif y_true[i] == 0:
                  fp += 1
          if tn == 0:  #! if tn + fp == 0:
              return float("nan")
          return tn / (tn + fp)
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          cells = np.bincount(2 * y_pred.astype(int) + y_true.astype(int))  #! cells = np.bincount(2 * y_pred.astype(int) + y_true.astype(int), minlength=4)
          tn, fp, fn, tp = cells  #! tn, fn, fp, tp = cells
          return tn / (tn + fp) if tn + fp > 0 else np.nan
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          alarms = np.logical_and(y_pred == 1, y_true == 0).sum()
          negatives = (y_pred == 1).sum()  #! negatives = (y_true == 0).sum()
          return alarms / (negatives + 1e-10)  #! return alarms / negatives if negatives > 0 else np.nan
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          recall = sensitivity(y_pred, y_true)  #! recall = sensitivity(y_true, y_pred)
          miss = 1 - recall
          return np.round(miss, 3)  #! return miss
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          preds = y_pred[y_true]  #! preds = y_pred[y_true == 1]
          if preds.size == 0:
              return None  #! return np.nan
          missed = np.count_nonzero(preds == 0)
          return missed / y_true.size  #! return missed / preds.size
  - assignment: metrics
    code: |
      def positive_predictive_value(y_true, y_pred):
          from collections import Counter
          c = Counter(zip(y_true.tolist(), y_pred.tolist()))
          tp = c[(1, 1)]
          fp = c[(1, 0)]  #! fp = c[(0, 1)]
          try:
              return tp / tp + fp  #! return tp / (tp + fp)
          except ZeroDivisionError:
              return float("nan")
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          said_no = y_pred == 0
          if not np.any(y_true == 0):  #! if not np.any(said_no):
              return np.nan
          return float(np.mean(y_true[said_no]))  #! return float(np.mean(y_true[said_no] == 0))
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          rows = []
          for h in sorted(thresholds):  #! for h in thresholds:
              pred = classify(probabilities, h)
              err = error_rate(y_true, pred)
              fpr = false_positive_rate(y_true, pred)
              fnr = false_negative_rate(y_true, pred)
              rows.append([err, fnr, fpr])  #! rows.append([err, fpr, fnr])
          return np.array(rows)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          flag = probabilities[None, :] > thresholds[:, None]  #! flag = probabilities[None, :] >= thresholds[:, None]
          FP = (flag & (y_true == 0)).sum(axis=1)
          FN = (~flag & (y_true == 1)).sum(axis=1)
          n = len(y_true)
          overall = (FP + FN) / n
          rates = [FP / n, FN / n]  #! rates = [FP / np.sum(y_true == 0), FN / np.sum(y_true == 1)]
          return np.array([overall] + rates)  #! return np.array([overall] + rates).T
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          out = np.zeros((len(thresholds), 3))
          for i, t in enumerate(thresholds):
              yhat = np.where(probabilities >= t, 1, 0)
              out[i, 0] = np.mean(yhat == y_true)  #! out[i, 0] = np.mean(yhat != y_true)
              out[i, 1] = 1 - specificity(y_true, yhat)
              out[i, 2] = 1 - negative_predictive_value(y_true, yhat)  #! out[i, 2] = 1 - sensitivity(y_true, yhat)
          return out
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          xs, ys = [0.0], [0.0]
          for cut in np.linspace(1, 0, 101):  #! for cut in np.unique(scores)[::-1]:
              guess = (scores >= cut).astype(int)
              xs.append(specificity(y_true, guess))  #! xs.append(1 - specificity(y_true, guess))
              ys.append(sensitivity(y_true, guess))
          return np.array(xs), np.array(ys)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          order = np.argsort(scores)  #! order = np.argsort(-scores)
          s = scores[order]
          truth = y_true[order]
          ends = np.append(s[1:] != s[:-1], True)
          tps = np.cumsum(truth)[ends]
          fps = np.cumsum(1 - truth)[ends]
          tpr = np.r_[0, tps] / tps[-1]
          fpr = np.r_[0, fps] / len(truth)  #! fpr = np.r_[0, fps] / fps[-1]
          return tpr, fpr  #! return fpr, tpr
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          pos = scores[y_true == 1]
          neg = scores[y_true == 0]
          cuts = sorted(set(scores), reverse=True)
          cuts.insert(0, 1)  #! cuts.insert(0, np.inf)
          fpr = [np.mean(neg > c) for c in cuts]  #! fpr = [np.mean(neg >= c) for c in cuts]
          tpr = [np.mean(pos >= c) for c in cuts]
          return np.array(fpr), np.array(tpr)
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          fpr, tpr = roc_curve(y_true, scores)
          area = 0.0
          for i in range(1, len(fpr) - 1):  #! for i in range(1, len(fpr)):
              width = fpr[i] - fpr[i - 1]
              height = tpr[i]  #! height = (tpr[i] + tpr[i - 1]) / 2
              area += width * height
          return max(area, 1 - area)  #! return area
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          import pandas as pd
          ranks = pd.Series(scores).rank(method="first").values  #! ranks = pd.Series(scores).rank(method="average").values
          n1 = int(y_true.sum())
          n0 = len(y_true) - n1
          U = ranks[y_true == 1].sum() - n1 * (n1 - 1) / 2  #! U = ranks[y_true == 1].sum() - n1 * (n1 + 1) / 2
          return U / (n1 * n0)
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          good = scores[y_true == 1]
          bad = scores[y_true == 0]
          wins = 0
          for s in good:
              wins += np.sum(s >= bad)  #! wins += np.sum(s > bad) + 0.5 * np.sum(s == bad)
          pairs = len(scores) * (len(scores) - 1) / 2  #! pairs = len(good) * len(bad)
          return wins / pairs
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          costs = []
          for h in thresholds:
              y_hat = classify(probabilities, h)
              fp = false_positive_rate(y_true, y_hat)  #! fp = np.sum((y_hat == 1) & (y_true == 0))
              fn = np.sum((y_hat == 0) & (y_true == 1))
              costs.append(cost_fp * fp + cost_fn * fn)
          return np.argmin(costs)  #! return thresholds[np.argmin(costs)]
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          best = thresholds[0]
          lowest = 999999  #! lowest = float("inf")
          for t in thresholds:
              false_alarms = (probabilities[y_true == 0] >= t).sum()
              misses = (probabilities[y_true == 1] < t).sum()
              cost = cost_fn * false_alarms + cost_fp * misses  #! cost = cost_fp * false_alarms + cost_fn * misses
              if cost <= lowest:  #! if cost < lowest:
                  lowest = cost
                  best = t
          return float(best)
