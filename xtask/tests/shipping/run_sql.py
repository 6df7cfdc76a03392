"""Runs each job's queries in SQLite, DuckDB and PostgreSQL. See jobs.py."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import duckdb
import psycopg
from jobs import Job, Result, run_jobs

SQL_TYPES = {"f64": "DOUBLE PRECISION", "f32": "REAL", "text": "TEXT", "date": "TIMESTAMP"}
KEY_COLUMN = "row's id"


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def create_table(connection: Any, job: Job) -> str:
    columns = [f"{quote_name(KEY_COLUMN)} INTEGER"] + [
        f"{quote_name(column['name'])} {column['sql_type'] or SQL_TYPES[column['kind']]}"
        for column in job["columns"]
    ]
    table = quote_name(job["table"])
    connection.execute(f"CREATE TEMPORARY TABLE {table} ({', '.join(columns)})")
    return table


def list_text_columns(job: Job) -> list[list[str | None]]:
    """The key and the cells. Half of the missing floats are NaN, which SQLite does not have."""
    columns: list[list[str | None]] = [[str(row) for row in range(job["row_count"])]]
    for column in job["columns"]:
        is_float = column["kind"] in ("f64", "f32") and not column["sql_type"]
        columns.append(
            [
                "NaN" if cell is None and is_float and row % 2 else cell
                for row, cell in enumerate(column["cells"])
            ]
        )
    return columns


def load_sqlite(job: Job) -> Any:
    def convert_cell(column: dict[str, Any], cell: str | None) -> Any:
        if column["sql_type"] == "TEXT":
            # The shell's `.import` stores a missing value as empty text.
            return cell or ""
        if cell is not None and column["sql_type"] == "BOOLEAN":
            return cell == "true"
        return float(cell) if cell is not None and column["kind"] in ("f64", "f32") else cell

    connection = sqlite3.connect(":memory:")
    columns = [[convert_cell(c, cell) for cell in c["cells"]] for c in job["columns"]]
    connection.executemany(
        f"INSERT INTO {create_table(connection, job)} VALUES (?{',?' * len(columns)})",
        zip(range(job["row_count"]), *columns, strict=True),
    )
    return connection


def load_duckdb(job: Job) -> Any:
    connection = duckdb.connect(config={"autoinstall_known_extensions": False, "threads": 1})
    # Binding a JSON document is much faster than binding a Python list.
    columns = [json.dumps(column) for column in list_text_columns(job)]
    lists = ", ".join(["""unnest(from_json(?, '["TEXT"]'))"""] * len(columns))
    connection.execute(f"INSERT INTO {create_table(connection, job)} SELECT {lists}", columns)
    return connection


def load_postgresql(job: Job) -> Any:
    connection = psycopg.connect(
        host=os.environ["SOCKET_DIRECTORY"],
        port=5432,
        user="test",
        dbname="postgres",
        autocommit=True,
    )
    with connection.cursor().copy(f"COPY {create_table(connection, job)} FROM STDIN") as copy:
        for row in zip(*list_text_columns(job), strict=True):
            copy.write_row(row)
    return connection


def run_query(connection: Any, query: str) -> Result:
    try:
        cursor = connection.execute(query)
        names, rows = [column[0] for column in cursor.description], cursor.fetchall()
    except (sqlite3.Error, duckdb.Error, psycopg.Error) as error:
        return str(error)[:500]
    assert names[0] == "prediction"
    assert len({name.lower() for name in names}) == len(names), names
    if names[-1] != KEY_COLUMN:
        return [list(row) for row in rows]
    assert [row[-1] for row in rows] == list(range(len(rows)))
    return [list(row[:-1]) for row in rows]


def run_job(engine: str, job: Job, _: Path) -> list[Result]:
    load = {"Sqlite": load_sqlite, "DuckDb": load_duckdb, "PostgreSql": load_postgresql}[engine]
    with closing(load(job)) as connection:
        return [run_query(connection, query) for query in job["queries"]]


run_jobs(run_job)
