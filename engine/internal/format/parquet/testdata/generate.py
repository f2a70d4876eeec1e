"""Writes the files here, which have what Arrow's Go writer lacks. Needs PyArrow and DuckDB."""

import datetime as dt
import uuid
from decimal import Decimal
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

HERE: Path = Path(__file__).parent


def types() -> None:
    table = pa.table({
        "unsigned": pa.array([2**64 - 1, None, 1], pa.uint64()),
        "narrow": pa.array([2**32 - 1, 0, None], pa.uint32()),
        "money": pa.array([Decimal("-1.25"), None, Decimal("300.50")], pa.decimal128(7, 2)),
        "wide": pa.array([Decimal("-12345678901234567890123.45"), Decimal("0.01"), None], pa.decimal128(30, 2)),
        "day": [dt.date(1969, 12, 31), dt.date(2024, 2, 29), None],
        "clock": pa.array([dt.time(1, 2, 3, 4000), None, dt.time(23, 59, 59)], pa.time32("ms")),
        "half": pa.array([1.5, -0.25, None], pa.float16()),
        "key": pa.array([uuid.UUID(int=255).bytes, None, None], pa.uuid()),
        "far": pa.array([dt.datetime(9999, 12, 31, 1, 2, 3, 5), dt.datetime(2024, 1, 1), None], pa.timestamp("us")),
        "split": [0.5, None, -2.0],
        "list": [[1, None], [], None],
        "map": pa.array([[(1, ["a", ""])], [], [(2, None), (3, ['"'])]], pa.map_(pa.int32(), pa.list_(pa.string()))),
        "struct": [{"a": True, "b": [[0.5], []]}, None, {"a": None, "b": None}],
    })
    pq.write_table(table, HERE / "types.parquet", compression="lz4", store_schema=False, use_dictionary=["money", "day"],
                   use_deprecated_int96_timestamps=True, use_byte_stream_split=["split"], write_page_checksum=True)


def indexes() -> None:
    rows = range(2000)
    table = pa.table({"id": rows, "name": [f"n{i % 50}" for i in rows]})
    pq.write_table(table, HERE / "page_index.parquet", compression="zstd", store_schema=False, write_page_index=True,
                   max_rows_per_page=100, use_dictionary=["name"], column_encoding={"id": "DELTA_BINARY_PACKED"})
    duckdb.sql(f"COPY (SELECT i % 20 * 2 AS even, 'n' || i % 20 * 2 AS name FROM range(1000) t(i)) TO '{HERE}/bloom.parquet'")


def deltas() -> None:
    rows = range(1200)
    texts = [None if i % 7 == 3 else "ab" * (i % 5) + str(i // 3) * (i % 2) for i in rows]
    table = pa.table({
        "int": pa.array([None if i % 7 == 3 else (i % 3 - 1) * (2**31 - 1 - i) for i in rows], pa.int32()),
        "long": [(i % 3 - 1) * (2**63 - 1 - i) if i < 300 else i * i for i in rows],
        "lengths": texts,
        "prefixes": texts,
    })
    encodings = ["DELTA_BINARY_PACKED", "DELTA_BINARY_PACKED", "DELTA_LENGTH_BYTE_ARRAY", "DELTA_BYTE_ARRAY"]
    pq.write_table(table, HERE / "deltas.parquet", compression="brotli", store_schema=False, max_rows_per_page=500,
                   data_page_version="2.0", use_dictionary=False, column_encoding=dict(zip(table.column_names, encodings)))


types()
deltas()
indexes()
