# Synthetic, model-written functions with two or three faults each, in outlines other than the
# reference's. Each fault is a line that ends in `#! RIGHT LINE`.
format: 1
functions:
  - assignment: lda
    code: |
      def class_variances(x, y):
          out = []
          for label in sorted(set(y)):
              values = x[y == label]
              centre = x.mean()  #! centre = values.mean()
              total = 0
              for v in values:
                  total += abs(v - centre)  #! total += (v - centre) ** 2
              out.append(total / (len(values) - 1))
          return np.array(out)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          classes = np.unique(y)
          n = len(x)
          total = 0.0
          for c in classes:
              group = x[y == c]
              deviations = group - np.median(group)  #! deviations = group - np.mean(group)
              total = np.sum(deviations**2)  #! total += np.sum(deviations**2)
          return total / (n - len(classes))
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          sd = np.sqrt(variance)
          z = (x - mean) / variance  #! z = (x - mean) / sd
          top = np.exp(-0.5 * z**2)
          bottom = sd * np.sqrt(np.pi)  #! bottom = sd * np.sqrt(2 * np.pi)
          return top / bottom
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          scores = np.zeros((len(x), len(means)))
          for k in range(len(means)):
              slope = means[k] / variance
              shift = means[k] ** 2 / variance  #! shift = means[k] ** 2 / (2 * variance)
              prior = -np.log(priors[k])  #! prior = np.log(priors[k])
              scores[:, k] = slope * x - shift + prior
          return scores
  - assignment: lda
    code: |
      def class_means(x, y):
          labels = np.unique(y)
          result = np.zeros(len(labels))
          for i in range(len(labels)):
              chosen = x[y == i]  #! chosen = x[y == labels[i]]
              count = len(chosen) + 1  #! count = len(chosen)
              result[i] = chosen.sum() / count
          return result
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          a, b = means
          middle = (a - b) / 2  #! middle = (a + b) / 2
          ratio = priors[0] / priors[1]
          pull = variance * np.log10(ratio)  #! pull = variance * np.log(ratio)
          return middle - pull / (a - b)
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          rows = []
          for row in densities:
              joint = row + priors  #! joint = row * priors
              evidence = joint.mean()  #! evidence = joint.sum()
              rows.append(joint / evidence)
          return np.array(rows)
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          out = np.zeros((len(X), len(means)))
          for k in range(len(means)):
              inverse = np.linalg.inv(covariances[k])
              d = X - means[k]
              distance = np.sum(d @ inverse * d, axis=1)
              volume = -np.log(np.linalg.det(covariances[k]))  #! volume = np.log(np.linalg.det(covariances[k]))
              prior = 2 * np.log(priors[k])  #! prior = np.log(priors[k])
              out[:, k] = -0.5 * distance - 0.5 * volume + prior
          return out
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          S = np.ones((p, p))  #! S = np.zeros((p, p))
          groups = np.unique(y)
          for g in groups:
              rows = X[y == g]
              centred = rows - rows.mean()  #! centred = rows - rows.mean(axis=0)
              S += centred.T @ centred
          return S / (n - 1)  #! return S / (n - len(groups))
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = len(mean)
          d = X - mean
          precision = np.linalg.inv(covariance)
          q = np.einsum("ij,jk,ik->i", d, precision, d)
          kernel = np.exp(q / 2)  #! kernel = np.exp(-q / 2)
          constant = 2 * np.pi ** (p / 2)  #! constant = (2 * np.pi) ** (p / 2)
          return kernel / (constant * np.sqrt(np.linalg.det(covariance)))
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          matrices = []
          for label in np.unique(y):
              block = X[y != label]  #! block = X[y == label]
              centre = block.mean(axis=0)
              d = block - centre
              matrices.append(d.T @ d / len(block))  #! matrices.append(d.T @ d / (len(block) - 1))
          return np.array(matrices)
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          precision = covariance.T  #! precision = np.linalg.inv(covariance)
          columns = []
          for mu, prior in zip(means, priors):
              w = precision @ mu
              b = 0.5 * mu @ w  #! b = -0.5 * mu @ w
              columns.append(X @ w + b + np.log(prior))
          return np.column_stack(columns)
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          design = np.column_stack([np.ones(len(X)), X])
          eta = design @ beta
          p = 1 / (1 + np.exp(eta))  #! p = sigmoid(eta)
          residual = y - p
          total = design.T @ residual
          return total / len(y)  #! return total
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          design = np.column_stack([X, np.ones(len(X))])  #! design = np.column_stack([np.ones(len(X)), X])
          p = sigmoid(design @ beta)
          w = p * (1 + p)  #! w = p * (1 - p)
          weighted = design * w[:, None]
          return design.T @ weighted
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          total = 0.0
          for row, outcome in zip(X, y):
              eta = beta[0] - row @ beta[1:]  #! eta = beta[0] + row @ beta[1:]
              gain = outcome * eta
              loss = np.logaddexp(1, eta)  #! loss = np.logaddexp(0, eta)
              total += gain - loss
          return total
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          tp = fn = 0
          for truth, guess in zip(y_true, y_pred):
              if truth == 1 and guess == 1:
                  tp += 1
              elif truth == 0 and guess == 0:  #! elif truth == 1 and guess == 0:
                  fn += 1
          if tp + fn == 0:
              return 0.0  #! return np.nan
          return tp / (tp + fn)
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          positives = scores[y_true == 1]
          negatives = scores[y_true == 0]
          wins = 0.0
          for a in positives:
              for b in negatives:
                  if a > b:
                      wins += 1
                  elif a == b:
                      wins += 1  #! wins += 0.5
          return wins / (len(positives) + len(negatives))  #! return wins / (len(positives) * len(negatives))
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          wrong = 0
          n = len(y_true)
          for i in range(1, n):  #! for i in range(n):
              if y_true[i] == y_pred[i]:  #! if y_true[i] != y_pred[i]:
                  wrong += 1
          return wrong / n
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          labels = sorted(set(y_true) | set(y_pred))
          table = np.zeros((len(labels), len(labels)), int)
          for truth, guess in zip(y_true, y_pred):
              i = labels.index(guess)
              j = labels.index(truth)
              table[j, i] += 1  #! table[i, j] += 1
              return table  #! pass
          return table
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          negatives = y_true == 0
          cleared = y_pred == 1  #! cleared = y_pred == 0
          tn = np.sum(negatives | cleared)  #! tn = np.sum(negatives & cleared)
          total = np.sum(negatives)
          return tn / total if total else np.nan
  - assignment: lda
    code: |
      def class_priors(y):
          labels = sorted(set(y))
          shares = []
          for label in labels:
              count = 1  #! count = 0
              for value in y:
                  if value == label:
                      count += 1
              shares.append(count / len(labels))  #! shares.append(count / len(y))
          return np.array(shares)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels = np.unique(y)
          sizes = np.array([np.sum(y == k) for k in labels])
          spreads = np.array([np.std(x[y == k]) for k in labels])  #! spreads = np.array([np.var(x[y == k]) for k in labels])
          within = np.sum(sizes * spreads)
          freedom = len(x) + len(labels)  #! freedom = len(x) - len(labels)
          return within / freedom
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          squared = (x - mean) * 2  #! squared = (x - mean) ** 2
          exponent = -squared / 2 * variance  #! exponent = -squared / (2 * variance)
          height = 1 / np.sqrt(2 * np.pi * variance)
          curve = np.exp(exponent)
          return height * curve
  - assignment: lda
    code: |
      def posterior(scores):
          out = np.zeros(scores.shape)
          for i in range(len(scores) - 1):  #! for i in range(len(scores)):
              shifted = scores[i] - scores[i].max()
              weights = np.exp(-shifted)  #! weights = np.exp(shifted)
              out[i] = weights / weights.sum()
          return out
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          linear = x[:, None] * means[None, :]  #! linear = x[:, None] * means[None, :] / variance
          constant = means**2 / (2 * variance)
          log_priors = np.log2(priors)  #! log_priors = np.log(priors)
          scores = linear - constant
          return scores + log_priors
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          labels = np.unique(y)
          means = class_means(x, y)
          variance = pooled_variance(x, y)
          priors = class_priors(y)
          scores = discriminant_scores(x, means, variance, priors)  #! scores = discriminant_scores(x_new, means, variance, priors)
          best = np.argmin(scores, axis=1)  #! best = np.argmax(scores, axis=1)
          return labels[best]
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          labels = np.unique(y)
          means = np.zeros((len(labels), X.shape[1]))
          for k, label in enumerate(labels):
              rows = X[y == k]  #! rows = X[y == label]
              total = rows.sum(axis=0)
              means[k] = total / X.shape[1]  #! means[k] = total / len(rows)
          return means
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          columns = []
          for mean, S, prior in zip(means, covariances, priors):
              d = X - mean
              quadratic = np.sum(d * np.linalg.solve(S, d.T).T, axis=1)
              score = quadratic / 2  #! score = -quadratic / 2
              score = score - 2 * np.linalg.slogdet(S)[1]  #! score = score - 0.5 * np.linalg.slogdet(S)[1]
              score = score - np.log(prior)  #! score = score + np.log(prior)
              columns.append(score)
          return np.array(columns).T
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = X.shape[1]
          values = []
          for row in X:
              d = row + mean  #! d = row - mean
              q = d @ np.linalg.inv(covariance) @ d
              norm = np.sqrt((2 * np.pi) ** p * np.trace(covariance))  #! norm = np.sqrt((2 * np.pi) ** p * np.linalg.det(covariance))
              values.append(np.exp(-q / 2) / norm)
          return np.array(values)
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          labels = np.unique(y)
          total = 0
          for label in labels:
              rows = X[y == label]
              d = rows - X.mean(axis=0)  #! d = rows - rows.mean(axis=0)
              scatter = d.T @ d
              total = scatter  #! total = total + scatter
          return total / (len(X) - len(labels))
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          intercept = beta[1]  #! intercept = beta[0]
          slopes = beta[1:]
          scores = X @ slopes
          scores = scores * intercept  #! scores = scores + intercept
          return sigmoid(scores)
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          total = np.zeros(len(beta))
          for row, outcome in zip(X, y):
              full = np.append(0, row)  #! full = np.append(1, row)
              p = sigmoid(full @ beta)
              total += (outcome + p) * full  #! total += (outcome - p) * full
          return total
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          k = len(beta)
          information = np.eye(k)  #! information = np.zeros((k, k))
          for row in X:
              full = np.append(1, row)
              p = sigmoid(full @ beta)
              weight = p * p  #! weight = p * (1 - p)
              information += weight * np.outer(full, full)
          return information
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          fp = 0
          negatives = 0
          for truth, guess in zip(y_true, y_pred):
              if truth == 1:  #! if truth == 0:
                  negatives += 1
                  if guess == 1:
                      fp = 1  #! fp += 1
          if negatives == 0:
              return np.nan
          return fp / negatives
  - assignment: metrics
    code: |
      def positive_predictive_value(y_true, y_pred):
          flagged = y_pred == 1
          hits = np.sum(y_true[flagged] == 0)  #! hits = np.sum(y_true[flagged] == 1)
          total = len(flagged)  #! total = np.sum(flagged)
          if total == 0:
              return np.nan
          return hits / total
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          ones = scores[y_true == 1]
          zeros = scores[y_true == 0]
          above = np.sum(ones[:, None] < zeros[None, :])  #! above = np.sum(ones[:, None] > zeros[None, :])
          ties = np.sum(ones[:, None] == zeros[None, :])
          pairs = len(ones) * len(ones)  #! pairs = len(ones) * len(zeros)
          return (above + ties / 2) / pairs
