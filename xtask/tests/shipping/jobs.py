"""The protocol between engines.rs and the run_*.py scripts.

A script's arguments are a directory of jobs and the names of engines. It prints a JSON list with an
object for each job, which maps each engine to a list of results: rows, or an error message.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

Job = dict[str, Any]
Result = list[list[Any]] | str


def run_jobs(run_job: Callable[[str, Job, Path], list[Result]]) -> None:
    """Calls `run_job` with each engine, job and path of the job's file."""
    directory, *engines = sys.argv[1:]
    results = []
    for path in sorted(Path(directory).glob("*.json"), key=lambda path: int(path.stem)):
        job = json.loads(path.read_text("utf-8"))
        results.append(
            {name: run_job(name, job, path) for name in engines if name in job["engines"]}
        )
    json.dump(results, sys.stdout)
