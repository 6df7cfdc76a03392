"""New rows whose columns are ordered, spelled or typed differently than in the fit."""

import io
import pickle

import bosket
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from bosket import C45Classifier, DecisionTreeClassifier, DecisionTreeRegressor, ID3Classifier
from bosket._training import training
from bosket.dask._partitions import Vocabulary

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# The class is the value of the first column, so swapping the columns inverts every prediction.
MIRRORED = pd.DataFrame({"a": [0.0, 1.0] * 4, "b": [1.0, 0.0] * 4})
CLASSES = [0, 1] * 4


@pytest.mark.parametrize(
    "convert",
    [
        pa.Table.from_pandas,
        pa.RecordBatch.from_pandas,
        lambda x: dd.from_pandas(x, npartitions=2),
        lambda x: pl.from_pandas(x).lazy(),
    ],
)
def test_other_frame_types_are_matched_by_name(convert):
    for fitted in (MIRRORED, convert(MIRRORED)):
        tree = DecisionTreeClassifier().fit(fitted, CLASSES)
        assert tree.feature_names_in_.tolist() == ["a", "b"]
        assert tree.predict(convert(MIRRORED[["b", "a"]])).tolist() == CLASSES


@pytest.mark.parametrize("labels", [[2019, 2020], [0, 1], [1, 0], [("a", 1), ("a", 2)], ["a", 7]])
def test_labels_that_are_not_text_are_matched_by_name(labels):
    x = MIRRORED.set_axis(labels, axis=1)
    tree = pickle.loads(pickle.dumps(DecisionTreeClassifier().fit(x, CLASSES)))
    assert not hasattr(tree, "feature_names_in_")
    for given in (x, x.iloc[:, ::-1], x.to_numpy()):
        assert tree.predict(given).tolist() == CLASSES


def test_integer_labels_survive_saving_and_must_be_present(tmp_path):
    x = MIRRORED.set_axis([2019, 2020], axis=1)
    tree = DecisionTreeClassifier().fit(x, CLASSES)
    tree.save(tmp_path / "model")
    assert bosket.load(tmp_path / "model").predict(x[[2020, 2019]]).tolist() == CLASSES
    assert tree.predict(pd.DataFrame(x.to_numpy())).tolist() == CLASSES
    with pytest.raises(ValueError, match="needs the column `2019`"):
        tree.predict(x.set_axis([2020, 2021], axis=1))


def test_a_repeated_column_is_rejected():
    with pytest.raises(ValueError, match="two columns are named `a`"):
        DecisionTreeClassifier().fit(MIRRORED, CLASSES).predict(MIRRORED[["a", "a", "b"]])


@pytest.mark.parametrize(
    ("fitted", "given"),
    [
        (["no", "yes", "café"], ["NO", " yes", "cafe\u0301"]),
        (["01", "02", "10"], [1, 2, 10]),
        (["01", "02", "1.50"], [1.0, 2.0, 1.5]),
        (["N", "Y"], [False, True]),
        ([False, True], ["FALSE", "true"]),
    ],
)
def test_categories_match_as_on_the_command_line(fitted, given, command, tmp_path):
    classes, rows = list(range(len(fitted))), pd.DataFrame({"Answer ": given})
    tree = DecisionTreeClassifier().fit(pd.DataFrame({"answer": fitted}), classes)
    assert tree.predict(rows).tolist() == classes
    tree.save(tmp_path / "model")
    rows.to_csv(tmp_path / "rows.csv", index=False)
    assert command("predict", "model", "rows.csv").split()[1:] == list(map(str, classes))


@pytest.mark.parametrize(
    ("fitted", "given"), [(["no", "yes"], ["No", "YES"]), (["01", "02"], [1, 2]), ([1, 2], "12")]
)
def test_score_matches_labels_in_other_spellings(fitted, given):
    tree = DecisionTreeClassifier().fit([[0], [1]], fitted)
    assert tree.score([[0], [1], [1]], [*given, given[0]]) == pytest.approx(2 / 3)


@pytest.mark.parametrize("method", ["predict", "predict_proba", "apply", "shap_values"])
def test_warns_of_unseen_categories(method):
    tree = DecisionTreeClassifier().fit(pd.DataFrame({"size": ["S", "L"]}), [0, 1])
    with pytest.warns(UserWarning, match='2 rows, taken as missing: "1", "2"; most of') as caught:
        getattr(tree, method)(pd.DataFrame({"size": [1, 2]}))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("row_count", [1, 20_000])
