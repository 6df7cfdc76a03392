"""Predicts each job's rows with the command or the Python package. See jobs.py."""

import csv
import io
import os
import subprocess
import warnings
from pathlib import Path
from typing import Any

import bosket
import pandas as pd
from jobs import Job, Result, run_jobs

DTYPES = {"f64": "float64", "f32": "float32", "text": "str", "date": "datetime64[us]"}


def build_frame(job: Job) -> Any:
    def build_series(column: dict[str, Any]) -> Any:
        is_number = column["kind"] in ("f64", "f32")
        cells = [float(cell) if cell and is_number else cell for cell in column["cells"]]
        return pd.Series(cells, dtype=DTYPES[column["kind"]])

    return pd.DataFrame({column["name"]: build_series(column) for column in job["columns"]})


def predict_in_python(job: Job, model_path: Path) -> Result:
    model, frame = bosket.load(model_path), build_frame(job)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*(unseen|missing)")
        predictions = model.predict(frame).tolist()
        if job["classes"] is None:
            return [[prediction] for prediction in predictions]
        columns = [list(model.classes_).index(label) for label in job["classes"]]
        probabilities = model.predict_proba(frame)[:, columns].tolist()
    return [[first, *rest] for first, rest in zip(predictions, probabilities, strict=True)]


def predict_with_command(job: Job, model_path: Path) -> Result:
    # A CSV file cannot say that a column is in single precision.
    if any(column["kind"] == "f32" for column in job["columns"]):
        data_path = model_path.with_suffix(".parquet")
        build_frame(job).to_parquet(data_path)
    else:
        data_path = model_path.with_suffix(".csv")
        with data_path.open("w", encoding="utf-8", newline="") as file:
            columns = [[column["name"], *column["cells"]] for column in job["columns"]]
            csv.writer(file).writerows(zip(*columns, strict=True))
    options = ["--proba"] if job["classes"] else []
    command = [os.environ["BOSKET_PROGRAM"], "predict", str(model_path), str(data_path), *options]
    process = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if process.returncode != 0:
        return process.stderr
    _, *rows = csv.reader(io.StringIO(process.stdout))
    return [[first if job["classes"] else float(first), *map(float, rest)] for first, *rest in rows]


def run_job(engine: str, job: Job, path: Path) -> list[Result]:
    predict = predict_in_python if engine == "Python" else predict_with_command
    return [predict(job, path.with_suffix(".bosket"))]


run_jobs(run_job)
