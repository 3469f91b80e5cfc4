# As tuning.yaml, but written after it. Never tune the engine on these.
format: 1
functions:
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
