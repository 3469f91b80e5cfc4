"""Lists and loops, with a damped Newton fit of its own and the older random number generators."""

import math
import random
from typing import Any

import metrics
import multivariate
import numpy as np
import pandas as pd

Frame = pd.DataFrame


def dummy_code(rows: Frame, predictors: list[str], training: Frame) -> Frame:
    coded = Frame(index=rows.index)
    for name in predictors:
        known = training[name].tolist()
        if isinstance(known[0], str):
            for level in sorted(set(known))[1:]:
                coded[name + level] = [1 if value == level else 0 for value in rows[name]]
        else:
            coded[name] = list(rows[name])
    return coded


class Model:
    def __init__(self, data: Frame, response: str, predictors: list[str]) -> None:
        self.data, self.response, self.predictors = data, response, predictors
        self.event = sorted(set(data[response]))[1]
        X, y = self.design(data), self.labels(data)
        self.beta: Any = np.zeros(X.shape[1])
        for _ in range(200):
            p = 1 / (1 + np.exp(-np.clip(X @ self.beta, -30, 30)))
            self.covariance = np.linalg.inv(X.T * (p * (1 - p) + 1e-10) @ X)
            step = 0.7 * self.covariance @ X.T @ (y - p)
            self.beta = self.beta + step
            if max(abs(step)) < 1e-4:
                break

    def design(self, rows: Frame) -> Any:
        return np.array([[1.0, *x] for x in dummy_code(rows, self.predictors, self.data).values])

    def labels(self, rows: Frame) -> Any:
        return np.array([int(value == self.event) for value in rows[self.response]])

    def predict(self, rows: Frame) -> Any:
        return np.array([1 / (1 + math.exp(-x @ self.beta)) for x in self.design(rows)])

    def posterior(self, method: Any, rows: Frame) -> Any:
        X, X_new = self.design(self.data)[:, 1:], self.design(rows)[:, 1:]
        return 1 - method(X, self.labels(self.data), X_new)[:, 0]


def coefficient_table(data: Frame, response: str, predictors: list[str]) -> Frame:
    model = Model(data, response, predictors)
    table = Frame(columns=["Estimate", "Std. Error", "z value", "Pr(>|z|)"])
    for j, name in enumerate(["(Intercept)", *dummy_code(data, predictors, data)]):
        error = math.sqrt(model.covariance[j][j])
        z = model.beta[j] / error
        table.loc[name] = [model.beta[j], error, z, 1 - math.erf(abs(z) / math.sqrt(2))]
    return table


def predict_customers(data: Frame, response: str, predictors: list[str], customers: Frame) -> Any:
    probabilities = Model(data, response, predictors).predict(customers)
    return pd.Series(dict(zip(customers.index, probabilities, strict=True)), dtype="float32")


def confounding_table(data: Frame, response: str, predictor: str, confounder: str) -> Frame:
    alone = Model(data, response, [predictor]).beta[-1]
    adjusted = Model(data, response, [confounder, predictor]).beta[-1]
    rows = [[alone, math.exp(alone)], [adjusted, math.exp(adjusted)]]
    return Frame(rows, ["alone", "adjusted"], ["coefficient", "odds_ratio"])


def compare_models(data: Frame, response: str, models: dict[str, list[str]]) -> Frame:
    rows = []
    for name in models:
        model = Model(data, response, models[name])
        deviance, k = 0.0, len(model.beta)
        for y, p in zip(model.labels(data), model.predict(data), strict=True):
            deviance -= 2 * math.log((p if y else 1 - p) + 1e-9)
        rows.append((name, k, deviance, deviance + 2 * k, deviance + k * math.log(len(data))))
    return Frame(rows, columns=["model", "parameters", "deviance", "aic", "bic"]).set_index("model")


def best_models(table: Frame) -> pd.Series:
    names = [table.index[list(table[c]).index(min(table[c]))] for c in ("aic", "bic")]
    return pd.Series(names, ["aic", "bic"])


def stratified_split(data: Frame, response: str, train_share: float, seed: int) -> Any:
    random.seed(seed)
    train, test = [], []
    for label in sorted(set(data[response])):
        members = [row for row in data.to_dict("records") if row[response] == label]
        random.shuffle(members)
        cut = int(train_share * len(members))
        train += members[:cut]
        test += members[cut:]
    return Frame(train), Frame(test)


def error_table(train: Frame, test: Frame, response: str, predictors: list[str]) -> Frame:
    model = Model(train, response, predictors)
    table = Frame(index=["logistic", "baseline"])
    for name, rows in [("train", train), ("test", test)]:
        y = model.labels(rows)
        table[name] = [sum((model.predict(rows) >= 0.5) != y) / len(y), sum(y) / len(y)]
    return table


def compare_auc(train: Frame, test: Frame, response: str, predictors: list[str]) -> pd.Series:
    model = Model(train, response, predictors)
    scores = [
        model.predict(test),
        model.posterior(multivariate.lda_posterior, test),
        model.posterior(multivariate.qda_posterior, test),
    ]
    areas = [round(metrics.auc(model.labels(test), score), 4) for score in scores]
    return pd.Series(areas, ["logistic", "lda", "qda"])


def threshold_table(
    train: Frame, test: Frame, response: str, predictors: list[str], thresholds: list[float]
) -> Frame:
    model, rows = Model(train, response, predictors), {}
    posterior = model.posterior(multivariate.lda_posterior, test)
    for threshold in thresholds:
        row: dict[str, float] = {"TN": 0, "FN": 0, "FP": 0, "TP": 0}
        for y, p in zip(model.labels(test), posterior, strict=True):
            row[("TP" if y else "FP") if p >= threshold else ("FN" if y else "TN")] += 1
        row["sensitivity"] = row["TP"] / (row["TP"] + row["FN"] + 1e-7)
        row["specificity"] = row["TN"] / (row["TN"] + row["FP"] + 1e-7)
        row["error_rate"] = (row["FP"] + row["FN"]) / len(test)
        rows[threshold] = row
    return Frame.from_dict(rows, orient="index")


def loyalty_table(juice: Frame, loyalties: list[float]) -> Frame:
    x, y = list(juice["LoyalCH"]), [int(brand == "CH") for brand in juice["Purchase"]]
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    line = [np.mean(y) + slope * (loyalty - np.mean(x)) for loyalty in loyalties]
    curve = Model(Frame({"x": x, "y": y}), "y", ["x"]).predict(Frame({"x": loyalties}))
    return Frame({"linear": line, "logistic": curve}, loyalties)


def simulate_errors(
    means: Any, covariances: Any, train_size: int, test_size: int, repeats: int, seed: int
) -> Frame:
    classes = range(len(means))
    errors: dict[str, list[float]] = {"lda": [], "qda": []}
    for repeat in range(repeats):
        np.random.seed(seed + repeat)
        X, X_test = (
            np.vstack([np.random.multivariate_normal(means[k], covariances[k], n) for k in classes])
            for n in (train_size, test_size)
        )
        y = np.array([k for k in classes for _ in range(train_size)])
        for name in errors:
            posterior = getattr(multivariate, name + "_posterior")(X, y, X_test)
            wrong = [np.argmax(row) != i // test_size for i, row in enumerate(posterior)]
            errors[name].append(round(sum(wrong) / len(wrong), 4))
    return Frame(errors)


def explain_confounding() -> str:
    return "Riskier overall, because their balances are higher; safer at any one balance."


def recommend_threshold() -> str:
    return "The lower one: misses are dear, and the error rate hides them among the many who repay."
