"""Class labels keep their values, types and order, and targets stay paired with their rows."""

import warnings

import bosket
import numpy as np
import pandas as pd
import pytest
from conftest import KINDS, ROOT, small
from sklearn.base import is_classifier

INTEGER_DTYPES = [f"{kind}{size}" for kind in "iu" for size in (1, 2, 4, 8)]
LABELS = [
    np.array(["1", "2"]),
    np.array(["1", "10", "2"], object),
    np.array(["False", "True"]),
    np.array([b"no", b"yes"]),
    np.array([b"\\xff", b"a\x00", "é".encode(), b"\xff"], object),
    np.array([False, True]),
    np.array([-(2**63), 2**63 - 1]),
    np.array([1, 2**64 - 1], np.uint64),
    np.array([1, 10**30], object),
    np.array(["1999-12-31", "2020-01-01"], "M8[D]"),
    np.array(["2020-01-01", "2020-01-01T00:00:00.000000001"], "M8[ns]"),
    *(np.array([1, 2, 10], dtype) for dtype in [*INTEGER_DTYPES, "f2", "f4", "f8"]),
]


def assert_same_labels(actual, expected):
    assert actual.tolist() == expected.tolist()
    assert list(map(type, actual.tolist())) == list(map(type, expected.tolist()))
    assert expected.dtype.kind in "US" or actual.dtype == expected.dtype


@pytest.mark.parametrize("labels", LABELS, ids=repr)
@pytest.mark.parametrize("name", ["model.bosket", "model.json"])
def test_labels_round_trip_through_a_file(labels, name, tmp_path):
    x, y = np.arange(len(labels))[:, None], labels[::-1]
    tree = bosket.DecisionTreeClassifier().fit(x, y)
    tree.save(tmp_path / name)
    for estimator in (tree, bosket.load(tmp_path / name)):
        assert_same_labels(estimator.classes_, labels)
        assert_same_labels(estimator.predict(x), y)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if is_classifier(kind())])
def test_every_classifier_saves_its_label_type(kind, tmp_path):
    x = np.arange(60)[:, None] % 2
    small(kind).fit(x, x[:, 0].astype(str)).save(tmp_path / "model")
    assert bosket.load(tmp_path / "model").classes_.tolist() == ["0", "1"]


@pytest.mark.parametrize(
    ("cells", "labels"),
    [
        (["10", "1", "2.5"], [10.0, 1.0, 2.5]),
        (["10", "-1", "2"], [10, -1, 2]),
        (["TRUE", "FALSE"], [True, False]),
        (["TRUE", "false"], [True, False]),
        (["2", "010", "1"], ["2", "010", "1"]),
        (["10", "1.10", "1.1", "2"], ["10", "1.10", "1.1", "2"]),
    ],
)
def test_labels_from_a_csv_file_are_typed_and_sorted(cells, labels, command, tmp_path):
    rows = [f"{index}.5,{cell}\n" for index, cell in enumerate(cells)]
    (tmp_path / "train.csv").write_text("x,y\n" + "".join(rows * 3))
    command("fit", "train.csv", "--task", "classify", "--prune", "none", "-o", "model")
    tree, x = bosket.load(tmp_path / "model"), pd.DataFrame({"x": np.arange(len(cells)) + 0.5})
    dtype = object if isinstance(labels[0], str) else None
    assert_same_labels(tree.classes_, np.array(sorted(labels), dtype))
    assert_same_labels(tree.predict(x), np.array(labels, dtype))

    # Every class axis follows `classes_`.
    expected = np.array(labels, dtype)[:, None] == tree.classes_
    np.testing.assert_array_equal(tree.predict_proba(x), expected)
    np.testing.assert_array_equal(tree.tree_.value[tree.apply(x), 0], expected)
    shap_sums = tree.shap_values(x).sum(1) + tree.expected_value()
    np.testing.assert_allclose(shap_sums, expected, atol=1e-12)


@pytest.mark.parametrize("edited", ['"a"', '"300"', '"+2"'])
def test_rejects_classes_that_do_not_match_the_label_type(edited, tmp_path):
    path = tmp_path / "model.json"
    bosket.DecisionTreeClassifier().fit([[0], [1]], np.array([1, 2], np.int8)).save(path)
    path.write_text(path.read_text().replace('"1"', edited))
    with pytest.raises(ValueError, match="`label_type`"):
        bosket.load(path)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", ["y", "sample_weight"])
def test_warns_when_an_index_is_in_another_order(kind, name):
    x = pd.DataFrame({"x": np.arange(40) % 2})
    arguments = {"y": x.x, "sample_weight": x.x + 1.0}
    arguments[name] = arguments[name].iloc[::-1]
    estimator = small(kind)
    for method in (estimator.fit, estimator.score):
        with pytest.warns(UserWarning, match=f"`{name}` has the index of `X` in another") as caught:
            method(x, **arguments)
        assert [warning.filename for warning in caught] == [__file__]


def test_does_not_warn_about_an_equal_or_unrelated_index():
    x = pd.DataFrame({"x": np.arange(40) % 2}).sample(30, random_state=0)
    with warnings.catch_warnings(action="error"):
        for y in (x.x, x.x.reset_index(drop=True), x.x.rename(index=str), x.x.to_numpy()):
            assert bosket.DecisionTreeClassifier().fit(x, y).score(x, y) == 1


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("text", np.array(["1", "2"], object)),
        ("bytes", np.array([b"no", b"yes\\\xff"], object)),
        ("boolean", np.array([False, True])),
        ("int", np.array([-1, 1], np.int8)),
        ("uint", np.array([0, 2**64 - 1], np.uint64)),
        ("float", np.array([1, 2], np.float32)),
        ("datetime", np.array(["1999-12-31", "2020-01-01"], "M8[D]")),
    ],
)
def test_frozen_files_keep_their_label_types(name, expected):
    path = ROOT / f"fixtures/models/version-2/labels-{name}.bosket"
    assert_same_labels(bosket.load(path).classes_, expected)
