"""Single trees."""

from typing import Any

import numpy as np
from sklearn.utils import Bunch

from bosket import _core
from bosket._columns import Array
from bosket._estimator import Classifier, Estimator, Regressor
from bosket._fitted import FittedState


def _build_tree_arrays(state: FittedState) -> Any:
    nodes = state.model.nodes()
    nodes["value"] = state.sort_class_axis(nodes["value"])
    features, is_split = nodes["feature"], nodes["feature"] >= 0
    nodes["feature_name"] = np.full(len(features), None)
    nodes["feature_name"][is_split] = np.array(state.matcher.names, object)[features[is_split]]
    features[is_split] = state.matcher.column_indices[features[is_split]]
    sizes = {"max_depth": state.model.depth(), "n_leaves": state.model.leaves()}
    return Bunch(**nodes, **sizes, node_count=len(nodes["feature"]))


class Tree(Estimator):
    def apply(self, X: Any) -> Array:
        """The node at which each row ends, as a place in the arrays of `tree_`."""
        return super().apply(X)[:, 0]

    def get_depth(self) -> int:
        """The number of splits on the longest path."""
        return self._model.depth()

    def get_n_leaves(self) -> int:
        """The number of leaves."""
        return self._model.leaves()

    @property
    def tree_(self) -> Any:
        """A copy of the nodes, as scikit-learn's arrays.

        A node's children run from `children_left` to `children_right`. A split on categories has
        NaN for its `threshold`. `feature` is a column index. `feature_name` names what `threshold`
        applies to, such as `when (month)` for a date column, and is `None` at a leaf.
        """
        state = self._get_state()
        return state.get_cached("tree_", lambda: _build_tree_arrays(state))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """In a notebook, a fitted tree draws itself."""
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        return {"text/plain": repr(self), "image/svg+xml": self.to_svg()}

    def _repr_html_(self) -> None:
        """Notebooks would show scikit-learn's diagram in place of the picture."""


class Cart(Tree):
    def cost_complexity_pruning_path(self, X: Any, y: Any, sample_weight: Any = None) -> Any:
        """The `ccp_alphas` at which the grown tree shrinks, and the `impurities` that it has."""
        given = self._training(X, y, sample_weight)
        alphas, risks = _core.pruning_path(self._settings(given.classes), given.data, self.n_jobs)
        return Bunch(ccp_alphas=np.array(alphas), impurities=np.array(risks))


class DecisionTreeClassifier(Classifier, Cart, learner="cart"):
    """A binary tree for classes, which takes the best of all cuts at every node."""


class DecisionTreeRegressor(Regressor, Cart, learner="cart", without=("class_weight",)):
    """A binary tree for numbers, which takes the best of all cuts at every node."""


class ID3Classifier(Classifier, Tree, learner="id3"):
    """An unpruned tree with a branch for each value. Numbers are categories to it."""


class C45Classifier(Classifier, Tree, learner="c45"):
    """A tree with a branch for each category, chosen by gain ratio and pruned by its errors."""
