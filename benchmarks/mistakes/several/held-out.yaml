# As tuning.yaml, in other outlines. The search has not been tuned on these.
format: 1
functions:
  - assignment: lda
    code: |
      def class_means(x, y):
          sums, counts = {}, {}
          for value, label in zip(x, y):
              sums[label] = sums.get(label, 0) + value
              counts[label] = counts.get(label, 1) + 1  #! counts[label] = counts.get(label, 0) + 1
          order = list(sums)  #! order = sorted(sums)
          return np.array([sums[k] / counts[k] for k in order])
  - assignment: lda
    code: |
      def class_variances(x, y):
          labels = np.unique(y)
          result = np.empty(len(labels))
          for i, label in enumerate(labels):
              mask = y == label
              n = len(x)  #! n = mask.sum()
              gaps = x[mask] - x[mask].mean()
              result[i] = np.sum(gaps) ** 2 / (n - 1)  #! result[i] = np.sum(gaps**2) / (n - 1)
          return result
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          variances = class_variances(x, y)
          labels, counts = np.unique(y, return_counts=True)
          weights = counts  #! weights = counts - 1
          top = np.dot(weights, variances)
          bottom = counts.sum() - 1  #! bottom = counts.sum() - len(labels)
          return top / bottom
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          gap = means[1] - means[0]
          squares = means[1] ** 2 - means[0] ** 2
          log_ratio = np.log(priors[1]) - np.log(priors[0])  #! log_ratio = np.log(priors[0]) - np.log(priors[1])
          first = squares / gap  #! first = squares / (2 * gap)
          second = variance * log_ratio / gap
          return first + second
  - assignment: lda
    code: |
      def posterior(scores):
          top = np.max(scores)  #! top = np.max(scores, axis=1, keepdims=True)
          shifted = scores - top
          weights = np.exp(shifted)
          totals = np.sum(weights, axis=0, keepdims=True)  #! totals = np.sum(weights, axis=1, keepdims=True)
          return weights / totals
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          labels = np.unique(y)
          p = X.shape[1]
          out = np.zeros((len(labels), p, p))
          for k in range(len(labels)):
              rows = X[y == labels[k]]
              mu = np.mean(X, axis=0)  #! mu = np.mean(rows, axis=0)
              for row in rows:
                  out[k] += np.dot(row - mu, row - mu)  #! out[k] += np.outer(row - mu, row - mu)
              out[k] /= len(rows)  #! out[k] /= len(rows) - 1
          return out
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          inverse = np.linalg.inv(covariance)
          difference = means[0] - means[1]  #! difference = means[1] - means[0]
          slopes = inverse @ difference
          centre = means[0] + means[1]  #! centre = (means[0] + means[1]) / 2
          intercept = np.log(priors[1] / priors[0]) - slopes @ centre
          return intercept, slopes
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          scores = np.zeros((len(X), len(priors)))
          inverse = np.linalg.inv(covariance)
          for i, x in enumerate(X):
              for k, mu in enumerate(means):
                  linear = x @ covariance @ mu  #! linear = x @ inverse @ mu
                  penalty = mu @ inverse @ mu / 2
                  scores[i, k] = linear - penalty + priors[k]  #! scores[i, k] = linear - penalty + np.log(priors[k])
          return scores
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          n, p = X.shape
          centred = X - mean
          solved = np.linalg.solve(covariance, centred.T).T
          distance = (centred * solved).sum(axis=1)
          log_det = np.linalg.slogdet(covariance)[0]  #! log_det = np.linalg.slogdet(covariance)[1]
          log_constant = n * np.log(2 * np.pi)  #! log_constant = p * np.log(2 * np.pi)
          return np.exp(-0.5 * (distance + log_det + log_constant))
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          ones = np.ones((len(X), 1))
          D = np.hstack([X, ones])  #! D = np.hstack([ones, X])
          gram = D.T @ D
          moments = D.T @ y
          beta = gram @ moments  #! beta = np.linalg.solve(gram, moments)
          return beta
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          import math
          information = fisher_information(beta, X)
          covariance = np.linalg.inv(information)
          errors = np.diag(covariance)  #! errors = np.sqrt(np.diag(covariance))
          z = beta / errors
          p = np.array([math.erfc(v / math.sqrt(2)) for v in z])  #! p = np.array([math.erfc(abs(v) / math.sqrt(2)) for v in z])
          return errors, z, p
  - assignment: logistic
    code: |
      def deviance(y, p):
          total = 0.0
          for outcome, chance in zip(y, p):
              if outcome == 1:
                  total += np.log(chance)
              else:
                  total += 1 - np.log(chance)  #! total += np.log(1 - chance)
          return 2 * total  #! return -2 * total
  - assignment: logistic
    code: |
      def null_deviance(y):
          n = len(y)
          ones = np.sum(y)
          zeros = n - ones
          share = ones / zeros  #! share = ones / n
          fit = ones * np.log(share) + zeros * np.log(1 - share)
          return -fit  #! return -2 * fit
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          likelihood = np.where(y == 1, p, 1 - p)
          squares = -np.log(likelihood)  #! squares = -2 * np.log(likelihood)
          sizes = np.sqrt(squares)
          signs = np.sign(p - y)  #! signs = np.sign(y - p)
          return signs * sizes
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          table = np.zeros((2, 2))
          for truth, guess in zip(y_true, y_pred):
              table[int(truth), int(guess)] += 1
          missed = table[0, 1]  #! missed = table[1, 0]
          caught = table[1, 1]
          if missed + caught == 0:
              return 0  #! return np.nan
          return missed / (missed + caught)
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          tn = np.sum((y_true == 0) & (y_pred == 0))
          fn = np.sum((y_true == 0) & (y_pred == 1))  #! fn = np.sum((y_true == 1) & (y_pred == 0))
          if tn + fn == 0:
              return np.nan
          share = tn / tn + fn  #! share = tn / (tn + fn)
          return share
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          rows = []
          for t in thresholds:
              guess = (probabilities > t).astype(int)  #! guess = (probabilities >= t).astype(int)
              overall = np.mean(guess == y_true)  #! overall = np.mean(guess != y_true)
              fpr = false_positive_rate(y_true, guess)
              fnr = false_negative_rate(guess, y_true)  #! fnr = false_negative_rate(y_true, guess)
              rows.append([overall, fpr, fnr])
          return np.array(rows)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          fpr, tpr = [0.0], [0.0]
          cuts = np.unique(scores)  #! cuts = np.unique(scores)[::-1]
          for cut in cuts:
              flagged = scores >= cut
              tpr.append(np.sum(flagged & (y_true == 1)) / np.sum(y_true == 1))
              fpr.append(np.sum(flagged & (y_true == 0)) / len(y_true))  #! fpr.append(np.sum(flagged & (y_true == 0)) / np.sum(y_true == 0))
          return np.array(fpr), np.array(tpr)
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          best, lowest = None, np.inf
          for t in thresholds:
              flagged = probabilities >= t
              fp = np.sum(flagged & (y_true == 0))
              fn = np.sum(~flagged & (y_true == 1))
              cost = cost_fn * fp + cost_fp * fn  #! cost = cost_fp * fp + cost_fn * fn
              if cost <= lowest:  #! if cost < lowest:
                  best, lowest = t, cost
          return best
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          fpr, tpr = roc_curve(y_true, scores)
          area = 0.0
          for i in range(1, len(fpr) - 1):  #! for i in range(1, len(fpr)):
              width = fpr[i] - fpr[i - 1]
              height = tpr[i]  #! height = (tpr[i] + tpr[i - 1]) / 2
              area += width * height
          return area
