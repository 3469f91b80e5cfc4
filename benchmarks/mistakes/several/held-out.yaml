# As tuning.yaml, in other outlines. The search has not been tuned on these.
format: 1
functions:
  - assignment: lda
    code: |
      def class_variances(x, y):
          labels = list(dict.fromkeys(y))  #! labels = sorted(set(y))
          groups = [x[y == lab] for lab in labels]
          centred = [g - g.mean() for g in groups]
          squares = [np.sum(d * 2) for d in centred]  #! squares = [np.sum(d ** 2) for d in centred]
          dof = [len(g) for g in groups]  #! dof = [len(g) - 1 for g in groups]
          return np.array(squares) / np.array(dof)
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          priors = class_priors(y)
          means = class_means(x, y)
          var = np.var(x, ddof=1)  #! var = pooled_variance(x, y)
          delta = discriminant_scores(x_new, means, var, priors)
          best = np.argmax(delta, axis=1)
          return best + 1  #! return np.unique(y)[best]
  - assignment: lda
    code: |
      def class_means(x, y):
          labels = np.unique(y)
          result = []
          for lab in labels:
              s = 0
              count = 0
              for i in range(1, len(x)):  #! for i in range(len(x)):
                  if y[i] == lab:
                      s += x[i]
                      count += 1
              result.append(s / len(x))  #! result.append(s / count)
          return np.array(result)
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          labels = np.unique(y)
          m = class_means(x, y)
          v = pooled_variance(x, y)
          p = class_priors(y)
          table = discriminant_scores(x, m, v, p)  #! table = discriminant_scores(x_new, m, v, p)
          winners = table.argmax(axis=0)  #! winners = table.argmax(axis=1)
          return np.array([y[w] for w in winners])  #! return np.array([labels[w] for w in winners])
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          centre = np.mean(means)
          gap = abs(means[0] - means[1])  #! gap = means[0] - means[1]
          prior_odds = priors[0] / priors[1]
          correction = np.sqrt(variance) * np.log(prior_odds) / gap  #! correction = variance * np.log(prior_odds) / gap
          h = centre - correction
          return float(h)
  - assignment: lda
    code: |
      def posterior(scores):
          biggest = scores.max()  #! biggest = scores.max(axis=1, keepdims=True)
          shifted = scores - biggest
          e = np.exp(shifted)
          totals = e.sum(axis=1)  #! totals = e.sum(axis=1, keepdims=True)
          return e / totals
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          columns = []
          for mu, pi in zip(means, priors):
              distance = (x - mu) ** 2
              score = -distance / (2 * np.sqrt(variance))  #! score = -distance / (2 * variance)
              score = score + np.log(pi)
              columns.append(score)
          return np.array(columns)  #! return np.array(columns).T
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          f = np.array(densities, dtype=float)
          joint = f + priors  #! joint = f * priors
          marginal = joint.sum(axis=0, keepdims=True)  #! marginal = joint.sum(axis=1, keepdims=True)
          probs = joint / marginal
          return probs
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          scores = np.zeros((len(x), len(means)))
          for k in range(len(means)):
              slope = means[k] / variance ** 2  #! slope = means[k] / variance
              offset = means[k] ** 2 / (2 * variance)
              scores[:, k] = slope * x - offset + priors[k]  #! scores[:, k] = slope * x - offset + np.log(priors[k])
          return scores
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          a = means[0] / variance
          b = means[1] / variance
          c1 = np.log(priors[0]) - means[0] ** 2 / (2 * variance)
          c2 = np.log(priors[0]) - means[1] ** 2 / (2 * variance)  #! c2 = np.log(priors[1]) - means[1] ** 2 / (2 * variance)
          h = (c1 - c2) / (a - b)  #! h = (c2 - c1) / (a - b)
          return h
  - assignment: lda
    code: |
      def class_variances(x, y):
          K = len(np.unique(y))
          answer = []
          for k in range(K):
              members = x[y == k + 1]  #! members = x[y == np.unique(y)[k]]
              spread = np.std(members, ddof=1)  #! spread = np.var(members, ddof=1)
              answer.append(spread)
          return np.array(answer)
  - assignment: lda
    code: |
      def class_priors(y):
          labels = np.unique(y)
          n = len(labels)  #! n = len(y)
          pi = np.zeros(len(labels))
          for k in range(len(labels)):
              n_k = np.sum(y == k)  #! n_k = np.sum(y == labels[k])
              pi[k] = n_k / n
          return pi
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          residuals = np.zeros_like(y)  #! residuals = np.zeros(len(y))
          for i in range(len(y)):
              if y[i] == 1:
                  residuals[i] = np.sqrt(-2 * np.log(p[i]))
              else:
                  d = -2 * np.log(p[i])  #! d = -2 * np.log(1 - p[i])
                  residuals[i] = np.sqrt(d)  #! residuals[i] = -np.sqrt(d)
          return residuals
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          D = np.insert(X.astype(float), 0, 1, axis=1)
          p = predict_probability(beta, X)
          w = p * 1 - p  #! w = p * (1 - p)
          WD = D * w  #! WD = D * w[:, None]
          return D.T @ WD
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          total = 0.0
          for row, outcome in zip(X, y):
              eta = np.dot(row, beta[1:])  #! eta = beta[0] + np.dot(row, beta[1:])
              softplus = np.log(1 + np.exp(eta))  #! softplus = np.logaddexp(0, eta)
              total += outcome * eta - softplus
          return total
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          eta = beta[0] + X @ beta[1:]
          fitted = sigmoid(-eta)  #! fitted = sigmoid(eta)
          resid = y - fitted
          first = resid.mean()  #! first = resid.sum()
          rest = [np.sum(resid * X[j]) for j in range(X.shape[1])]  #! rest = [np.sum(resid * X[:, j]) for j in range(X.shape[1])]
          return np.array([first] + rest)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          D = np.column_stack([np.ones(len(X)), X])
          eta = D @ beta
          log_p = -np.logaddexp(0, -eta)
          log_q = -np.logaddexp(1, eta)  #! log_q = -np.logaddexp(0, eta)
          terms = np.where(y == 1, log_q, log_p)  #! terms = np.where(y == 1, log_p, log_q)
          return float(terms.sum())
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          p = predict_probability(beta, X)
          g = np.zeros(len(beta))
          for i in range(len(y)):
              r = y[i] - p[i]
              g[0] = r  #! g[0] += r
              for j in range(1, X.shape[1]):  #! for j in range(1, X.shape[1] + 1):
                  g[j] += r * X[i, j - 1]
          return g
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          import math
          info = fisher_information(beta, X)
          variances = 1 / np.diag(info)  #! variances = np.diag(np.linalg.inv(info))
          se = np.sqrt(variances)
          z = beta / se
          p_values = [math.erfc(v / math.sqrt(2)) for v in z]  #! p_values = [math.erfc(abs(v) / math.sqrt(2)) for v in z]
          return se, z, np.array(p_values)
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          x_bar = X.mean()  #! x_bar = X.mean(axis=0)
          y_bar = y.mean()
          Xc = X - x_bar
          slopes = np.linalg.solve(Xc.T @ Xc, Xc.T @ (y - y_bar))
          intercept = y_bar + np.sum(x_bar * slopes)  #! intercept = y_bar - np.sum(x_bar * slopes)
          return np.concatenate([[intercept], slopes])
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          import pandas as pd
          names = np.intersect1d(y_true, y_pred)  #! names = np.union1d(y_true, y_pred)
          table = pd.crosstab(y_pred, y_true)
          table = table.reindex(index=names, columns=names)  #! table = table.reindex(index=names, columns=names, fill_value=0)
          return table.to_numpy()
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          labels = sorted(set(y_true))  #! labels = sorted(set(y_true) | set(y_pred))
          position = {label: i for i, label in enumerate(labels)}
          M = np.zeros((len(labels), len(labels)), dtype=int)
          for t, p in zip(y_true, y_pred):
              M[position[t], position[p]] += 1  #! M[position[p], position[t]] += 1
          return M
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          cuts = np.unique(scores)  #! cuts = np.unique(scores)[::-1]
          fpr = [0.0]
          tpr = [0.0]
          for h in cuts:
              pred = (scores >= h).astype(int)
              fpr.append(false_positive_rate(y_true, pred))
              tpr.append(positive_predictive_value(y_true, pred))  #! tpr.append(sensitivity(y_true, pred))
          return np.array(fpr), np.array(tpr)
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          alarms = [p for t, p in zip(y_true, y_pred) if t == 1]  #! alarms = [p for t, p in zip(y_true, y_pred) if t == 0]
          if len(alarms) == 0:
              return np.nan
          fp = sum(alarms)
          return fp / len(y_true)  #! return fp / len(alarms)
  - assignment: metrics
    code: |
      def positive_predictive_value(y_true, y_pred):
          flagged = y_true[y_pred]  #! flagged = y_true[y_pred == 1]
          if flagged.size == 0:
              return None  #! return np.nan
          hits = np.count_nonzero(flagged)
          return hits / flagged.size
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          predictions = [classify(probabilities, h) for h in thresholds]
          errors = [np.mean(p != y_true) for p in predictions]
          false_alarms = [specificity(y_true, p) for p in predictions]  #! false_alarms = [1 - specificity(y_true, p) for p in predictions]
          misses = [1 - sensitivity(y_true, p) for p in predictions]
          return np.array([errors, false_alarms, misses])  #! return np.column_stack([errors, false_alarms, misses])
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          fn = np.sum(y_true == 1 & (y_pred == 0))  #! fn = np.sum((y_true == 1) & (y_pred == 0))
          tp = np.sum((y_true == 1) & (y_pred == 1))
          tn = np.sum((y_true == 0) & (y_pred == 0))
          denominator = fn + tn  #! denominator = fn + tp
          if denominator == 0:
              return np.nan
          return fn / denominator
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          tp = np.sum((y_true == 1) & (y_pred == 1))
          fn = np.sum((y_true == 0) & (y_pred == 1))  #! fn = np.sum((y_true == 1) & (y_pred == 0))
          if tp + fn == 0:
              return 0.0  #! return np.nan
          return tp / (tp + fn)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          out = np.zeros((len(thresholds), 3))
          n_pos = np.sum(y_true == 1)
          n_neg = np.sum(y_true == 0)
          for t, cut in enumerate(thresholds):
              flagged = probabilities > cut  #! flagged = probabilities >= cut
              fp = np.sum(flagged & (y_true == 0))
              fn = np.sum(~flagged & (y_true == 1))
              out[t, 0] = fp + fn / len(y_true)  #! out[t, 0] = (fp + fn) / len(y_true)
              out[t, 1] = fp / n_neg if n_neg else np.nan
              out[t, 2] = fn / n_neg if n_pos else np.nan  #! out[t, 2] = fn / n_pos if n_pos else np.nan
          return out
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          costs = np.zeros(len(thresholds), dtype=int)  #! costs = np.zeros(len(thresholds))
          for i in range(len(thresholds)):
              guess = classify(probabilities, thresholds[i])
              n_fp = sum(g == 1 and t == 0 for g, t in zip(guess, y_true))
              n_fn = sum(g == 0 and t == 0 for g, t in zip(guess, y_true))  #! n_fn = sum(g == 0 and t == 1 for g, t in zip(guess, y_true))
              costs[i] = cost_fp * n_fp + cost_fn * n_fn
          return thresholds[np.argmax(costs)]  #! return thresholds[np.argmin(costs)]
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          fpr, tpr = roc_curve(y_true, scores)
          area = 0.0
          for i in range(1, len(fpr) - 1):  #! for i in range(1, len(fpr)):
              width = fpr[i - 1] - fpr[i]  #! width = fpr[i] - fpr[i - 1]
              height = tpr[i]  #! height = (tpr[i] + tpr[i - 1]) / 2
              area += width * height
          return area
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          import pandas as pd
          ranks = pd.Series(scores).rank(method="first").to_numpy()  #! ranks = pd.Series(scores).rank(method="average").to_numpy()
          n1 = int(np.sum(y_true == 1))
          n0 = int(np.sum(y_true == 0))
          rank_sum = ranks[y_true == 1].sum()
          U = rank_sum - n1 * (n1 - 1) / 2  #! U = rank_sum - n1 * (n1 + 1) / 2
          area = U / (n1 * n0)
          return max(area, 1 - area)  #! return area
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          n = len(y_true)
          wrong = 0
          for i in range(n - 1):  #! for i in range(n):
              if y_true[i] != y_pred[i]:
                  wrong += 1
          rate = 100 * wrong / n  #! rate = wrong / n
          return rate
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          caught = 0
          positives = 0
          for truth, guess in zip(y_true, y_pred):
              if truth == 1:
                  positives += 1
              if truth == guess:  #! if truth == 1 and guess == 1:
                  caught += 1
          if caught == 0:  #! if positives == 0:
              return float("nan")
          return caught / positives
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          rates = np.array(threshold_errors(y_true, probabilities, thresholds))
          n_neg = np.sum(y_true == 0)
          n_pos = np.sum(y_true == 1)
          false_pos = rates[:, 1]  #! false_pos = np.round(rates[:, 1] * n_neg)
          false_neg = np.round(rates[:, 2] * n_pos)
          totals = cost_fp * false_pos + cost_fn * false_neg
          where = np.argmin(totals)
          return totals[where]  #! return thresholds[where]
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          levels = np.linspace(1, 0, 101)  #! levels = sorted(set(scores), reverse=True)
          pos = scores[y_true == 1]
          neg = scores[y_true == 0]
          tpr = [0] + [np.mean(pos >= t) for t in levels]
          fpr = [0] + [np.sum(neg >= t) / len(scores) for t in levels]  #! fpr = [0] + [np.sum(neg >= t) / len(neg) for t in levels]
          return np.array(tpr), np.array(fpr)  #! return np.array(fpr), np.array(tpr)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          inverse = 1 / covariance  #! inverse = np.linalg.inv(covariance)
          const = np.sqrt(2 * np.pi * np.linalg.det(covariance))  #! const = np.sqrt((2 * np.pi) ** p * np.linalg.det(covariance))
          out = np.zeros(n)
          for i in range(n):
              d = X[i] - mean
              out[i] = np.exp(-0.5 * d @ inverse @ d) / const
          return out
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          pis = np.array([np.mean(y == c) for c in np.unique(y)])
          mus = class_mean_vectors(X, y)
          sigma = class_covariances(X, y).mean(axis=0)  #! sigma = pooled_covariance(X, y)
          scores = lda_scores(X_new, mus, sigma, pis)
          probs = []
          for s in scores:
              e = np.exp(s - s.max()) * pis  #! e = np.exp(s - s.max())
              probs.append(e / e.sum())
          return np.array(probs)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          S = pooled_covariance(X, y)
          grand = X.mean(axis=0)
          B = np.zeros_like(S)
          for c in np.unique(y):
              Xc = X[y == c]
              d = Xc.mean(axis=0) - grand
              B += np.outer(d, d)  #! B += len(Xc) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.solve(S, B))
          a = vectors[np.argmax(values.real)].real  #! a = vectors[:, np.argmax(values.real)].real
          return a / np.sqrt(a @ S @ a)
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          S_inv = np.linalg.inv(covariance)
          K = len(priors)
          delta = np.zeros((X.shape[0], K))
          for k in range(K):
              w = covariance @ means[k]  #! w = S_inv @ means[k]
              b = -means[k] @ S_inv @ means[k] + np.log(priors[k])  #! b = -means[k] @ S_inv @ means[k] / 2 + np.log(priors[k])
              delta[:, k] = X @ w + b
          return delta
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          covs = []
          for c in np.unique(y):
              Xc = X[y == c]
              centred = Xc - Xc.mean()  #! centred = Xc - Xc.mean(axis=0)
              W = centred.T @ centred
              covs.append(W / len(Xc))  #! covs.append(W / (len(Xc) - 1))
          return np.array(covs)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          _, counts = np.unique(y, return_counts=True)
          priors = np.ones(len(counts)) / len(counts)  #! priors = counts / len(y)
          means = class_mean_vectors(X, y)
          S = pooled_covariance(X, y)
          delta = lda_scores(X_new, means, S, priors)
          expo = np.exp(delta)  #! expo = np.exp(delta - delta.max(axis=1, keepdims=True))
          return expo / expo.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = len(mean)
          precision = np.linalg.inv(covariance)
          log_det = np.linalg.slogdet(covariance)[0]  #! log_det = np.linalg.slogdet(covariance)[1]
          distances = np.array([(x - mean) @ precision @ x for x in X])  #! distances = np.array([(x - mean) @ precision @ (x - mean) for x in X])
          log_f = -0.5 * (distances + log_det + p * np.log(2 * np.pi))
          return np.exp(log_f)
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          p = X.shape[1]
          labels = range(len(np.unique(y)))  #! labels = np.unique(y)
          blocks = [X[y == label] for label in labels]
          matrices = [np.cov(b, ddof=1) for b in blocks]  #! matrices = [np.cov(b, rowvar=False, ddof=1) for b in blocks]
          stacked = np.array(matrices)
          return stacked.reshape(len(blocks), p, p)
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          S_k = class_covariances(X, y)
          pooled = np.zeros((p, p))
          for k, c in enumerate(classes):
              n_k = len(y == c)  #! n_k = np.sum(y == c)
              pooled += (n_k - 1) * S_k[k]
          return pooled / (n - p)  #! return pooled / (n - len(classes))
