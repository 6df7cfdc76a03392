"""The examples in the docs run, and the stubs are current."""

import re
import runpy
import subprocess
import sys

import bosket
import pytest
from conftest import ROOT

PAGES = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"```python\n(.*?)```", re.DOTALL)
EXAMPLES = {page.name: BLOCK.findall(page.read_text()) for page in PAGES}


@pytest.mark.parametrize("page", sorted({"python.md", *(n for n in EXAMPLES if EXAMPLES[n])}))
def test_the_examples_run(page, tmp_path):
    (tmp_path / "fixtures").symlink_to(ROOT / "fixtures")
    assert EXAMPLES[page]
    # With `-c`, as in a notebook, Dask's workers do not run the script again.
    script = "\n".join(EXAMPLES[page])
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, timeout=300, check=True)


def test_the_stubs_are_current():
    script = runpy.run_path(ROOT / "crates/python/stubs.py")
    assert script["PATH"].read_text() == script["stubs"](), "run `cargo xtask docs`"


def test_docstrings_come_from_rust():
    assert "max_depth : a whole number of at least 1, or None" in bosket.C45Classifier.__doc__
