"""Hidden checks for `credit`.

Every frame is a seeded subsample with a shuffled index, so neither the lectures' figures nor
anything else that a student could write down is the answer.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from reference import credit

weight = pytest.mark.weight
hint = pytest.mark.hint

DATA = Path(__file__).parents[2] / "exercises" / "data"
CARDS = pd.read_csv(DATA / "Default.csv").assign(
    band=lambda cards: pd.qcut(cards["income"], 3, ["low", "mid", "high"]).astype(str)
)
JUICE = pd.read_csv(DATA / "OJ.csv").assign(
    shop=lambda juice: juice["STORE"].map(
        dict(enumerate(["west", "north", "east", "east", "north"]))
    )
)[["Purchase", "WeekofPurchase", "LoyalCH", "PriceDiff", "DiscCH", "Store7", "shop"]]
SOURCES = {"default": CARDS, "Purchase": JUICE}
CLASSES = {name: list(frame.groupby(name).indices.values()) for name, frame in SOURCES.items()}

models = pytest.mark.parametrize(
    ("response", "predictors"),
    [
        ("default", ["balance"]),
        ("default", ["student", "income", "balance"]),
        ("default", ["band", "balance"]),
        ("Purchase", ["LoyalCH", "shop", "PriceDiff"]),
    ],
)


def draw(rng, response, predictors, sizes=(131, 73)):
    """Rows of each class, so many that they overlap and that every level holds both classes."""
    groups = zip(CLASSES[response], sizes, strict=True)
    chosen = np.concatenate([rng.choice(group, size, replace=False) for group, size in groups])
    # Spare numbers stay, to be ignored. Spare text would only be slow to send.
    spare = {"student", "band", "Store7", "shop"}.difference(predictors)
    columns = [name for name in SOURCES[response] if name not in spare]
    return SOURCES[response].iloc[rng.permutation(chosen)][columns]


def clear_of(thresholds, probabilities):
    """Which probabilities a slightly different fit could not carry across a threshold."""
    return np.abs(np.subtract.outer(np.asarray(probabilities), thresholds)).min(axis=1) > 5e-4


def draw_seed(rng):
    return int(rng.integers(10**6))


@weight(6)
@models
def test_dummy_code(agrees, rng, response, predictors):
    """Numbers, and text with two or three levels."""
    data = draw(rng, response, [*predictors, "student", "Store7"], (25, 15))
    agrees.dummy_code(data, predictors, data)


@weight(3)
@hint("The levels come from `training`, even when `rows` lacks some of them.")
@pytest.mark.parametrize("levels", [["mid"], ["low", "mid"], ["high", "mid"]])
def test_dummy_code_new_rows(agrees, rng, levels):
    """New rows that lack a level."""
    data = draw(rng, "default", ["band", "student"], (60, 20))
    rows = data[data["band"].isin(levels)].head(6).drop(columns="default")
    agrees.dummy_code(rows, ["income", "band", "student"], data)


@hint("Only the type of a column decides whether it is coded, not how many values it has.")
def test_dummy_code_types(agrees, rng):
    """Whole numbers with few values, and text with five levels."""
    data = pd.DataFrame(
        {
            "cards": rng.permutation(10) % 2 + 1,
            "job": rng.permutation(["vet", "clerk", "nurse", "baker", "pilot"] * 2),
        }
    )
    agrees.dummy_code(data, ["job", "cards"], data)


@models
def test_coefficient_table(agrees, rng, response, predictors):
    """Models of several sizes, on both data sets."""
    agrees.coefficient_table(draw(rng, response, predictors), response, predictors)


@hint("The event is the value that sorts last, whether it is rare or common, early or late.")
@pytest.mark.parametrize("ascending", [True, False])
def test_coefficient_table_event(agrees, rng, ascending):
    """A common event, with the rows sorted by it."""
    data = draw(rng, "default", ["student"], (70, 140)).sort_values("default", ascending=ascending)
    agrees.coefficient_table(data, "default", ["student"])


def test_coefficient_table_large(agrees, rng):
    """Nearly all of the 10,000 rows, with a predictor in very small units."""
    data = draw(rng, "default", [], (9600, 300))[["default", "balance"]]
    agrees.coefficient_table(data.assign(balance=data["balance"] / 1e7), "default", ["balance"])


@weight(3)
@models
def test_predict_customers(agrees, rng, response, predictors):
    """Several customers, with their columns in another order."""
    customers = draw(rng, response, predictors, (9, 9)).drop(columns=response).iloc[:, ::-1]
    customers.index = [f"customer {number}" for number in rng.permutation(18)]
    agrees.predict_customers(draw(rng, response, predictors), response, predictors, customers)


@hint("Code the customers by the levels of `data`.")
def test_predict_customers_alone(agrees, rng):
    """A single customer."""
    customer = pd.DataFrame(
        {"student": "Yes", "band": "mid", "balance": rng.uniform(1200, 1500)}, index=["customer"]
    )
    agrees.predict_customers(draw(rng, "default", customer), "default", list(customer), customer)


@pytest.mark.parametrize(
    ("response", "predictor", "confounder"),
    [
        ("default", "student", "balance"),
        ("default", "balance", "band"),
        ("Purchase", "Store7", "LoyalCH"),
        ("Purchase", "PriceDiff", "shop"),
    ],
)
def test_confounding_table(agrees, rng, response, predictor, confounder):
    """Text and numbers, in either role."""
    data = draw(rng, response, [predictor, confounder])
    agrees.confounding_table(data, response, predictor, confounder)


@pytest.mark.parametrize(
    ("response", "candidates"),
    [
        ("default", [["balance"], ["student"], ["income", "balance", "student"]]),
        ("default", [["band", "balance"], ["income"]]),
        ("Purchase", [["LoyalCH", "shop", "PriceDiff"]]),
    ],
)
def test_compare_models(agrees, rng, response, candidates):
    """Several models or one, with text of two and three levels."""
    data = draw(rng, response, set().union(*candidates), rng.integers(70, 130, 2))
    agrees.compare_models(data, response, {" + ".join(names): names for names in candidates})


def draw_scores(rng, gains):
    """Nested models for about 400 rows, where each parameter lowers the deviance by its gain."""
    sizes = np.arange(len(gains)) + 2
    deviance = rng.integers(200, 400) - np.cumsum(gains)
    scores = {"aic": deviance + 2 * sizes, "bic": deviance + 6 * sizes}
    names = [f"model {number}" for number in rng.permutation(len(gains))]
    return pd.DataFrame({"parameters": sizes, "deviance": deviance, **scores}, names)


@weight(2)
@pytest.mark.parametrize("gains", [[0, 9, 4, 1, 0.5], [0, 3, 2.25, 1.5]])
def test_best_models(agrees, rng, gains):
    """Criteria that disagree, in any row order."""
    agrees.best_models(draw_scores(rng, gains).sample(frac=1, random_state=rng))


@hint("A tie goes to the earlier row.")
def test_best_models_tie(agrees, rng):
    """Ties, in two row orders."""
    table = draw_scores(rng, [0, 9, 6, 2, 1])
    agrees.best_models(table)
    agrees.best_models(table[::-1])


def test_best_models_alone(agrees, rng):
    """A single model."""
    agrees.best_models(draw_scores(rng, [0]))


@weight(6)
@hint("Each class is split in the same proportion, and every row is used exactly once.")
@pytest.mark.parametrize(
    ("response", "sizes", "share"),
    [("default", (187, 43), 0.7), ("default", (56, 144), 0.25), ("Purchase", (91, 63), 0.8)],
)
def test_stratified_split(agrees, rng, response, sizes, share):
    """Several shares of unbalanced classes."""
    data = draw(rng, response, [], sizes)
    # A split that ignores the classes gets their shares right now and then, but not three times.
    for _ in range(3):
        agrees.stratified_split(data, response, share, draw_seed(rng))


@hint("Choose rows by position: neither their index labels nor their values need be unique.")
def test_stratified_split_repeats(agrees, rng):
    """Equal rows, and repeated index labels."""
    data = draw(rng, "default", ["student"], (22, 14))
    agrees.stratified_split(pd.concat([data, data]), "default", 0.75, draw_seed(rng))


def test_stratified_split_small_class(agrees, rng):
    """A class of one row."""
    agrees.stratified_split(draw(rng, "default", [], (10, 1)), "default", 0.7, draw_seed(rng))


@weight(3)
@hint("All the randomness must come from `seed`, and both classes must be shuffled.")
def test_stratified_split_seed(agrees, rng):
    """The same seed gives the same split, and another seed a fresh one."""
    data = draw(rng, "default", [], (43, 37))
    seeds = 0, 0, 1 + draw_seed(rng)
    trains = [agrees.stratified_split(data, "default", 0.7, seed)[0] for seed in seeds]
    for label in ("No", "Yes"):
        first, again, other = (set(rows["income"][rows["default"] == label]) for rows in trains)
        assert first == again, "The same seed gave two different splits."
        assert first != other, "Two seeds chose the same rows of a class."


@models
def test_error_table(agrees, rng, response, predictors):
    """A test set in which the event is more common than in training."""
    while True:
        train, test = draw(rng, response, predictors), draw(rng, response, predictors, (94, 67))
        fitted = credit.predict_customers(train, response, predictors, pd.concat([train, test]))
        if clear_of([0.5], fitted).all():
            break
    agrees.error_table(train, test, response, predictors)


def one_level(rng):
    """Training data in which the event is the common value, and a test set of students alone."""
    test = draw(rng, "default", ["student"], (120, 90))
    return draw(rng, "default", ["student"], (83, 131)), test[test["student"] == "Yes"]


@hint("Code `test` by the levels of `train`. The baseline never predicts the event.")
def test_error_table_one_level(agrees, rng):
    """A common event, and a test set that lacks a level."""
    predictors = ["student", "balance"]
    while True:
        train, test = one_level(rng)
        fitted = credit.predict_customers(train, "default", predictors, pd.concat([train, test]))
        if clear_of([0.5], fitted).all():
            break
    agrees.error_table(train, test, "default", predictors)


def draw_test(rng, response, predictors):
    """Without equal rows, whose scores tie or not by the last bit of the arithmetic."""
    return draw(rng, response, predictors, (97, 71)).drop_duplicates(predictors)


@weight(4)
@models
def test_compare_auc(agrees, rng, response, predictors):
    """Models of several sizes, on both data sets."""
    agrees.compare_auc(
        draw(rng, response, predictors), draw_test(rng, response, predictors), response, predictors
    )


@weight(3)
@hint("Each method needs its own fit, on `train` alone.")
def test_compare_auc_apart(agrees, rng):
    """Skewed data, on which the three methods differ."""
    predictors = ["LoyalCH", "PriceDiff", "WeekofPurchase"]
    while True:
        frames = draw(rng, "Purchase", predictors, (61, 43)), draw_test(rng, "Purchase", predictors)
        train, test = (rows.assign(LoyalCH=np.exp(-6 * rows["LoyalCH"])) for rows in frames)
        areas = credit.compare_auc(train, test, "Purchase", predictors)
        if np.diff(np.sort(areas)).min() > 0.003:
            break
    agrees.compare_auc(train, test, "Purchase", predictors)


@hint("Code `test` by the levels of `train`.")
def test_compare_auc_one_level(agrees, rng):
    """A test set that lacks a level."""
    agrees.compare_auc(*one_level(rng), "default", ["student", "income"])


@weight(4)
@models
def test_threshold_table(agrees, rng, response, predictors):
    """Several thresholds, on a separate test set."""
    thresholds = [0.5, 0.2, *rng.uniform([0.03, 0.6], [0.1, 0.9]).round(3).tolist()]
    train, test = draw(rng, response, predictors), draw(rng, response, predictors, (79, 61))
    agrees.threshold_table(train, test, response, predictors, thresholds)


@hint("Code `test` by the levels of `train`. A threshold may flag everybody, or nobody.")
def test_threshold_table_one_level(agrees, rng):
    """A test set that lacks a level, and the thresholds 0 and 1."""
    agrees.threshold_table(*one_level(rng), "default", ["student", "income"], [0.0, 0.62, 1.0])


@hint("A probability equal to the threshold predicts the event.")
def test_threshold_table_on_threshold(agrees, rng):
    """One frame in both roles, and one threshold, which some probabilities equal."""
    # The classes are so far apart that every event's probability is exactly 1.
    data = draw(rng, "default", [], (20, 9))
    data = data.assign(balance=data["balance"] + 8000 * (data["default"] == "Yes"))
    agrees.threshold_table(data, data, "default", ["balance"], [1.0])


@pytest.mark.parametrize(
    ("sizes", "ends"), [((160, 70), [0.0, 1.0]), ((60, 170), [1.0, 0.0]), ((90, 80), [])]
)
def test_loyalty_table(agrees, rng, sizes, ends):
    """Either brand in the majority, with loyalties up to both ends."""
    agrees.loyalty_table(draw(rng, "Purchase", [], sizes), [*ends, round(rng.uniform(0.2, 0.8), 3)])


def draw_world(rng, means, covariances):
    """Neither method notices a change of coordinates, but a wrong way of sampling does."""
    p = np.shape(means)[1]
    mixing = np.linalg.qr(rng.normal(size=(p, p))).Q * np.geomspace(0.1, 8, p)
    return np.array(means) @ mixing.T + rng.normal(size=p), mixing @ covariances @ mixing.T


UNEQUAL = [[0, 0], [0.5, 0]], [np.diag([1, 0.02]), np.diag([0.02, 1])]


@weight(5)
@pytest.mark.parametrize(
    ("world", "train_size", "test_size"),
    [
        (UNEQUAL, 30, 41),
        (([[0] * 5, [1] * 5], [np.eye(5)] * 2), 7, 53),
        (([[0, 0], [2.5, 0], [0, 2.5]], [np.eye(2), np.eye(2), 2 * np.eye(2)]), 50, 37),
    ],
    ids=["QDA wins", "LDA wins", "three classes"],
)
def test_simulate_errors(agrees, rng, world, train_size, test_size):
    """A world for each method, and one with three classes."""
    agrees.simulate_errors(*draw_world(rng, *world), train_size, test_size, 25, draw_seed(rng))


@hint("All the randomness must come from `seed`.")
def test_simulate_errors_seed(student, rng):
    """The same seed gives the same table, and another seed a fresh one."""
    world, seeds = draw_world(rng, *UNEQUAL), (0, 0, 1 + draw_seed(rng))
    first, again, other = (student.simulate_errors(*world, 8, 29, 6, seed) for seed in seeds)
    assert np.array_equal(first, again), "The same seed gave two different tables."
    assert not np.array_equal(first, other), "Two seeds gave the same table."


@hint("Each repeat needs its own training set, as well as its own test set.")
def test_simulate_errors_spread(student, rng):
    """With very little training data, the errors swing widely from one repeat to the next."""
    world = draw_world(rng, [[0], [1.6]], np.ones((2, 1, 1)))
    table = student.simulate_errors(*world, 2, 120, 25, draw_seed(rng))
    # The spread is near 0.12. New test points alone would give at most 0.03.
    assert 0.04 < table[["lda", "qda"]].std().max() < 0.3, (
        "The repeats vary too little or too much."
    )
