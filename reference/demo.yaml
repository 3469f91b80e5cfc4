# The synthetic class of `statgrade demo`. Each submission starts from a file of the course, and
# its `code` replaces the functions of the same names. Other code goes on top.
format: 1
assignment: lda
students:
  - {name: right-with-numpy, base: reference/lda.py}
  - {name: right-with-loops, base: reference/alternatives/lda/loops.py}
  - {name: right-with-pandas, base: reference/alternatives/lda/frames.py}
  - {name: right-with-matrices, base: reference/alternatives/lda/matrices.py}

  - name: mistake-divides-by-n
    base: reference/lda.py
    code: |
      def pooled_variance(x, y):
          total = 0
          for label in np.unique(y):
              group = x[y == label]
              total += np.sum((group - group.mean()) ** 2)
          return total / len(x)

  - name: mistake-divides-by-n-in-pandas
    base: reference/alternatives/lda/frames.py
    code: |
      def class_variances(x, y):
          return pd.Series(x).groupby(y).var(ddof=0)

      def pooled_variance(x, y):
          return (x - pd.Series(x).groupby(y).transform("mean")).pow(2).mean()

  - name: mistake-no-log-prior
    base: reference/lda.py
    code: |
      def discriminant_scores(x, means, variance, priors):
          return -((x[:, None] - means) ** 2) / (2 * variance)

  - name: mistake-copies-the-slide
    base: reference/alternatives/lda/loops.py
    code: |
      def decision_boundary(means, variance, priors):
          top = means[0] ** 2 - means[1] ** 2 + variance * math.log(priors[0] / priors[1])
          return top / (2 * (means[0] - means[1]))

      def pooled_variance(x, y):
          return sum(len(group) * np.var(group) for group in split(x, y)) / len(y)

  - name: mistake-two-at-once
    base: reference/lda.py
    code: |
      def normal_density(x, mean, variance):
          return np.exp(-((x - mean) ** 2) / variance) / (np.sqrt(2 * np.pi) * variance)

      def posterior(scores):
          return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)

  - name: uncatalogued-percentages
    base: reference/lda.py
    code: |
      def class_priors(y):
          return [100 * np.mean(y == label) for label in np.unique(y)]

  - name: uncatalogued-wrong-sign
    base: reference/lda.py
    code: |
      def normal_density(x, mean, variance):
          sigma = np.sqrt(variance)
          z = (x + mean) / sigma
          return np.exp(-z * z / 2) / (sigma * np.sqrt(2 * np.pi))

  - name: unexplained-one
    base: reference/lda.py
    code: |
      def class_variances(x, y):
          return [np.ptp(x[y == label]) ** 2 / 16 + 1 for label in np.unique(y)]

  - name: unexplained-two
    base: reference/alternatives/lda/matrices.py
    code: |
      def class_variances(x, y):
          ranges = [max(x[y == k]) - min(x[y == k]) for k in sorted(set(y))]
          return 1 + (np.array(ranges) / 4) ** 2

  - name: accident-syntax-error
    base: reference/lda.py
    code: |
      def bayes_posterior(densities, priors)
          joint = densities * priors
          return joint / joint.sum(axis=1)[:, None]

  - name: accident-endless-loop
    base: reference/lda.py
    code: |
      def class_priors(y):
          labels, priors, k = np.unique(y), [], 0
          while k < len(labels):
              priors = [np.mean(y == labels[k])]
          return priors

  - name: accident-leftover-script
    base: reference/lda.py
    code: |
      import sys
      import seaborn as sns
      data = open("C:/homework/iris.csv").read()
      name = input("Your name? ")
      sys.exit()

  - name: accident-changes-arguments
    base: reference/lda.py
    code: |
      def posterior(scores):
          scores -= scores.max(axis=1, keepdims=True)
          return np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)

  - name: accident-half-finished
    base: exercises/lda/lda.py
    code: |
      def class_priors(y):
          return np.unique(y, return_counts=True)[1] / y.size

      def class_means(x, y):
          means = np.zeros(len(set(y)))
          for label in set(y):
              means[label] = x[y == label].mean()
          return means

      def class_variances(x, y):
          variances = [np.var(x[y == label], ddof=1) for label in np.unique(y)]

# A class with written answers, for `statgrade review`.
to_mark:
  assignment: credit
  students:
    - name: both-with-figures
      base: reference/credit.py
      code: |
        def explain_confounding():
            return (
                "Both. Students default more often overall (4.3% against 2.9%) because they carry "
                "larger balances. At the same balance their odds are about half. A bank that "
                "knows the balance should use the adjusted coefficient."
            )
        def recommend_threshold():
            return (
                "Use 0.2. A missed default costs five times a false alarm, so flagging pays from "
                "about 1/6. The error rate treats both mistakes alike. My figures come from the "
                "training rows, so they flatter the model."
            )
    - name: no-figures
      base: reference/credit.py
      code: |
        def explain_confounding():
            return (
                "Students have higher balances, and balance is what predicts default, so the sign "
                "flips once balance is in the model. The bank should use the second coefficient "
                "when it knows the balance."
            )
        def recommend_threshold():
            return (
                "0.2, because it catches many more of the defaults, and those are the costly "
                "mistakes."
            )
    - name: claims-a-cause
      base: reference/credit.py
      code: |
        def explain_confounding():
            return (
                "Being a student makes people safer, since the coefficient is negative in the "
                "larger model. The first model is simply wrong."
            )
        def recommend_threshold():
            return "0.5 has the lower error rate, so the bank should keep it."
    - name: brief-one
      base: reference/credit.py
      code: |
        def explain_confounding():
            return "Students are riskier."
        def recommend_threshold():
            return "0.2"
    - name: brief-two
      base: reference/credit.py
      code: |
        def explain_confounding():
            return "Students are riskier."
        def recommend_threshold():
            return "0.2"
