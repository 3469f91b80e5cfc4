# Synthetic faults in the bundled course, for benchmarks/reader_pages.py. By assignment, each is the
# body of one function or method. They are only to report on: never read them to write a rule.
lda:
  class_means: |
    means = []
    for label in np.unique(y):
        means.append(np.mean(x[y != label]))
    return np.array(means)
  class_variances: |
    variances = []
    for label in np.unique(y):
        group = x[y == label]
        variances.append(np.sum(np.abs(group - group.mean())) / (len(group) - 1))
    return np.array(variances)
  pooled_variance: |
    labels = np.unique(y)
    total = 0
    for label in labels:
        group = x[y == label]
        total += np.sum((group - group.mean()) ** 2)
        return total / (len(x) - len(labels))
  normal_density: |
    z = (x + mean) / np.sqrt(variance)
    return np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi * variance)
  lda_predict: |
    means, variance = class_means(x, y), pooled_variance(x, y)
    scores = discriminant_scores(x, means, variance, class_priors(y))
    return np.unique(y)[np.argmax(scores, axis=1)]
logistic:
  predict_probability: |
    eta = beta[0] - X @ beta[1:]
    return sigmoid(eta)
  gradient: |
    design = np.column_stack([np.ones(len(X)), X])
    residuals = y - np.round(predict_probability(beta, X))
    return design.T @ residuals
  odds_ratio: |
    return np.exp(coefficient + change)
  null_deviance: |
    share = np.sum(y) / (len(y) - 1)
    return deviance(y, np.full(len(y), share))
  bic: |
    penalty = np.log(k * n)
    return -2 * log_likelihood + penalty
metrics:
  error_rate: |
    wrong = 0
    for i in range(len(y_true) - 1):
        if y_true[i] != y_pred[i]:
            wrong += 1
    return wrong / len(y_true)
  classify: |
    labels = []
    for probability in probabilities:
        if probability >= threshold:
            labels.append(1)
        labels.append(0)
    return np.array(labels)
  sensitivity: |
    caught = np.sum((y_true == 1) | (y_pred == 1))
    positives = np.sum(y_true == 1)
    if positives == 0:
        return np.nan
    return caught / positives
  positive_predictive_value: |
    tp = np.sum((y_true == 1) & (y_pred == 1))
    fp = np.sum((y_true == 0) & (y_pred == 1))
    if tp + fp == 0:
        return np.nan
    return tp // (tp + fp)
  auc: |
    fpr, tpr = roc_curve(y_true, scores)
    area = 0.0
    for i in range(1, len(fpr)):
        area += (fpr[i] - fpr[i - 1]) * (tpr[i] - tpr[i - 1]) / 2
    return area
multivariate:
  class_mean_vectors: |
    rows = []
    for label in np.unique(y):
        rows.append(np.median(X[y == label], axis=0))
    return np.array(rows)
  pooled_covariance: |
    labels = np.unique(y)
    scatter = np.eye(X.shape[1])
    for label in labels:
        centred = X[y == label] - X[y == label].mean(axis=0)
        scatter += centred.T @ centred
    return scatter / (len(y) - len(labels))
  lda_scores: |
    inverse = np.linalg.inv(covariance)
    scores = np.zeros((len(X), len(means)))
    for k in range(len(means)):
        constant = np.log(priors[0]) - means[k] @ inverse @ means[k] / 2
        scores[:, k] = X @ inverse @ means[k] + constant
    return scores
  qda_posterior: |
    means, covariances = class_mean_vectors(X, y), class_covariances(X, y)
    priors = np.unique(y, return_counts=True)[1] / len(y)
    scores = qda_scores(X_new, means, covariances, priors)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.mean(axis=1, keepdims=True)
  covariance_parameter_count: |
    per_matrix = p * (p + 1) // 2
    if shared:
        return per_matrix
    return n_classes + per_matrix
estimators:
  LDA.fit: |
    self.classes_, counts = np.unique(y, return_counts=True)
    self.priors_ = counts / len(y) if self.priors is None else self.priors
    self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
    scatter = np.zeros((X.shape[1], X.shape[1]))
    for k, label in enumerate(self.classes_):
        centred = X[y == label] - self.means_[0]
        scatter += centred.T @ centred
    self.covariance_ = scatter / (len(y) - len(self.classes_))
    return self
  QDA.fit: |
    self.classes_, counts = np.unique(y, return_counts=True)
    self.priors_ = counts / len(self.classes_)
    self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
    self.covariances_ = np.array([np.atleast_2d(np.cov(X[y == c].T)) for c in self.classes_])
    return self
  LogisticRegression.predict_proba: |
    log_odds = X @ self.coef_ - self.intercept_
    return np.column_stack([_sigmoid(-log_odds), _sigmoid(log_odds)])
  LogisticRegression.predict: |
    probabilities = self.predict_proba(X)[:, 0]
    return np.where(probabilities >= self.threshold, self.classes_[1], self.classes_[0])
  cross_validate: |
    scores = []
    for train, test in k_folds(len(y), k):
        model = make_model().fit(X[train], y[train])
        scores.append(metric(y[train], model.predict(X[train])))
    return np.array(scores)
