"""Exports and explanations answer as the estimator does."""

import copy
from xml.etree import ElementTree

import bosket
import duckdb
import numpy as np
import onnxruntime
import pytest
from conftest import shop, small, waves


def test_sql_on_a_frame_with_every_type_of_column():
    x, y = shop()
    forest = small(bosket.RandomForestRegressor, max_depth=6).fit(x, y)
    database = duckdb.connect()
    database.register("shop", x.assign(id=x.index))
    answers = database.sql(forest.to_sql("shop", keep=["id"])).df().sort_values("id")
    np.testing.assert_allclose(answers.prediction, forest.predict(x))


def test_onnx():
    x, y = waves(300)
    boosting = small(bosket.GradientBoostingClassifier).fit(x, y > 0)
    session = onnxruntime.InferenceSession(boosting.to_onnx())
    inputs = {session.get_inputs()[0].name: x.astype(float)}
    (shares,) = session.run(["probabilities"], inputs)
    np.testing.assert_allclose(shares, boosting.predict_proba(x))


def test_onnx_takes_float32_rows():
    x, y = np.repeat([[0.1], [0.2], [0.3], [0.4]], 4, axis=0), np.repeat(list("abcd"), 4)
    graph = bosket.C45Classifier().fit(x, y).to_onnx(float32=True)
    (labels,) = onnxruntime.InferenceSession(graph).run(["prediction"], {"X": x.astype(np.float32)})
    assert labels.tolist() == y.tolist()


def test_shap_values_add_up():
    x, y = shop()
    numbers = small(bosket.GradientBoostingRegressor).fit(x, y)
    classes = small(bosket.RandomForestClassifier).fit(x, y > 4)
    for estimator, answers in [(numbers, numbers.predict(x)), (classes, classes.predict_proba(x))]:
        sums = estimator.shap_values(x).sum(1) + estimator.expected_value()
        np.testing.assert_allclose(sums, answers, atol=1e-9)
    with pytest.raises(ValueError, match="weighted median"):
        small(bosket.AdaBoostRegressor).fit(x, y).shap_values(x)


def test_a_fitted_tree_draws_itself():
    tree = bosket.DecisionTreeClassifier()
    assert "image/svg+xml" not in tree._repr_mimebundle_()
    shown = tree.fit([[0], [1]], ["<b>", "&"])._repr_mimebundle_(include=None, exclude=None)
    assert set(shown) == {"text/plain", "image/svg+xml"}
    assert "<b>" in "".join(ElementTree.fromstring(shown["image/svg+xml"]).itertext())
    assert "x0 <= 0.5" in tree.export_text()
    with pytest.raises(ValueError, match="there is no tree 1"):
        tree.to_svg(tree=1)


def test_shap_values_follow_a_new_fit_and_a_copy():
    x, y = waves(100)
    tree = bosket.DecisionTreeRegressor(max_depth=3)
    first = tree.fit(x, y).shap_values(x)
    np.testing.assert_array_equal(copy.deepcopy(tree).shap_values(x), first)
    np.testing.assert_allclose(tree.fit(x, -y).shap_values(x), -first, atol=1e-12)
