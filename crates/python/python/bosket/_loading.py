"""Model files, from any of Python, the command line and Rust."""

from os import PathLike
from typing import Any

from bosket import _core, _ensembles, _trees
from bosket._estimator import Estimator
from bosket._labels import LabelType, parse_labels
from bosket._rows import ColumnLabels, default_names


def load(path: str | PathLike[str]) -> Any:
    """Read a model file as a fitted estimator. Any single tree comes back as a decision tree.

    A file has no parameters, so the estimator shows the defaults. Class labels have the type that
    they were fitted with. If the file does not record it, as after a fit to a CSV file, they become
    numbers or booleans if all are written as such.
    """
    model = _core.Model.load(path)
    classes = model.classes()
    estimator = _kinds(model)[classes is None]()
    names = list(dict.fromkeys(column for _, column, _ in model.features()))
    labels = None if classes is None else parse_labels(classes, LabelType(*model.label_type()))
    column_labels = ColumnLabels.NONE if names == default_names(len(names)) else ColumnLabels.TEXT
    return estimator._adopt(model, labels, column_labels)


def _kinds(model: _core.Model) -> tuple[type[Estimator], type[Estimator]]:
    if model.curve("training_loss"):
        return _ensembles.GradientBoostingClassifier, _ensembles.GradientBoostingRegressor
    if model.curve("vote"):
        return _ensembles.AdaBoostClassifier, _ensembles.AdaBoostRegressor
    if model.is_single_tree():
        return _trees.DecisionTreeClassifier, _trees.DecisionTreeRegressor
    return _ensembles.RandomForestClassifier, _ensembles.RandomForestRegressor
