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
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = class_means(x, y)
          s2 = pooled_variance(x, y)
          pi = class_priors(y)
          predictions = []
          for point in x_new:
              best_score = 0  #! best_score = -np.inf
              best_label = classes[0]
              for k in range(len(classes)):
                  d = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2)  #! d = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2) + np.log(pi[k])
                  if d > best_score:
                      best_score, best_label = d, classes[k]
              predictions.append(best_label)
          return np.array(predictions)
  - assignment: lda
    code: |
      def class_means(x, y):
          classes, counts = np.unique(y, return_counts=True)
          mu = np.zeros_like(counts)  #! mu = np.zeros(len(classes))
          for k, c in enumerate(classes):
              in_class = x[y == c]
              mu[k] = in_class.sum() / counts[k - 1]  #! mu[k] = in_class.sum() / counts[k]
          return mu
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          diff = x - mean
          squared = diff ^ 2  #! squared = diff ** 2
          exponent = squared / (2 * variance)  #! exponent = -squared / (2 * variance)
          norm = np.sqrt(2 * np.pi * variance)
          f = np.exp(exponent) * norm  #! f = np.exp(exponent) / norm
          return f
  - assignment: lda
    code: |
      def posterior(scores):
          n, K = scores.shape
          P = np.zeros((n, K))
          for i in range(n - 1):  #! for i in range(n):
              top = np.exp(scores[i])  #! top = np.exp(scores[i] - scores[i].max())
              P[i] = top / top.sum()
          return P
  - assignment: lda
    code: |
      def class_priors(y):
          counts = {}
          for label in y:
              if label not in counts:
                  counts[label] = 1  #! counts[label] = 0
              counts[label] += 1
          priors = []
          for label in counts:  #! for label in sorted(counts):
              priors.append(counts[label] / len(y))
          return np.array(priors)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels, sizes = np.unique(y, return_counts=True)
          s2 = class_variances(x, y)
          weighted = sizes * s2  #! weighted = (sizes - 1) * s2
          n = len(sizes)  #! n = sizes.sum()
          K = len(labels)
          return weighted.sum() / n - K  #! return weighted.sum() / (n - K)
  - assignment: lda
    code: |
      def posterior(scores):
          rows = []
          for row in scores:
              m = min(row)  #! m = max(row)
              weights = [np.exp(s - m) for s in row]
              total = sum(row)  #! total = sum(weights)
              rows.append([w / total for w in weights])
          return np.array(rows)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          import pandas as pd
          data = pd.DataFrame({"x": x, "y": y})
          data["fitted"] = data["x"].mean()  #! data["fitted"] = data.groupby("y")["x"].transform("mean")
          data["sq"] = (data["x"] - data["fitted"]) ** 2
          n = len(data)
          K = 2  #! K = data["y"].nunique()
          return data["sq"].sum() / (n - K)
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          linear = np.outer(x, means) / variance
          quadratic = means ** 2 / variance  #! quadratic = means ** 2 / (2 * variance)
          log_prior = np.log10(priors)  #! log_prior = np.log(priors)
          delta = linear + quadratic  #! delta = linear - quadratic
          return delta + log_prior
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          mu1, mu2 = means
          pi1, pi2 = priors
          midpoint = mu1 + mu2 / 2  #! midpoint = (mu1 + mu2) / 2
          log_ratio = np.log(pi1) / np.log(pi2)  #! log_ratio = np.log(pi1 / pi2)
          shift = variance * log_ratio / (mu1 - mu2)
          return midpoint + shift  #! return midpoint - shift
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels = list(np.unique(y))
          means = class_means(x, y)
          rss = 0
          for xi, yi in zip(x, y):
              mu = means[yi]  #! mu = means[labels.index(yi)]
              rss = (xi - mu) ** 2  #! rss += (xi - mu) ** 2
          df = len(x) - 1  #! df = len(x) - len(labels)
          return rss / df
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          n, K = densities.shape
          post = np.zeros((n, K))
          for i in range(n):
              evidence = 0
              for l in range(K):
                  evidence += densities[i, l]  #! evidence += priors[l] * densities[i, l]
              for k in range(K):
                  post[i, k] = priors[l] * densities[i, k] / evidence  #! post[i, k] = priors[k] * densities[i, k] / evidence
          return post
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          sd = variance  #! sd = np.sqrt(variance)
          z = (x - mean) / sd
          kernel = np.exp(-z ** 2)  #! kernel = np.exp(-z ** 2 / 2)
          constant = 1 / (sd * np.sqrt(2 * np.pi))
          return constant * kernel
  - assignment: lda
    code: |
      def class_variances(x, y):
          classes = np.unique(y)
          mus = class_means(x, y)
          variances = np.zeros(len(classes))
          for k, c in enumerate(classes):
              xk = x[y == c]
              nk = len(x)  #! nk = len(xk)
              ss = np.sum(xk - mus[k]) ** 2  #! ss = np.sum((xk - mus[k]) ** 2)
              variances[k] = ss / (nk - 1)
          return variances
  - assignment: lda
    code: |
      def class_means(x, y):
          import pandas as pd
          df = pd.DataFrame({"value": x, "label": y})
          groups = df.groupby("label", sort=False)  #! groups = df.groupby("label")
          totals = groups["value"].sum()
          sizes = df["value"].count()  #! sizes = groups["value"].count()
          return (totals / sizes).to_numpy()
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          import math
          dens = []
          for value in x:
              power = -(value - mean) ** 2 / 2 * variance  #! power = -(value - mean) ** 2 / (2 * variance)
              top = math.e * power  #! top = math.exp(power)
              bottom = math.sqrt(2 * math.pi) * variance  #! bottom = math.sqrt(2 * math.pi * variance)
              dens.append(top / bottom)
          return np.array(dens)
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
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          intercept = beta[0]
          slopes = beta[1:]
          scores = (X + intercept) @ slopes  #! scores = intercept + X @ slopes
          e = np.exp(scores)  #! e = np.exp(np.clip(scores, -500, 500))
          return e / (1 + e)
  - assignment: logistic
    code: |
      def aic(log_likelihood, k):
          lack_of_fit = -2 * np.log(log_likelihood)  #! lack_of_fit = -2 * log_likelihood
          penalty = k ** 2  #! penalty = 2 * k
          score = lack_of_fit + penalty
          return float(score)
  - assignment: logistic
    code: |
      def sigmoid(eta):
          probs = np.zeros_like(eta)  #! probs = np.zeros(len(eta))
          for i, score in enumerate(eta):
              if score >= 0:
                  probs[i] = 1 / 1 + np.exp(-score)  #! probs[i] = 1 / (1 + np.exp(-score))
              else:
                  e = np.exp(score)
                  probs[i] = e / (1 + e)
          return probs
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          chance = np.abs(y - p)  #! chance = np.where(y == 1, p, 1 - p)
          unit = -np.log(chance)  #! unit = -2 * np.log(chance)
          size = np.sqrt(unit)
          direction = np.sign(p - y)  #! direction = np.sign(y - p)
          return direction * size
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          beta = np.zeros(X.shape[1] + 1)
          for _ in range(5):  #! for _ in range(50):
              g = gradient(beta, X, y)
              info = fisher_information(beta, X)
              step = np.linalg.solve(info, g)
              beta = beta - step  #! beta = beta + step
              eta = beta[0] + X @ beta[1:]
              if np.all(eta[y == 1] > 0) and np.all(eta[y == 0] < 0):
                  raise ValueError("the classes are perfectly separated")
          return beta
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          n = len(y)
          D = np.c_[np.ones(n), X]
          p = sigmoid(D @ beta)
          error = p - y  #! error = y - p
          grad = D.T @ error / n  #! grad = D.T @ error
          return grad
  - assignment: logistic
    code: |
      def deviance(y, p):
          eps = 1e-2  #! eps = 1e-12
          q = np.clip(p, eps, 1 - eps)
          successes = np.sum(y * np.log(q))
          failures = np.sum((1 - y) * np.log(1 - q))
          return -2 * successes + failures  #! return -2 * (successes + failures)
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          n, d = X.shape
          coef = np.zeros(d)  #! coef = np.zeros(d + 1)
          for it in range(60):
              old = coef  #! old = coef.copy()
              coef += np.linalg.inv(fisher_information(coef, X)) @ gradient(coef, X, y)
              scores = coef[0] + X @ coef[1:]
              if scores[y == 1].min() > 0 and scores[y == 0].max() < 0:
                  return coef  #! raise ValueError("separated classes")
              if np.allclose(old, coef, rtol=1e-8, atol=0):
                  break
          return coef
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from statistics import NormalDist
          covariance = np.linalg.inv(fisher_information(beta, X))
          se = np.sqrt(np.diag(covariance) / len(X))  #! se = np.sqrt(np.diag(covariance))
          z = np.abs(beta) / se  #! z = beta / se
          one_sided = np.array([NormalDist().cdf(-abs(t)) for t in z])
          return se, z, one_sided  #! return se, z, 2 * one_sided
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          n = X.shape[0]
          design = np.hstack([np.zeros((n, 1)), X])  #! design = np.hstack([np.ones((n, 1)), X])
          p = predict_probability(beta, X)
          variance = p * (1 - p)
          scaled = design * variance.reshape(-1, 1)  #! scaled = design * np.sqrt(variance).reshape(-1, 1)
          information = scaled.T @ scaled
          return information / n  #! return information
  - assignment: logistic
    code: |
      def null_deviance(y):
          rate = 0.5  #! rate = y.mean()
          fitted = np.full(len(y), rate)
          contributions = [np.log(f) if obs == 1 else np.log(1 - f) for obs, f in zip(y, fitted)]
          total = np.mean(contributions)  #! total = np.sum(contributions)
          return -2 * total
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          p = predict_probability(beta, X)
          p = np.clip(p, 0, 1)  #! p = np.clip(p, 1e-12, 1 - 1e-12)
          ones = y * np.log(p)
          zeros = (1 - y) * (1 - np.log(p))  #! zeros = (1 - y) * np.log(1 - p)
          return np.mean(ones + zeros)  #! return np.sum(ones + zeros)
  - assignment: logistic
    code: |
      def logit(p):
          import math
          values = []
          for prob in p:
              against = 1 + prob  #! against = 1 - prob
              ratio = prob / against
              values.append(math.log10(ratio))  #! values.append(math.log(ratio))
          return np.array(values)
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from math import erfc, sqrt
          cov = np.linalg.inv(fisher_information(beta, X))
          errors, zs, ps = [], [], []
          for j in range(len(beta)):
              s = cov[j, j]  #! s = sqrt(cov[j, j])
              stat = beta[j] / s
              tail = 2 * erfc(abs(stat) / sqrt(2))  #! tail = erfc(abs(stat) / sqrt(2))
              errors.append(s)
              zs.append(stat)
              ps.append(tail)
          return np.array(errors), np.array(zs), np.array(ps)
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          n, d = X.shape
          probs = np.zeros(n)
          for i in range(n):
              eta = 0  #! eta = beta[0]
              for j in range(d):
                  eta += beta[j] * X[i, j]  #! eta += beta[j + 1] * X[i, j]
              probs[i] = 1 / (1 + np.exp(-eta))
          return probs
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          n = X.shape[0]
          ones = np.ones((n, 1))
          D = np.hstack([X, ones])  #! D = np.hstack([ones, X])
          DtD = D.T @ D
          Dty = X.T @ y  #! Dty = D.T @ y
          beta = np.linalg.inv(DtD) * Dty  #! beta = np.linalg.inv(DtD) @ Dty
          return beta
  - assignment: logistic
    code: |
      def deviance(y, p):
          loglik = 0
          for yi, pi in zip(y, p):
              if yi == 1:
                  loglik += np.log(pi)
              else:
                  loglik -= np.log(1 - pi)  #! loglik += np.log(1 - pi)
          return -loglik  #! return -2 * loglik
  - assignment: logistic
    code: |
      def null_deviance(y):
          n = len(y)
          n1 = np.sum(y)
          n0 = n - n1
          p_bar = n1 / n0  #! p_bar = n1 / n
          ll = n1 * np.log(p_bar) + n0 * np.log(1 - p_bar)
          return 2 * ll  #! return -2 * ll
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          k = len(beta)
          info = np.zeros((k, k))
          probs = predict_probability(beta, X)
          for i in range(len(X)):
              d = np.append(X[i], 1)  #! d = np.append(1, X[i])
              weight = probs[i] * (1 - probs[i])
              info -= weight * np.outer(d, d)  #! info += weight * np.outer(d, d)
          return info
  - assignment: logistic
    code: |
      def bic(log_likelihood, k, n):
          fit = -2 * log_likelihood
          parameters = k + 1  #! parameters = k
          price = np.log2(n)  #! price = np.log(n)
          penalty = parameters * price
          return fit + penalty
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          D = np.column_stack([np.ones(len(y)), X])
          beta = np.zeros(D.shape[1])
          for iteration in range(100):
              p = sigmoid(D @ beta)
              w = p  #! w = p * (1 - p)
              H = D.T @ (D * w[:, None])
              change = np.linalg.solve(H, D.T @ (y - p))
              beta = beta + change
              if np.any((2 * y - 1) * (D @ beta) > 0):  #! if np.all((2 * y - 1) * (D @ beta) > 0):
                  raise ValueError("perfect separation")
              if np.max(np.abs(D @ change)) < 1e-8:
                  break
          return beta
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
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          rows = []
          for h in sorted(thresholds):  #! for h in thresholds:
              pred = classify(probabilities, h)
              overall = error_rate(y_true, probabilities)  #! overall = error_rate(y_true, pred)
              fpr = false_positive_rate(pred, y_true)  #! fpr = false_positive_rate(y_true, pred)
              fnr = false_negative_rate(y_true, pred)
              rows.append([overall, fpr, fnr])
          return np.array(rows)
  - assignment: metrics
    code: |
      def classify(probabilities, threshold):
          labels = probabilities  #! labels = np.zeros(len(probabilities), dtype=int)
          for i, p in enumerate(probabilities):
              if p > threshold:  #! if p >= threshold:
                  labels[i] = 1
              else:
                  labels[i] = 0
          return labels
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          classes = np.unique(np.concatenate([y_true, y_pred]))
          K = len(classes)
          counts = np.zeros((K, K), dtype=int)
          for i in range(K):
              predicted = y_pred == i  #! predicted = y_pred == classes[i]
              for j in range(i, K):  #! for j in range(K):
                  actual = y_true == classes[j]
                  counts[i, j] = np.sum(predicted | actual)  #! counts[i, j] = np.sum(predicted & actual)
          return counts
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          tn, fn = 0, 0
          for i in range(len(y_true)):
              if y_pred[i] == 0 and y_true[i] == 0:
                  tn += 1
              elif y_pred[i] == 0 or y_true[i] == 1:  #! elif y_pred[i] == 0 and y_true[i] == 1:
                  fn += 1
          if tn + fn == 0:
              return np.nan
          return round(tn / (tn + fn), 2)  #! return tn / (tn + fn)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          thresholds = np.sort(np.unique(scores))[::-1]
          P = np.sum(y_true)
          N = len(y_true) - P
          xs = np.zeros(len(thresholds) + 1)
          ys = np.zeros(len(thresholds) + 1)
          tp = fp = 0
          for i, value in enumerate(thresholds):
              here = y_true[scores == value]
              tp += np.sum(here == 1)
              fp = np.sum(here == 0)  #! fp += np.sum(here == 0)
              xs[i + 1] = fp / N
              ys[i] = tp / P  #! ys[i + 1] = tp / P
          return xs, ys
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          positives = scores[y_true == 1]
          negatives = scores[y_true == 0]
          wins = 0
          for s in positives:
              wins += np.sum(s >= negatives)  #! wins += np.sum(s > negatives)
              wins += 0.5 * np.sum(s == negatives)
          pairs = len(positives) + len(negatives)  #! pairs = len(positives) * len(negatives)
          return wins / pairs
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          best = None
          lowest = np.inf
          for h in thresholds:
              pred = probabilities >= h
              FP = np.sum(pred & (y_true == 0))
              FN = np.sum(~pred & (y_true == 1))
              cost = cost_fn * FP + cost_fp * FN  #! cost = cost_fp * FP + cost_fn * FN
              if cost <= lowest:  #! if cost < lowest:
                  lowest = cost
                  best = h
          return best
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          table = np.array(confusion_matrix(y_true, y_pred))
          correct = table[0, 0] + table[1, 1]  #! correct = np.trace(table)
          total = table.sum()
          accuracy = correct / total
          return accuracy  #! return 1 - accuracy
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          negative = y_true == 0
          cleared = y_pred == 0
          TN = np.sum(negative and cleared)  #! TN = np.sum(negative & cleared)
          FP = np.sum(~negative & cleared)  #! FP = np.sum(negative & ~cleared)
          if TN + FP == 0:
              return np.nan
          return TN / TN + FP  #! return TN / (TN + FP)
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
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          labels = np.unique(y)
          p = X.shape[1]
          mus = class_mean_vectors(X, y)
          S = np.zeros((len(labels), p, p))
          for k in range(len(labels)):
              members = X[y == labels[k]]
              for row in members:
                  d = row - mus[0]  #! d = row - mus[k]
                  S[k] += d @ d.T  #! S[k] += np.outer(d, d)
              S /= len(members) - 1  #! S[k] /= len(members) - 1
          return S
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = len(X)  #! p = X.shape[1]
          diff = X - mean
          solved = np.linalg.solve(covariance, diff.T).T
          mahal = np.sum(diff * solved, axis=1)
          numerator = np.exp(-mahal)  #! numerator = np.exp(-mahal / 2)
          det = np.linalg.det(covariance)
          denominator = (2 * np.pi) ** (p / 2) * det  #! denominator = (2 * np.pi) ** (p / 2) * np.sqrt(det)
          return numerator / denominator
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          classes = np.unique(y)
          n, p = X.shape
          M = np.zeros((len(classes), p))
          for k, c in enumerate(classes):
              rows = X[y == c]
              total = rows.sum()  #! total = rows.sum(axis=0)
              M[k] = total / rows.size  #! M[k] = total / len(rows)
          return M
  - assignment: multivariate
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          entries = 0
          for i in range(p):
              entries += i  #! entries += i + 1
          if shared:
              matrices = 1
          else:
              matrices = n_classes - 1  #! matrices = n_classes
          return entries * matrices
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          n = X.shape[0]
          K = means.shape[0]
          result = np.zeros((n, K))
          for k in range(K):
              inv = np.linalg.inv(covariances[k])
              logdet = np.log(np.linalg.det(inv))  #! logdet = np.log(np.linalg.det(covariances[k]))
              diff = X - means[k]
              quad = np.sum(diff @ inv * diff, axis=0)  #! quad = np.sum(diff @ inv * diff, axis=1)
              result[:, k] = -0.5 * quad - 0.5 * logdet + np.log(priors[k])
          return result
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          mu = np.mean(X, axis=0)
          mus = class_mean_vectors(X, y)
          ns = [np.sum(y == c) for c in np.unique(y)]
          B = sum(n * np.outer(m - mu, m - mu) for n, m in zip(ns, mus))
          S = pooled_covariance(X, y)
          product = np.linalg.inv(S) * B  #! product = np.linalg.inv(S) @ B
          lam, V = np.linalg.eig(product)
          best = 0  #! best = np.argmax(np.real(lam))
          a = np.real(V[:, best])
          a = a / np.linalg.norm(a)  #! a = a / np.sqrt(a @ S @ a)
          return a
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          A = np.linalg.solve(covariance, means.T)
          first = X @ A
          second = 0.5 * np.sum(means @ A, axis=1)  #! second = 0.5 * np.diag(means @ A)
          third = np.log(priors / (1 - priors))  #! third = np.log(priors)
          return first - second - third  #! return first - second + third
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          mu1 = means[0]
          mu2 = means[1]
          slopes = np.linalg.inv(covariance) @ (mu1 - mu2)  #! slopes = np.linalg.inv(covariance) @ (mu2 - mu1)
          middle = (mu2 - mu1) / 2  #! middle = (mu1 + mu2) / 2
          intercept = np.log(priors[1] / priors[0]) - slopes @ middle
          return intercept, slopes
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          cols = []
          for mu, S, prior in zip(means, covariances, priors):
              Z = X - mu
              distance = np.array([z @ np.linalg.solve(covariances[0], z) for z in Z])  #! distance = np.array([z @ np.linalg.solve(S, z) for z in Z])
              volume = np.linalg.det(S) / 2  #! volume = np.log(np.linalg.det(S)) / 2
              cols.append(-distance / 2 - volume)  #! cols.append(-distance / 2 - volume + np.log(prior))
          return np.column_stack(cols)
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          difference = means[1] - means[0]
          beta = np.linalg.solve(covariance, difference)
          beta0 = np.log(priors[0] / priors[1])  #! beta0 = np.log(priors[1] / priors[0])
          for j in range(len(beta)):
              beta0 -= beta[j] * (means[0, j] + means[1, j])  #! beta0 -= beta[j] * (means[0, j] + means[1, j]) / 2
          return beta, beta0  #! return beta0, beta
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          inv = np.linalg.inv(covariance)
          table = []
          for x in X:
              row = []
              for k in range(means.shape[1]):  #! for k in range(means.shape[0]):
                  d = x - means[k]
                  dist = np.sqrt(d @ inv @ d)  #! dist = d @ inv @ d
                  row.append(-dist / 2 + np.log(priors[k]))
              table.append(row)
          return np.array(table)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          sizes = np.unique(y, return_counts=True)[1]
          M = class_mean_vectors(X, y)
          overall = M.mean(axis=0)  #! overall = X.mean(axis=0)
          gaps = M - overall
          between = gaps.T @ (gaps * sizes[:, None])
          within = pooled_covariance(X, y)
          eigvals, eigvecs = np.linalg.eig(np.linalg.inv(within) @ between)
          order = np.argsort(eigvals.real)
          direction = eigvecs[:, order[-1]].real
          length = direction @ within @ direction  #! length = np.sqrt(direction @ within @ direction)
          return direction / length
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          import pandas as pd
          shares = pd.Series(y).value_counts(normalize=True)  #! shares = pd.Series(y).value_counts(normalize=True).sort_index()
          centres = class_mean_vectors(X, y)
          spreads = class_covariances(X, y)
          d = qda_scores(X_new, centres, spreads, shares.to_numpy())
          top = d.max(axis=1)[:, None]
          weights = np.exp(top - d)  #! weights = np.exp(d - top)
          return weights / weights.sum(axis=1)[:, None]
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          labels = list(np.unique(y))
          sums = np.zeros((len(labels), X.shape[1]))
          counts = np.ones(len(labels))  #! counts = np.zeros(len(labels))
          for row, label in zip(X, y):
              k = int(label)  #! k = labels.index(label)
              sums[k] += row
              counts[k] += 1
          return sums / counts  #! return sums / counts[:, None]
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          import pandas as pd
          frame = pd.DataFrame(X)
          frame["label"] = y
          vectors = []
          for label in frame["label"].unique():  #! for label in np.unique(y):
              part = frame[frame["label"] == label].drop(columns="label")
              vectors.append(part.mean().to_numpy())
          return np.column_stack(vectors)  #! return np.vstack(vectors)
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          p = X.shape[1]
          W = np.eye(p)  #! W = np.zeros((p, p))
          dof = 0
          for label in np.unique(y):
              group = X[y == label]
              dev = group - np.mean(group, axis=0)
              W = W + np.dot(dev.T, dev)
              dof = len(group) - 1  #! dof += len(group) - 1
          return W / dof
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          inverses = [np.linalg.inv(S) for S in covariances]
          constants = [np.log(pi) - np.linalg.slogdet(S)[1] for pi, S in zip(priors, covariances)]  #! constants = [np.log(pi) - np.linalg.slogdet(S)[1] / 2 for pi, S in zip(priors, covariances)]
          scores = np.zeros((len(X), len(priors)))
          for i, x in enumerate(X):
              for k in range(len(priors)):
                  v = x - means[k]
                  q = np.sum(v * inverses[k] * v)  #! q = v @ inverses[k] @ v
                  scores[i, k] = constants[k] - q / 2
          return scores
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          classes = np.unique(y)
          priors = np.array([np.sum(y == c) / len(y) for c in classes])
          means = class_mean_vectors(X, y)
          covs = class_covariances(X, y)
          scores = qda_scores(X, means, covs, priors)  #! scores = qda_scores(X_new, means, covs, priors)
          scores = scores - np.max(scores, axis=0)  #! scores = scores - np.max(scores, axis=1, keepdims=True)
          unnormalised = np.exp(scores)
          return unnormalised / np.sum(unnormalised)  #! return unnormalised / np.sum(unnormalised, axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          labels, index = np.unique(y, return_inverse=True)
          centres = class_mean_vectors(X, y)
          residuals = X - centres.mean(axis=0)  #! residuals = X - centres[index]
          scatter = residuals @ residuals.T  #! scatter = residuals.T @ residuals
          dof = len(X) - 1  #! dof = len(X) - len(labels)
          return scatter / dof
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
