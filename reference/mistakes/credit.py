"""Known mistakes in `credit`. Each docstring is what a student who makes the mistake is told."""

import numpy as np
import pandas as pd

from grader.kit import mistake
from reference import credit, logistic, metrics, multivariate

Array = np.ndarray
Frame = pd.DataFrame
Names = list[str]


def _dummies(rows: Frame, predictors: Names, training: Frame, kept: slice, gap: str = "") -> Frame:
    columns = {}
    for name in predictors:
        if pd.api.types.is_numeric_dtype(training[name]):
            columns[name] = rows[name]
        else:
            for level in sorted(set(training[name]))[kept]:
                columns[name + gap + level] = rows[name] == level
    return Frame(columns, index=rows.index, dtype=float)


def _arrays(rows: Frame, response: str, predictors: Names, training: Frame) -> tuple[Array, Array]:
    X = credit.dummy_code(rows, predictors, training).to_numpy()
    return X, np.where(rows[response] == max(training[response]), 1, 0)


def _other_event(data: Frame, response: str) -> Frame:
    return data.assign(**{response: data[response] != max(data[response])})


@mistake("dummy_code", credit=0.5)
def keeps_every_level(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """You made a column for every level. Together they add up to the intercept's column of ones,
    so no model could be fitted. Leave the first level out: it is the baseline."""
    return _dummies(rows, predictors, training, slice(None))


@mistake("dummy_code", credit=0.5)
def drops_last_level(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """You left out the last level. R takes the first in sorted order as the baseline, which is
    why the lectures' tables have a row "studentYes"."""
    return _dummies(rows, predictors, training, slice(-1))


@mistake("dummy_code", credit=0.5)
def baseline_by_appearance(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """Your baseline is the level that appears first, so it would change if the rows were
    shuffled. Sort the levels."""
    seen_first = [f"{name}{training[name].iloc[0]}" for name in predictors]
    return keeps_every_level(rows, predictors, training).drop(columns=seen_first, errors="ignore")


@mistake("dummy_code")
def levels_from_rows(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """You took the levels from `rows`, as `pd.get_dummies` does, so new rows that lack a level
    lose a column. The model expects the columns that `training` has."""
    return credit.dummy_code(rows, predictors, rows)


@mistake("dummy_code")
def baseline_from_rows(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """You drop the first level that occurs in `rows`, then fill the missing columns with 0, so a
    lone student is coded as a non-student. The baseline must be that of `training`."""
    columns = credit.dummy_code(training, predictors, training).columns
    return credit.dummy_code(rows, predictors, rows).reindex(columns=columns, fill_value=0)


@mistake("dummy_code", credit=0.5)
def underscore_in_names(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """Your columns have pandas' names, such as "student_Yes". R puts nothing between the column
    and the level."""
    return _dummies(rows, predictors, training, slice(1, None), "_")


@mistake("dummy_code")
def numbers_the_levels(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """You replaced the levels by 0, 1, 2 in a single column, which invents an order and equal
    gaps between them. Each level but the first needs a column of its own, with its own name."""
    text = training[predictors].select_dtypes(exclude="number").columns
    codes = {name: np.searchsorted(sorted(set(training[name])), rows[name]) for name in text}
    return rows[predictors].assign(**codes)


@mistake("dummy_code")
def truncates_numbers(rows: Frame, predictors: Names, training: Frame) -> Frame:
    """You turned the whole frame into integers, so the numeric columns lost their fractions.
    Only the dummies are 0 and 1."""
    return credit.dummy_code(rows, predictors, training).astype(int)


@mistake("coefficient_table", credit=0.5)
def models_the_other_value(data: Frame, response: str, predictors: Names) -> Frame:
    """Every estimate has the wrong sign, because you coded the other value of the response as 1.
    The event is the value that sorts last."""
    return credit.coefficient_table(_other_event(data, response), response, predictors)


@mistake("coefficient_table", credit=0.5)
def event_by_appearance(data: Frame, response: str, predictors: Names) -> Frame:
    """Your event is the second value to appear in the response, so the signs depend on the row
    order. The event is the value that sorts last."""
    coded = data.assign(**{response: data[response] != data[response].iloc[0]})
    return credit.coefficient_table(coded, response, predictors)


@mistake("coefficient_table", credit=0.5)
def one_sided_p(data: Frame, response: str, predictors: Names) -> Frame:
    """Your p-values are half of R's. The bars in Pr(>|z|) mean that both tails count."""
    return credit.coefficient_table(data, response, predictors) * [1, 1, 1, 0.5]


@mistake("coefficient_table", credit=0.5)
def no_intercept_row(data: Frame, response: str, predictors: Names) -> Frame:
    """Your table has no row "(Intercept)". The first fitted coefficient belongs there."""
    return credit.coefficient_table(data, response, predictors)[1:]


@mistake("coefficient_table", credit=0.5)
def intercept_named_last(data: Frame, response: str, predictors: Names) -> Frame:
    """Your row names are one place out, with "(Intercept)" at the end. The fit returns the
    intercept first."""
    table = credit.coefficient_table(data, response, predictors)
    return table.set_axis(np.roll(table.index, -1))


@mistake("predict_customers")
def returns_log_odds(data: Frame, response: str, predictors: Names, customers: Frame) -> pd.Series:
    """You returned the linear scores, which are log-odds. One more step turns them into
    probabilities."""
    p = credit.predict_customers(data, response, predictors, customers)
    return pd.Series(np.log(p / (1 - p)))


@mistake("predict_customers", credit=0.5)
def chance_of_no_event(data: Frame, response: str, predictors: Names, new: Frame) -> pd.Series:
    """You returned the probability that the event does not happen. The event is the value of
    the response that sorts last."""
    return 1 - credit.predict_customers(data, response, predictors, new)


@mistake("predict_customers")
def returns_classes(data: Frame, response: str, predictors: Names, customers: Frame) -> pd.Series:
    """You returned 0 and 1. Return the probabilities, and leave the threshold to the bank."""
    return credit.predict_customers(data, response, predictors, customers).round()


@mistake("predict_customers")
def customers_own_levels(data: Frame, response: str, predictors: Names, new: Frame) -> pd.Series:
    """You coded the customers by their own levels, so a lone student counts as a non-student.
    Code them by the levels of `data`."""
    beta = logistic.fit_logistic(*_arrays(data, response, predictors, data))
    X_new = baseline_from_rows(new, predictors, data).to_numpy()
    return pd.Series(logistic.predict_probability(beta, X_new), new.index)


@mistake("predict_customers")
def customers_column_order(data: Frame, response: str, predictors: Names, new: Frame) -> pd.Series:
    """You took the customers' columns in the order in which they came, so they meet the wrong
    coefficients. Put them in the order that the model was fitted in."""
    beta = logistic.fit_logistic(*_arrays(data, response, predictors, data))
    X_new = credit.dummy_code(new, [name for name in new.columns if name in predictors], data)
    return pd.Series(logistic.predict_probability(beta, X_new.to_numpy()), new.index)


def _effects(data: Frame, response: str, models: list[Names], position: int) -> Frame:
    fits = [logistic.fit_logistic(*_arrays(data, response, names, data)) for names in models]
    slopes = [beta[position] for beta in fits]
    return Frame({"coefficient": slopes, "odds_ratio": np.exp(slopes)}, ["alone", "adjusted"])


@mistake("confounding_table")
def reports_confounder(data: Frame, response: str, predictor: str, confounder: str) -> Frame:
    """Your adjusted row holds the confounder's coefficient. Both rows are about `predictor`:
    where is it among the coefficients of the larger model?"""
    return _effects(data, response, [[predictor], [predictor, confounder]], -1)


@mistake("confounding_table")
def reports_intercept(data: Frame, response: str, predictor: str, confounder: str) -> Frame:
    """You reported the intercepts. The predictor's coefficient comes after the intercept."""
    return _effects(data, response, [[predictor], [predictor, confounder]], 0)


@mistake("confounding_table")
def ratio_by_sigmoid(data: Frame, response: str, predictor: str, confounder: str) -> Frame:
    """You put the coefficient through the sigmoid. A coefficient is a difference of log-odds,
    so undoing the logarithm alone gives the ratio of the odds."""
    table = credit.confounding_table(data, response, predictor, confounder)
    return table.assign(odds_ratio=logistic.sigmoid(table["coefficient"].to_numpy()))


@mistake("confounding_table", credit=0.5)
def effects_in_columns(data: Frame, response: str, predictor: str, confounder: str) -> Frame:
    """Your table is transposed. "alone" and "adjusted" are the rows; a DataFrame built from a
    dict makes its keys the columns."""
    return credit.confounding_table(data, response, predictor, confounder).T


def _rescored(table: Frame, k: pd.Series, n: int) -> Frame:
    deviance = table["deviance"]
    return table.assign(parameters=k, aic=deviance + 2 * k, bic=deviance + k * np.log(n))


@mistake("compare_models", credit=0.5)
def intercept_not_counted(data: Frame, response: str, models: dict[str, Names]) -> Frame:
    """Each of your models has one parameter too few. The intercept is estimated too."""
    table = credit.compare_models(data, response, models)
    return _rescored(table, table["parameters"] - 1, len(data))


@mistake("compare_models")
def counts_names(data: Frame, response: str, models: dict[str, Names]) -> Frame:
    """You counted one parameter for each predictor's name. Text with three levels is coded into
    two columns, and each has a coefficient."""
    sizes = pd.Series({model: len(names) + 1 for model, names in models.items()})
    return _rescored(credit.compare_models(data, response, models), sizes, len(data))


@mistake("compare_models", credit=0.5)
def log_likelihood_as_deviance(data: Frame, response: str, models: dict[str, Names]) -> Frame:
    """Your deviance column holds the log-likelihood. A deviance is positive, and on the same
    scale as the AIC."""
    return credit.compare_models(data, response, models) * [1, -0.5, 1, 1]


@mistake("compare_models")
def criteria_from_deviance(data: Frame, response: str, models: dict[str, Names]) -> Frame:
    """You passed the deviance to `aic` and `bic`, which multiply it by −2 once more. They take
    the log-likelihood."""
    table = credit.compare_models(data, response, models)
    return table - np.outer(table["deviance"], [0, 0, 3, 3])


@mistake("best_models")
def highest_criterion(table: Frame) -> pd.Series:
    """You chose the highest AIC and BIC. They measure lack of fit plus a penalty, so lower is
    better."""
    return table[["aic", "bic"]].idxmax()


@mistake("best_models")
def returns_scores(table: Frame) -> pd.Series:
    """You returned the lowest scores. Return the names of the models that have them."""
    return table[["aic", "bic"]].min()


@mistake("best_models", credit=0.5)
def returns_row_numbers(table: Frame) -> pd.Series:
    """You returned the positions of the best rows. Return their labels, the models' names."""
    return credit.best_models(table.reset_index(drop=True))


@mistake("best_models", credit=0.5)
def tie_goes_to_later_row(table: Frame) -> pd.Series:
    """Of two models with the same score you chose the later. A tie goes to the earlier row."""
    return credit.best_models(table[::-1])


@mistake("stratified_split", credit=0.25)
def ignores_classes(data: Frame, response: str, share: float, seed: int) -> tuple[Frame, Frame]:
    """Your training set does not hold `train_share` of each class, as happens when the frame is
    split as a whole. Split the rows of each class separately."""
    shuffled, size = data.sample(frac=1, random_state=seed), round(share * len(data))
    return shuffled.iloc[:size], shuffled.iloc[size:]


@mistake("stratified_split", credit=0.5)
def test_set_first(data: Frame, response: str, share: float, seed: int) -> tuple[Frame, Frame]:
    """Your second part has the size that the first should have. Return (train, test), where
    `train_share` is the share that goes to training."""
    return credit.stratified_split(data, response, share, seed)[::-1]


@mistake("stratified_split")
def rows_reused(data: Frame, response: str, share: float, seed: int) -> tuple[Frame, Frame]:
    """Some rows are used twice, which happens when you draw with replacement or draw the test
    set on its own. A model must not be tested on rows that it has seen."""
    train, _ = credit.stratified_split(data, response, share, seed)
    return train, credit.stratified_split(data, response, 1 - share, seed)[0]


@mistake("stratified_split")
def drops_by_label(data: Frame, response: str, share: float, seed: int) -> tuple[Frame, Frame]:
    """Rows go missing when index labels repeat, because dropping a label drops every row that
    has it. Keep track of positions instead."""
    train, _ = credit.stratified_split(data, response, share, seed)
    return train, data.drop(train.index)


@mistake("error_table", credit=0.5)
def accuracies(train: Frame, test: Frame, response: str, predictors: Names) -> Frame:
    """Your table holds the shares that are right. It should hold error rates."""
    return 1 - credit.error_table(train, test, response, predictors)


@mistake("error_table", credit=0.25)
def refits_on_test(train: Frame, test: Frame, response: str, predictors: Names) -> Frame:
    """You fitted a second model to the test set, so its error is just another training error.
    Use the coefficients from `train` on both."""
    refitted = credit.error_table(test, test, response, predictors)
    return credit.error_table(train, test, response, predictors).assign(test=refitted["test"])


@mistake("error_table")
def one_baseline_for_both(train: Frame, test: Frame, response: str, predictors: Names) -> Frame:
    """You gave the baseline its training error in both columns. The test set has its own share
    of events."""
    table = credit.error_table(train, test, response, predictors)
    table.loc["baseline"] = table["train"]["baseline"]
    return table


@mistake("error_table")
def baseline_always_yes(train: Frame, test: Frame, response: str, predictors: Names) -> Frame:
    """Your baseline row is the share of rows without the event, which always answering "No" gets
    right. On which rows is it wrong?"""
    table = credit.error_table(train, test, response, predictors)
    table.loc["baseline"] = 1 - table.loc["baseline"]
    return table


@mistake("error_table")
def baseline_by_majority(train: Frame, test: Frame, response: str, predictors: Names) -> Frame:
    """Your baseline predicts whichever value is more common. Here it always answers "No", the
    value that sorts first, even in a frame where most rows have the event."""
    table = credit.error_table(train, test, response, predictors)
    table.loc["baseline"] = 0.5 - (table.loc["baseline"] - 0.5).abs()
    return table


@mistake("compare_auc", credit=0.25)
def training_auc(train: Frame, test: Frame, response: str, predictors: Names) -> pd.Series:
    """You measured the AUC on the rows that the models were fitted on. Score `test`."""
    return credit.compare_auc(train, train, response, predictors)


@mistake("compare_auc", credit=0.5)
def first_posterior_column(train: Frame, test: Frame, response: str, names: Names) -> pd.Series:
    """For LDA and QDA you scored by the posterior's first column, which turns the ranking upside
    down. The columns are in sorted order of the classes: which is the event's?"""
    return (credit.compare_auc(train, test, response, names) - [0, 1, 1]).abs()


@mistake("compare_auc")
def auc_of_classes(train: Frame, test: Frame, response: str, predictors: Names) -> pd.Series:
    """You turned the probabilities into classes before taking the AUC, which throws the ranking
    away. Pass the probabilities themselves."""
    X, y = _arrays(train, response, predictors, train)
    X_test, y_test = _arrays(test, response, predictors, train)
    scores = Frame({"logistic": logistic.predict_probability(logistic.fit_logistic(X, y), X_test)})
    scores["lda"] = multivariate.lda_posterior(X, y, X_test)[:, 1]
    scores["qda"] = multivariate.qda_posterior(X, y, X_test)[:, 1]
    return scores.round().apply(lambda column: metrics.auc(y_test, column))


@mistake("threshold_table", credit=0.5)
def errors_swapped(
    train: Frame, test: Frame, response: str, names: Names, cuts: list[float]
) -> Frame:
    """Your FP and FN have changed places. scikit-learn's cells come as TN, FP, FN, TP, but your
    own matrix has the predictions in its rows."""
    table = credit.threshold_table(train, test, response, names, cuts)
    return table.rename(columns={"FP": "FN", "FN": "FP"})


@mistake("threshold_table")
def counts_on_train(
    train: Frame, test: Frame, response: str, names: Names, cuts: list[float]
) -> Frame:
    """You counted the outcomes on `train`. Fit there, but count on `test`."""
    return credit.threshold_table(train, train, response, names, cuts)


@mistake("threshold_table")
def fits_on_test(
    train: Frame, test: Frame, response: str, names: Names, cuts: list[float]
) -> Frame:
    """You fitted LDA to `test`. The model must not see the rows that it is judged on."""
    return credit.threshold_table(test, test, response, names, cuts)


@mistake("threshold_table")
def slide_174(train: Frame, test: Frame, response: str, names: Names, cuts: list[float]) -> Frame:
    """Your sensitivity is TP / (TP + FP). Ingrassia's slides 174 and 176 print that, but the slides
    are wrong: it is a share of the customers who really have the event."""
    table = credit.threshold_table(train, test, response, names, cuts)
    return table.assign(sensitivity=table["TP"] / (table["TP"] + table["FP"]))


@mistake("threshold_table")
def thresholds_logistic(
    train: Frame, test: Frame, response: str, names: Names, cuts: list[float]
) -> Frame:
    """You put the thresholds on a logistic regression's probabilities. This table is about the
    posterior of LDA."""
    p = credit.predict_customers(train, response, names, test)
    y = _arrays(test, response, names, train)[1]
    counts = [metrics.confusion_matrix(y, metrics.classify(p.to_numpy(), h)).ravel() for h in cuts]
    return Frame(np.array(counts), cuts, ["TN", "FN", "FP", "TP"]).assign(
        sensitivity=lambda table: table["TP"] / y.sum(),
        specificity=lambda table: table["TN"] / (1 - y).sum(),
        error_rate=lambda table: (table["FP"] + table["FN"]) / len(y),
    )


@mistake("loyalty_table", credit=0.5)
def minute_maid(juice: Frame, loyalties: list[float]) -> Frame:
    """You estimated the chance of buying Minute Maid, the value that sorts last. In this one
    exercise the event is "CH"."""
    return 1 - credit.loyalty_table(juice, loyalties)


@mistake("loyalty_table")
def clips_the_line(juice: Frame, loyalties: list[float]) -> Frame:
    """You cut the straight line off at 0 and 1. Leave it as it is: its impossible values are
    what the comparison is meant to show."""
    return credit.loyalty_table(juice, loyalties).clip(0, 1)


@mistake("loyalty_table")
def sigmoid_of_the_line(juice: Frame, loyalties: list[float]) -> Frame:
    """You put the least-squares line through the sigmoid. Its fitted value is already its
    estimate of the probability."""
    table = credit.loyalty_table(juice, loyalties)
    return table.assign(linear=logistic.sigmoid(table["linear"].to_numpy()))


@mistake("simulate_errors", credit=0.5)
def simulates_accuracy(means: Array, covs: Array, n: int, m: int, repeats: int, seed: int) -> Frame:
    """Your table holds the shares that are right. It should hold error rates."""
    return 1 - credit.simulate_errors(means, covs, n, m, repeats, seed)


@mistake("simulate_errors", credit=0.5)
def methods_swapped(means: Array, covs: Array, n: int, m: int, repeats: int, seed: int) -> Frame:
    """Your two columns have changed places. Where the covariances differ and data are plenty,
    QDA should be the one with fewer errors."""
    return credit.simulate_errors(means, covs, n, m, repeats, seed).set_axis(["qda", "lda"], axis=1)


@mistake("simulate_errors")
def same_draw_each_time(
    means: Array, covs: Array, n: int, m: int, repeats: int, seed: int
) -> Frame:
    """Every repeat gives the same errors, so the repeats add nothing. Is the generator made from
    the seed inside the loop, or are the points drawn outside it?"""
    once = credit.simulate_errors(means, covs, n, m, 1, seed)
    return pd.concat([once] * repeats, ignore_index=True)


@mistake("simulate_errors")
def covariance_as_spread(
    means: Array, covs: Array, n: int, m: int, repeats: int, seed: int
) -> Frame:
    """Your points have the wrong spread, as if standard normal draws were multiplied by the
    covariance itself. That squares it: a covariance is a variance, not a standard deviation."""
    return credit.simulate_errors(means, covs @ covs, n, m, repeats, seed)