@pytest.mark.parametrize("kind", [DecisionTreeClassifier, bosket.RandomForestClassifier])
def test_warns_of_missing_values_only_if_training_had_none(kind, row_count):
    x, y = np.arange(40.0).reshape(-1, 1), np.arange(40) // 20
    given = np.ones((row_count, 1), np.float32)
    given[-1] = np.nan
    with pytest.warns(UserWarning, match="`x0` has 1 missing value, but no split"):
        kind(random_state=0).fit(x, y).predict(given)
    x[::7] = np.nan
    assert len(kind(random_state=0).fit(x, y).predict(given)) == row_count


@pytest.mark.parametrize(
    "estimator",
    [
        C45Classifier(),
        ID3Classifier(),
        DecisionTreeClassifier(threshold="observed"),
        DecisionTreeClassifier(categorical_features=[0]),
    ],
)
@pytest.mark.parametrize("fitted_dtype", [np.float32, np.float64])
def test_float32_and_float64_get_the_same_predictions(estimator, fitted_dtype):
    x = pd.DataFrame({"x": [0.1, 0.2, 0.3, 0.7] * 10, "other": 0.0})
    y = [0, 1, 2, 3] * 10
    estimator.fit(x.astype(fitted_dtype), y)
    mixed = x.astype({"x": np.float32})
    for given in (x, mixed, pl.from_pandas(mixed), x.astype("Float32"), x.to_numpy(np.float32)):
        assert estimator.predict(given).tolist() == y


def test_small_integers_are_compared_exactly():
    tree = DecisionTreeClassifier().fit([[np.nextafter(3, 0)], [3.0]], [0, 1])
    assert tree.predict(np.array([[2], [3]], np.uint8)).tolist() == [0, 1]


def fit_with_command(command, tmp_path, x, y):
    x.assign(y=y).to_csv(tmp_path / "training.csv", index=False)
    command("fit", "training.csv", "--prune", "none", "-o", "model")
    return bosket.load(tmp_path / "model")


