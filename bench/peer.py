"""Puts a Python library behind a pipe: `peer.py duckdb|pyarrow|fastavro`.

Each request is a JSON string, and each reply a line of JSON with its rows or its error. Only the
library named is imported, so that the others do not count towards its memory.
"""

import datetime
import decimal
import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

type Rows = Sequence[Sequence[object]]
type Answerer = Callable[[str], Rows]


def duckdb_answerer() -> Answerer:
    import duckdb

    # conda-forge builds the extensions itself, so DuckDB has not signed them.
    db = duckdb.connect("duck.db", config={"extension_directory": f"{sys.prefix}/duckdb/extensions", "allow_unsigned_extensions": True})

    def answer(statement: str) -> Rows:
        way, _, query = statement.partition(" ")
        try:
            if way == "arrow":
                return [[db.sql(query).to_arrow_table().num_rows]]
            if way == "batches":
                return [[sum(batch.num_rows for batch in db.sql(query).to_arrow_reader(1 << 17))]]
            return db.execute(statement).fetchall()
        except duckdb.Error as error:
            raise RuntimeError(error) from error

    return answer


def scanner(scans: dict[str, Callable[[str], Rows]]) -> Answerer:
    """Answers `ready`, `open PATH`, and the name of a scan of the file last opened."""
    path = ""

    def answer(request: str) -> Rows:
        nonlocal path
        if request in scans:
            return scans[request](path)
        path = request.removeprefix("open ")
        return []

    return answer


def pyarrow_answerer() -> Answerer:
    from pyarrow import acero, dataset

    def aggregate(path: str, keys: list[str], measures: list[tuple[str, str]]) -> Rows:
        scan = acero.ScanNodeOptions(dataset.dataset(path, format="orc"), columns=keys + [column for column, _ in measures])
        totals = acero.AggregateNodeOptions([(column, function, None, column) for column, function in measures], keys)
        table = acero.Declaration.from_sequence([acero.Declaration("scan", scan), acero.Declaration("aggregate", totals)]).to_table()
        return [list(row.values()) for row in table.to_pylist()]

    def wide(path: str) -> Rows:
        return aggregate(path, [], [(column, "max") for column in dataset.dataset(path, format="orc").schema.names])

    return scanner({"narrow": lambda path: aggregate(path, ["channel"], [("transaction_amount", "hash_sum")]), "wide": wide})


def fastavro_answerer() -> Answerer:
    import fastavro

    def narrow(path: str) -> Rows:
        totals: dict[str, float] = {}
        with Path(path).open("rb") as file:
            for record in fastavro.reader(file):
                assert isinstance(record, dict)
                totals[record["channel"]] = totals.get(record["channel"], 0) + record["transaction_amount"]
        return list(totals.items())

    return scanner({"narrow": narrow})


def to_json(value: object) -> object:
    return float(value) if isinstance(value, decimal.Decimal) else value.isoformat() if isinstance(value, datetime.date) else str(value)


def main() -> None:
    answer = {"duckdb": duckdb_answerer, "pyarrow": pyarrow_answerer, "fastavro": fastavro_answerer}[sys.argv[1]]()
    for request in sys.stdin:
        try:
            reply: dict[str, object] = {"rows": answer(json.loads(request))}
        except RuntimeError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply, default=to_json), flush=True)


if __name__ == "__main__":
    main()
