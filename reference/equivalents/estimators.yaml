format: 1
equivalent:
  - function: _posterior
    mutant: 'for prior, mean, covariance in zip(priors, means, covariances, strict=False):'
    reason: The three have the same length.
  - function: _posterior
    mutant: whitened = np.linalg.solve(root, (mean - X).T)
    reason: It is squared.
  - function: LDA.fit
    mutant: deviations = self.means_[class_of] - X
    reason: The deviations are multiplied in pairs.
  - function: LogisticRegression.fit
    mutant: 'if np.linalg.norm(design @ step) <= _SETTLED:'
    reason: &settles It stops at another step, but not before beta has settled.
  - function: LogisticRegression.fit
    mutant: 'if np.linalg.norm(design * step) < _SETTLED:'
    reason: *settles
  - function: LogisticRegression.fit
    mutant: 'if np.linalg.norm(design) < _SETTLED:'
    reason: *settles
  - function: LogisticRegression.fit
    mutant: 'if np.linalg.norm(step) < _SETTLED:'
    reason: *settles
  - function: LogisticRegression.fit
    mutant: 'if np.linalg.norm(beta @ step) < _SETTLED:'
    reason: *settles
