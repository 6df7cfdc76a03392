"""SHAP values have the shapes that the `shap` package's plots take."""

import bosket
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import shap
from conftest import small, waves


@pytest.mark.parametrize("kind", [bosket.GradientBoostingClassifier, bosket.AdaBoostClassifier])
def test_binary_boosting_explains_the_log_odds(kind):
    x, y = waves(200)
    model = small(kind).fit(x, y > 0)
    values, probabilities = model.shap_values(x), model.predict_proba(x)
    assert values.shape == x.shape
    assert isinstance(model.expected_value(), float)
    log_odds = np.log(probabilities[:, 1] / probabilities[:, 0])
    np.testing.assert_allclose(values.sum(1) + model.expected_value(), log_odds, atol=1e-12)


def test_multiclass_boosting_has_a_class_axis():
    x, y = waves(200)
    model = small(bosket.GradientBoostingClassifier).fit(x, np.digitize(y, [-0.5, 0.5]))
    assert (model.shap_values(x).shape, model.expected_value().shape) == ((200, 6, 3), (3,))


def test_summary_plot_of_binary_boosting_is_a_beeswarm():
    x, y = waves(200)
    frame = pd.DataFrame(x, columns=list("abcdef"))
    model = small(bosket.GradientBoostingClassifier).fit(frame, y > 0)
    plt.switch_backend("agg")
    shap.summary_plot(model.shap_values(frame), frame, show=False)
    axes = plt.gcf().axes[0]
    features = [label.get_text() for label in axes.get_yticklabels()]
    assert axes.get_xlabel() == "SHAP value (impact on model output)"
    assert (sorted(features), features[-1]) == (list("abcdef"), "c")
    plt.close()
