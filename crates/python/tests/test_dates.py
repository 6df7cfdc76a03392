"""A date column is one column of `X`, and a model records the day/month order of text dates."""

import io
import pickle

import bosket
import numpy as np
import pandas as pd
import pytest
from bosket import DecisionTreeClassifier, DecisionTreeRegressor
from bosket._training import training
from bosket.dask._partitions import Vocabulary
from conftest import small
from sklearn.feature_selection import RFE, SelectFromModel
from sklearn.inspection import permutation_importance

DAYS = pd.Series(pd.date_range("2020-03-01", periods=70))
X = pd.DataFrame({"noise": np.arange(70.0) % 2, "when": DAYS, "x": np.arange(70.0) % 3})
Y = (DAYS.dt.day_of_week > 4) * 8 + (DAYS > "2020-04-06") * 4 + X.x
DATE_FORMATS = ["%d/%m/%Y", "%m/%d/%Y"]


def format_dates(date_format):
    return X.assign(when=DAYS.dt.strftime(date_format))


@pytest.mark.parametrize(
    "estimator_class",
    [DecisionTreeRegressor, DecisionTreeClassifier, bosket.RandomForestRegressor],
)
@pytest.mark.parametrize("x", [X, format_dates("%F")])
def test_attributes_have_one_entry_per_column(estimator_class, x, tmp_path):
    fitted = small(estimator_class).fit(x, Y)
    fitted.save(tmp_path / "model")
    # The same features as separate columns give the same trees.
    expanded = X.assign(when=(DAYS - pd.Timestamp(0)).dt.days)
    expanded.insert(2, "weekday", DAYS.dt.day_of_week)
    expanded.insert(3, "month", DAYS.dt.month)
    reference = small(estimator_class).fit(expanded, Y)
    expected_importances = np.add.reduceat(reference.feature_importances_, [0, 1, 4])
    expected_shap = np.add.reduceat(reference.shap_values(expanded), [0, 1, 4], axis=1)
    for estimator in (fitted, bosket.load(tmp_path / "model")):
        assert estimator.n_features_in_ == 3
        assert estimator.feature_names_in_.tolist() == ["noise", "when", "x"]
        np.testing.assert_allclose(estimator.feature_importances_, expected_importances)
        np.testing.assert_allclose(estimator.shap_values(x), expected_shap, atol=1e-12)


def test_scikit_learn_tools_accept_a_date_column():
    tree = DecisionTreeRegressor().fit(X, Y)
    assert SelectFromModel(tree).fit(X, Y).get_feature_names_out().tolist() == ["when"]
    importances = permutation_importance(tree, X, Y, random_state=0).importances_mean
    assert importances.argsort().tolist() == [0, 2, 1]
    assert RFE(tree, n_features_to_select=1).fit(format_dates("%F"), Y).ranking_[1] == 1


def test_tree_arrays_index_columns():
    nodes = DecisionTreeRegressor().fit(X, Y).tree_
    expected = {("when", 1), ("when (weekday)", 1), ("x", 2), (None, -2)}
    assert set(zip(nodes.feature_name, nodes.feature, strict=True)) == expected


def test_array_of_dates_has_no_feature_names_after_load(tmp_path):
    DecisionTreeRegressor().fit(X[["when"]].to_numpy(), Y).save(tmp_path / "model")
    loaded = bosket.load(tmp_path / "model")
    assert loaded.n_features_in_ == 1 and not hasattr(loaded, "feature_names_in_")


@pytest.mark.parametrize("date_format", DATE_FORMATS)
def test_single_row_uses_the_fitted_date_order(date_format, command, tmp_path):
    x = format_dates(date_format)
    fitted = DecisionTreeRegressor().fit(x, Y)
    fitted.save(tmp_path / "model")
    for tree in (fitted, bosket.load(tmp_path / "model"), pickle.loads(pickle.dumps(fitted))):
        assert [tree.predict(x.iloc[[index]])[0] for index in range(len(x))] == Y.tolist()
    # No cell of the first 12 days proves the order.
    rows = x[:12]
    for table, options in [
        (rows[["x", "when"]].to_csv(index=False), []),
        (rows.to_csv(index=False, header=False), ["--no-header"]),
        (rows.assign(y=Y).to_csv(index=False, header=False), ["--no-header"]),
    ]:
        (tmp_path / "new.csv").write_text(table)
        output = pd.read_csv(io.StringIO(command("predict", "model", "new.csv", *options)))
        assert output.prediction.tolist() == Y[:12].tolist()


def test_fit_rejects_ambiguous_dates():
    with pytest.raises(ValueError, match=r"column `when`: .* is ambiguous"):
        DecisionTreeRegressor().fit(format_dates("%d/%m/%Y")[:12], Y[:12])


def read_partition(x):
    return training(x, Y[x.index], None, None, has_classes=False, is_partition=True)


@pytest.mark.parametrize("date_format", DATE_FORMATS)
def test_partitions_share_the_date_order(date_format):
    x = format_dates(date_format)
    ambiguous, proven = read_partition(x[:12]), read_partition(x[12:])
    vocabulary = Vocabulary.of(ambiguous).merge(Vocabulary.of(proven))
    (_, dates, _), _ = vocabulary.conform(ambiguous).rows
    np.testing.assert_array_equal(dates.timestamps, DAYS[:12].to_numpy("M8[us]").view(np.int64))
    with pytest.raises(ValueError, match=r"column `when`: .* is ambiguous"):
        Vocabulary.of(ambiguous).conform(ambiguous)


def test_partitions_reject_conflicting_date_orders():
    first, second = (Vocabulary.of(read_partition(format_dates(f))) for f in DATE_FORMATS)
    with pytest.raises(ValueError, match="`when` has day-first dates in some partitions"):
        first.merge(second)
