"""Has PyIceberg write s3://port/calls: partitioned by month, with a delete and a changed schema.

Usage: write_iceberg.py URL ACCESS_KEY SECRET_KEY
"""

import datetime
import sys

import pyarrow as pa
from pyiceberg.catalog.memory import InMemoryCatalog
from pyiceberg.types import StringType


def main(url: str, access_key: str, secret_key: str) -> None:
    keys = {"s3.endpoint": url, "s3.region": "us-east-1", "s3.access-key-id": access_key, "s3.secret-access-key": secret_key}
    catalog = InMemoryCatalog("harbour", warehouse="s3://port", **keys)
    catalog.create_namespace("harbour")
    first = datetime.datetime(2025, 1, 1, 12)
    days = [first + datetime.timedelta(days=n) for n in range(90)]
    calls = pa.table({"ship": range(90), "docked": days, "month": [day.month for day in days]})
    table = catalog.create_table("harbour.calls", calls.schema, location="s3://port/calls")
    table.update_spec().add_identity("month").commit()
    table.append(calls)
    table.delete("ship < 10")
    table.update_schema().rename_column("ship", "vessel").add_column("flag", StringType()).commit()
    table.append(pa.table({"vessel": [1000], "docked": [first], "month": [1], "flag": ["NO"]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
