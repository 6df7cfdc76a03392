"""Runs each job's graph in onnxruntime or `onnx.reference`. See jobs.py."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from jobs import Job, Result, run_jobs


def build_tensor(column: dict[str, Any]) -> Any:
    def parse_seconds(text: str) -> float:
        return datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp()

    if column["kind"] == "text":
        return np.array([cell or "" for cell in column["cells"]], dtype=object).reshape(-1, 1)
    parse = parse_seconds if column["kind"] == "date" else float
    values = [parse(cell) if cell else np.nan for cell in column["cells"]]
    return np.array(values, np.float32 if column["kind"] == "f32" else np.float64).reshape(-1, 1)


def load_graph(engine: str, path: Path) -> tuple[Any, list[str]]:
    if engine == "OnnxReference":
        # The environment of the oldest onnxruntime does not have this package.
        import onnx.reference

        onnx.checker.check_model(path, full_check=True)
        evaluator = onnx.reference.ReferenceEvaluator(str(path))
        return evaluator, evaluator.input_names
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return session, [declared.name for declared in session.get_inputs()]


def run_job(engine: str, job: Job, path: Path) -> list[Result]:
    session, names = load_graph(engine, path.with_suffix(".onnx"))
    tensors = {column["name"]: build_tensor(column) for column in job["columns"]}
    if names == ["X"]:
        tensors["X"] = np.hstack([tensors[name] for name in job["feature_names"]])
    predictions, *others = session.run(None, {name: tensors[name.rstrip("_")] for name in names})
    probabilities = others[0].tolist() if others else [[]] * len(predictions)
    rows = zip(predictions.tolist(), probabilities, strict=True)
    return [[[prediction, *row] for prediction, row in rows]]


run_jobs(run_job)
