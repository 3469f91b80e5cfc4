"""pyplot's own functions, loops, and a model that is fitted to bare arrays."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

cards = pd.read_csv("data/Default.csv")
X = np.column_stack([cards["balance"], cards["student"] == "Yes"])
y = np.where(cards["default"] == "Yes", 1, 0)

scatter, ax = plt.subplots()
plt.plot(cards["balance"][y == 1], cards["income"][y == 1], "r+")
plt.plot(cards["balance"][y == 0], cards["income"][y == 0], "b.")
plt.xlabel("Balance")
plt.ylabel("Yearly income")

boxes, ax = plt.subplots()
for event in (0, 1):
    plt.boxplot(X[y == event, 0], positions=[event], notch=True)
plt.xticks([0, 1], ["No", "Yes"])
plt.xlabel("Default?")
plt.ylabel("Balance")

mixture, ax = plt.subplots()
xs = np.linspace(-5, 5, 50)
for a, b in [(0.2, 0), (0, 0.8), (0.2, 0.8)]:
    heights = [a * math.exp(-((x + 2) ** 2) / 2) + b * math.exp(-((x - 2) ** 2) / 2) for x in xs]
    plt.plot(xs, np.array(heights) / math.sqrt(math.tau), label=f"{a} and {b}")
plt.xlabel("$x$")
plt.ylabel("density")
mixture.legend()

lda = LinearDiscriminantAnalysis(solver="eigen")
lda.fit(X, y)
logistic = LogisticRegression(C=np.inf, max_iter=1000, tol=1e-8)
logistic.fit(X, y)
fitted = 1 / (1 + np.exp(-logistic.decision_function(X)))
residuals = list(y - fitted)
deviance_drop = 2920.65 + 2 * np.sum(y * np.log(fitted) + (1 - y) * np.log(1 - fitted))
degrees_of_freedom = 2

posterior = lda.predict_proba(X)[:, 1]


def counts(threshold: float) -> np.ndarray:
    return np.bincount(2 * y + (posterior >= threshold), minlength=4)


heat_map, ax = plt.subplots()
plt.imshow(counts(0.5).reshape(2, 2), cmap="Blues")
plt.xlabel("predicted")
plt.ylabel("true")

tn, fp, fn, tp = counts(0.2)
type_1_error, type_2_error, power = fp / (fp + tn), fn / (fn + tp), tp / (fn + tp)

error_curves, ax = plt.subplots()
thresholds = np.arange(1, 51) / 100
tn, fp, fn, tp = np.transpose([counts(threshold) for threshold in thresholds])
plt.scatter(thresholds, (fp + fn) / len(y), label="all")
plt.plot(thresholds, np.column_stack([fp / 9667, fn / 333]), label=["I", "II"])
plt.xlabel("threshold")
plt.ylabel("error rate")
plt.legend()

roc, ax = plt.subplots()
ranked = y[np.argsort(-posterior)]
plt.plot(np.cumsum(1 - ranked) / 9667, np.cumsum(ranked) / 333)
plt.plot(np.linspace(0, 1), np.linspace(0, 1), "k:")
plt.xlabel("False positive rate")
plt.ylabel("True positive rate")
auc = np.mean(posterior[y == 1, None] > posterior[y == 0])
