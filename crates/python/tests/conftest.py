import os
import subprocess
from pathlib import Path

import bosket
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
KINDS = [getattr(bosket, name) for name in bosket.__all__ if name[0].isupper()]


def small(kind, **parameters):
    """An estimator that is quick to fit, and the same each time."""
    known = kind().get_params()
    wanted = {"n_estimators": 5, "random_state": 0, "max_values": 10**6}
    return kind(**{name: wanted[name] for name in wanted if name in known} | parameters)


def as_bytes(estimator):
    return estimator._model.__getnewargs__()[0]


def waves(rows, width=6, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, width), np.float32)
    return x, np.sin(x[:, 0] * x[:, 1]) + x[:, 2] + rng.normal(0, 0.3, rows)


def shop(rows=600):
    """A frame with every type of column, and a number that depends on each."""
    rng = np.random.default_rng(1)

    def gappy(values, dtype):
        return pd.Series(rng.choice(values, rows)).astype(dtype).mask(rng.random(rows) < 0.1)

    x = pd.DataFrame(
        {
            "price": rng.normal(size=rows).round(2),
            "town": gappy(["Ghent", "Köln", "東京"], "str"),
            "size": gappy(["S", "M", "L"], "category"),
            "member": rng.random(rows) < 0.5,
            "returned": gappy([True, False], "boolean"),
            "visits": gappy(range(5), "Int64"),
        }
    )
    flags = [x.town == "Köln", x["size"] == "M", x.member, x.returned, x.visits > 2]
    return x, x.price + sum(flag.fillna(False).astype(float) * 2 for flag in flags)


@pytest.fixture
def command(tmp_path):
    """Runs the command line in a folder of its own."""

    def run(*arguments):
        program = [os.environ["BOSKET_PROGRAM"], *map(str, arguments)]
        done = subprocess.run(program, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