def test_a_column_must_keep_its_unit(command, tmp_path):
    rates = np.arange(1, 99)
    x = pd.DataFrame({"rate": [f"{rate}%" for rate in rates[::-1] // 2 * 2]})
    tree = fit_with_command(command, tmp_path, x, rates < 50)
    assert tree.predict(pd.DataFrame({"rate": ["10%", "90%"]})).tolist() == [False, True]
    for given in (pd.DataFrame({"rate": [0.9]}), np.array([[0.9]])):
        with pytest.raises(ValueError, match="plain numbers, but the model was fitted to percent"):
            tree.predict(given)
    tree = DecisionTreeClassifier().fit(pd.DataFrame({"rate": rates / 100}), rates < 50)
    with pytest.raises(ValueError, match="percentages, but the model was fitted to plain numbers"):
        tree.predict(pd.DataFrame({"rate": ["10%"]}))


def test_warns_of_unparsed_values(command, tmp_path):
    days = [*pd.date_range("2020-01-01", periods=199).strftime("%F"), "unknown"]
    tree = fit_with_command(command, tmp_path, pd.DataFrame({"day": days}), np.arange(200) // 100)
    with pytest.warns(UserWarning, match='`day` has 3 values that cannot be parsed.*"20200701"'):
        tree.predict(pd.DataFrame({"day": [20200701, 20200701, 44013]}))


@pytest.mark.parametrize("row_count", [6, 200])
@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame])
def test_amounts_as_text_are_rejected(convert, row_count):
    x = convert({"charges": [" ", *(f"{row * 1.5}" for row in range(1, row_count))]})
    y = np.arange(row_count) % 2
    with pytest.raises(ValueError, match=r'`charges` is text but holds numbers .* also " "'):
        DecisionTreeClassifier().fit(x, y)
    assert DecisionTreeClassifier(categorical_features=["charges"]).fit(x[:6], y[:6]).get_depth()


def test_codes_and_names_stay_categories():
    x = pd.DataFrame({"zip": [f"{row % 50:05}" for row in range(200)], "grade": ["1", "3+"] * 100})
    x["name"] = [f"person {row}" for row in range(200)]
    cells, _ = training(x, np.zeros(200), None, None, False).data.rows
    assert [len(column.values) for column in cells] == [50, 2, 200]


DAYS = pd.Series(pd.date_range("2023-12-01", periods=90)).mask(lambda days: days.index == 5)
TIMES = DAYS + pd.to_timedelta(np.arange(90) * 37, "min")


@pytest.mark.parametrize(
    ("written", "column"),
    [
        (DAYS, DAYS),
        (DAYS, DAYS.dt.date),
        (DAYS, DAYS.dt.to_period("D")),
        (DAYS, DAYS.dt.strftime("%F")),
        (DAYS, DAYS.astype("date32[pyarrow]")),
        (DAYS, pl.Series(DAYS).cast(pl.Date)),
        (TIMES, TIMES.astype("datetime64[ns]")),
        (TIMES, TIMES.dt.tz_localize("America/New_York")),
        (TIMES, TIMES.dt.tz_localize("Asia/Tokyo").astype(object)),
        (TIMES, TIMES.dt.tz_localize("Asia/Tokyo").convert_dtypes(dtype_backend="pyarrow")),
        (TIMES, pl.Series(TIMES).dt.replace_time_zone("Asia/Tokyo")),
    ],
)
def test_dates_become_the_features_of_the_command_line(written, column, command, tmp_path):
    y = (written.dt.day_of_week > 4) * 2.5 + (written.dt.hour > 11) + (written > "2024-01-20") * 5
    theirs = fit_with_command(command, tmp_path, pd.DataFrame({"when": written}), y)
    x = (pl.DataFrame if isinstance(column, pl.Series) else pd.DataFrame)({"when": column})
    ours = DecisionTreeRegressor().fit(x, y)
    assert ours._model.features() == theirs._model.features()
    assert ours.export_text() == theirs.export_text()
    for tree in (ours, theirs):
        np.testing.assert_allclose(tree.predict(x), y)
    ours.save(tmp_path / "ours")
    printed = pd.read_csv(io.StringIO(command("predict", "ours", "training.csv")))
    np.testing.assert_allclose(printed.prediction, y)


def test_periods_extrapolate_as_dates():
    months = pd.DataFrame({"month": pd.period_range("2020-01", periods=48, freq="M")})
    tree = DecisionTreeClassifier().fit(months[:36], np.arange(36) >= 28)
    assert tree.predict(months[36:]).all()


SIZES = ["xs", "s", "m", "l", "xl"]


@pytest.mark.parametrize(
    "create_frame",
    [
        lambda sizes: pd.DataFrame({"size": pd.Categorical(sizes, SIZES, ordered=True)}),
        lambda sizes: pl.DataFrame({"size": pl.Series(sizes, dtype=pl.Enum(SIZES))}),
        lambda sizes: pa.table({"size": pd.Categorical(sizes, SIZES, ordered=True)}),
        lambda sizes: pa.table({"size": pd.Categorical(sizes, SIZES, ordered=True)}).to_pandas(
            types_mapper=pd.ArrowDtype
        ),
    ],
)
def test_ordered_categories_split_along_their_order(create_frame):
    # Class 0 is the heavier branch, which an unseen category would take.
    sizes, y = ["xs", "xs", "s", "s", None, "m", "l"], [0, 0, 0, 0, 0, 1, 1]
    tree = DecisionTreeClassifier().fit(create_frame(sizes), y)
    assert tree.predict(create_frame(SIZES)).tolist() == [0, 0, 1, 1, 1]


def test_partitions_agree_on_dates_and_ordered_categories():
    sizes = pd.Categorical(np.resize(SIZES, 90), SIZES, ordered=True)
    x = pd.DataFrame({"when": pd.concat([DAYS[:45], TIMES[45:]]), "size": sizes})
    y = np.arange(90.0) % 7
    whole, *parts = (
        training(x[rows], y[rows], None, None, False)
        for rows in (slice(90), slice(45), slice(45, 90))
    )
    vocabulary = Vocabulary.of(parts[0]).merge(Vocabulary.of(parts[1]))
    (dates, categories), _ = vocabulary.conform(parts[0]).rows
    assert dates.has_times and (categories.values, categories.is_ordered) == (SIZES, True)
    models = [bosket._core.fit("cart", [], d, 1) for d in (vocabulary.conform(whole), whole.data)]
    assert models[0].__getnewargs__() == models[1].__getnewargs__()
    assert bosket._core.fit("cart", [], vocabulary.blank(), 1).features() == models[0].features()
