"""pandas draws the figures where it can, and the rates come from cross-tabulation."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

cards = pd.read_csv("data/Default.csv")
X = pd.DataFrame({"balance": cards["balance"], "student": (cards["student"] == "Yes").astype(int)})
y = (cards["default"] == "Yes").astype(int)

scatter, ax = plt.subplots()
cards.assign(event=y).plot.scatter("balance", "income", c="event", colormap="coolwarm", ax=ax)

boxes, ax = plt.subplots()
cards.boxplot(column="balance", by="default", ax=ax, patch_artist=True, showfliers=False)
ax.set_ylabel("Balance ($)")

mixture, ax = plt.subplots()
parts = pd.DataFrame(index=pd.Index(np.arange(-6, 6, 0.1), name="x"))
for prior, mean in [(0.2, -2), (0.8, 2)]:
    parts[f"mean {mean}"] = prior * np.exp(-0.5 * (parts.index - mean) ** 2) / 2.5066283
parts.assign(both=parts.sum(axis=1)).plot(ax=ax, ylabel="Density")
ax.axvline(-0.347)

lda = LinearDiscriminantAnalysis(solver="lsqr").fit(X, cards["default"])
logistic = make_pipeline(StandardScaler(), LogisticRegression(C=1e10, tol=1e-8)).fit(X, y)
fitted = logistic.predict_proba(X)[:, 1]
residuals = y.to_numpy() - fitted
deviance_drop = 2 * np.sum(np.log(np.where(y, fitted / y.mean(), (1 - fitted) / (1 - y.mean()))))
degrees_of_freedom = 9999 - 9997

posterior = lda.predict_proba(X)[:, 1]
heat_map, ax = plt.subplots()
heat_map.colorbar(ax.pcolormesh(pd.crosstab(posterior >= 0.5, y)))
ax.set(xlabel="True class", ylabel="Predicted class")

shares = pd.crosstab(posterior >= 0.2, y, normalize="columns").to_numpy()
type_1_error, type_2_error, power = shares[1, 0], shares[0, 1], shares[1, 1]

error_curves, ax = plt.subplots()
wrong = pd.DataFrame({cut: (posterior >= cut) != y for cut in np.linspace(0.01, 0.5, 50)})
wrong.groupby(y).mean().T.assign(all=wrong.mean()).plot(ax=ax, xlabel="Threshold", ylabel="Error")

roc, ax = plt.subplots()
auc = metrics.RocCurveDisplay.from_predictions(y, posterior, ax=ax, plot_chance_level=True).roc_auc
