"""Who defaults on a credit card? A case study with your own earlier modules.

Keep your logistic.py, multivariate.py and metrics.py beside this file.

Conventions for every function:

- `response` names a column with two values. As in R's `glm`, the one that sorts last ("Yes",
  after "No") is the event, coded 1. It need not be called "default".
- `predictors` is a list of column names, of numbers or text. Other columns are ignored.
- No value is missing, and a frame's index need not be 0, 1, 2. Leave the arguments unchanged.
- Results are judged by their row and column labels, in any order. Return unrounded numbers.
- A probability equal to the threshold predicts the event.

You may import: the standard library, numpy, pandas.
"""

import numpy as np
import pandas as pd

import logistic
import metrics
import multivariate


def dummy_code(rows: pd.DataFrame, predictors: list[str], training: pd.DataFrame) -> pd.DataFrame:
    """Turn the predictors of `rows` into numbers, as R's `model.matrix` does.

    A numeric column stays as it is. A text column becomes one 0/1 column for each of its levels
    but the first in sorted order, named column + level: "student" becomes "studentYes". The
    levels are those of `training`, so that new rows get the columns that a model was fitted on
    even when they lack some level. Add no column of ones.

    Parameters
    ----------
    rows : DataFrame, the rows to code
    predictors : list of column names
    training : DataFrame, which holds every level that `rows` does; it may be `rows` itself

    Returns
    -------
    DataFrame with the index of `rows`

    Tolerance: 1e-06 relative. Numbers are only copied, so single precision is all the room they
    need.
    """
    raise NotImplementedError


def coefficient_table(data: pd.DataFrame, response: str, predictors: list[str]) -> pd.DataFrame:
    """Fit a logistic regression, and lay it out as R's `summary` does.

    An estimate within a thousandth of its standard error is close enough, and so is a z or a
    p-value within 0.001.

    Parameters
    ----------
    data : DataFrame
    response : column name
    predictors : list of column names

    Returns
    -------
    DataFrame with the rows "(Intercept)" and the names that `dummy_code` gives, and the columns
    "Estimate", "Std. Error", "z value" and "Pr(>|z|)"

    Tolerance: 0.001 relative. This leaves room for a fit that stops a little early, in any
    units.
    """
    raise NotImplementedError


def predict_customers(
    data: pd.DataFrame, response: str, predictors: list[str], customers: pd.DataFrame
) -> pd.Series:
    """Fit a logistic regression to `data`, and give each new customer's probability of the event.

    Parameters
    ----------
    data : DataFrame
    response : column name
    predictors : list of column names
    customers : DataFrame indexed by name, with the predictors in any order, and no response

    Returns
    -------
    Series with the index of `customers`

    Tolerance: 0.001 relative plus 0.0001 absolute. This leaves room for a fit that stops a
    little early, but not for another model.
    """
    raise NotImplementedError


def confounding_table(
    data: pd.DataFrame, response: str, predictor: str, confounder: str
) -> pd.DataFrame:
    """Show how a predictor's logistic coefficient changes once a confounder joins the model.

    Parameters
    ----------
    data : DataFrame
    response : column name
    predictor : column name, of numbers or of text with two levels
    confounder : column name, of numbers or of text with any number of levels

    Returns
    -------
    DataFrame with the rows "alone" and "adjusted" (for the confounder), and the columns
    "coefficient" and "odds_ratio" (for a rise of 1), all of them about `predictor`

    Tolerance: 0.001 relative plus 0.0001 absolute. This leaves room for a fit that stops a
    little early, but not for another model.
    """
    raise NotImplementedError


def compare_models(data: pd.DataFrame, response: str, models: dict[str, list[str]]) -> pd.DataFrame:
    """Fit several logistic regressions, and score each one.

    Parameters
    ----------
    data : DataFrame
    response : column name
    models : dict from a model's name to its predictors, of which there is at least one

    Returns
    -------
    DataFrame with one row per model's name, and the columns "parameters" (how many coefficients
    there are, the intercept included), "deviance", "aic" and "bic"

    Tolerance: 0.0001 relative plus 0.005 absolute. This leaves room for rounding to two
    decimals, but not for one more parameter.
    """
    raise NotImplementedError


def best_models(table: pd.DataFrame) -> pd.Series:
    """Name the model that each criterion prefers. A tie goes to the earlier row.

    Parameters
    ----------
    table : DataFrame, as `compare_models` returns it

    Returns
    -------
    Series of two models' names, with the index "aic" and "bic"

    Tolerance: none. Names are exact.
    """
    raise NotImplementedError


