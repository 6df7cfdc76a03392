"""Weights, probabilities, fractional parameters and memory errors of the learners."""

import subprocess
import sys
import textwrap

import bosket
import numpy as np
import pytest
from sklearn import datasets, ensemble
from sklearn.metrics import log_loss, recall_score


def test_forest_probabilities_are_valid_for_log_loss():
    y = np.repeat([0, 1], 10)
    forest = bosket.RandomForestClassifier(random_state=0).fit(y[:, None], y)
    probabilities = forest.predict_proba(y[:, None])
    assert probabilities.max() == 1
    assert log_loss(y, probabilities) < 1e-12


def test_predict_is_the_argmax_of_predict_proba():
    x = np.ones((3, 1))
    tree = bosket.DecisionTreeClassifier().fit(x, [0, 1, 1], sample_weight=[3.3, 1.1, 2.2])
    assert tree.predict(x).tolist() == tree.predict_proba(x).argmax(axis=1).tolist() == [0, 0, 0]


@pytest.mark.parametrize("factor", [5, 50])
def test_forest_class_weight_gives_the_recall_of_scikit_learn(factor):
    random = np.random.default_rng(0)
    x = random.random((4000, 4))
    y = (random.random(4000) < 0.7 * x[:, 0] ** 2).astype(int)
    recalls = []
    for library in (bosket, ensemble):
        forest = library.RandomForestClassifier(class_weight={0: 1, 1: factor}, random_state=0)
        recalls.append(recall_score(y[1000:], forest.fit(x[:1000], y[:1000]).predict(x[1000:])))
    assert recalls[0] == pytest.approx(recalls[1], abs=0.04)


def test_adaboost_importances_are_those_of_scikit_learn():
    x, y = datasets.load_breast_cancer(return_X_y=True)
    found, expected = (
        library.AdaBoostClassifier(random_state=0).fit(x, y).feature_importances_
        for library in (bosket, ensemble)
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("kind", [float, np.float32, np.float64])
def test_fractions_round_as_written(kind):
    x, y = np.arange(100.0)[:, None], np.arange(100) == 0
    tree = bosket.DecisionTreeClassifier(max_depth=1, min_samples_leaf=kind(0.07)).fit(x, y)
    assert tree.tree_.n_node_samples.tolist() == [100, 7, 93]
    with pytest.raises(ValueError, match=r"below 1\.0, found 1\.0"):
        bosket.DecisionTreeClassifier(min_samples_leaf=kind(1)).fit(x, y)

    random = np.random.default_rng(0)
    x, y = random.random((200, 100)), random.random(200)
    features = [
        bosket.DecisionTreeRegressor(max_features=count, random_state=0).fit(x, y).tree_.feature
        for count in (kind(0.29), 29, 28)
    ]
    assert features[0].tolist() == features[1].tolist() != features[2].tolist()


def predict_class_weighted(labels, class_weight):
    x = np.zeros((len(labels), 1))
    tree = bosket.DecisionTreeClassifier(class_weight=class_weight).fit(x, labels)
    return tree.predict_proba(x)[0].tolist()


def test_class_weight_allows_a_class_that_the_fold_lacks():
    assert predict_class_weighted([0, 1], {0: 1, 1: 3, 2: 10}) == [0.25, 0.75]
    with pytest.raises(ValueError, match="has no `yse`"):
        predict_class_weighted(["no", "yes"], {"no": 1, "yse": 3})


@pytest.mark.parametrize("label", ["ckd\t", "ckd ", "ckd=1,x", 'ckd"=1,"x'])
def test_class_weight_keys_are_exact(label):
    assert predict_class_weighted(["ckd", label], {"ckd": 1, label: 3}) == [0.25, 0.75]
    assert predict_class_weighted(["ckd", label], {label: 1, "ckd": 3}) == [0.75, 0.25]


@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")
def test_fit_raises_memory_error_and_the_process_continues():
    script = """
        import resource
        import numpy as np
        import pandas as pd
        import pytest
        import bosket

        rows = np.arange(40_000)
        x, y = rows[:, None], rows * 7919 % 4096
        categories = pd.DataFrame({"x": pd.Categorical(rows // 2)})
        bosket.DecisionTreeClassifier(max_depth=1, n_jobs=2).fit(x, y)
        with open("/proc/self/statm") as statm:
            used = int(statm.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**29, resource.RLIM_INFINITY))
        for estimator in (
            bosket.DecisionTreeClassifier(criterion="entropy"),
            bosket.RandomForestClassifier(100_000, max_depth=1, max_samples=4),
            bosket.RandomForestClassifier(2, max_depth=1, oob_score=True),
            bosket.GradientBoostingClassifier(),
        ):
            with pytest.raises(MemoryError, match=r"cannot allocate \\d+ bytes"):
                estimator.set_params(n_jobs=2).fit(x, y)
        # A dense table of these categories by these classes would take 655 MB.
        stump = bosket.DecisionTreeClassifier(max_depth=1, n_jobs=2).fit(categories, rows // 10)
        assert stump.get_n_leaves() == 2
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True)
