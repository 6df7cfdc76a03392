"""Writes the files of tests/table/parquet.rs and xlsx.rs into this directory.

Requires pandas, pyarrow, openpyxl and XlsxWriter.
"""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

DIRECTORY = Path(__file__).parent


def write_parquet(name: str, columns: dict[str, object], **options: object) -> None:
    pq.write_table(pa.table(columns), DIRECTORY / f"{name}.parquet", **options)


def write_parquet_files() -> None:
    frame = pd.DataFrame({"customer": [70, 12, 45], "x": [1.5, 2.5, 0.5], "y": ["a", "b", "a"]})
    frame.set_index("customer").to_parquet(DIRECTORY / "index.parquet")

    int96 = {"use_deprecated_int96_timestamps": True}
    extremes = {"at": [datetime(9999, 12, 31), datetime(1500, 1, 1, 8)], "y": ["a", "b"]}
    write_parquet("int96", extremes, store_schema=False, **int96)

    morning = [datetime(2021, 7, 1, 8, 1, tzinfo=ZoneInfo("America/New_York"))]
    zoned = {
        unit: pa.array(morning, pa.timestamp(unit, "America/New_York")) for unit in ["s", "ns"]
    }
    write_parquet("zones-ms", zoned | {"y": ["a"]}, coerce_timestamps="ms")
    write_parquet("zones-int96", zoned | {"y": ["a"]}, **int96)

    plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
    write_parquet("checksum", {"x": [1.5, 2.5], "y": ["a", "b"]}, write_page_checksum=True, **plain)

    categoricals = {
        "flag": pd.Categorical([True, False, True, False]),
        "size": pd.Categorical(["m", "xs", None, "l"], ["xs", "s", "m", "l", "xl"], ordered=True),
        "grade": pd.Categorical([10, 9, 2, 9], ordered=True),
        "tags": [["p"], [], ["q"], None],
        "y": ["a", "b", "a", "b"],
    }
    pd.DataFrame(categoricals).to_parquet(DIRECTORY / "categoricals.parquet", row_group_size=3)

    sizes = {name: categoricals[name] for name in ["size", "y"]}
    write_parquet("ordered-plain", sizes, use_dictionary=False)

    keys = pa.array(list(range(60)) * 3, pa.int8())
    dictionaries = [[f"c{group * 60 + key:03}" for key in range(60)] for group in range(3)]
    codes = pa.chunked_array(pa.DictionaryArray.from_arrays(keys, d) for d in dictionaries)
    write_parquet("int8-dictionaries", {"code": codes, "y": ["a"] * 540}, row_group_size=180)

    repeated = pa.DictionaryArray.from_arrays(pa.array([0] * 2000), ["w" * 100_000])
    options = {"compression": "zstd", "store_schema": False, "write_statistics": False}
    write_parquet("repeated-string", {"text": repeated, "y": ["a"] * 2000}, **options)

    write_parquet("text-prices", {"price": ["950", "1.234", "4.800"], "y": ["a", "b", "a"]})


def write_workbooks() -> None:
    header = ["x", "y"]
    sheets = {
        "Cover": [["Report"]],
        "Early": [header, [datetime(1950, 1, 1), "a"], [datetime(1850, 6, 1), "b"]],
        "Formulas": [["=1+1"], ["n", "x", "y"], [1, "=A3*2", "a"], [2, "=A4*2", "b"]],
        "Merged": [
            ["Two\nlines"],
            ["x", "n", "y"],
            ["north", 1, "a"],
            [None, 2],
            ["south", 3, "b"],
        ],
        "Across": [["x", "n", "y"], [1, 2, "a"], [3, None, "b"]],
        "Currency": [header, [1234.5, "a"], [-20, "b"]],
        "Times": [header, *([datetime(2021, 7, 1, 5, m, 0, 250_000), "a"] for m in range(60))],
        "Prices": [["text", "stored", "y"], [950, 950, "a"], ["1.234", 1.234, "b"]],
    }
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cells in ["A1:C1", "A3:A4", "C3:C4"]:
        workbook["Merged"].merge_cells(cells)
    workbook["Across"].merge_cells("A3:B3")
    for cell in ["A2", "A3"]:
        workbook["Currency"][cell].number_format = "#,##0.00 EUR"
    workbook.save(DIRECTORY / "cells.xlsx")

    with xlsxwriter.Workbook(DIRECTORY / "formulas.xlsx") as workbook:
        for name, cached_values in [("Placeholders", [0, 0]), ("Cached", [0, 2])]:
            sheet = workbook.add_worksheet(name)
            sheet.write_row(0, 0, header)
            for row, cached_value in enumerate(cached_values, 1):
                sheet.write_formula(row, 0, "=2*(ROW()-2)", None, cached_value)
                sheet.write(row, 1, "a")


if __name__ == "__main__":
    write_parquet_files()
    write_workbooks()
