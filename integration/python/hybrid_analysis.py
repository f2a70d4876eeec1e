"""The main job, through Jupyter's client: PyArrow writes a lake to MinIO, the kernel joins it
to a table of its own, and DuckDB checks each answer.

Usage: hybrid_analysis.py URL ACCESS_KEY SECRET_KEY
"""

import datetime
import io
import math
import random
import re
import sys
from typing import Any

import boto3
import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import run_kernel

FILES, ROWS_PER_FILE = 6, 20_000

BUYERS = """SELECT buyer, COUNT(*) AS orders, SUM(cents) AS spent, MAX(region) AS region, MIN(placed) AS since
FROM orders GROUP BY buyer"""

QUERIES = [
    "SELECT COUNT(*), COUNT(region), COUNT(DISTINCT buyer) FROM orders",
    "SELECT region, COUNT(*), SUM(cents), AVG(weight) FROM orders GROUP BY region ORDER BY region",
    "SELECT id, placed, region FROM orders WHERE cents > 49000 AND placed >= DATE '2025-07-01' ORDER BY id FETCH FIRST 20 ROWS ONLY",
    "SELECT buyer, orders, spent, since FROM buyers ORDER BY spent DESC, buyer FETCH FIRST 10 ROWS ONLY",
    """SELECT b.region, EXTRACT(MONTH FROM o.placed) AS m, SUM(o.cents) FROM orders o JOIN buyers b ON b.buyer = o.buyer
       WHERE b.orders > 5 GROUP BY b.region, EXTRACT(MONTH FROM o.placed) ORDER BY 1, 2""",
    """SELECT CASE WHEN b.orders >= 100 THEN 'regular' ELSE 'occasional' END AS kind, COUNT(DISTINCT o.buyer), MAX(o.weight)
       FROM buyers b LEFT JOIN orders o ON o.buyer = b.buyer AND o.region = 'north'
       GROUP BY CASE WHEN b.orders >= 100 THEN 'regular' ELSE 'occasional' END ORDER BY kind""",
]


def make_orders() -> pa.Table:
    dice, count, start = random.Random(1), FILES * ROWS_PER_FILE, datetime.datetime(2025, 1, 1)
    return pa.table({
        "id": range(count),
        "buyer": [int(dice.paretovariate(0.6)) % 5000 for _ in range(count)],
        "placed": [start + datetime.timedelta(seconds=dice.randrange(365 * 86400)) for _ in range(count)],
        "region": [dice.choice(["north", "south", "east", "west", None]) for _ in range(count)],
        "cents": [dice.randrange(50_000) for _ in range(count)],
        "weight": [dice.lognormvariate(0, 1) for _ in range(count)],
    })


def upload(orders: pa.Table, url: str, access_key: str, secret_key: str) -> None:
    s3 = boto3.client("s3", endpoint_url=url, region_name="us-east-1", aws_access_key_id=access_key, aws_secret_access_key=secret_key)
    s3.create_bucket(Bucket="shop")
    for i in range(FILES):
        file = io.BytesIO()
        pq.write_table(orders.slice(i * ROWS_PER_FILE, ROWS_PER_FILE), file, row_group_size=7000)
        s3.put_object(Bucket="shop", Key=f"orders/part-{i}.parquet", Body=file.getvalue())


def run(client: BlockingKernelClient, code: str) -> str:
    """Returns the plain text of a cell that must succeed."""
    shown: list[str] = []

    def collect(message: dict[str, Any]) -> None:
        if not message["content"].get("metadata", {}).get("lakebook", {}).get("volatile"):
            shown.append(message["content"].get("data", {}).get("text/plain", ""))

    reply = client.execute_interactive(code, output_hook=collect, timeout=120)["content"]
    assert reply["status"] == "ok", (code, reply)
    return "".join(shown)


def same(shown: str, value: Any) -> bool:
    if isinstance(value, float):
        return math.isclose(float(shown), value, rel_tol=1e-9)
    return shown == ("NULL" if value is None else str(value))


def main(url: str, access_key: str, secret_key: str) -> None:
    orders = make_orders()
    upload(orders, url, access_key, secret_key)
    duck = duckdb.connect()
    duck.register("orders", orders)
    duck.execute(f"CREATE TABLE buyers AS {BUYERS}")

    with run_kernel(kernel_name="lakebook") as client:
        run(client, f"""BEGIN
            DBMS_CLOUD.CREATE_CREDENTIAL('SHOP', '{access_key}', '{secret_key}');
            DBMS_CLOUD.CREATE_CREDENTIAL('WRONG', '{access_key}', 'not the secret');
        END;""")
        assert "part-5.parquet" in run(client, f"%ls {url}/shop/orders/ --credential shop")
        run(client, f"%expect_error ORA-20401 %ls {url}/shop/orders/ --credential wrong")
        run(client, f"%expect_error ORA-20404 %ls {url}/no-such-bucket/ --credential shop")
        assert "CREATE_EXTERNAL_TABLE" in run(client, f"%create_external orders {url}/shop/orders/*.parquet --credential shop")
        run(client, f"%ctas buyers --primary-key buyer\n{BUYERS}")

        for query in QUERIES:
            got = [re.split(r"\s{2,}", line.strip()) for line in run(client, query).splitlines()[3:-1]]
            want = duck.execute(query).fetchall()
            assert len(got) == len(want), (query, got, want)
            for got_row, want_row in zip(got, want):
                assert all(same(*pair) for pair in zip(got_row, want_row, strict=True)), (query, got_row, want_row)

        plan = run(client, f"%explain {QUERIES[4]}")
        assert all(word in plan for word in ("EXTERNAL TABLE ACCESS", "ORDERS", "BUYERS", "GROUP BY")), plan


if __name__ == "__main__":
    main(*sys.argv[1:])
