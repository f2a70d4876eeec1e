"""Has PyIceberg write s3://port/calls: partitioned by month, with a delete and a changed schema.

Usage: write_iceberg.py URL ACCESS_KEY SECRET_KEY
"""

import datetime
import sys

import pyarrow as pa
from pyiceberg.catalog.memory import InMemoryCatalog
from pyiceberg.transforms import MonthTransform
from pyiceberg.types import StringType


def main(url: str, access_key: str, secret_key: str) -> None:
    keys = {"s3.endpoint": url, "s3.region": "us-east-1", "s3.access-key-id": access_key, "s3.secret-access-key": secret_key}
    catalog = InMemoryCatalog("harbour", warehouse="s3://port", **keys)
    catalog.create_namespace("harbour")
    first = datetime.datetime(2025, 1, 1, 12)
    calls = pa.table({"ship": range(90), "docked": [first + datetime.timedelta(days=n) for n in range(90)]})
    table = catalog.create_table("harbour.calls", calls.schema, location="s3://port/calls")
    table.update_spec().add_field("docked", MonthTransform(), "month").commit()
    table.append(calls)
    table.delete("ship < 10")
    table.update_schema().rename_column("ship", "vessel").add_column("flag", StringType()).commit()
    table.append(pa.table({"vessel": [1000], "docked": [first], "flag": ["NO"]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
