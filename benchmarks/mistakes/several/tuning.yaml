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
  - assignment: lda
    code: |
      def class_priors(y):
          counts = {}
          for label in y:
              counts[label] = counts.get(label, 1) + 1  #! counts[label] = counts.get(label, 0) + 1
          priors = []
          for label in counts:  #! for label in sorted(counts):
              priors.append(counts[label] / len(y))
          return np.array(priors)
  - assignment: lda
    code: |
      def class_priors(y):
          K = len(np.unique(y))
          n = len(y)
          pi = np.zeros(K, dtype=int)  #! pi = np.zeros(K)
          for k in range(K):
              n_k = np.sum(y == k)  #! n_k = np.sum(y == np.unique(y)[k])
              pi[k] = n_k / n
          return pi
  - assignment: lda
    code: |
      def class_means(x, y):
          classes = np.unique(y)
          mu = np.zeros_like(classes)  #! mu = np.zeros(len(classes))
          for i, c in enumerate(classes):
              in_class = y == c
              n_k = len(in_class)  #! n_k = in_class.sum()
              mu[i] = x[in_class].sum() / n_k
          return mu
  - assignment: lda
    code: |
      def class_means(x, y):
          import pandas as pd
          df = pd.DataFrame({"x": x, "y": y})
          groups = df.groupby("y", sort=False)  #! groups = df.groupby("y")
          result = groups["x"].mean()
          return result.round(2).to_numpy()  #! return result.to_numpy()
  - assignment: lda
    code: |
      def class_variances(x, y):
          labels = list(dict.fromkeys(y))  #! labels = np.unique(y)
          groups = [x[y == g] for g in labels]
          return np.array([np.var(g) for g in groups])  #! return np.array([np.var(g, ddof=1) for g in groups])
  - assignment: lda
    code: |
      def class_variances(x, y):
          mu = class_means(x, y)
          variances = []
          ss = 0
          for k, c in enumerate(np.unique(y)):
              xk = x[y == c]
              ss += np.sum((xk - mu[k]) ** 2)  #! ss = np.sum((xk - mu[k]) ** 2)
              dof = len(x) - 1  #! dof = len(xk) - 1
              variances.append(ss / dof)
          return np.sqrt(variances)  #! return np.array(variances)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          n = len(x)
          total = 0.0
          for c in np.unique(y):
              xc = x[y == c]
              total += ((xc - np.mean(x)) ** 2).sum()  #! total += ((xc - np.mean(xc)) ** 2).sum()
          return total / (n - 1)  #! return total / (n - len(np.unique(y)))
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels, counts = np.unique(y, return_counts=True)
          s2 = class_variances(x, y)
          numerator = np.sum(counts * s2)  #! numerator = np.sum((counts - 1) * s2)
          denominator = counts.sum() - 2  #! denominator = counts.sum() - len(labels)
          return numerator / denominator
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          means = class_means(x, y)
          idx = y - 1  #! idx = np.searchsorted(np.unique(y), y)
          resid = x - means[idx]
          rss = np.sum(resid) ** 2  #! rss = np.sum(resid ** 2)
          n, K = len(x), len(means)
          return rss / n - K  #! return rss / (n - K)
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          const = 1 / (np.sqrt(2 * np.pi) * variance)  #! const = 1 / np.sqrt(2 * np.pi * variance)
          exponent = -(x - mean) ** 2 / 2 * variance  #! exponent = -(x - mean) ** 2 / (2 * variance)
          return const * np.exp(exponent)
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          import math
          sd = variance  #! sd = math.sqrt(variance)
          out = []
          for xi in x:
              z = (xi - mean) / sd
              top = math.exp(-z ** 2)  #! top = math.exp(-z ** 2 / 2)
              out.append(top / sd * math.sqrt(2 * math.pi))  #! out.append(top / (sd * math.sqrt(2 * math.pi)))
          return np.array(out)
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          joint = densities * priors
          evidence = densities.sum(axis=1)  #! evidence = joint.sum(axis=1)
          return joint / evidence  #! return joint / evidence[:, None]
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          scores = np.zeros((len(x), len(means)))
          for k in range(len(means)):
              linear = x * means[k] / variance
              offset = means[k] ** 2 / variance  #! offset = means[k] ** 2 / (2 * variance)
              scores[:, k] = linear - offset + priors[k]  #! scores[:, k] = linear - offset + np.log(priors[k])
          return scores
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          slope = means / variance ** 2  #! slope = means / variance
          intercept = np.log10(priors) - 0.5 * means ** 2 / variance  #! intercept = np.log(priors) - 0.5 * means ** 2 / variance
          delta = [a * x + b for a, b in zip(slope, intercept)]
          return np.array(delta)  #! return np.array(delta).T
  - assignment: lda
    code: |
      def posterior(scores):
          shifted = scores - np.max(scores)  #! shifted = scores - np.max(scores, axis=1, keepdims=True)
          e = np.exp(shifted)
          return e / e.sum(axis=0, keepdims=True)  #! return e / e.sum(axis=1, keepdims=True)
  - assignment: lda
    code: |
      def posterior(scores):
          P = np.zeros_like(scores)  #! P = np.zeros(scores.shape)
          for i, row in enumerate(scores):
              w = np.exp(row)  #! w = np.exp(row - row.max())
              P[i] = w / w.sum()
          return P
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          mu1, mu2 = means
          pi1, pi2 = priors
          midpoint = mu1 + mu2 / 2  #! midpoint = (mu1 + mu2) / 2
          shift = variance * np.log(pi1 / pi2) / (mu1 - mu2)
          return midpoint + shift  #! return midpoint - shift
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          gap = abs(means[0] - means[1])  #! gap = means[0] - means[1]
          log_ratio = np.log(priors[0]) / np.log(priors[1])  #! log_ratio = np.log(priors[0]) - np.log(priors[1])
          h = np.mean(means) - variance * log_ratio / gap
          return float(h)
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          priors = class_priors(y)
          means = class_means(x, y)
          var = np.var(x, ddof=1)  #! var = pooled_variance(x, y)
          scores = discriminant_scores(x_new, means, var, priors)
          return np.argmax(scores, axis=1) + 1  #! return np.unique(y)[np.argmax(scores, axis=1)]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          classes = np.unique(y)
          mu = class_means(x, y)
          pi = class_priors(y)
          s2 = pooled_variance(x, y)
          predictions = []
          for point in x_new:
              best_label = classes[0]
              best = 0  #! best = -np.inf
              for k in range(len(classes)):
                  d = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2)  #! d = point * mu[k] / s2 - mu[k] ** 2 / (2 * s2) + np.log(pi[k])
                  if d >= best:  #! if d > best:
                      best = d
                      best_label = classes[k]
              predictions.append(best_label)
          return np.array(predictions)
  - assignment: lda
    code: |
      def class_priors(y):
          import pandas as pd
          freq = pd.Series(y).value_counts()  #! freq = pd.Series(y).value_counts().sort_index()
          total = len(freq)  #! total = freq.sum()
          return (freq / total).values
  - assignment: lda
    code: |
      def class_priors(y):
          tally = np.bincount(y)  #! tally = np.unique(y, return_counts=True)[1]
          shares = tally / y.size
          return np.round(shares, 3)  #! return shares
  - assignment: lda
    code: |
      def class_means(x, y):
          sums, sizes = {}, {}
          for value, label in zip(x, y):
              if label not in sums:
                  sums[label] = value
                  sizes[label] = 0  #! sizes[label] = 1
              else:
                  sums[label] += value
                  sizes[label] += 1
          keys = sums.keys()  #! keys = sorted(sums)
          return np.array([sums[k] // sizes[k] for k in keys])  #! return np.array([sums[k] / sizes[k] for k in keys])
  - assignment: lda
    code: |
      def class_means(x, y):
          groups = range(1, max(y) + 1)  #! groups = np.unique(y)
          averages = []
          for g in groups:
              averages.append(np.mean(x * (y == g)))  #! averages.append(np.mean(x[y == g]))
          return np.asarray(averages)
  - assignment: lda
    code: |
      def class_variances(x, y):
          _, codes, nk = np.unique(y, return_inverse=True, return_counts=True)
          centres = np.bincount(codes, weights=x) / nk
          dev = np.abs(x - centres[codes])  #! dev = (x - centres[codes]) ** 2
          ssq = np.bincount(codes, weights=dev)
          return ssq / nk - 1  #! return ssq / (nk - 1)
  - assignment: lda
    code: |
      def class_variances(x, y):
          levels = np.unique(y)
          res = np.array([0] * len(levels))  #! res = np.array([0.0] * len(levels))
          for j in range(len(levels)):
              obs = x[y == levels[j]]
              m = class_means(x, y)[0]  #! m = class_means(x, y)[j]
              res[j] = sum((v - m) ** 2 for v in obs) / (len(obs) - len(levels))  #! res[j] = sum((v - m) ** 2 for v in obs) / (len(obs) - 1)
          return res
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          import pandas as pd
          by_class = pd.Series(x).groupby(y)
          spread = by_class.std()  #! spread = by_class.var()
          weights = by_class.size() - 1
          return float(spread.mean())  #! return float((spread * weights).sum() / weights.sum())
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          K = len(y)  #! K = len(set(y))
          within = 0
          for name in set(y):
              part = x[y == name]
              within += (len(part) - 1) * part.var()  #! within += (len(part) - 1) * part.var(ddof=1)
          sigma2 = within / (len(x) - K)
          return sigma2 ** 0.5  #! return sigma2
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          variance = max(variance, 1e-6)  #! variance = float(variance)
          sq = (x - mean) ** 2
          kernel = np.exp(-sq / (2 * variance ** 2))  #! kernel = np.exp(-sq / (2 * variance))
          return kernel / np.sqrt(2 * np.pi * variance)
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          n, K = densities.shape
          post = densities  #! post = densities.astype(float)
          for i in range(n):
              total = sum(priors[l] * densities[i, l] for l in range(K))
              for k in range(K):
                  post[i, k] = densities[i, k] / total  #! post[i, k] = priors[k] * densities[i, k] / total
          return post
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          top = densities * np.log(priors)  #! top = densities * priors
          bottom = np.sum(top)  #! bottom = np.sum(top, axis=1).reshape(-1, 1)
          return top / bottom
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          dist = x.reshape(-1, 1) - means
          log_f = dist ** 2 / (2 * variance)  #! log_f = -dist ** 2 / (2 * variance)
          return log_f * priors  #! return log_f + np.log(priors)
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          table = []
          for value in x:
              line = []
              for m, pr in zip(means, priors):
                  a = value * m  #! a = value * m / variance
                  b = m * 2 / (2 * variance)  #! b = m ** 2 / (2 * variance)
                  c = np.log(pr)
                  line.append(a - b - c)  #! line.append(a - b + c)
              table.append(line)
          return np.array(table)
  - assignment: lda
    code: |
      def posterior(scores):
          biggest = scores.max(axis=0)  #! biggest = scores.max(axis=1)[:, np.newaxis]
          numer = np.exp(scores - biggest)
          denom = numer.sum(axis=1)  #! denom = numer.sum(axis=1)[:, np.newaxis]
          return numer / denom
  - assignment: lda
    code: |
      def posterior(scores):
          safe = np.clip(scores, -700, 700)  #! safe = scores - scores.max(axis=1, keepdims=True)
          total = np.exp(safe.sum(axis=1, keepdims=True))  #! total = np.exp(safe).sum(axis=1, keepdims=True)
          return np.exp(safe) / total
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          m1, m2 = sorted(means)  #! m1, m2 = means
          correction = np.log(priors[0] / priors[1]) / (m1 - m2)
          return (m1 + m2) / 2 - np.sqrt(variance) * correction  #! return (m1 + m2) / 2 - variance * correction
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          # delta_1 = delta_2 is a * h + b = 0
          a = (means[0] - means[1]) / variance
          b = -(means[0] - means[1]) ** 2 / (2 * variance)  #! b = -(means[0] ** 2 - means[1] ** 2) / (2 * variance)
          b += np.log2(priors[0] / priors[1])  #! b += np.log(priors[0] / priors[1])
          return b / a  #! return -b / a
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          names = np.unique(y)
          v = class_variances(x, y).mean()  #! v = pooled_variance(x, y)
          cols = []
          for m, prior in zip(class_means(x, y), class_priors(y)):
              cols.append(prior * normal_density(x_new, m, v))  #! cols.append(np.log(prior) - (x_new - m) ** 2 / (2 * v))
          winner = np.argmax(cols, axis=0)
          return y[winner]  #! return names[winner]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          fit = (class_means(x, y), pooled_variance(x, y), class_priors(y))
          delta = discriminant_scores(x, *fit)  #! delta = discriminant_scores(x_new, *fit)
          best = delta.argmax(axis=1)
          return best  #! return np.unique(y)[best]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          import pandas as pd
          labels = pd.unique(y)  #! labels = np.unique(y)
          sigma = np.sqrt(pooled_variance(x, y))  #! sigma = pooled_variance(x, y)
          probs = posterior(discriminant_scores(x_new, class_means(x, y), sigma, class_priors(y)))
          return np.array([labels[np.argmax(row)] for row in probs])
  - assignment: lda
    code: |
      def class_priors(y):
          counts = {}
          for label in y:
              if label in counts:
                  counts[label] += 1
              else:
                  counts[label] = 0  #! counts[label] = 1
          n = len(y)
          return np.array([counts[k] / n for k in counts])  #! return np.array([counts[k] / n for k in sorted(counts)])
  - assignment: lda
    code: |
      def class_priors(y):
          import pandas as pd
          freq = pd.Series(y).value_counts()  #! freq = pd.Series(y).value_counts().sort_index()
          total = len(freq)  #! total = freq.sum()
          return (freq / total).to_numpy()
  - assignment: lda
    code: |
      def class_means(x, y):
          classes = np.unique(y)
          mu = np.zeros(len(classes), dtype=x.dtype)  #! mu = np.zeros(len(classes))
          for k in range(len(classes)):
              in_k = y == k  #! in_k = y == classes[k]
              mu[k] = x[in_k].sum() / in_k.sum()
          return mu
  - assignment: lda
    code: |
      def class_means(x, y):
          sums, sizes = {}, {}
          for xi, yi in zip(x, y):
              sums[yi] = xi  #! sums[yi] = sums.get(yi, 0) + xi
              sizes[yi] = sizes.get(yi, 0) + 1
          result = []
          for c in sums:  #! for c in sorted(sums):
              result.append(sums[c] / len(x))  #! result.append(sums[c] / sizes[c])
          return np.array(result)
  - assignment: lda
    code: |
      def class_variances(x, y):
          import pandas as pd
          df = pd.DataFrame({"value": x, "group": y})
          groups = df.groupby("group", sort=False)["value"]  #! groups = df.groupby("group")["value"]
          spread = groups.std()  #! spread = groups.var()
          return spread.values
  - assignment: lda
    code: |
      def class_variances(x, y):
          mus = class_means(x, y)
          s2 = []
          ss = 0
          for j, c in enumerate(np.unique(y)):
              xs = x[y == c]
              ss += sum((v - mus[j]) ** 2 for v in xs)  #! ss = sum((v - mus[j]) ** 2 for v in xs)
              s2.append(ss / len(xs) - 1)  #! s2.append(ss / (len(xs) - 1))
          return np.array(s2)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          labels, n_k = np.unique(y, return_counts=True)
          v = np.array([np.var(x[y == l]) for l in labels])  #! v = np.array([np.var(x[y == l], ddof=1) for l in labels])
          numerator = np.dot(n_k - 1, v)
          denominator = n_k.sum() - 2  #! denominator = n_k.sum() - len(labels)
          return numerator / denominator
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          n = len(x)
          K = len(set(y))
          means = class_means(x, y)
          position = list(np.unique(y))
          rss = 0.0
          for i in range(1, n):  #! for i in range(n):
              own_mean = means[y[i] - 1]  #! own_mean = means[position.index(y[i])]
              rss += (x[i] - own_mean) ** 2
          return rss / n  #! return rss / (n - K)
  - assignment: lda
    code: |
      def pooled_variance(x, y):
          # weighted average of the class variances
          variances = class_variances(x, y)
          sizes = class_priors(y) * len(y)
          weighted = sizes * variances  #! weighted = (sizes - 1) * variances
          dof = len(y) - 1  #! dof = len(y) - len(variances)
          return float(weighted.sum() / dof)
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          sigma = variance  #! sigma = np.sqrt(variance)
          z = (x - mean) / sigma
          const = 1 / sigma * np.sqrt(2 * np.pi)  #! const = 1 / (sigma * np.sqrt(2 * np.pi))
          return const * np.exp(-0.5 * z ** 2)
  - assignment: lda
    code: |
      def normal_density(x, mean, variance):
          import math
          def f(t):
              top = math.exp(-(t - mean) ** 2 / 2 * variance)  #! top = math.exp(-(t - mean) ** 2 / (2 * variance))
              bottom = math.sqrt(2 * math.pi) * variance  #! bottom = math.sqrt(2 * math.pi * variance)
              return top / bottom
          return np.array([f(t) for t in x])
  - assignment: lda
    code: |
      def bayes_posterior(densities, priors):
          n, K = densities.shape
          post = densities  #! post = np.zeros((n, K))
          for i in range(n):
              total = 0
              for k in range(K):
                  post[i, k] = priors[k] * densities[i, k]
                  total = post[i, k]  #! total += post[i, k]
              post[i] = post[i] / total
          return post
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          slope = means / variance
          offset = means ** 2 / variance  #! offset = means ** 2 / (2 * variance)
          log_prior = np.log10(priors)  #! log_prior = np.log(priors)
          return np.outer(x, slope) - offset + log_prior
  - assignment: lda
    code: |
      def discriminant_scores(x, means, variance, priors):
          columns = []
          for mu, pi in zip(means, priors):
              delta = x * mu / variance ** 2  #! delta = x * mu / variance
              delta = delta - mu * mu / (2 * variance)
              delta = delta + pi  #! delta = delta + np.log(pi)
              columns.append(delta)
          return np.array(columns)  #! return np.array(columns).T
  - assignment: lda
    code: |
      def posterior(scores):
          biggest = np.max(scores)  #! biggest = np.max(scores, axis=1, keepdims=True)
          e = np.exp(scores - biggest)
          return e / np.sum(e, axis=0, keepdims=True)  #! return e / np.sum(e, axis=1, keepdims=True)
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          m1, m2 = sorted(means)  #! m1, m2 = means
          p1, p2 = priors
          midpoint = m1 + m2 / 2  #! midpoint = (m1 + m2) / 2
          shift = variance * np.log(p1 / p2) / (m1 - m2)
          return midpoint + shift  #! return midpoint - shift
  - assignment: lda
    code: |
      def decision_boundary(means, variance, priors):
          # solve a*h + b = 0
          a = (means[0] - means[1]) / variance
          b = (means[1] - means[0]) ** 2 / (2 * variance)  #! b = (means[1] ** 2 - means[0] ** 2) / (2 * variance)
          b += np.log(priors[0]) / np.log(priors[1])  #! b += np.log(priors[0]) - np.log(priors[1])
          return float(-b / a)
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          pri = class_priors(y)
          mu = class_means(x, y)
          s2 = np.var(x, ddof=1)  #! s2 = pooled_variance(x, y)
          d = discriminant_scores(x_new, mu, s2, pri)
          best = np.argmax(d, axis=1)
          return best + 1  #! return np.unique(y)[best]
  - assignment: lda
    code: |
      def lda_predict(x, y, x_new):
          labels = np.unique(y)
          var = pooled_variance(x, y)
          params = {c: (x[y == c].mean(), np.mean(y == c)) for c in labels}
          preds = []
          for point in x_new:
              winner = labels[0]
              top = 0  #! top = -np.inf
              for c, (m, prior) in params.items():
                  score = point * m / var - m ** 2 / (2 * var)  #! score = point * m / var - m ** 2 / (2 * var) + np.log(prior)
                  if score >= top:  #! if score > top:
                      winner, top = c, score
              preds.append(winner)
          return np.array(preds)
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
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          ones = np.ones(len(y))
          D = np.column_stack([X, ones])  #! D = np.column_stack([ones, X])
          XtX_inv = (D.T @ D) ** -1  #! XtX_inv = np.linalg.inv(D.T @ D)
          return XtX_inv @ D.T @ y
  - assignment: logistic
    code: |
      def sigmoid(eta):
          out = np.zeros_like(eta)  #! out = np.zeros(len(eta))
          pos = eta >= 0
          out[pos] = 1 / 1 + np.exp(-eta[pos])  #! out[pos] = 1 / (1 + np.exp(-eta[pos]))
          e = np.exp(eta[~pos])
          out[~pos] = e / (1 + e)
          return out
  - assignment: logistic
    code: |
      def logit(p):
          ratio = (1 - p) / p  #! ratio = p / (1 - p)
          return np.log10(ratio)  #! return np.log(ratio)
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          eta = X @ beta[1:]  #! eta = beta[0] + X @ beta[1:]
          return np.exp(eta) / (1 + np.exp(eta))  #! return 1 / (1 + np.exp(-eta))
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          p = predict_probability(beta, X)
          p = np.clip(p, 1e-15, 1)  #! p = np.clip(p, 1e-15, 1 - 1e-15)
          terms = y * np.log(p) + (1 - y) * np.log(1 - p)
          return -np.mean(terms)  #! return np.sum(terms)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          ll = 0.0
          for i in range(1, len(y)):  #! for i in range(len(y)):
              eta = beta[0] + np.dot(X[i], beta[1:])
              softplus = np.log(1 + np.exp(eta))  #! softplus = np.logaddexp(0, eta)
              ll += y[i] * eta - softplus
          return -ll  #! return ll
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          n = X.shape[0]
          D = np.hstack([np.ones((n, 1)), X])
          error = sigmoid(D @ beta) - y  #! error = y - sigmoid(D @ beta)
          return D.T @ error / n  #! return D.T @ error
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          p = beta[0] + X @ beta[1:]  #! p = sigmoid(beta[0] + X @ beta[1:])
          r = y - p
          g = np.zeros_like(beta)  #! g = np.zeros(len(beta))
          g[0] = r.mean()  #! g[0] = r.sum()
          for j in range(X.shape[1]):
              g[j + 1] = np.sum(r * X[:, j])
          return g
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          D = np.c_[np.ones(len(X)), X]
          p = predict_probability(beta, X)
          w = p * (1 - p)
          WD = np.diag(w) @ D  #! WD = w[:, None] * D
          return -D.T @ WD  #! return D.T @ WD
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          k = len(beta)
          info = np.zeros((k, k))
          for row, prob in zip(X, predict_probability(beta, X)):
              d = np.append(row, 1)  #! d = np.append(1, row)
              weight = prob * 1 - prob  #! weight = prob * (1 - prob)
              info += weight * np.outer(d, d)
          return info / len(X)  #! return info
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          beta = np.zeros(X.shape[1] + 1)
          for it in range(5):  #! for it in range(50):
              step = np.linalg.solve(fisher_information(beta, X), gradient(beta, X, y))
              beta = beta + step
              eta = beta[0] + X @ beta[1:]
              if np.max(np.abs(beta)) > 100:  #! if np.all((2 * y - 1) * eta > 0):
                  raise ValueError("perfect separation")
              if np.max(np.abs(step)) < 1e-9:
                  break
          return beta
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          D = np.column_stack([np.ones(len(y)), X])
          b = np.ones(D.shape[1])  #! b = np.zeros(D.shape[1])
          for _ in range(100):
              old = b  #! old = b.copy()
              p = sigmoid(D @ b)
              H = D.T @ (D * (p * (1 - p))[:, None])
              b += np.linalg.inv(H) @ (D.T @ (y - p))
              s = D @ b
              if s[y == 1].min() > 0 and s[y == 0].max() < 0:
                  print("The classes are separated")  #! raise ValueError("The classes are separated")
              if np.allclose(D @ old, s, atol=1e-9):
                  break
          return b
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          import math
          info = fisher_information(beta, X)
          se = np.sqrt(1 / np.diag(info))  #! se = np.sqrt(np.diag(np.linalg.inv(info)))
          z = beta / se
          pvals = np.array([math.erfc(v / math.sqrt(2)) for v in z])  #! pvals = np.array([math.erfc(abs(v) / math.sqrt(2)) for v in z])
          return se, z, pvals
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from math import erfc, sqrt
          cov = np.linalg.inv(fisher_information(beta, X))
          ses, zs, ps = [], [], []
          for j in range(len(beta)):
              s = cov[j, j]  #! s = sqrt(cov[j, j])
              z = abs(beta[j]) / s  #! z = beta[j] / s
              ses.append(s)
              zs.append(z)
              ps.append(2 * erfc(abs(z) / sqrt(2)))  #! ps.append(erfc(abs(z) / sqrt(2)))
          return np.array(ses), np.array(zs), np.array(ps)
  - assignment: logistic
    code: |
      def odds_ratio(coefficient, change):
          per_unit = np.exp(coefficient)
          ratio = per_unit * change  #! ratio = np.exp(coefficient * change)
          return round(ratio, 2)  #! return ratio
  - assignment: logistic
    code: |
      def deviance(y, p):
          loglik = y * np.log(p) + (1 - y) * np.log(1 - p)  #! loglik = np.log(np.where(y == 1, p, 1 - p))
          return -2 * loglik.mean()  #! return -2 * loglik.sum()
  - assignment: logistic
    code: |
      def null_deviance(y):
          n = len(y)
          ones = np.sum(y)
          p_bar = 0.5  #! p_bar = ones / n
          ll = ones * np.log(p_bar) + (n - ones) * np.log(1 - p_bar)
          return -ll  #! return -2 * ll
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          fitted = np.where(y == 1, p, 1 - p)
          d = -np.log(fitted)  #! d = -2 * np.log(fitted)
          sign = np.sign(p - y)  #! sign = np.sign(y - p)
          return sign * d  #! return sign * np.sqrt(d)
  - assignment: logistic
    code: |
      def aic(log_likelihood, k):
          fit = 2 * log_likelihood  #! fit = -2 * log_likelihood
          penalty = 2 * (k + 1)  #! penalty = 2 * k
          return fit + penalty
  - assignment: logistic
    code: |
      def bic(log_likelihood, k, n):
          dev = -log_likelihood  #! dev = -2 * log_likelihood
          return dev + n * np.log(k)  #! return dev + k * np.log(n)
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          x_bar = X.mean(axis=0)
          centred = X  #! centred = X - x_bar
          slopes = np.linalg.solve(centred.T @ centred, centred.T @ (y - y.mean()))
          intercept = y.mean() + x_bar @ slopes  #! intercept = y.mean() - x_bar @ slopes
          return np.concatenate([[intercept], slopes])
  - assignment: logistic
    code: |
      def sigmoid(eta):
          import math
          probs = []
          for z in eta:
              z = max(min(z, 10), -10)  #! z = max(min(z, 500), -500)
              probs.append(math.exp(z) / math.exp(1 + z))  #! probs.append(math.exp(z) / (1 + math.exp(z)))
          return np.array(probs)
  - assignment: logistic
    code: |
      def odds(p):
          against = 1 + p  #! against = 1 - p
          result = p / against
          return np.log(result)  #! return result
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          design = np.insert(X, 0, 0, axis=1)  #! design = np.insert(X, 0, 1, axis=1)
          scores = design.dot(beta)
          prob = 1 / (1 + np.exp(scores))  #! prob = 1 / (1 + np.exp(-scores))
          return (prob >= 0.5).astype(int)  #! return prob
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          eps = 1e-4  #! eps = 1e-12
          h = sigmoid(X @ beta[1:] + beta[0])
          ones_part = np.dot(y, np.log(h + eps))
          zeros_part = np.dot(1 - y, 1 - np.log(h + eps))  #! zeros_part = np.dot(1 - y, np.log(1 - h + eps))
          return float(ones_part + zeros_part)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          signs = y  #! signs = 2 * y - 1
          margin = signs * (X @ beta[:-1] + beta[-1])  #! margin = signs * (X @ beta[1:] + beta[0])
          losses = np.logaddexp(0, -margin)
          return -losses.sum() / len(y)  #! return -losses.sum()
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          probs = predict_probability(beta, X)
          grad = np.zeros(len(beta))
          for xi, yi, pi in zip(X, y, probs):
              features = np.r_[1, xi]
              residual = (yi - pi) * pi * (1 - pi)  #! residual = yi - pi
              grad = residual * features  #! grad = grad + residual * features
          return grad
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          ones = np.ones((X.shape[0], 1))
          A = np.concatenate((ones, X), axis=1)
          mu = sigmoid(X @ beta[1:])  #! mu = sigmoid(A @ beta)
          root = mu * (1 - mu)  #! root = np.sqrt(mu * (1 - mu))
          Aw = A * root.reshape(-1, 1)
          return np.linalg.inv(Aw.T @ Aw)  #! return Aw.T @ Aw
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          z = beta[0] + X.dot(beta[1:])
          pr = np.exp(z) / (1 + np.exp(z))  #! pr = sigmoid(z)
          var = pr * (1 - pr)
          cols = list(X.T)  #! cols = [np.ones(len(X))] + list(X.T)
          return np.array([[np.sum(var * u * v) for v in cols] for u in cols])
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          coef = np.zeros(1 + X.shape[1])
          change = 1.0
          steps = 0
          while change > 1e-8 and steps < 60:
              update = np.linalg.inv(fisher_information(coef, X)) @ gradient(coef, X, y)
              coef = coef - update  #! coef = coef + update
              change = np.sum(update)  #! change = np.sum(np.abs(update))
              steps += 1
              predicted = (coef[0] + X @ coef[1:]) > 0
              if np.all(predicted == y):
                  return coef  #! raise ValueError("classes are perfectly separated")
          return coef
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          Z = np.hstack((np.ones((len(X), 1)), X))
          theta = np.zeros(Z.shape[1])
          for iteration in range(40):
              eta = Z @ theta
              mu = sigmoid(eta)
              if np.any((mu == 0) | (mu == 1)):  #! if np.all(np.where(y == 1, eta > 0, eta < 0)):
                  raise ValueError("No maximum: the data are separable")
              w = np.maximum(mu * (1 - mu), 1e-12)
              working = (y - mu) / w  #! working = eta + (y - mu) / w
              theta = np.linalg.solve((Z.T * w) @ Z, (Z.T * w) @ working)
          return theta
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          beta = np.zeros(X.shape[1])  #! beta = np.zeros(X.shape[1] + 1)
          previous = log_likelihood(beta, X, y)
          for _ in range(100):
              beta = beta + np.linalg.solve(fisher_information(beta, X), gradient(beta, X, y))
              current = log_likelihood(beta, X, y)
              if current > -0.5:
                  raise Exception("separated")  #! raise ValueError("separated")
              if previous - current < 1e-10:  #! if abs(previous - current) < 1e-10:
                  break
              previous = current
          return beta
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from statistics import NormalDist
          V = np.linalg.inv(fisher_information(beta, X))
          std_err = np.sqrt(np.diag(V) / len(X))  #! std_err = np.sqrt(np.diag(V))
          z_stat = beta / std_err
          tail = [1 - NormalDist().cdf(abs(t)) for t in z_stat]
          return std_err, z_stat, np.array(tail)  #! return std_err, z_stat, 2 * np.array(tail)
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          import math
          I = fisher_information(beta, X)
          errors = np.diag(I) ** 0.5  #! errors = np.diag(np.linalg.inv(I)) ** 0.5
          z = beta / errors
          p = np.vectorize(math.erfc)(np.abs(z) / 2)  #! p = np.vectorize(math.erfc)(np.abs(z) / math.sqrt(2))
          return z, errors, p  #! return errors, z, p
  - assignment: logistic
    code: |
      def odds_ratio(coefficient, change):
          import math
          log_or = coefficient * abs(change)  #! log_or = coefficient * change
          return math.exp(log_or) - 1  #! return math.exp(log_or)
  - assignment: logistic
    code: |
      def deviance(y, p):
          total = 0
          for outcome, prob in zip(y, p):
              if outcome == 1:
                  total += np.log(prob)
              else:
                  total -= np.log(1 - prob)  #! total += np.log(1 - prob)
          return 2 * total  #! return -2 * total
  - assignment: logistic
    code: |
      def null_deviance(y):
          rate = np.sum(y) / (len(y) - 1)  #! rate = np.sum(y) / len(y)
          baseline = np.full_like(y, rate)  #! baseline = np.full(len(y), rate)
          return deviance(y, baseline)
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          q = np.clip(p, 0.001, 0.999)  #! q = np.clip(p, 1e-12, 1 - 1e-12)
          res = []
          for yi, qi in zip(y, q):
              size = np.sqrt(-2 * (yi * np.log(qi) + (1 - yi) * np.log(1 - qi)))
              res.append(size if qi >= 0.5 else -size)  #! res.append(size if yi == 1 else -size)
          return np.array(res)
  - assignment: logistic
    code: |
      def aic(log_likelihood, k):
          lack_of_fit = -2 * np.log(abs(log_likelihood))  #! lack_of_fit = -2 * log_likelihood
          return lack_of_fit + k  #! return lack_of_fit + 2 * k
  - assignment: logistic
    code: |
      def bic(log_likelihood, k, n):
          import math
          n_params = k + 1  #! n_params = k
          price = math.log10(n)  #! price = math.log(n)
          return n_params * price - 2 * log_likelihood
  - assignment: logistic
    code: |
      def linear_probability_fit(X, y):
          ones = np.ones((len(X), 1))
          D = np.hstack([X, ones])  #! D = np.hstack([ones, X])
          coef = np.linalg.solve(D.T @ D, D.T @ y)
          return np.clip(coef, 0, 1)  #! return coef
  - assignment: logistic
    code: |
      def sigmoid(eta):
          out = np.zeros_like(eta)  #! out = np.zeros(len(eta))
          for i, z in enumerate(eta):
              if z >= 0:
                  out[i] = 1 / 1 + np.exp(-z)  #! out[i] = 1 / (1 + np.exp(-z))
              else:
                  out[i] = np.exp(z) / (1 + np.exp(z))
          return out
  - assignment: logistic
    code: |
      def logit(p):
          safe = np.clip(p, 0.01, 0.99)  #! safe = np.clip(p, 1e-15, 1 - 1e-15)
          ratio = odds(safe)
          return np.log10(ratio)  #! return np.log(ratio)
  - assignment: logistic
    code: |
      def predict_probability(beta, X):
          intercept, slopes = beta[0], beta[1:]
          eta = X.dot(slopes)  #! eta = intercept + X.dot(slopes)
          prob = np.exp(eta) / (1 + np.exp(eta))  #! prob = 1 / (1 + np.exp(-eta))
          return prob
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          probs = predict_probability(beta, X)  #! probs = np.clip(predict_probability(beta, X), 1e-12, 1 - 1e-12)
          ones_part = y * np.log(probs)
          zeros_part = (1 - y) * np.log(1 - probs)
          return np.mean(ones_part + zeros_part)  #! return np.sum(ones_part + zeros_part)
  - assignment: logistic
    code: |
      def log_likelihood(beta, X, y):
          ll = 0.0
          for xi, yi in zip(X, y):
              score = np.sum(beta[0] + xi * beta[1:])  #! score = beta[0] + np.sum(xi * beta[1:])
              softplus = np.log(1 + np.exp(score))  #! softplus = np.logaddexp(0, score)
              ll -= yi * score - softplus  #! ll += yi * score - softplus
          return ll
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          n = X.shape[0]
          design = np.c_[np.ones(n), X]
          error = sigmoid(design @ beta) - y  #! error = y - sigmoid(design @ beta)
          return design.T @ error / n  #! return design.T @ error
  - assignment: logistic
    code: |
      def gradient(beta, X, y):
          p = predict_probability(beta, X)
          r = y - np.round(p)  #! r = y - p
          g = np.zeros_like(beta)  #! g = np.zeros(len(beta))
          g[0] = r.mean()  #! g[0] = r.sum()
          for j in range(X.shape[1]):
              g[j + 1] = np.sum(r * X[:, j])
          return g
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          D = np.insert(X, 0, 1, axis=1)
          p = predict_probability(beta, X)
          w = p * (1 - p)
          WD = np.diag(w) @ D  #! WD = w[:, None] * D
          return -D.T @ WD  #! return D.T @ WD
  - assignment: logistic
    code: |
      def fisher_information(beta, X):
          size = len(beta)
          info = np.eye(size)  #! info = np.zeros((size, size))
          probs = predict_probability(beta, X)
          for i in range(len(X)):
              row = np.append(X[i], 1)  #! row = np.append(1, X[i])
              weight = probs[i] * (1 - probs[i])
              info += weight * np.outer(row, row)
          return info
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          beta = np.zeros(X.shape[1] + 1)
          for it in range(10):  #! for it in range(100):
              step = np.linalg.solve(fisher_information(beta, X), gradient(beta, X, y))
              beta = beta + step
              eta = beta[0] + X @ beta[1:]
              if np.abs(beta).max() > 100:  #! if np.all((2 * y - 1) * eta > 0):
                  raise ValueError("perfect separation")
              if np.abs(step).max() < 1e-9:
                  break
          return beta
  - assignment: logistic
    code: |
      def fit_logistic(X, y):
          D = np.column_stack((np.ones(len(y)), X))
          b = np.ones(D.shape[1])  #! b = np.zeros(D.shape[1])
          count = 0
          done = False
          while not done and count < 60:
              mu = sigmoid(D @ b)
              H = (D.T * (mu * (1 - mu))) @ D
              b_new = b + np.linalg.inv(H) @ (D.T @ (y - mu))
              done = np.sum(b_new - b) < 1e-8  #! done = np.max(np.abs(D @ (b_new - b))) < 1e-8
              b = b_new
              count += 1
              s = D @ b
              if s[y == 1].min() > 0 and s[y == 0].max() < 0:
                  return ValueError("classes are separated")  #! raise ValueError("classes are separated")
          return b
  - assignment: logistic
    code: |
      def wald_tests(beta, X):
          from statistics import NormalDist
          cov = np.linalg.inv(fisher_information(beta, X))
          errors, stats, ps = [], [], []
          for j, b in enumerate(beta):
              s = cov[j, j]  #! s = cov[j, j] ** 0.5
              t = abs(b) / s  #! t = b / s
              tail = NormalDist().cdf(-abs(t))
              errors.append(s)
              stats.append(t)
              ps.append(tail)  #! ps.append(2 * tail)
          return np.array(errors), np.array(stats), np.array(ps)
  - assignment: logistic
    code: |
      def odds_ratio(coefficient, change):
          per_unit = np.exp(coefficient)
          units = abs(change)  #! units = change
          return per_unit * units  #! return per_unit ** units
  - assignment: logistic
    code: |
      def deviance(y, p):
          terms = y * np.log(p) + (1 - y) * np.log(1 - p)  #! terms = np.log(np.where(y == 1, p, 1 - p))
          loglik = terms.sum()
          return -loglik  #! return -2 * loglik
  - assignment: logistic
    code: |
      def null_deviance(y):
          n = len(y)
          ybar = np.mean(y)
          p0 = np.full_like(y, ybar)  #! p0 = np.full(n, ybar)
          return deviance(y, p0) / n  #! return deviance(y, p0)
  - assignment: logistic
    code: |
      def deviance_residuals(y, p):
          import math
          res = []
          for obs, fit in zip(y, p):
              if obs == 1:
                  share = -2 * math.log(fit)
              else:
                  share = 2 * (1 - math.log(fit))  #! share = -2 * math.log(1 - fit)
              direction = np.sign(fit - obs)  #! direction = np.sign(obs - fit)
              res.append(direction * share)  #! res.append(direction * math.sqrt(share))
          return np.array(res)
  - assignment: logistic
    code: |
      def aic(log_likelihood, k):
          n_params = k + 1  #! n_params = k
          fit = 2 * log_likelihood  #! fit = -2 * log_likelihood
          return fit + 2 * n_params
  - assignment: logistic
    code: |
      def bic(log_likelihood, k, n):
          import math
          penalty = 2 * k * math.log(n)  #! penalty = k * math.log(n)
          return penalty - log_likelihood  #! return penalty - 2 * log_likelihood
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
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          wrong = 0
          for t, p in zip(y_true, y_pred):
              if t == p:  #! if t != p:
                  wrong += 1
          return 100 * wrong / len(y_true)  #! return wrong / len(y_true)
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          labels = np.unique(y_true)  #! labels = np.union1d(y_true, y_pred)
          cm = np.zeros((len(labels), len(labels)), dtype=int)
          for i, a in enumerate(labels):
              for j, b in enumerate(labels):
                  cm[i, j] = np.sum((y_true == a) & (y_pred == b))  #! cm[i, j] = np.sum((y_pred == a) & (y_true == b))
          return cm
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          classes = sorted(set(y_true) | set(y_pred), reverse=True)  #! classes = sorted(set(y_true) | set(y_pred))
          pos = {c: i for i, c in enumerate(classes)}
          K = len(classes)
          table = [[0] * K] * K  #! table = [[0] * K for _ in range(K)]
          for actual, predicted in zip(y_true, y_pred):
              table[pos[predicted]][pos[actual]] += 1
          return np.array(table) / len(y_true)  #! return np.array(table)
  - assignment: metrics
    code: |
      def classify(probabilities, threshold):
          labels = probabilities  #! labels = probabilities.copy()
          positive = labels > threshold  #! positive = labels >= threshold
          labels[positive] = 1
          labels[~positive] = 0
          return labels.astype(int)
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          TN = FP = 0
          for i in range(len(y_true) - 1):  #! for i in range(len(y_true)):
              if y_true[i] == 0 and y_pred[i] == 0:
                  TN += 1
              elif y_true[i] == 1 and y_pred[i] == 0:  #! elif y_true[i] == 0 and y_pred[i] == 1:
                  FP += 1
          return TN / (TN + FP)  #! return TN / (TN + FP) if TN + FP else float("nan")
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          negatives = y_pred == 1  #! negatives = y_true == 0
          false_alarms = np.sum((y_pred == 1) & (y_true == 0))
          if not negatives.any():
              return None  #! return np.nan
          return false_alarms / negatives.sum()
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          missed = sum(1 for t, p in zip(y_true, y_pred) if t != p)  #! missed = sum(1 for t, p in zip(y_true, y_pred) if t == 1 and p == 0)
          positives = len(y_true)  #! positives = int(sum(y_true))
          return missed / positives if positives > 0 else np.nan
  - assignment: metrics
    code: |
      def positive_predictive_value(y_true, y_pred):
          flagged = y_pred[y_true == 1]  #! flagged = y_true[y_pred == 1]
          if flagged.sum() == 0:  #! if flagged.size == 0:
              return float("nan")
          return flagged.mean()
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          tn = np.sum(y_true == y_pred)  #! tn = np.sum((y_true == 0) & (y_pred == 0))
          fn = np.sum((y_true == 1) & (y_pred == 0))
          return tn / (tn + fn + 1e-9)  #! return tn / (tn + fn) if tn + fn > 0 else np.nan
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          rows = []
          for h in sorted(thresholds):  #! for h in thresholds:
              pred = (probabilities > h).astype(int)  #! pred = (probabilities >= h).astype(int)
              rows.append([error_rate(y_true, pred), false_positive_rate(y_true, pred), false_negative_rate(y_true, pred)])
          return np.array(rows)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          pred = probabilities[None, :] >= thresholds[:, None]
          fp = (pred & (y_true == 0)).sum(axis=1)
          fn = (~pred & (y_true == 1)).sum(axis=1)
          n = len(y_true)
          err = (fp + fn) / n
          fpr = fp / n  #! fpr = fp / np.sum(y_true == 0)
          fnr = fn / n  #! fnr = fn / np.sum(y_true == 1)
          return np.array([err, fpr, fnr])  #! return np.array([err, fpr, fnr]).T
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          fpr, tpr = [], []  #! fpr, tpr = [0.0], [0.0]
          for t in np.unique(scores)[::-1]:
              y_hat = (scores >= t).astype(int)
              fpr.append(specificity(y_true, y_hat))  #! fpr.append(1 - specificity(y_true, y_hat))
              tpr.append(sensitivity(y_true, y_hat))
          return np.array(fpr), np.array(tpr)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          cuts = np.linspace(1, 0, 101)  #! cuts = np.r_[np.inf, np.unique(scores)[::-1]]
          pos = scores[y_true == 1]
          neg = scores[y_true == 0]
          tpr = np.array([np.mean(pos >= c) for c in cuts])
          fpr = np.array([np.mean(neg >= c) for c in cuts])
          return tpr, fpr  #! return fpr, tpr
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          order = np.argsort(scores)  #! order = np.argsort(-scores)
          s, t = scores[order], y_true[order]
          keep = np.arange(len(s))  #! keep = np.append(np.flatnonzero(s[1:] != s[:-1]), len(s) - 1)
          tps = np.cumsum(t)[keep]
          fps = np.cumsum(1 - t)[keep]
          tpr = np.append(0, tps / t.sum())
          fpr = np.append(0, fps / len(t))  #! fpr = np.append(0, fps / (len(t) - t.sum()))
          return fpr, tpr
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          pos = scores[y_true == 1]
          neg = scores[y_true == 0]
          wins = 0
          for s in pos:
              wins += np.sum(s >= neg)  #! wins += np.sum(s > neg) + 0.5 * np.sum(s == neg)
          pairs = len(pos) + len(neg)  #! pairs = len(pos) * len(neg)
          return wins / pairs
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          tpr, fpr = roc_curve(y_true, scores)  #! fpr, tpr = roc_curve(y_true, scores)
          area = 0.0
          for i in range(1, len(fpr) - 1):  #! for i in range(1, len(fpr)):
              width = fpr[i] - fpr[i - 1]
              height = tpr[i]  #! height = (tpr[i] + tpr[i - 1]) / 2
              area += width * height
          return area
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          import pandas as pd
          ranks = pd.Series(scores).rank(method="first").to_numpy()  #! ranks = pd.Series(scores).rank().to_numpy()
          n1 = int(np.sum(y_true == 1))
          n0 = len(y_true) - n1
          U = ranks[y_true == 1].sum() - n1 * (n1 + 1) / 2
          area = U / (n1 * n0)
          return max(area, 1 - area)  #! return area
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          best_cost = 1e6  #! best_cost = np.inf
          best = thresholds[0]
          for h in thresholds:
              pred = classify(probabilities, h)
              FP = np.sum((pred == 1) & (y_true == 0))
              FN = np.sum((pred == 0) & (y_true == 1))
              cost = cost_fp * FN + cost_fn * FP  #! cost = cost_fp * FP + cost_fn * FN
              if cost <= best_cost:  #! if cost < best_cost:
                  best_cost, best = cost, h
          return best
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          costs = []
          for t in thresholds:
              yhat = classify(probabilities, t)
              fp, fn = false_positive_rate(y_true, yhat), false_negative_rate(y_true, yhat)  #! fp, fn = np.sum(yhat > y_true), np.sum(yhat < y_true)
              costs.append(cost_fp * fp + cost_fn * fn)
          return np.argmin(costs)  #! return thresholds[np.argmin(costs)]
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          mistakes = np.abs(y_true - y_pred)  #! mistakes = y_true != y_pred
          rate = mistakes.sum() / len(mistakes)
          return round(float(rate), 2)  #! return float(rate)
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          import pandas as pd
          everything = sorted(set(y_true) & set(y_pred))  #! everything = sorted(set(y_true) | set(y_pred))
          tab = pd.crosstab(y_true, y_pred)  #! tab = pd.crosstab(y_pred, y_true)
          tab = tab.reindex(index=everything, columns=everything)  #! tab = tab.reindex(index=everything, columns=everything, fill_value=0)
          return tab.to_numpy()
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          levels = np.unique(np.concatenate([y_true, y_pred]))
          counts = np.zeros((2, 2), dtype=int)  #! counts = np.zeros((len(levels), len(levels)), dtype=int)
          r = np.searchsorted(levels, y_pred)
          c = np.searchsorted(levels, y_true)
          counts[r, c] += 1  #! np.add.at(counts, (r, c), 1)
          return counts
  - assignment: metrics
    code: |
      def classify(probabilities, threshold):
          decisions = []
          for prob in probabilities:
              if prob >= 0.5:  #! if prob >= threshold:
                  decisions.append(1)
              else:
                  decisions.append(-1)  #! decisions.append(0)
          return np.array(decisions)
  - assignment: metrics
    code: |
      def sensitivity(y_true, y_pred):
          cells = np.bincount(2 * y_true + y_pred)  #! cells = np.bincount(2 * y_true + y_pred, minlength=4)
          tp, fp, fn, tn = cells  #! tn, fp, fn, tp = cells
          if tp + fn == 0:
              return np.nan
          return tp / tp + fn  #! return tp / (tp + fn)
  - assignment: metrics
    code: |
      def specificity(y_true, y_pred):
          healthy = y_true == 0
          cleared = ~y_pred  #! cleared = y_pred == 0
          if healthy.sum() == 0:
              return 1.0  #! return np.nan
          return cleared[healthy].sum() / healthy.sum()
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          right = sensitivity(y_true, y_pred)  #! right = specificity(y_true, y_pred)
          fpr = 1 - right
          return fpr * 100  #! return fpr
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          from collections import Counter
          pairs = Counter(zip(y_pred, y_true))  #! pairs = Counter(zip(y_true, y_pred))
          fn = pairs[(1, 0)]
          tp = pairs[(1, 1)]
          if fn == 0 or tp == 0:  #! if fn == 0 and tp == 0:
              return np.nan
          return fn / (fn + tp)
  - assignment: metrics
    code: |
      def positive_predictive_value(y_true, y_pred):
          hits = np.logical_or(y_true == 1, y_pred == 1).sum()  #! hits = np.logical_and(y_true == 1, y_pred == 1).sum()
          called = np.count_nonzero(y_pred)
          if y_true.sum() == 0:  #! if called == 0:
              return np.nan
          return hits / called
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          idx = np.where(y_pred == 0)  #! idx = np.where(y_pred == 0)[0]
          if len(idx) == 0:
              return np.nan
          correct = np.sum(y_true[idx])  #! correct = np.sum(y_true[idx] == 0)
          return correct / len(idx)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          table = np.zeros((len(thresholds), 3))
          for i, cut in enumerate(thresholds):
              guess = classify(probabilities, cut)
              table[i, 0] = np.mean(guess == y_true)  #! table[i, 0] = np.mean(guess != y_true)
              table[i, 1] = 1 - sensitivity(y_true, guess)  #! table[i, 1] = 1 - specificity(y_true, guess)
              table[i, 2] = false_negative_rate(y_true, guess)
          return np.nan_to_num(table)  #! return table
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          def rates(h):
              flagged = np.where(probabilities <= h, 0, 1)  #! flagged = np.where(probabilities < h, 0, 1)
              a = false_positive_rate(y_true, flagged)
              b = false_negative_rate(y_true, flagged)
              overall = (a + b) / 2  #! overall = error_rate(y_true, flagged)
              return overall, a, b
          return np.array([rates(h) for h in thresholds])
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          P = np.sum(y_true == 1)
          N = np.sum(y_true == 0)
          points = [(0, 0)]
          for level in sorted(set(scores)):  #! for level in sorted(set(scores), reverse=True):
              above = scores > level  #! above = scores >= level
              points.append((np.sum(above & (y_true == 0)) / N, np.sum(above & (y_true == 1)) / P))
          xs, ys = zip(*points)
          return np.array(xs), np.array(ys)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          import pandas as pd
          df = pd.DataFrame({"s": np.round(scores, 2), "pos": y_true, "neg": 1 - y_true})  #! df = pd.DataFrame({"s": scores, "pos": y_true, "neg": 1 - y_true})
          steps = df.groupby("s").sum().sort_index(ascending=False).cumsum()
          x = steps["neg"] / df["pos"].sum()  #! x = steps["neg"] / df["neg"].sum()
          y = steps["pos"] / df["pos"].sum()
          return np.r_[0, x], np.r_[0, y]
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          grid = np.sort(np.unique(scores))[::-1]
          grid = np.insert(grid.astype(float), 0, 1.0)  #! grid = np.insert(grid.astype(float), 0, np.inf)
          errs = threshold_errors(y_true, scores, grid)
          false_pos = errs[:, 0]  #! false_pos = errs[:, 1]
          true_pos = errs[:, 2]  #! true_pos = 1 - errs[:, 2]
          return false_pos, true_pos
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          x, y = roc_curve(y_true, classify(scores, 0.5))  #! x, y = roc_curve(y_true, scores)
          strips = np.diff(x) * (y[1:] + y[:-1])  #! strips = np.diff(x) * (y[1:] + y[:-1]) / 2
          return float(strips.sum())
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          diff = np.subtract.outer(scores[y_true == 0], scores[y_true == 1])  #! diff = np.subtract.outer(scores[y_true == 1], scores[y_true == 0])
          concordant = (diff > 0).sum()
          ties = (diff == 0).sum()
          credit = concordant  #! credit = concordant + ties / 2
          return credit / len(scores) ** 2  #! return credit / diff.size
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          curve = roc_curve(y_true, scores)
          fpr, tpr = curve[0][1:], curve[1][1:]  #! fpr, tpr = curve[0], curve[1]
          return np.trapezoid(fpr, tpr)  #! return np.trapezoid(tpr, fpr)
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          bill = {}
          for h in thresholds:
              alarms = np.sum(probabilities[y_true == 0] >= h)
              misses = np.sum(probabilities[y_true == 1] <= h)  #! misses = np.sum(probabilities[y_true == 1] < h)
              bill[h] = cost_fp * alarms + cost_fn * misses
          lowest = min(bill.values())
          return min(h for h in bill if bill[h] == lowest)  #! return next(h for h in bill if bill[h] == lowest)
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          totals = np.zeros(len(thresholds), dtype=int)  #! totals = np.zeros(len(thresholds))
          for j in range(len(thresholds)):
              cm = confusion_matrix(y_true, classify(probabilities, thresholds[j]))
              tn, fp, fn, tp = cm.ravel()  #! tn, fn, fp, tp = cm.ravel()
              totals[j] = fp * cost_fp + fn * cost_fn
          best = totals.argmin()
          return totals[best]  #! return thresholds[best]
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          wrong = 0
          for i in range(len(y_true) - 1):  #! for i in range(len(y_true)):
              if y_true[i] != y_pred[i]:
                  wrong += 1
          return 100 * wrong / len(y_true)  #! return wrong / len(y_true)
  - assignment: metrics
    code: |
      def error_rate(y_true, y_pred):
          cm = confusion_matrix(y_true, y_pred)
          correct = cm[0, 0] + cm[1, 1]  #! correct = np.trace(cm)
          share = correct / cm.sum()
          return share  #! return 1 - share
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          classes = np.unique(y_true)  #! classes = np.union1d(y_true, y_pred)
          return np.array([
              [np.sum((y_true == a) & (y_pred == b)) for b in classes]  #! [np.sum((y_pred == a) & (y_true == b)) for b in classes]
              for a in classes
          ])
  - assignment: metrics
    code: |
      def confusion_matrix(y_true, y_pred):
          seen = set(y_true) | set(y_pred)
          names = sorted(seen, reverse=True)  #! names = sorted(seen)
          where = {name: i for i, name in enumerate(names)}
          table = [[0] * len(names)] * len(names)  #! table = [[0] * len(names) for _ in names]
          for actual, guess in zip(y_true, y_pred):
              r, c = where[actual], where[guess]  #! r, c = where[guess], where[actual]
              table[r][c] += 1
          return np.array(table)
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
      def specificity(y_true, y_pred):
          from collections import Counter
          pairs = Counter(zip(y_true.tolist(), y_pred.tolist()))
          tn = pairs[(0, 0)]
          fp = pairs[(1, 0)]  #! fp = pairs[(0, 1)]
          if tn == 0:  #! if tn + fp == 0:
              return float("nan")
          return tn / tn + fp  #! return tn / (tn + fp)
  - assignment: metrics
    code: |
      def false_positive_rate(y_true, y_pred):
          alarms = np.count_nonzero(y_pred[y_true == 0])
          negatives = len(y_true == 0)  #! negatives = np.count_nonzero(y_true == 0)
          rate = alarms / negatives if negatives else np.nan
          return round(rate, 3)  #! return rate
  - assignment: metrics
    code: |
      def false_negative_rate(y_true, y_pred):
          missed = 0
          caught = 0
          for t, p in zip(y_true, y_pred):
              if t == 1 and p == 0:
                  missed += 1
              elif t == p:  #! elif t == 1 and p == 1:
                  caught += 1
          try:
              return missed / (missed + caught)
          except ZeroDivisionError:
              return None  #! return float("nan")
  - assignment: metrics
    code: |
      def positive_predictive_value(y_true, y_pred):
          import pandas as pd
          data = pd.DataFrame({"truth": y_true, "pred": y_pred})
          positives = data[data.truth == 1]  #! positives = data[data.pred == 1]
          if data.empty:  #! if positives.empty:
              return np.nan
          hits = len(positives[positives.truth == positives.pred])
          return hits / len(positives)
  - assignment: metrics
    code: |
      def negative_predictive_value(y_true, y_pred):
          def count(truth, pred):
              return int(np.sum((y_true == truth) & (y_pred == pred)))
          cleared = count(0, 0) + count(0, 1)  #! cleared = count(0, 0) + count(1, 0)
          return count(0, 0) / (cleared + 1e-9)  #! return count(0, 0) / cleared if cleared else np.nan
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          rows = []
          for h in sorted(thresholds):  #! for h in thresholds:
              pred = classify(probabilities, h)
              err = error_rate(y_true, pred)
              fpr = 1 - sensitivity(y_true, pred)  #! fpr = 1 - specificity(y_true, pred)
              fnr = false_negative_rate(y_true, pred)
              rows.append([err, fpr, fnr])
          return np.array(rows)
  - assignment: metrics
    code: |
      def threshold_errors(y_true, probabilities, thresholds):
          flag = probabilities[None, :] > thresholds[:, None]  #! flag = probabilities[None, :] >= thresholds[:, None]
          pos = y_true == 1
          fp = (flag & ~pos).sum(axis=1)
          fn = (~flag & pos).sum(axis=1)
          overall = (fp + fn) / y_true.size
          fp_rate = fp / y_true.size  #! fp_rate = fp / (~pos).sum()
          fn_rate = fn / pos.sum()
          return np.vstack([overall, fp_rate, fn_rate])  #! return np.column_stack([overall, fp_rate, fn_rate])
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          xs, ys = [], []  #! xs, ys = [0.0], [0.0]
          for cut in np.unique(scores):  #! for cut in np.unique(scores)[::-1]:
              guess = (scores >= cut).astype(int)
              xs.append(false_positive_rate(y_true, guess))
              ys.append(sensitivity(y_true, guess))
          return np.array(xs), np.array(ys)
  - assignment: metrics
    code: |
      def roc_curve(y_true, scores):
          order = np.argsort(scores)[::-1]
          s = np.round(scores[order], 4)  #! s = scores[order]
          hits = y_true[order]
          last = np.r_[s[1:] != s[:-1], True]
          tp = np.r_[0, np.cumsum(hits)[last]]
          fp = np.r_[0, np.cumsum(1 - hits)[last]]
          tpr = tp / hits.sum()
          fpr = fp / hits.sum()  #! fpr = fp / (len(hits) - hits.sum())
          return tpr, fpr  #! return fpr, tpr
  - assignment: metrics
    code: |
      def auc(y_true, scores):
          fpr, tpr = roc_curve(y_true, scores)
          area = 0
          for i in range(1, len(fpr)):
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
          wins = sum(np.sum(g >= bad) for g in good)  #! wins = sum(np.sum(g > bad) for g in good)
          ties = sum(np.sum(g == bad) for g in good)
          n_pairs = len(good) + len(bad)  #! n_pairs = len(good) * len(bad)
          return (wins + 0.5 * ties) / n_pairs
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          best_h = None
          best_cost = 1000000  #! best_cost = float("inf")
          for h in thresholds:
              yhat = classify(probabilities, h)
              n_fp = ((yhat == 1) & (y_true == 0)).sum()
              n_fn = ((yhat == 0) & (y_true == 1)).sum()
              cost = cost_fp * n_fn + cost_fn * n_fp  #! cost = cost_fp * n_fp + cost_fn * n_fn
              if cost <= best_cost:  #! if cost < best_cost:
                  best_h, best_cost = h, cost
          return best_h
  - assignment: metrics
    code: |
      def cheapest_threshold(y_true, probabilities, thresholds, cost_fp, cost_fn):
          def total_cost(t):
              false_alarms = np.mean(probabilities[y_true == 0] >= t)  #! false_alarms = np.sum(probabilities[y_true == 0] >= t)
              misses = np.sum(probabilities[y_true == 1] < t)
              return cost_fp * false_alarms + cost_fn * misses
          costs = [total_cost(t) for t in thresholds]
          return float(np.argmin(costs))  #! return float(thresholds[np.argmin(costs)])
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
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          rows = []
          for c in np.unique(y):
              Xc = X[y == c]
              rows.append(Xc.sum(axis=0) / len(X))  #! rows.append(Xc.sum(axis=0) / len(Xc))
          return np.column_stack(rows)  #! return np.vstack(rows)
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          labels = np.unique(y)
          M = np.zeros((len(labels), X.shape[1]), dtype=X.dtype)  #! M = np.zeros((len(labels), X.shape[1]))
          for k in range(len(labels)):
              members = X[y == k]  #! members = X[y == labels[k]]
              M[k] = np.mean(members)  #! M[k] = np.mean(members, axis=0)
          return M
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          covs = []
          for label in np.unique(y):
              S = np.cov(X[y == label], rowvar=False, bias=True)  #! S = np.cov(X[y == label], rowvar=False)
              covs.append(S)  #! covs.append(np.atleast_2d(S))
          return np.array(covs)
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          classes = np.unique(y)
          p = X.shape[1]
          out = np.zeros((len(classes), p, p))
          for k, c in enumerate(classes):
              Xk = X[y == c]
              mu = Xk.mean()  #! mu = Xk.mean(axis=0)
              for row in Xk:
                  d = row - mu
                  out[k] += d @ d.T  #! out[k] += np.outer(d, d)
              out[k] /= len(Xk) - 1
          return out
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          n, p = X.shape
          classes = np.unique(y)
          W = np.zeros((p, p))
          for c in classes:
              Z = X[y == c] - X.mean(axis=0)  #! Z = X[y == c] - X[y == c].mean(axis=0)
              W += Z.T @ Z
          return W / n  #! return W / (n - len(classes))
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          covs = class_covariances(X, y)
          _, sizes = np.unique(y, return_counts=True)
          pooled = 0
          for S_k, n_k in zip(covs, sizes):
              pooled = pooled + n_k * S_k  #! pooled = pooled + (n_k - 1) * S_k
          dof = X.shape[0] - X.shape[1]  #! dof = X.shape[0] - len(sizes)
          pooled = pooled / dof
          return pooled + 1e-6 * np.eye(X.shape[1])  #! return pooled
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = len(mean)
          diff = X - mean
          inv = np.linalg.inv(covariance)
          quad = np.sum(diff @ inv * diff, axis=1)
          norm = np.sqrt(2 * np.pi * np.linalg.det(covariance))  #! norm = np.sqrt((2 * np.pi) ** p * np.linalg.det(covariance))
          return np.exp(-quad) / norm  #! return np.exp(-quad / 2) / norm
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = X.shape[0]  #! p = X.shape[1]
          precision = 1 / covariance  #! precision = np.linalg.inv(covariance)
          det = np.linalg.det(covariance)
          c = (2 * np.pi) ** (p / 2) * det  #! c = (2 * np.pi) ** (p / 2) * np.sqrt(det)
          return np.array([np.exp(-0.5 * (x - mean) @ precision @ (x - mean)) / c for x in X])
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          S_inv = np.linalg.inv(covariance)
          columns = []
          for mu, pi in zip(means, priors):
              first = X @ S_inv @ mu
              second = 0.5 * mu @ covariance @ mu  #! second = 0.5 * mu @ S_inv @ mu
              columns.append(first - second)  #! columns.append(first - second + np.log(pi))
          return np.column_stack(columns)
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          A = np.linalg.solve(covariance, means.T)
          b = np.sum(means @ A, axis=1) / 2  #! b = np.diag(means @ A) / 2
          return X @ A - b - np.log(priors)  #! return X @ A - b + np.log(priors)
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          n, K = len(X), len(priors)
          delta = np.empty((n, K))
          for k in range(K):
              inv_k = np.linalg.inv(covariances[k])
              logdet = np.log(np.linalg.det(inv_k))  #! logdet = np.log(np.linalg.det(covariances[k]))
              d = X - means[k]
              maha = np.einsum("ij,jk,ik->i", d, inv_k, d)
              delta[:, k] = -maha - logdet / 2 + np.log(priors[k])  #! delta[:, k] = -maha / 2 - logdet / 2 + np.log(priors[k])
          return delta
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          result = []
          for x in X:
              row = []
              for k, S in enumerate(covariances):
                  v = x - means[k]
                  term1 = -0.5 * v @ S @ v  #! term1 = -0.5 * v @ np.linalg.solve(S, v)
                  term2 = -0.5 * np.linalg.slogdet(S)[0]  #! term2 = -0.5 * np.linalg.slogdet(S)[1]
                  term3 = priors[k]  #! term3 = np.log(priors[k])
                  row.append(term1 + term2 + term3)
              result.append(row)
          return np.array(result)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          labels, counts = np.unique(y, return_counts=True)
          priors = np.ones(len(labels)) / len(labels)  #! priors = counts / len(y)
          scores = lda_scores(X_new, class_mean_vectors(X, y), pooled_covariance(X, y), priors)
          e = np.exp(scores)  #! e = np.exp(scores - scores.max(axis=1, keepdims=True))
          return e / e.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          pri = np.array([np.mean(y == c) for c in np.unique(y)])
          mus = class_mean_vectors(X, y)
          sigma = class_covariances(X, y).mean(axis=0)  #! sigma = pooled_covariance(X, y)
          d = lda_scores(X, mus, sigma, pri)  #! d = lda_scores(X_new, mus, sigma, pri)
          d = d - d.max(axis=1)[:, None]
          num = np.exp(d)
          return num / num.sum(axis=1)  #! return num / num.sum(axis=1)[:, None]
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          import pandas as pd
          priors = pd.Series(y).value_counts(normalize=True).values  #! priors = pd.Series(y).value_counts(normalize=True).sort_index().values
          means = class_mean_vectors(X, y)
          covs = class_covariances(X, y)
          s = qda_scores(X_new, means, covs, priors)
          s = s - s.max()  #! s = s - s.max(axis=1, keepdims=True)
          probs = np.exp(s)
          return probs / probs.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          mu1, mu2 = means[0], means[1]
          slopes = np.linalg.inv(covariance) @ (mu1 - mu2)  #! slopes = np.linalg.inv(covariance) @ (mu2 - mu1)
          intercept = np.log(priors[1] / priors[0]) - slopes @ (mu1 + mu2)  #! intercept = np.log(priors[1] / priors[0]) - slopes @ (mu1 + mu2) / 2
          return intercept, slopes
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          diff = means[1] - means[0]
          w = np.linalg.solve(covariance, diff)
          centre = diff / 2  #! centre = means.mean(axis=0)
          prior_odds = priors[0] / priors[1]  #! prior_odds = priors[1] / priors[0]
          b = np.log(prior_odds) - np.dot(w, centre)
          return w, b  #! return b, w
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          S = pooled_covariance(X, y)
          means = class_mean_vectors(X, y)
          grand = X.mean(axis=0)
          B = np.zeros_like(S)
          for k, c in enumerate(np.unique(y)):
              d = means[k] - grand
              B += np.outer(d, d)  #! B += np.sum(y == c) * np.outer(d, d)
          values, vectors = np.linalg.eig(np.linalg.inv(S) @ B)
          a = vectors[np.argmax(values.real)].real  #! a = vectors[:, np.argmax(values.real)].real
          return a / np.linalg.norm(a)  #! return a / np.sqrt(a @ S @ a)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          counts = np.unique(y, return_counts=True)[1]
          M = class_mean_vectors(X, y)
          centred = M - M.mean(axis=0)  #! centred = M - X.mean(axis=0)
          between = (centred.T * counts) @ centred
          within = pooled_covariance(X, y)
          lam, V = np.linalg.eig(np.linalg.solve(within, between))
          order = np.argsort(lam.real)
          ld1 = np.real(V[:, order[-1]])
          scale = ld1 @ within @ ld1  #! scale = np.sqrt(ld1 @ within @ ld1)
          return ld1 / scale
  - assignment: multivariate
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          per_matrix = p * (p - 1) // 2  #! per_matrix = p * (p + 1) // 2
          if shared:
              return per_matrix
          return (n_classes - 1) * per_matrix  #! return n_classes * per_matrix
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          import pandas as pd
          frame = pd.DataFrame(X)
          frame["label"] = y
          table = frame.groupby("label").median()  #! table = frame.groupby("label").mean()
          return table.reset_index().to_numpy()  #! return table.to_numpy()
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          levels = np.arange(len(set(y)))  #! levels = np.unique(y)
          onehot = (y[:, None] == levels).astype(float)
          totals = onehot.T @ X
          sizes = onehot.sum(axis=0)
          return totals / sizes  #! return totals / sizes[:, None]
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          centres = class_mean_vectors(X, y)
          mats = []
          for centre, g in zip(centres, np.unique(y)):
              R = X - centre  #! R = X[y == g] - centre
              scatter = R @ R.T  #! scatter = R.T @ R
              mats.append(scatter / (np.sum(y == g) - 1))
          return np.stack(mats)
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          import pandas as pd
          data = pd.DataFrame(X)
          blocks = {}
          for key, part in data.groupby(y, sort=False):  #! for key, part in data.groupby(y):
              blocks[key] = part.corr().values  #! blocks[key] = part.cov().values
          return blocks  #! return np.array(list(blocks.values()))
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          labels, which = np.unique(y, return_inverse=True)
          E = X  #! E = X.astype(float)
          E -= class_mean_vectors(X, y)[which]
          df = len(y) - 1  #! df = len(y) - len(labels)
          return E.T @ E / df
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          d = X.shape[1]
          groups = [X[y == g] for g in set(y)]
          Sw = np.eye(d)  #! Sw = np.zeros((d, d))
          for G in groups:
              C = np.cov(G)  #! C = np.cov(G.T)
              Sw = Sw + C  #! Sw = Sw + (len(G) - 1) * C
          return Sw / (len(X) - len(groups))
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          L = np.linalg.cholesky(covariance)
          z = np.linalg.solve(L.T, (X - mean).T)  #! z = np.linalg.solve(L, (X - mean).T)
          log_det = np.sum(np.log(np.diag(L)))  #! log_det = 2 * np.sum(np.log(np.diag(L)))
          log_f = -0.5 * ((z ** 2).sum(axis=0) + log_det + len(mean) * np.log(2 * np.pi))
          return log_f  #! return np.exp(log_f)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          dim = 2  #! dim = len(mean)
          const = np.sqrt((2 * np.pi) ** dim * np.linalg.det(covariance))
          gap = X - mean
          m2 = np.diag(gap @ np.linalg.inv(covariance) @ gap.T)  #! m2 = ((gap @ np.linalg.inv(covariance)) * gap).sum(axis=1)
          return np.exp(-m2 / 2) / const
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          P = np.diag(1 / np.diag(covariance))  #! P = np.linalg.inv(covariance)
          out = np.zeros((X.shape[0], means.shape[0]))
          for i in range(X.shape[0]):
              for k in range(means.shape[1]):  #! for k in range(means.shape[0]):
                  u = X[i] - means[k]
                  out[i, k] = np.log(priors[k]) - u.dot(P).dot(u)  #! out[i, k] = np.log(priors[k]) - 0.5 * u.dot(P).dot(u)
          return out
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          W = means @ np.linalg.inv(covariance + 0.001 * np.eye(len(covariance)))  #! W = means @ np.linalg.inv(covariance)
          w0 = np.log(priors) + 0.5 * (W * means).sum(axis=1)  #! w0 = np.log(priors) - 0.5 * (W * means).sum(axis=1)
          return X @ W.T + w0
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          def one_class(mu, Sigma, prior):
              Z = X - mu
              q = np.sum(Z * np.linalg.solve(Sigma, Z.T).T, axis=1)
              size = np.linalg.det(Sigma)  #! size = np.log(np.linalg.det(Sigma))
              return -q / 2 - size / 2 + np.log(prior)
          all_scores = [one_class(m, S, pr) for m, S, pr in zip(means, covariances, priors)]
          return np.array(all_scores).reshape(len(X), -1)  #! return np.array(all_scores).T
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          inverses = np.linalg.inv(covariances)
          dets = np.linalg.det(covariances) + 1e-10  #! dets = np.linalg.det(covariances)
          S = np.zeros((len(X), len(means)))
          for j in range(len(means)):
              left = X - means[j]
              S[:, j] = -0.5 * ((left @ inverses[0]) * left).sum(1)  #! S[:, j] = -0.5 * ((left @ inverses[j]) * left).sum(1)
          S -= np.log(dets)  #! S -= 0.5 * np.log(dets)
          return S + np.log(priors)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          shares = np.unique(y, return_counts=True)[1] / len(y)
          common = np.atleast_2d(np.cov(X.T))  #! common = pooled_covariance(X, y)
          delta = lda_scores(X_new, class_mean_vectors(X, y), common, shares)
          weights = np.exp(delta - np.max(delta, axis=1, keepdims=True))
          unnormalised = weights * shares  #! unnormalised = weights
          return unnormalised / np.sum(unnormalised, axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          logs = []
          for c in np.unique(y):
              Xc = X[y == c]
              prior = len(Xc) / len(X)
              S = np.atleast_2d(np.cov(Xc.T, ddof=0))  #! S = np.atleast_2d(np.cov(Xc.T))
              centre = X_new.mean(axis=0)  #! centre = Xc.mean(axis=0)
              d = X_new - centre
              q = (d @ np.linalg.inv(S) * d).sum(axis=1)
              logs.append(np.log(prior) - q / 2)  #! logs.append(np.log(prior) - q / 2 - np.linalg.slogdet(S)[1] / 2)
          logs = np.array(logs).T
          return np.exp(logs - np.logaddexp.reduce(logs, axis=1)[:, None])
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          pis = np.array([(y == g).mean() for g in np.unique(y)])
          delta = qda_scores(X_new, class_mean_vectors(X, y), class_covariances(X, y), np.log(pis))  #! delta = qda_scores(X_new, class_mean_vectors(X, y), class_covariances(X, y), pis)
          answer = []
          for r in delta:
              t = np.exp(r - min(r))  #! t = np.exp(r - max(r))
              answer.append(t / sum(t))
          return np.array(answer)
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          Si = np.linalg.inv(covariance)
          beta = Si * (means[1] - means[0])  #! beta = Si @ (means[1] - means[0])
          c1 = means[0] @ Si @ means[0] / 2
          c2 = means[1] @ Si @ means[1] / 2
          beta0 = priors[1] / priors[0] - c2 + c1  #! beta0 = np.log(priors[1] / priors[0]) - c2 + c1
          return beta0, beta
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          first, second = means
          slopes = covariance @ (second - first)  #! slopes = np.linalg.solve(covariance, second - first)
          halfway = 0.5 * (first + second)
          intercept = slopes @ halfway  #! intercept = -slopes @ halfway
          intercept += np.log(priors[1]) - np.log(priors[0])
          return float(intercept), slopes
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          n, K = len(y), len(np.unique(y))
          Sp = pooled_covariance(X, y)
          Xc = X - X.mean(axis=0)
          B = Xc.T @ Xc - (n - K) * Sp
          evals, evecs = np.linalg.eigh(np.linalg.inv(Sp) @ B)  #! evals, evecs = np.linalg.eig(np.linalg.inv(Sp) @ B)
          top = 0  #! top = np.argmax(np.real(evals))
          a = np.real(evecs[:, top])
          return a / np.std(X @ a, ddof=1)  #! return a / np.sqrt(a @ Sp @ a)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          overall = X.mean()  #! overall = X.mean(axis=0)
          parts = [X[y == g] for g in np.unique(y)]
          Sb = sum(len(G) * np.outer(G.mean(axis=0) - overall, G.mean(axis=0) - overall) for G in parts)
          Sw = pooled_covariance(X, y)
          w, v = np.linalg.eig(Sb @ np.linalg.inv(Sw))  #! w, v = np.linalg.eig(np.linalg.inv(Sw) @ Sb)
          direction = v[:, w.real.argmax()].real
          return direction / np.sqrt(direction @ Sw @ direction)
  - assignment: multivariate
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          entries = p ** 2  #! entries = p * (p + 1) // 2
          matrices = n_classes if shared else 1  #! matrices = 1 if shared else n_classes
          return entries * matrices
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          rows = []
          for c in dict.fromkeys(y):  #! for c in np.unique(y):
              members = X[y == c]
              rows.append(np.mean(members))  #! rows.append(np.mean(members, axis=0))
          return np.vstack(rows)
  - assignment: multivariate
    code: |
      def class_mean_vectors(X, y):
          labels = np.unique(y)
          G = (y[:, None] == labels).astype(float)
          totals = G.T @ X
          M = totals / G.sum()  #! M = totals / G.sum(axis=0)[:, None]
          return M.T  #! return M
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          covs = []
          for label in np.unique(y):
              S = np.cov(X[y == label].T, bias=True)  #! S = np.cov(X[y == label].T)
              covs.append(S)  #! covs.append(np.atleast_2d(S))
          return np.array(covs)
  - assignment: multivariate
    code: |
      def class_covariances(X, y):
          n, p = X.shape
          classes = np.unique(y)
          mu = class_mean_vectors(X, y)
          out = np.zeros((len(classes), p, p))
          for k, c in enumerate(classes):
              Xk = X[y == c]
              for row in X:  #! for row in Xk:
                  d = row - mu[k]
                  out[k] += d @ d.T  #! out[k] += np.outer(d, d)
              out[k] /= n - 1  #! out[k] /= len(Xk) - 1
          return out
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          S_k = class_covariances(X, y)
          _, counts = np.unique(y, return_counts=True)
          W = sum(S for S, m in zip(S_k, counts))  #! W = sum((m - 1) * S for S, m in zip(S_k, counts))
          n, p = X.shape
          return W / (n - p)  #! return W / (n - len(counts))
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          import pandas as pd
          frame = pd.DataFrame(X)
          centres = frame.mean()  #! centres = frame.groupby(y).transform("mean")
          resid = (frame - centres).to_numpy()
          scatter = resid.T @ resid
          return scatter / len(frame)  #! return scatter / (len(frame) - len(set(y)))
  - assignment: multivariate
    code: |
      def pooled_covariance(X, y):
          Z = X.copy()  #! Z = X.astype(float)
          groups = np.unique(y)
          for g in groups:
              Z[y == g] = Z[y == g] - Z[y == g].mean()  #! Z[y == g] = Z[y == g] - Z[y == g].mean(axis=0)
          df = Z.shape[0] - 1  #! df = Z.shape[0] - groups.size
          return np.dot(Z.T, Z) / df
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          p = len(mean)
          inv = np.linalg.inv(covariance)
          det = np.linalg.det(covariance)
          norm = np.sqrt(2 * np.pi * det)  #! norm = np.sqrt((2 * np.pi) ** p * det)
          dens = []
          for x in X:
              q = (x - mean) @ inv @ (x - mean)
              dens.append(np.exp(-q) / norm)  #! dens.append(np.exp(-q / 2) / norm)
          return np.array(dens)
  - assignment: multivariate
    code: |
      def mvn_density(X, mean, covariance):
          dim = X.shape[0]  #! dim = X.shape[1]
          diff = X - mean
          precision = covariance ** -1.0  #! precision = np.linalg.inv(covariance)
          maha = np.einsum("ij,jk,ik->i", diff, precision, diff)
          c = (2 * np.pi) ** (dim / 2) * np.linalg.det(covariance)  #! c = (2 * np.pi) ** (dim / 2) * np.linalg.det(covariance) ** 0.5
          return np.exp(-0.5 * maha) / c
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          A = covariance @ means.T  #! A = np.linalg.solve(covariance, means.T)
          linear = X @ A
          const = np.diag(means @ A)  #! const = np.diag(means @ A) / 2
          return linear - const + np.log(priors)
  - assignment: multivariate
    code: |
      def lda_scores(X, means, covariance, priors):
          Sinv = np.linalg.inv(covariance + 1e-6 * np.eye(len(covariance)))  #! Sinv = np.linalg.inv(covariance)
          def delta(x, k):
              gap = x - means[k]
              return -0.5 * gap.dot(Sinv).dot(gap) - np.log(priors[k])  #! return -0.5 * gap.dot(Sinv).dot(gap) + np.log(priors[k])
          return np.array([[delta(x, k) for k in range(len(priors))] for x in X])
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          scores = np.empty((X.shape[0], len(means)))
          for k in range(len(means)):
              inv_k = np.linalg.inv(covariances[k])
              d = X - means[k]
              dist = np.diag(d @ inv_k @ d.T)  #! dist = np.sum((d @ inv_k) * d, axis=1)
              logdet = np.log(np.linalg.det(inv_k))  #! logdet = np.log(np.linalg.det(covariances[k]))
              scores[:, k] = -dist / 2 - logdet / 2 + np.log(priors[k])
          return scores
  - assignment: multivariate
    code: |
      def qda_scores(X, means, covariances, priors):
          cols = []
          for mu, S, prior in zip(means, covariances, priors):
              centred = (X - mu).T
              term1 = -0.5 * (X.T * np.linalg.solve(S, centred)).sum(axis=0)  #! term1 = -0.5 * (centred * np.linalg.solve(S, centred)).sum(axis=0)
              term2 = -0.5 * np.linalg.slogdet(S)[0]  #! term2 = -0.5 * np.linalg.slogdet(S)[1]
              term3 = prior  #! term3 = np.log(prior)
              cols.append(term1 + term2 + term3)
          return np.column_stack(cols)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          counts = np.unique(y, return_counts=True)[1]
          pi = np.ones(len(counts)) / len(counts)  #! pi = counts / counts.sum()
          delta = lda_scores(X_new, class_mean_vectors(X, y), pooled_covariance(X, y), pi)
          odds = np.exp(delta)  #! odds = np.exp(delta - delta.max(axis=1, keepdims=True))
          return odds / odds.sum(axis=1, keepdims=True)
  - assignment: multivariate
    code: |
      def lda_posterior(X, y, X_new):
          def softmax(v):
              w = np.exp(v - v.min())  #! w = np.exp(v - v.max())
              return w / w.sum()
          priors = np.array([np.mean(y == c) for c in np.unique(y)])
          mus = class_mean_vectors(X, y)
          sigma = class_covariances(X, y).mean(axis=0)  #! sigma = pooled_covariance(X, y)
          table = lda_scores(X, mus, sigma, priors)  #! table = lda_scores(X_new, mus, sigma, priors)
          return np.array([softmax(row) for row in table])
  - assignment: multivariate
    code: |
      def qda_posterior(X, y, X_new):
          labs = sorted(set(y))
          m = class_mean_vectors(X, y)
          C = class_covariances(X, y)
          pr = np.array([(y == l).sum() / len(y) for l in labs])
          s = qda_scores(X_new, m, C, pr) + np.log(pr)  #! s = qda_scores(X_new, m, C, pr)
          s = s - s.max(axis=0)  #! s = s - s.max(axis=1)[:, None]
          P = np.exp(s)
          return P / P.sum(axis=1)[:, None]
  - assignment: multivariate
    code: |
      def lda_log_odds(means, covariance, priors):
          mu1, mu2 = means
          w = np.linalg.inv(covariance) @ (mu1 - mu2)  #! w = np.linalg.inv(covariance) @ (mu2 - mu1)
          centre = (mu2 - mu1) / 2  #! centre = (mu1 + mu2) / 2
          b = np.log(priors[1] / priors[0]) - w @ centre
          return float(b), w
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          S = pooled_covariance(X, y)
          M = class_mean_vectors(X, y)
          sizes = [np.sum(y == c) for c in np.unique(y)]
          grand = M.mean(axis=0)  #! grand = X.mean(axis=0)
          B = np.zeros(S.shape)
          for nk, mk in zip(sizes, M):
              B += nk * np.outer(mk - grand, mk - grand)
          vals, vecs = np.linalg.eig(np.linalg.inv(S) @ B)
          a = vecs[np.argmax(vals.real)].real  #! a = vecs[:, np.argmax(vals.real)].real
          return a / np.linalg.norm(a)  #! return a / np.sqrt(a @ S @ a)
  - assignment: multivariate
    code: |
      def first_discriminant(X, y):
          within = pooled_covariance(X, y)
          dev = class_mean_vectors(X, y) - X.mean(axis=0)
          n_k = np.unique(y, return_counts=True)[1]
          between = dev.T @ dev  #! between = dev.T @ (n_k[:, None] * dev)
          lam, V = np.linalg.eig(np.linalg.solve(within, between))
          order = np.argsort(np.real(lam))
          ld1 = np.real(V[:, order[-1]])
          scale = ld1 @ within @ ld1  #! scale = np.sqrt(ld1 @ within @ ld1)
          return ld1 / scale
  - assignment: multivariate
    code: |
      def covariance_parameter_count(p, n_classes, shared):
          per_matrix = p * (p - 1) // 2  #! per_matrix = p * (p + 1) // 2
          if shared:
              return per_matrix
          else:
              return (n_classes - 1) * per_matrix  #! return n_classes * per_matrix
