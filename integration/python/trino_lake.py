"""Fills an empty MinIO for the accelerator's tests: trino_lake.py URL KEY SECRET"""

import sys
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.orc as orc
import pyarrow.parquet as pq
from pyarrow.fs import S3FileSystem
from pyiceberg.catalog.sql import SqlCatalog

url, key, secret = sys.argv[1:]
s3 = S3FileSystem(endpoint_override=url, access_key=key, secret_key=secret, region="us-east-1", allow_bucket_creation=True)


def write(path: str, table: pa.Table) -> None:
    with s3.open_output_stream(f"lake/{path}") as out:
        (orc if path.endswith(".orc") else pq).write_table(table, out)


def awkward() -> pa.Table:
    nan, inf = float("nan"), float("inf")
    wide = [None, "9" * 28 + "." + "9" * 10, "-" + "9" * 28, "0.0000000001", "0", "1.5", "1.5", "-2", "7", "8", "9", "10"]
    return pa.table({
        "id": pa.array(range(12), pa.int32()),
        "g": pa.array([0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3, None], pa.int8()),
        "s": [None, "", " ", "a", "a ", "it's", "%_\\", "é😀", "\uffff", "two\nlines", "') OR true --", "?"],
        "x": [None, nan, inf, -inf, 0.0, 0.1, 0.2, 0.3, 1e300, 1.2345678901234567e-30, -1e300, 5e-324],
        "f": pa.array([None, nan, 0.1, 0.2, 1e30, -1, 0, 1, 2, 3, 4, 5], pa.float32()),
        "big": [None, 2**63 - 1, 2**63 - 1, -(2**63), 0, 1, -1, 7, -7, 2**53 + 1, 3, 3],
        "wide": pa.array([v and Decimal(v) for v in wide], pa.decimal128(38, 10)),
        "price": pa.array([None, *(Decimal(n) / 100 for n in (1, 2, -5, 99999, 0, 1, 2, 33, 34, 35, 50))], pa.decimal128(9, 2)),
        "ts": pa.array([None, 0, 1, 999_999_999, -1, -1_500_000_001, *(1_709_251_199_999_999_995 + n for n in range(6))], pa.timestamp("ns")),
        "d": [None, date(1, 1, 1), date(1582, 10, 4), date(9999, 12, 31), *(date(2024, 2, 22 + n) for n in range(8))],
        "b": [None, True, False] * 4,
        'Odd "name': range(12),
    })


def times() -> pa.Table:
    """Around a leap day's end, and an hour that Berlin's clocks skip."""
    nanos = [None, 200_000_000_000_001, 1_711_852_200_123_456_789, *(1_709_251_199_999_999_997 + n for n in range(5))]
    return pa.table({
        "nanos": pa.array(nanos, pa.timestamp("ns")),
        "micros": pa.array([n and n // 1000 for n in nanos], pa.timestamp("us")),
        "millis": pa.array([n and n // 1000_000 for n in nanos], pa.timestamp("ms")),
    })


def iceberg() -> None:
    catalog = SqlCatalog("tests", uri="sqlite:///:memory:", warehouse="s3://lake/warehouse", **{
        "s3.endpoint": url, "s3.access-key-id": key, "s3.secret-access-key": secret, "s3.region": "us-east-1"})
    catalog.create_namespace("db")
    rows = pa.table({"id": range(100), "old": [f"v{n % 7}" for n in range(100)]})
    table = catalog.create_table("db.events", rows.schema, location="s3://lake/iceberg")
    table.append(rows)
    table.append(rows)
    table.delete("id < 10")  # The files that it replaces stay in the folder.
    with table.update_schema() as schema:
        schema.rename_column("old", "kind")


for bucket in ("lake", "metastore"):
    s3.create_dir(bucket)
iceberg()
write("awkward/0.parquet", awkward().slice(0, 5))
write("awkward/1.parquet", awkward().slice(5))
write("awkward/2.parquet", awkward().slice(0, 0))
write("orc/0.orc", awkward())
write("times/pyarrow.orc", times())
write("times/plain.parquet", times().append_column("utc", times()["micros"].cast(pa.timestamp("us", "UTC"))))
with s3.open_output_stream("lake/times/int96.parquet") as legacy:
    pq.write_table(times(), legacy, use_deprecated_int96_timestamps=True)
write("unsigned/0.parquet", pa.table({"u": pa.array([2**32 - 1], pa.uint32())}))
write("drift/0.parquet", pa.table({"n": pa.array([Decimal("1.25")], pa.decimal128(5, 2))}))
write("drift/1.parquet", pa.table({"n": pa.array([Decimal("1.255")], pa.decimal128(6, 3))}))
for n, name in enumerate(["a%2Fb", "it's", "two words", "__HIVE_DEFAULT_PARTITION__", "é+%25", 'q"']):
    write(f"odd/REGION={name}/m=0{n}/day=2024-01-0{n + 1}/0.parquet", pa.table({"n": [n, n + 10]}))
for n in range(1100):
    write(f"many/k={n % 11}/{n}.parquet", pa.table({"n": [n]}))
