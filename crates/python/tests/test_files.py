"""Models move between Python and the command line."""

import errno
import io
import os
import pickle

import bosket
import numpy as np
import pandas as pd
import pytest
from conftest import KINDS, ROOT, as_bytes, shop, small, waves
from sklearn.base import is_classifier


def predictions(text):
    return pd.read_csv(io.StringIO(text)).prediction


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_line_runs_our_models(kind, command, tmp_path):
    (x, y), estimator = shop(), small(kind)
    estimator.fit(x, y.astype(int) // 4 if is_classifier(estimator) else y)
    x.to_csv(tmp_path / "shop.csv", index=False)
    for path in (tmp_path / "model.bosket", tmp_path / "model.json"):
        estimator.save(path)
        assert (predictions(command("predict", path, "shop.csv")) == estimator.predict(x)).all()
        loaded = bosket.load(path)
        assert type(loaded) is (
            bosket.DecisionTreeClassifier
            if hasattr(kind, "tree_") and is_classifier(estimator)
            else kind
        )
        assert as_bytes(loaded) == as_bytes(estimator)
        assert (loaded.predict(x) == estimator.predict(x)).all()


def test_both_fit_the_same_trees(command, tmp_path):
    path = ROOT / "fixtures/wine.csv"
    options = ["--learner", "forest", "--n-estimators", 5, "--seed", 7]
    command("fit", path, "--target", "cultivar", *options, "-o", "model")
    x = pd.read_csv(path)
    y = x.pop("cultivar")
    ours = bosket.RandomForestClassifier(5, random_state=7).fit(x, y)
    theirs = bosket.load(tmp_path / "model")
    assert theirs.classes_.tolist() == ours.classes_.tolist()
    np.testing.assert_array_equal(theirs.predict_proba(x), ours.predict_proba(x))


@pytest.mark.parametrize("dates", [[], ["day"]])
def test_columns_that_pandas_reads_another_way(dates, command, tmp_path):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 300, 400), "D")
    x = pd.DataFrame(
        {
            "day": days,
            "flag": rng.choice(["TRUE", "FALSE"], 400),
            "grade": rng.choice(["1.0", "2.0", "3.0"], 400),
        }
    )
    y = (days.day_of_week > 4) + (x.flag == "TRUE") * 2.5 + (x.grade == "2.0") * 5
    x.assign(y=y).to_csv(tmp_path / "t.csv", index=False)
    command("fit", "t.csv", "--categorical", "grade", "--prune", "none", "-o", "model")
    read = pd.read_csv(tmp_path / "t.csv", parse_dates=dates)
    np.testing.assert_allclose(bosket.load(tmp_path / "model").predict(read), y)


def test_bad_files(tmp_path):
    tree, path = bosket.DecisionTreeRegressor().fit(*waves(20)), tmp_path / "model"
    path.write_bytes(as_bytes(tree)[:-1])
    with pytest.raises(ValueError, match="the model is truncated"):
        bosket.load(path)
    with pytest.raises(ValueError, match="this is not a bosket model"):
        bosket.load(ROOT / "fixtures/iris.csv")


@pytest.mark.parametrize(
    ("name", "exception", "code"),
    [
        ("missing/model", FileNotFoundError, errno.ENOENT),
        ("file/model", NotADirectoryError, errno.ENOTDIR),
        (".", IsADirectoryError, errno.EISDIR),
    ],
)
def test_io_errors_have_their_subclass_errno_and_filename(name, exception, code, tmp_path):
    (tmp_path / "file").touch()
    tree, path = bosket.DecisionTreeRegressor().fit(*waves(20)), tmp_path / name
    for function in (tree.save, bosket.load):
        with pytest.raises(exception) as raised:
            function(path)
        error = raised.value
        assert (error.errno, error.strerror, error.filename) == (code, os.strerror(code), str(path))


@pytest.mark.parametrize("kind", KINDS)
def test_files_and_pickles_hold_no_value_of_an_unused_column(kind, tmp_path):
    rows = np.arange(600)
    x = pd.DataFrame({"email": [f"user{row // 2}@example.org" for row in rows], "x": rows % 2})
    estimator = small(kind, **({"max_features": None} if "Forest" in kind.__name__ else {}))
    estimator.fit(x, rows % 2)
    assert estimator.feature_importances_.tolist() == [0, 1]
    # This fills the estimator's caches.
    for name in ("tree_", "estimators_"):
        getattr(estimator, name, None)
    expected = estimator.predict(x)
    pickled = pickle.dumps(estimator)
    assert b"example.org" not in pickled
    np.testing.assert_array_equal(pickle.loads(pickled).predict(x), expected)
    for path in (tmp_path / "model.bosket", tmp_path / "model.json"):
        estimator.save(path)
        assert b"example.org" not in path.read_bytes()
        np.testing.assert_array_equal(bosket.load(path).predict(x), expected)
