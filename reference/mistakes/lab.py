"""Known mistakes in `lab`. Each function returns a wrong answer, and its docstring says why."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from grader.kit import mistake
from reference.lab import X, cards, deviance_drop, logistic, y


@mistake("scatter", credit=0.5)
def axes_swapped() -> Figure:
    """Your x axis is not labelled `balance`. Put balance across and income up: `ax.scatter` takes
    the x values first."""
    figure = Figure()
    figure.add_subplot(xlabel="income", ylabel="balance").scatter(cards["income"], X["balance"])
    return figure


@mistake("lda", credit=0.25)
def equal_priors() -> Any:
    """Your model treats the two classes as equally common. Leave `priors` unset, so that they are
    estimated from `y`."""
    return LinearDiscriminantAnalysis(priors=[0.5, 0.5]).fit(X, y)


@mistake("logistic", credit=0.6)
def penalised() -> Any:
    """Your coefficients are shrunk towards 0, by the penalty that scikit-learn adds unless it is
    told not to. Set `C=np.inf`."""
    return LogisticRegression().fit(X, y)


@mistake("residuals", credit=0.6)
def reversed_sign() -> Any:
    """Your signs are reversed. A residual is the outcome minus its fitted probability."""
    return logistic.predict_proba(X)[:, 1] - y


@mistake("residuals")
def from_classes() -> Any:
    """You subtracted the predicted class, so every residual is -1, 0 or 1. Subtract the
    probability, from `predict_proba`."""
    return y - logistic.predict(X)


@mistake("residuals")
def deviance_residuals() -> Any:
    """These are the deviance residuals, which R prints by default. An ordinary one is a plain
    difference."""
    fitted = logistic.predict_proba(X)[np.arange(len(y)), y]
    return (2 * y - 1) * np.sqrt(-2 * np.log(fitted))


@mistake("deviance_drop", credit=0.5)
def not_doubled() -> Any:
    """This is the rise in the log-likelihood. A deviance is twice as large."""
    return deviance_drop / 2


@mistake("deviance_drop", credit=0.5)
def per_customer() -> Any:
    """`log_loss` gives a mean unless you set `normalize=False`. A deviance is a total."""
    return deviance_drop / len(y)
