"""Arrays and frames as people have them, and the errors for those that cannot be used."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from bosket import DecisionTreeClassifier, DecisionTreeRegressor, ID3Classifier
from conftest import as_bytes, shop, waves

LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    lambda x: x.astype(np.float64),
    lambda x: np.repeat(x, 2, 1)[:, ::2],
    lambda x: x[::-1].copy()[::-1],
    lambda x: pd.DataFrame(x).add_prefix("x"),
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_floats_are_read_in_place(layout):
    x, y = waves(5000, 40)
    given, tree = layout(x), DecisionTreeRegressor(max_depth=3)
    tracemalloc.start()
    predicted = tree.fit(given, y).predict(given)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 4
    np.testing.assert_array_equal(predicted, tree.fit(x, y).predict(x))


def test_long_frames_are_read_in_place_whatever_their_blocks():
    x, y = waves(100_000, 12)
    mixed = {f"x{i}": x[:, i].astype([np.float32, np.float64][i % 2]) for i in range(12)}
    expected = DecisionTreeRegressor(max_depth=3).fit(x, y).predict(x)
    y = y.astype(np.float64)
    for given in (pd.DataFrame(x).add_prefix("x"), pd.DataFrame(mixed), pl.DataFrame(mixed)):
        tracemalloc.start()
        predicted = DecisionTreeRegressor(max_depth=3).fit(given, y).predict(given)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak < x.nbytes / 4
        np.testing.assert_array_equal(predicted, expected)


def test_wide_frames_with_a_category_agree():
    x, y = waves(60, 300)
    x[:, 7] = y > 0
    frame = pd.DataFrame(x).add_prefix("x").astype({"x7": int, "x9": float})
    trees = [
        DecisionTreeRegressor(categorical_features=[7]).fit(form, y)
        for form in (x, frame, pl.from_pandas(frame))
    ]
    trees.append(DecisionTreeRegressor().fit(frame.astype({"x7": "category"}), y))
    assert len(set(map(as_bytes, trees))) == 1
    np.testing.assert_allclose(trees[0].predict(frame), y)


def test_other_arrays_give_the_same_tree():
    x, y = waves(200)
    x = (x * 10).astype(int)
    unaligned = np.zeros(x.size * 8 + 1, np.uint8)[1:].view(np.float64).reshape(x.shape)
    unaligned[:] = x
    forms = [x.astype(t) for t in (float, ">f8", np.int8, np.float16, object, str)]
    forms += [x.tolist(), unaligned, pd.DataFrame(x), pl.DataFrame(x, [f"x{i}" for i in range(6)])]
    assert len({as_bytes(DecisionTreeRegressor(max_depth=4).fit(f, y)) for f in forms}) == 1


def test_a_mask_is_a_gap():
    x, y = waves(200)
    masked, gappy = np.ma.masked_greater(x, 1), np.where(x > 1, np.nan, x)
    assert len({as_bytes(DecisionTreeRegressor().fit(form, y)) for form in (masked, gappy)}) == 1


def test_all_frames_agree_and_match_columns_by_name():
    x, y = shop()
    tree = DecisionTreeRegressor().fit(x, y)
    assert tree.feature_names_in_.tolist() == list(x) and tree.feature_importances_.min() > 0.05
    polars = pl.from_pandas(x)
    arrow = pa.Table.from_pandas(x).to_pandas(types_mapper=pd.ArrowDtype)
    for form in (x.astype(object), x.convert_dtypes(dtype_backend="pyarrow"), polars, arrow):
        assert as_bytes(DecisionTreeRegressor().fit(form, y)) == as_bytes(tree)
        np.testing.assert_allclose(tree.predict(form[list(x)[::-1]]), y, atol=1e-9)
        for row in range(12):
            assert tree.predict(form[row : row + 1]) == pytest.approx(y[row])
        assert tree.predict(form[:0]).shape == (0,)
    np.testing.assert_allclose(tree.predict(x.assign(other=1)), y, atol=1e-9)
    np.testing.assert_allclose(tree.predict(x.to_numpy()), y, atol=1e-9)
    with pytest.warns(UserWarning, match="`town` has 1 unseen category in 600 rows"):
        unseen = tree.predict(x.assign(town="Bern"))
    np.testing.assert_array_equal(unseen, tree.predict(x.assign(town=None)))


def test_dummies_may_come_back_as_numbers():
    x, y = shop()
    x = pd.get_dummies(x[["price", "town"]])
    tree = DecisionTreeRegressor().fit(x, y)
    np.testing.assert_array_equal(tree.predict(x.to_numpy(float)), tree.predict(x))


@pytest.mark.parametrize("chosen", [["code"], "code", [1], [False, True]])
def test_numbers_as_categories(chosen):
    x = pd.DataFrame({"noise": 0.0, "code": np.arange(60) % 6})
    tree = DecisionTreeClassifier(categorical_features=chosen).fit(x, x.code % 2)
    assert tree.get_n_leaves() == 2
    for form in (x, x.astype(float), x.to_numpy()):
        assert (tree.predict(form) == x.code % 2).all()


def test_lists_of_words():
    rows, labels = [["sun", 1.5], ["rain", 1.5], ["fog", 2]], ["walk", "read", "nap"]
    assert ID3Classifier().fit(rows, labels).predict(rows[::-1]).tolist() == labels[::-1]


X, Y = pd.DataFrame({"a": [1.0, 2.0], "b": ["u", "v"]}), [0, 1]


@pytest.mark.parametrize(
    ("parameters", "arguments", "error", "message"),
    [
        ({"max_depth": 0}, (X, Y), ValueError, "`max_depth` must be a whole number of at least 1"),
        ({"max_depth": 2.5}, (X, Y), ValueError, "`max_depth` must be .* found 2.5"),
        ({"min_samples_leaf": True}, (X, Y), ValueError, "`min_samples_leaf` must be"),
        ({"criterion": "poisson"}, (X, Y), ValueError, "`gini` or `entropy` for classification"),
        ({"class_weight": {7: 1}}, (X, Y), ValueError, "has no `7`"),
        ({"n_jobs": 0}, (X, Y), ValueError, "`n_jobs` must not be 0"),
        ({"categorical_features": ["c"]}, (X, Y), ValueError, "`categorical_features` .* 'c'"),
        ({}, (X, [0]), ValueError, "`y` has 1 rows, but the first feature has 2"),
        ({}, (X, ["a", None]), ValueError, "row 1: expected a class"),
        ({}, (X, ["a", np.nan]), ValueError, "row 1: expected a class"),
        ({}, (X, [0.5, 1]), ValueError, "a regressor predicts numbers"),
        ({}, (X, Y, [1, -1]), ValueError, "row 1: a weight must be finite and not negative"),
        ({}, (X[:0], []), ValueError, "the data has no rows"),
        ({}, (X[[]], Y), ValueError, "the data has no feature columns"),
        ({}, (X[["a", "a"]], Y), ValueError, "two columns are named `a`"),
        ({}, (X.assign(a=[1, "n/a"]), Y), ValueError, "`a` mixes values such as 1 and 'n/a'"),
        ({}, (X.assign(a=pd.Timedelta(0)), Y), TypeError, "column `a` has the type timedelta"),
        ({}, (pl.DataFrame({"a": [[1], [2]]}), Y), TypeError, "column `a` has the type List"),
        ({}, (scipy.sparse.eye(2), Y), TypeError, "[Ss]parse"),
    ],
)
def test_a_bad_fit_names_its_cause(parameters, arguments, error, message):
    with pytest.raises(error, match=message):
        DecisionTreeClassifier(**parameters).fit(*arguments)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (X[["b"]], "needs the column `a`"),
        (X.assign(a=["low", "high"]), 'column `a`: expected a number, found "low"'),
        (np.zeros((1, 3)), "X has 3 features, but DecisionTreeClassifier is expecting 2"),
    ],
)
def test_bad_rows_name_their_cause(rows, message):
    with pytest.raises(ValueError, match=message):
        DecisionTreeClassifier().fit(X, Y).predict(rows)
