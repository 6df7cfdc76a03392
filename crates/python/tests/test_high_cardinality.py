import bosket
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score


@pytest.mark.parametrize(
    "estimator",
    [bosket.DecisionTreeClassifier(prune="cv-1se"), bosket.RandomForestClassifier()],
    ids=["tree", "forest"],
)
def test_names_tickets_and_cabins_do_not_displace_informative_columns(estimator):
    random, row_count = np.random.default_rng(0), 900
    passengers = pd.DataFrame(
        {
            "sex": random.choice(["female", "male"], row_count),
            "class": random.integers(1, 4, row_count),
            "name": [f"passenger {row}" for row in range(row_count)],
            "ticket": [f"T{code}" for code in random.integers(0, 1500, row_count)],
            "cabin": [f"C{code}" if code < 200 else None for code in random.permutation(row_count)],
        }
    )
    survived = (passengers["sex"] == "female") ^ (random.random(row_count) < 0.2)
    estimator.set_params(random_state=0)
    expected = cross_val_score(estimator, passengers[["sex", "class"]], survived).mean()
    assert expected > 0.75
    assert cross_val_score(estimator, passengers, survived).mean() > expected - 0.02
