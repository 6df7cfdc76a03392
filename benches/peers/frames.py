"""Reads a CSV file with pandas or polars, whichever benches/src/bin/race/reading.rs names."""

import importlib
import os
import sys
import time

os.environ["POLARS_MAX_THREADS"] = os.environ["OMP_NUM_THREADS"]
print("= nan", flush=True)
for line in sys.stdin:
    command, _, words = line.partition(" ")
    start = time.perf_counter()
    if command == "load":
        name, file = words.split()
        library = importlib.import_module(name)
        options = {}
        if library.__name__ == "polars":
            # It stops at NA, or at a late decimal among whole numbers, so it is told the types.
            whole = library.scan_csv(file, infer_schema_length=None, null_values="NA")
            options = {"schema": whole.collect_schema(), "null_values": "NA"}
    else:
        frame = library.read_csv(file, **options)
    print("=", time.perf_counter() - start, flush=True)
    frame = None