def stratified_split(
    data: pd.DataFrame, response: str, train_share: float, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the rows at random into a training and a test set, one class at a time.

    Of a class's n_k rows, train_share * n_k go to training, rounded up or down, and the rest
    to the test set. The same seed must give the same split, and another seed a fresh one. Any
    such split is right: yours need not pick the rows that ours does.

    Parameters
    ----------
    data : DataFrame, in which two rows may be equal, and may share an index label
    response : column name
    train_share : float, 0.7 for a 70/30 split
    seed : int

    Returns
    -------
    (train, test), two DataFrames with all the columns of `data`, in any row order, with any index

    Tolerance: 1e-06 relative. Rows are only copied, so single precision is all the room they
    need.
    """
    raise NotImplementedError


def error_table(
    train: pd.DataFrame, test: pd.DataFrame, response: str, predictors: list[str]
) -> pd.DataFrame:
    """Set a logistic regression's error rates beside those of never predicting the event.

    Fit on `train` only, and use the threshold 0.5. The baseline always answers "No" (the value
    that sorts first), even where that is the rarer one. Both values occur in both frames.

    Parameters
    ----------
    train, test : DataFrame
    response : column name
    predictors : list of column names

    Returns
    -------
    DataFrame of error rates with the rows "logistic" and "baseline", and the columns "train"
    and "test"

    Tolerance: 0.001 relative plus 0.0001 absolute. This leaves room for a fit that stops a
    little early, but not for another model.
    """
    raise NotImplementedError


def compare_auc(
    train: pd.DataFrame, test: pd.DataFrame, response: str, predictors: list[str]
) -> pd.Series:
    """Fit logistic regression, LDA and QDA on `train`, and find each one's AUC on `test`.

    All three use the dummy-coded predictors, and score a row by its probability of the event.

    Parameters
    ----------
    train, test : DataFrame
    response : column name
    predictors : list of column names

    Returns
    -------
    Series with the index "logistic", "lda" and "qda"

    Tolerance: 0.001 absolute. This leaves room for two nearly equal scores to change places.
    """
    raise NotImplementedError


def threshold_table(
    train: pd.DataFrame,
    test: pd.DataFrame,
    response: str,
    predictors: list[str],
    thresholds: list[float],
) -> pd.DataFrame:
    """Fit LDA on `train`, and show what each threshold on its posterior does to `test`.

    Both values of the response occur in both frames.

    Parameters
    ----------
    train, test : DataFrame, which may be the same one, as in the lectures
    response : column name
    predictors : list of column names
    thresholds : list of different floats, such as [0.5, 0.2]

    Returns
    -------
    DataFrame indexed by the thresholds, with the counts "TN", "FN", "FP" and "TP", and the
    rates "sensitivity", "specificity" and "error_rate"

    Tolerance: 0.001 relative plus 0.0001 absolute. This leaves room for a fit that stops a
    little early, but not for another model.
    """
    raise NotImplementedError


def loyalty_table(juice: pd.DataFrame, loyalties: list[float]) -> pd.DataFrame:
    """Estimate the chance of buying Citrus Hill from loyalty, by a straight line and by a curve.

    Here the event is Purchase == "CH", although "CH" sorts before "MM". The only predictor is
    "LoyalCH". Report the straight line's values as they are, even outside [0, 1].

    Parameters
    ----------
    juice : DataFrame, with the columns "Purchase" and "LoyalCH"
    loyalties : list of different floats, the values of "LoyalCH" to predict at

    Returns
    -------
    DataFrame indexed by the loyalties, with the columns "linear" (least squares) and "logistic"

    Tolerance: 0.001 relative plus 0.0001 absolute. This leaves room for a fit that stops a
    little early, but not for another model.
    """
    raise NotImplementedError


def simulate_errors(
    means: np.ndarray,
    covariances: np.ndarray,
    train_size: int,
    test_size: int,
    repeats: int,
    seed: int,
) -> pd.DataFrame:
    """Race LDA against QDA on normal classes whose true means and covariances you know.

    In each repeat draw a fresh training set and a fresh test set, fit both methods on the
    first, give each test point its likeliest class, and record the two error rates. The same
    seed must give the same table, and another seed a fresh one. Your draws need not be ours:
    each column's average must agree with ours to within the luck of the draw.

    Parameters
    ----------
    means : ndarray of shape (K, p)
    covariances : ndarray of shape (K, p, p)
    train_size : int, the training points in each class
    test_size : int, the test points in each class
    repeats : int
    seed : int

    Returns
    -------
    DataFrame with one row per repeat, with any index, and the columns "lda" and "qda"

    Tolerance: 0.02 absolute. It applies to each column's average, on top of eight standard
    errors for the draw.
    """
    raise NotImplementedError


def explain_confounding() -> str:
    """Are students riskier customers than other people, or safer?

    Run `confounding_table` on Default.csv for "student", with "balance" as the confounder. In
    at most 120 words, explain why the sign changes, and say which of the two coefficients the
    bank should use, and when. Back your explanation with a figure from the data.

    Returns
    -------
    str, your answer, which a person marks

    Use at most 120 words.
    """
    return ""  # Write your answer as text.


def recommend_threshold() -> str:
    """Should the bank flag customers at 0.5 or at 0.2?

    A missed default costs it five times as much as a false alarm. Run `threshold_table` on
    Default.csv with "balance" and "student". In at most 120 words, recommend a threshold, say
    why the error rate is a poor guide here, and name one reason to distrust your figures.

    Returns
    -------
    str, your answer, which a person marks

    Use at most 120 words.
    """
    return ""  # Write your answer as text.
