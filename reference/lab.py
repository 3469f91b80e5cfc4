# The code cells of a notebook
# Generated from the source notebook. Edit that, and run `statgrade stubs`.
# ruff: noqa
# fmt: off
# mypy: ignore-errors
# Cell 2
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

cards = pd.read_csv("data/Default.csv")
X = pd.DataFrame({"balance": cards["balance"], "student": (cards["student"] == "Yes").astype(int)})
y = (cards["default"] == "Yes").astype(int)
cards.head()

# Cell 5
scatter, ax = plt.subplots()
for label, rows in cards.groupby("default"):
    ax.scatter(rows["balance"], rows["income"], s=4, label=label)
ax.set(xlabel="balance", ylabel="income")
ax.legend(title="default");

# End of question scatter: scatter
# Cell 8
boxes, ax = plt.subplots()
classes = ["No", "Yes"]
ax.boxplot([cards["balance"][cards["default"] == each] for each in classes], tick_labels=classes)
ax.set(xlabel="default", ylabel="balance");

# End of question boxes: boxes
# Cell 11
mixture, ax = plt.subplots()
grid = np.linspace(-5, 5, 201)
first = 0.2 * np.exp(-((grid + 2) ** 2) / 2) / np.sqrt(2 * np.pi)
second = 0.8 * np.exp(-((grid - 2) ** 2) / 2) / np.sqrt(2 * np.pi)
ax.plot(grid, first + second, color="silver", linewidth=5, label="mixture")
ax.plot(grid, first, label="class 1")
ax.plot(grid, second, label="class 2")
ax.set(xlabel="x", ylabel="density")
ax.legend();

# End of question mixture: mixture
# Cell 15
lda = LinearDiscriminantAnalysis().fit(X, y)

# End of question lda: lda
# Cell 18
logistic = LogisticRegression(C=np.inf, solver="newton-cholesky").fit(X, y)

# End of question logistic: logistic
# Cell 21
residuals = y - logistic.predict_proba(X)[:, 1]

# End of question residuals: residuals
# Cell 24
null_loss = metrics.log_loss(y, np.full(len(y), y.mean()), normalize=False)
fitted_loss = metrics.log_loss(y, logistic.predict_proba(X), normalize=False)
deviance_drop = 2 * (null_loss - fitted_loss)
degrees_of_freedom = X.shape[1]

# End of question deviance_drop: deviance_drop, degrees_of_freedom
# Cell 28
heat_map, ax = plt.subplots()
metrics.ConfusionMatrixDisplay.from_predictions(y, lda.predict(X), ax=ax);

# End of question heat_map: heat_map
# Cell 31
flagged = lda.predict_proba(X)[:, 1] >= 0.2
type_1_error = flagged[y == 0].mean()
type_2_error = 1 - flagged[y == 1].mean()
power = flagged[y == 1].mean()

# End of question power: type_1_error, type_2_error, power
# Cell 34
thresholds = np.linspace(0.01, 0.5, 50)

# Cell 35
error_curves, ax = plt.subplots()
flags = lda.predict_proba(X)[:, 1] >= thresholds[:, None]
is_wrong = flags != y.to_numpy()
ax.plot(thresholds, is_wrong.mean(axis=1), label="overall")
ax.plot(thresholds, is_wrong[:, y == 0].mean(axis=1), label="type I")
ax.plot(thresholds, is_wrong[:, y == 1].mean(axis=1), label="type II")
ax.set(xlabel="threshold", ylabel="error rate")
ax.legend();

# End of question error_curves: error_curves
# Cell 38
roc, ax = plt.subplots()
scores = lda.predict_proba(X)[:, 1]
false_positive_rate, true_positive_rate, _ = metrics.roc_curve(y, scores)
ax.plot(false_positive_rate, true_positive_rate)
ax.set(xlabel="false positive rate", ylabel="true positive rate")
auc = metrics.roc_auc_score(y, scores)

# End of question roc: roc, auc
# Start of question your_figure
# Cell 42
figure, (left, right) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
balances = np.linspace(0, 2500, 101)
for flag, group in enumerate(["others", "students"]):
    left.hist(X["balance"][X["student"] == flag], 30, density=True, alpha=0.5, label=group)
    risk = logistic.predict_proba(pd.DataFrame({"balance": balances, "student": flag}))[:, 1]
    right.plot(balances, risk, label=group)
left.set(title="Students owe more", xlabel="balance", ylabel="share of the group", yticks=[])
right.set(title="At the same debt they are safer", xlabel="balance", ylabel="chance of default")
right.legend();

# End of question your_figure:
# Start of question when_lda
# End of question when_lda:
