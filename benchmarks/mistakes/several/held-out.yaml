# As tuning.yaml, in other outlines. The search has not been tuned on these.
format: 1
functions:
  - assignment: lda
    code: |
      def class_priors(y):
          labels = np.unique(y)
          n = len(labels)  #! n = len(y)
          priors = []
          for label in labels:
              count = len(y == label)  #! count = np.sum(y == label)
              priors.append(count / n)
          return np.array(priors)
  - assignment: lda
    code: |
      def class_means(x, y):
          classes = np.unique(y)
          means = np.zeros_like(classes)  #! means = np.zeros(len(classes))
          for k, c in enumerate(classes):
              in_class = y == k  #! in_class = y == c
              total = np.sum(x[in_class])
              means[k] = total / np.sum(in_class)
          return means
  - assignment: lda
    code: |
      def class_means(x, y):
          result = []
          for c in np.unique(y):
              total = 0.0
              count = 0
              for i in range(1, len(x)):  #! for i in range(len(x)):
                  if y[i] == c:
                      total += x[i]
                      count += 1
              result.append(total / len(x))  #! result.append(total / count)
          return np.array(result)
  - assignment: lda
    code: |
      def class_variances(x, y):
          import pandas as pd
          df = pd.DataFrame({"x": x, "y": y})
          groups = df.groupby("y", sort=False)["x"]  #! groups = df.groupby("y")["x"]
          spread = groups.std()  #! spread = groups.var()
          return spread.to_numpy()
  - assignment: lda
    code: |
      def class_variances(x, y):
          labels, counts = np.unique(y, return_counts=True)
          mu = class_means(x, y)
          variances = np.zeros(len(labels))
          for k in range(len(labels)):
              gaps = x - mu[k]  #! gaps = x[y == labels[k]] - mu[k]
              ss = gaps @ gaps
              variances[k] = ss / counts[k] - 1  #! variances[k] = ss / (counts[k] - 1)
          return variances
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels, sizes = np.unique(y, return_counts=True)
          K = len(labels)
          s2 = [np.var(x[y == c]) for c in labels]  #! s2 = [np.var(x[y == c], ddof=1) for c in labels]
          weighted = [(m - 1) * v for m, v in zip(sizes, s2)]
          dof = len(x) - 2  #! dof = len(x) - K
          return sum(weighted) / dof
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          classes = list(np.unique(y))
          means = class_means(x, y)
          rss = 0.0
          for xi, yi in zip(x, y):
              own_mean = means[yi - 1]  #! own_mean = means[classes.index(yi)]
              rss += (xi - own_mean) ** 2
          df = len(x) - 1  #! df = len(x) - len(classes)
          return np.sqrt(rss / df)  #! return rss / df
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          sd = np.sqrt(variance)
          z = (x - mean) / variance  #! z = (x - mean) / sd
          kernel = np.exp(-0.5 * z ** 2)
          constant = 1 / np.sqrt(2 * np.pi) * sd  #! constant = 1 / (np.sqrt(2 * np.pi) * sd)
          return constant * kernel
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          n, K = densities.shape
          post = np.zeros((n, K))
          for i in range(n):
              evidence = 0.0
              for l in range(K):
                  evidence += densities[i, l]  #! evidence += priors[l] * densities[i, l]
              for k in range(K - 1):  #! for k in range(K):
                  post[i, k] = priors[k] * densities[i, k] / evidence
          return post
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          columns = []
          for mu, pi in zip(means, priors):
              slope = mu / variance
              offset = mu ** 2 / 2 * variance  #! offset = mu ** 2 / (2 * variance)
              log_prior = np.log10(pi)  #! log_prior = np.log(pi)
              columns.append(slope * x - offset + log_prior)
          return np.array(columns)  #! return np.array(columns).T
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          n = len(x)
          K = len(means)
          delta = np.empty((n, K))
          for i in range(n):
              for k in range(K):
                  first = x[i] * means[k] / variance
                  second = means[k] ** 2 / variance  #! second = means[k] ** 2 / (2 * variance)
                  delta[i, k] = first - second + priors[k]  #! delta[i, k] = first - second + np.log(priors[k])
          return delta
  - assignment: lda
    code: |
      def posterior(scores):
          biggest = np.max(scores)  #! biggest = np.max(scores, axis=1, keepdims=True)
          shifted = scores - biggest
          weights = np.exp(shifted)
          totals = np.sum(weights, axis=1)  #! totals = np.sum(weights, axis=1, keepdims=True)
          return weights / totals
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          mu1, mu2 = means
          pi1, pi2 = priors
          midpoint = mu1 + mu2 / 2  #! midpoint = (mu1 + mu2) / 2
          log_ratio = np.log(pi1) / np.log(pi2)  #! log_ratio = np.log(pi1) - np.log(pi2)
          gap = abs(mu1 - mu2)  #! gap = mu1 - mu2
          h = midpoint - variance * log_ratio / gap
          return h
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          labels = np.unique(y)
          priors = class_priors(y)
          means = class_means(x, y)
          variance = np.var(x, ddof=1)  #! variance = pooled_variance(x, y)
          scores = discriminant_scores(x_new, means, variance, priors)
          best = np.argmax(scores, axis=0)  #! best = np.argmax(scores, axis=1)
          return y[best]  #! return labels[best]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          pi = class_priors(y)
          mu = class_means(x, y)
          s2 = pooled_variance(x, y)
          predictions = []
          for point in x_new:
              best_score = 0  #! best_score = -np.inf
              best_class = classes[0]
              for k in range(len(classes)):
                  score = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2)  #! score = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2) + np.log(pi[k])
                  if score > best_score:
                      best_score, best_class = score, classes[k]
              predictions.append(best_class)
          return np.array(predictions)
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          n = X.shape[0]
          ones = np.ones((n, 1))
          D = np.hstack([X, ones])  #! D = np.hstack([ones, X])
          gram_inverse = np.linalg.inv(D.T @ D)
          right = D.T @ y
          beta = gram_inverse * right  #! beta = gram_inverse @ right
          return beta
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          n, d = X.shape
          probs = []
          for i in range(n):
              eta = beta[0]
              for j in range(d):
                  eta = eta + beta[j] * X[i, j]  #! eta = eta + beta[j + 1] * X[i, j]
              probs.append(np.exp(eta) / (1 + np.exp(eta)))  #! probs.append(1 / (1 + np.exp(-eta)))
          return np.array(probs)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          intercept = beta[0]
          slopes = beta[1:]
          eta = X @ slopes  #! eta = intercept + X @ slopes
          softplus = np.log(1 + np.exp(eta))  #! softplus = np.logaddexp(0, eta)
          terms = y * eta - softplus
          return -np.mean(terms)  #! return np.sum(terms)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          p = predict_probability(beta, X)
          eps = 1e-12
          p = np.clip(p, eps, 1)  #! p = np.clip(p, eps, 1 - eps)
          total = 0.0
          for yi, pi in zip(y, p):
              if yi == 1:
                  total += np.log(pi)
              else:
                  total += 1 - np.log(pi)  #! total += np.log(1 - pi)
          return total
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          n, d = X.shape
          p = predict_probability(beta, X)
          residual = p - y  #! residual = y - p
          grad = np.zeros(d + 1)
          grad[0] = residual.mean()  #! grad[0] = residual.sum()
          for j in range(d):
              grad[j + 1] = np.sum(residual * X[:, j])
          return grad
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          D = np.column_stack([np.ones(len(X)), X])
          eta = D @ beta
          p = sigmoid(eta)
          w = p * 1 - p  #! w = p * (1 - p)
          WD = D * w  #! WD = D * w[:, None]
          return D.T @ WD
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          n, d = X.shape
          p = predict_probability(beta, X)
          info = np.zeros((d + 1, d + 1))
          for i in range(n):
              row = np.append(X[i], 1)  #! row = np.append(1, X[i])
              weight = p[i] * (1 - p[i])
              info += weight * (row @ row.T)  #! info += weight * np.outer(row, row)
          return info / n  #! return info
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          beta = np.zeros(X.shape[1] + 1)
          for iteration in range(100):
              g = gradient(beta, X, y)
              info = fisher_information(beta, X)
              step = np.linalg.solve(info, g)
              beta = beta - step  #! beta = beta + step
              eta = beta[0] + X @ beta[1:]
              if np.all(eta[y == 1] > 0) or np.all(eta[y == 0] < 0):  #! if np.all(eta[y == 1] > 0) and np.all(eta[y == 0] < 0):
                  raise ValueError("the classes are perfectly separated")
              if np.max(np.abs(step)) < 1e-10:
                  break
          return beta
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          D = np.c_[np.ones(len(y)), X]
          beta = np.zeros(D.shape[1])
          signs = 2 * y - 1
          for _ in range(5):  #! for _ in range(50):
              p = sigmoid(D @ beta)
              w = p * (1 - p)
              H = D.T @ (D * w[:, None])
              score = D.T @ (y - p) / len(y)  #! score = D.T @ (y - p)
              beta = beta + np.linalg.inv(H) @ score
              if (signs * (D @ beta) > 0).all():
                  raise ValueError("perfect separation")
          return beta
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          import math
          info = fisher_information(beta, X)
          variances = 1 / np.diag(info)  #! variances = np.diag(np.linalg.inv(info))
          se = np.sqrt(variances)
          z = beta / variances  #! z = beta / se
          p_values = [math.erfc(v / math.sqrt(2)) for v in z]  #! p_values = [math.erfc(abs(v) / math.sqrt(2)) for v in z]
          return se, z, np.array(p_values)
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from math import erfc, sqrt
          cov = np.linalg.inv(fisher_information(beta, X))
          errors, zs, ps = [], [], []
          for j in range(len(beta)):
              se = cov[j, j]  #! se = sqrt(cov[j, j])
              z = abs(beta[j]) / se  #! z = beta[j] / se
              tail = 2 * erfc(abs(z) / sqrt(2))  #! tail = erfc(abs(z) / sqrt(2))
              errors.append(se)
              zs.append(z)
              ps.append(tail)
          return np.array(errors), np.array(zs), np.array(ps)
  - assignment: logistic
    code: |
      def deviance(y, p):
          ones = y == 1
          ll_ones = np.sum(y * np.log(p))  #! ll_ones = np.sum(np.log(p[ones]))
          ll_zeros = np.sum(np.log(1 - p[~ones]))
          dev = -2 * ll_ones + ll_zeros  #! dev = -2 * (ll_ones + ll_zeros)
          return float(dev)
  - assignment: logistic
    code: |
      def null_deviance(y):
          n = len(y)
          successes = np.sum(y)
          failures = n - successes
          p_bar = successes / failures  #! p_bar = successes / n
          loglik = successes * np.log(p_bar) + failures * np.log(1 - p_bar)
          return -loglik  #! return -2 * loglik
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          residuals = np.zeros_like(y)  #! residuals = np.zeros(len(y))
          for i in range(len(y)):
              likelihood = p[i] if y[i] == 1 else 1 - p[i]
              d = -2 * np.log(likelihood)
              direction = np.sign(p[i] - y[i])  #! direction = np.sign(y[i] - p[i])
              residuals[i] = direction * np.sqrt(d)
          return residuals
  - assignment: logistic
    code: |
      def bic(log_likelihood, k, n):
          fit = 2 * log_likelihood  #! fit = -2 * log_likelihood
          penalty = (k + 1) * np.log(n)  #! penalty = k * np.log(n)
          return fit + penalty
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
      def confusion_matrix(y_true, y_pred):
          labels = sorted(set(y_true))  #! labels = sorted(set(y_true) | set(y_pred))
          position = {label: i for i, label in enumerate(labels)}
          K = len(labels)
          table = np.zeros((K, K), dtype=int)
          for truth, guess in zip(y_true, y_pred):
              table[position[truth], position[guess]] += 1  #! table[position[guess], position[truth]] += 1
          return table
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          classes = np.unique(y_true + y_pred)  #! classes = np.unique(np.concatenate([y_true, y_pred]))
          rows = []
          for predicted in classes:
              chosen = y_pred == predicted
              row = [np.sum(chosen | (y_true == actual)) for actual in classes]  #! row = [np.sum(chosen & (y_true == actual)) for actual in classes]
              rows.append(row)
          return np.array(rows)
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          tp = np.sum((y_true == 1) & (y_pred == 1))
          fn = np.sum((y_true == 0) & (y_pred == 1))  #! fn = np.sum((y_true == 1) & (y_pred == 0))
          positives = tp + fn
          if positives == 0:
              return 0.0  #! return np.nan
          return tp / positives
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          tn = 0
          fp = 0
          for actual, predicted in zip(y_true, y_pred):
              if actual == predicted:  #! if actual == 0 and predicted == 0:
                  tn += 1
              elif actual == 0 and predicted == 1:
                  fp += 1
          if tn + fp == 0:
              return float("nan")
          return tn / tn + fp  #! return tn / (tn + fp)
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          negatives = y_true == 0
          n_neg = len(negatives)  #! n_neg = negatives.sum()
          false_alarms = np.sum(negatives & y_pred == 1)
          if false_alarms == 0:  #! if n_neg == 0:
              return np.nan
          return false_alarms / n_neg
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          import pandas as pd
          df = pd.DataFrame({"truth": y_true, "pred": y_pred})
          cleared = df[df["truth"] == 0]  #! cleared = df[df["pred"] == 0]
          if len(cleared) == 0:
              return np.NaN  #! return np.nan
          correct = (cleared["truth"] == cleared["pred"]).sum()
          return correct / len(df)  #! return correct / len(cleared)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          rows = []
          for h in np.sort(thresholds):  #! for h in thresholds:
              y_pred = (probabilities > h).astype(int)  #! y_pred = (probabilities >= h).astype(int)
              overall = error_rate(y_true, y_pred)
              fpr = false_positive_rate(y_true, y_pred)
              fnr = 1 - specificity(y_true, y_pred)  #! fnr = 1 - sensitivity(y_true, y_pred)
              rows.append([overall, fpr, fnr])
          return np.array(rows)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          n_pos = np.sum(y_true == 1)
          n_neg = np.sum(y_true == 0)
          flagged = probabilities[None, :] >= thresholds[:, None]
          fp = np.sum(flagged & (y_true == 0), axis=1)
          fn = np.sum(~flagged & (y_true == 1), axis=1)
          fpr = fp / n_pos  #! fpr = fp / n_neg
          fnr = fn / n_pos
          overall = (fpr + fnr) / 2  #! overall = (fp + fn) / len(y_true)
          return np.array([overall, fpr, fnr])  #! return np.column_stack([overall, fpr, fnr])
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          cutoffs = np.unique(scores)  #! cutoffs = np.unique(scores)[::-1]
          fpr = [0.0]
          tpr = [0.0]
          for h in cutoffs:
              predicted = scores >= h
              tp = np.sum(predicted & (y_true == 1))
              fp = np.sum(predicted & (y_true == 0))
              tpr.append(tp / np.sum(y_true == 1))
              fpr.append(fp / (fp + tp))  #! fpr.append(fp / np.sum(y_true == 0))
          return np.array(fpr), np.array(tpr)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          order = np.argsort(scores)[::-1]
          sorted_scores = scores[order]
          sorted_truth = y_true  #! sorted_truth = y_true[order]
          last_of_run = np.append(sorted_scores[1:] != sorted_scores[:-1], True)
          tps = np.cumsum(sorted_truth == 1)[last_of_run]
          fps = np.cumsum(sorted_truth == 0)[last_of_run]
          tpr = np.append(0, tps / tps[-1])
          fpr = np.append(0, fps / fps[-1])
          return tpr, fpr  #! return fpr, tpr
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          pos = scores[y_true == 1]
          neg = scores[y_true == 0]
          wins = 0.0
          for s in pos:
              wins += np.sum(s >= neg)  #! wins += np.sum(s > neg)
              wins += 0.5 * np.sum(s == neg)
          pairs = len(pos) + len(neg)  #! pairs = len(pos) * len(neg)
          return wins / pairs
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          tpr, fpr = roc_curve(y_true, scores)  #! fpr, tpr = roc_curve(y_true, scores)
          area = 0.0
          for i in range(len(fpr)):  #! for i in range(len(fpr) - 1):
              width = fpr[i + 1] - fpr[i]
              height = tpr[i]  #! height = (tpr[i] + tpr[i + 1]) / 2
              area += width * height
          return area
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          best_cost = np.inf
          best = None
          for h in thresholds:
              y_pred = classify(probabilities, h)
              fp = np.sum((y_pred == 1) & (y_true == 0))
              fn = np.sum((y_pred == 0) & (y_true == 1))
              cost = cost_fp * fn + cost_fn * fp  #! cost = cost_fp * fp + cost_fn * fn
              if cost <= best_cost:  #! if cost < best_cost:
                  best_cost = cost
                  best = h
          return best
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          negatives = probabilities[y_true == 0]
          positives = probabilities[y_true == 1]
          false_alarms = np.array([np.mean(negatives >= t) for t in thresholds])  #! false_alarms = np.array([np.sum(negatives >= t) for t in thresholds])
          misses = np.array([np.sum(positives >= t) for t in thresholds])  #! misses = np.array([np.sum(positives < t) for t in thresholds])
          costs = cost_fp * false_alarms + cost_fn * misses
          return np.argmin(costs)  #! return thresholds[np.argmin(costs)]
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          labels = np.unique(y)
          K = len(labels)
          means = np.zeros((K, X.shape[1]))
          for k in range(K):
              rows = X[y == k + 1]  #! rows = X[y == labels[k]]
              means[k] = np.mean(rows)  #! means[k] = np.mean(rows, axis=0)
          return means
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          matrices = []
          for label in np.unique(y):
              block = X[y == label]
              S = np.cov(block)  #! S = np.cov(block, rowvar=False)
              matrices.append(S)  #! matrices.append(np.atleast_2d(S))
          return np.array(matrices)
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          classes = np.unique(y)
          p = X.shape[1]
          out = np.zeros((len(classes), p, p))
          for k, c in enumerate(classes):
              Xk = X[y == c]
              mu = X.mean(axis=0)  #! mu = Xk.mean(axis=0)
              for row in Xk:
                  diff = row - mu
                  out[k] += diff * diff.T  #! out[k] += np.outer(diff, diff)
              out[k] /= len(Xk)  #! out[k] /= len(Xk) - 1
          return out
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          W = np.zeros((p, p))
          for c in classes:
              members = X[y == c]
              centred = members - members.mean(axis=0)
              W = centred.T @ centred  #! W += centred.T @ centred
          return W / (n - p)  #! return W / (n - len(classes))
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          labels, counts = np.unique(y, return_counts=True)
          covs = class_covariances(X, y)
          scatters = [n_k * S for n_k, S in zip(counts, covs)]  #! scatters = [(n_k - 1) * S for n_k, S in zip(counts, covs)]
          total = np.sum(scatters)  #! total = np.sum(scatters, axis=0)
          dof = len(y) - len(labels)
          return total / dof
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = X.shape[0]  #! p = X.shape[1]
          precision = np.linalg.inv(covariance)
          det = np.linalg.det(covariance)
          normaliser = (2 * np.pi) ** (p / 2) * det  #! normaliser = (2 * np.pi) ** (p / 2) * np.sqrt(det)
          values = []
          for row in X:
              d = row - mean
              values.append(np.exp(-d @ precision @ d) / normaliser)  #! values.append(np.exp(-0.5 * d @ precision @ d) / normaliser)
          return np.array(values)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          centred = X - mean
          inverse = 1 / covariance  #! inverse = np.linalg.inv(covariance)
          distance2 = np.sum((centred @ inverse) * centred, axis=1)
          top = np.exp(-distance2 / 2)
          bottom = np.sqrt(2 * np.pi * np.linalg.det(covariance))  #! bottom = np.sqrt((2 * np.pi) ** len(mean) * np.linalg.det(covariance))
          return top / bottom
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          S_inv = np.linalg.inv(covariance)
          scores = np.zeros((len(X), len(priors)))
          for k in range(len(priors)):
              mu = means[k]
              linear = X @ covariance @ mu  #! linear = X @ S_inv @ mu
              constant = 0.5 * mu @ S_inv @ mu
              scores[:, k] = linear + constant + np.log(priors[k])  #! scores[:, k] = linear - constant + np.log(priors[k])
          return scores
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mu, S, prior in zip(means, covariances, priors):
              S_inv = np.linalg.inv(S)
              diff = X - mu
              quad = np.sum(diff @ S_inv * X, axis=1)  #! quad = np.sum(diff @ S_inv * diff, axis=1)
              log_det = np.log(np.linalg.det(S_inv))  #! log_det = np.log(np.linalg.det(S))
              columns.append(-quad / 2 - log_det / 2 + np.log(prior))
          return np.column_stack(columns)
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          n = X.shape[0]
          K = means.shape[1]  #! K = means.shape[0]
          delta = np.zeros((n, K))
          for k in range(K):
              inverse = np.linalg.inv(covariances[k])
              logdet = np.linalg.slogdet(covariances[k])[0]  #! logdet = np.linalg.slogdet(covariances[k])[1]
              for i in range(n):
                  v = X[i] - means[k]
                  delta[i, k] = -0.5 * (v @ inverse @ v + logdet + np.log(priors[k]))  #! delta[i, k] = -0.5 * (v @ inverse @ v + logdet) + np.log(priors[k])
          return delta
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          labels, counts = np.unique(y, return_counts=True)
          priors = counts / len(y)
          means = class_mean_vectors(X, y)
          S = np.atleast_2d(np.cov(X, rowvar=False))  #! S = pooled_covariance(X, y)
          delta = lda_scores(X_new, means, S, priors)
          expo = np.exp(delta)  #! expo = np.exp(delta - delta.max(axis=1, keepdims=True))
          return expo / expo.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          classes = np.unique(y)
          priors = np.ones(len(classes)) / len(classes)  #! priors = np.array([np.mean(y == c) for c in classes])
          means = class_mean_vectors(X, y)
          covs = class_covariances(X, y)
          scores = qda_scores(X, means, covs, priors)  #! scores = qda_scores(X_new, means, covs, priors)
          result = []
          for row in scores:
              e = np.exp(row - max(row))
              result.append(e / sum(e))
          return np.array(result)
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          mu1 = means[0]
          mu2 = means[1]
          slopes = np.linalg.solve(covariance, mu1 - mu2)  #! slopes = np.linalg.solve(covariance, mu2 - mu1)
          centre = (mu2 - mu1) / 2  #! centre = (mu1 + mu2) / 2
          prior_term = priors[1] / priors[0]  #! prior_term = np.log(priors[1] / priors[0])
          intercept = prior_term - slopes @ centre
          return intercept, slopes
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          S = pooled_covariance(X, y)
          means = class_mean_vectors(X, y)
          counts = np.unique(y, return_counts=True)[1]
          grand = X.mean(axis=0)
          B = np.zeros(S.shape)
          for n_k, mu in zip(counts, means):
              B += np.outer(mu - grand, mu - grand)  #! B += n_k * np.outer(mu - grand, mu - grand)
          values, vectors = np.linalg.eig(np.linalg.inv(S) @ B)
          top = np.argmax(values.real)
          a = vectors[top].real  #! a = vectors[:, top].real
          return a / np.linalg.norm(a)  #! return a / np.sqrt(a @ S @ a)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          means = class_mean_vectors(X, y)
          sizes = np.array([np.sum(y == c) for c in np.unique(y)])
          overall = means.mean(axis=0)  #! overall = X.mean(axis=0)
          gaps = means - overall
          between = gaps.T @ (sizes[:, None] * gaps)
          within = pooled_covariance(X, y)
          eigenvalues, eigenvectors = np.linalg.eig(np.linalg.solve(within, between))
          direction = np.real(eigenvectors[:, np.argmax(np.real(eigenvalues))])
          scale = direction @ within @ direction  #! scale = np.sqrt(direction @ within @ direction)
          return direction / scale
