"""The estimators keep scikit-learn's conventions, and its parameters keep their meaning."""

import pickle

import bosket
import numpy as np
import pytest
import sklearn.ensemble
import sklearn.tree
from conftest import KINDS, as_bytes, small, waves
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_estimator,
    check_sample_weight_equivalence_on_dense_data,
)

REPEATS = "check_sample_weight_equivalence_on_dense_data"
DRAWS = "rows are drawn at random, and a row of weight 2 is one row to the draw"
EXPECTED_FAILURES = {
    "RandomForestClassifier": {REPEATS: DRAWS},
    "RandomForestRegressor": {REPEATS: DRAWS},
    "C45Classifier": {REPEATS: "a row of mean weight is one case, unless `weights_are_counts`"},
}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", KINDS)
def test_check_estimator(kind):
    expected = EXPECTED_FAILURES.get(kind.__name__, {})
    estimator = small(kind, n_estimators=30) if "Boost" in kind.__name__ else small(kind)
    results = check_estimator(estimator, expected_failed_checks=expected, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []
    assert {r["check_name"] for r in results if r["status"] == "xfail"} == set(expected)
    assert sum(r["status"] == "passed" for r in results) > 40


@pytest.mark.parametrize(
    "estimator",
    [
        small(bosket.RandomForestClassifier, bootstrap=False),
        small(bosket.RandomForestRegressor, bootstrap=False),
        bosket.C45Classifier(weights_are_counts=True),
    ],
)
def test_each_expected_failure_goes_with_its_reason(estimator):
    check_sample_weight_equivalence_on_dense_data(type(estimator).__name__, estimator)


@pytest.mark.parametrize("kind", KINDS)
def test_pipelines_searches_clones_and_pickles(kind):
    x, y = waves(300)
    x, estimator = x.round(), small(kind)
    y = np.where(y > 0, "up", "down") if is_classifier(estimator) else y
    grid = {f"{kind.__name__.lower()}__max_depth": np.array([1, 3])}
    search = GridSearchCV(make_pipeline(StandardScaler(), estimator), grid, error_score="raise")
    assert search.fit(x, y).best_score_ > 0.25
    assert cross_val_score(estimator, x, y, cv=2, error_score="raise").min() > 0.1
    copy = pickle.loads(pickle.dumps(estimator.fit(x, y)))
    assert (copy.predict(x) == estimator.predict(x)).all()
    assert as_bytes(copy) == as_bytes(clone(estimator).fit(x, y))


@pytest.mark.parametrize(
    "parameters",
    [
        {"max_depth": 3},
        {"max_leaf_nodes": 9, "max_features": 1.0},
        {"min_samples_leaf": 0.05, "max_features": None},
        {"min_samples_split": 90, "min_samples_leaf": 10},
        {"min_impurity_decrease": 0.01},
        {"ccp_alpha": 0.01},
        {"min_weight_fraction_leaf": 0.1, "criterion": "squared_error"},
    ],
)
def test_a_call_grows_the_tree_of_scikit_learn(parameters):
    (x, y), weights = waves(500), np.arange(500) % 3 + 1
    ours = bosket.DecisionTreeRegressor(**parameters).fit(x, y, weights)
    theirs = sklearn.tree.DecisionTreeRegressor(**parameters).fit(x, y, weights)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
    np.testing.assert_allclose(ours.predict(x), theirs.predict(x))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    for name in ("feature", "threshold", "impurity", "n_node_samples", "value"):
        both = [np.sort(getattr(tree.tree_, name), 0) for tree in (ours, theirs)]
        np.testing.assert_allclose(*both, atol=1e-7)
    np.testing.assert_array_equal(ours.tree_.value[ours.apply(x), 0, 0], ours.predict(x))


def test_pruning_path():
    x, y = waves(300)
    ours, theirs = (
        library.DecisionTreeRegressor(max_depth=3).cost_complexity_pruning_path(x, y)
        for library in (bosket, sklearn.tree)
    )
    np.testing.assert_allclose(ours.ccp_alphas, theirs.ccp_alphas)
    np.testing.assert_allclose(ours.impurities, theirs.impurities)


@pytest.mark.parametrize("labels", [[False, True], [1.0, 2.0], [" no", " yes, a=1"], [-5, 10**6]])
def test_class_weights_find_their_labels(labels):
    x, y = waves(300)
    y = np.take(labels, y > 0)
    ours, theirs = (
        library.DecisionTreeClassifier(max_depth=2, class_weight={labels[0]: 4}).fit(x, y)
        for library in (bosket, sklearn.tree)
    )
    assert ours.classes_.tolist() == labels
    np.testing.assert_allclose(ours.predict_proba(x), theirs.predict_proba(x))


def test_adaboost_takes_a_tree():
    x, y = waves(300)
    ours = bosket.AdaBoostClassifier(bosket.DecisionTreeClassifier(max_depth=2), n_estimators=5)
    tree = sklearn.tree.DecisionTreeClassifier(max_depth=2)
    theirs = sklearn.ensemble.AdaBoostClassifier(tree, n_estimators=5).fit(x, y > 0)
    np.testing.assert_allclose(ours.fit(x, y > 0).estimator_weights_, theirs.estimator_weights_)
    np.testing.assert_allclose(ours.estimator_errors_, theirs.estimator_errors_)
    assert (
        bosket.AdaBoostClassifier(bosket.DecisionTreeClassifier()).fit(x, y > 0).score(x, y > 0)
        == 1
    )
    with pytest.raises(ValueError, match="`max_depth` is set by both"):
        ours.set_params(max_depth=3).fit(x, y > 0)
    with pytest.raises(TypeError, match="must be bosket's decision tree"):
        bosket.AdaBoostClassifier(tree).fit(x, y > 0)


def test_a_forest_and_its_trees():
    x, y = waves(400)
    forest = bosket.RandomForestClassifier(30, max_depth=7, random_state=7, oob_score=True)
    trees = forest.fit(x, y > 0).estimators_
    assert (len(trees), max(tree.get_depth() for tree in trees)) == (30, 7)
    mean = np.mean([tree.predict_proba(x) for tree in trees], 0)
    np.testing.assert_allclose(forest.predict_proba(x), mean)
    is_right = forest.oob_decision_function_.argmax(1) == (y > 0)
    assert forest.oob_score_ == pytest.approx(is_right.mean())
    forest.set_params(n_estimators=2, oob_score=False).fit(x, y > 0)
    assert len(forest.estimators_) == 2 and not hasattr(forest, "oob_score_")


def test_random_state():
    def fitted(state):
        return as_bytes(bosket.RandomForestRegressor(2, random_state=state).fit(*waves(50)))

    assert fitted(3) == fitted(np.int64(3)) != fitted(4)
    assert fitted(np.random.RandomState(3)) == fitted(np.random.RandomState(3))
    assert fitted(None) != fitted(None)


@pytest.mark.parametrize("kind", [k for k in KINDS if k.__name__[0] not in "IC"])
def test_a_parameter_that_we_lack_is_an_error(kind):
    theirs = getattr(sklearn.tree if "Tree" in kind.__name__ else sklearn.ensemble, kind.__name__)
    for name in (theirs().get_params().keys() | {"seed"}) - kind().get_params().keys():
        with pytest.raises(TypeError, match=f"{kind.__name__}.*'{name}'"):
            kind(**{name: None})
        with pytest.raises(ValueError, match=name):
            kind().set_params(**{name: None})
