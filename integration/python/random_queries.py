"""Runs a JSON file's tables and queries in Lakebook and in DuckDB, and fails if their rows differ."""

import datetime
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path

import duckdb

Rows = Counter[tuple[object, ...]]


def comparable(value: object) -> object:
    if isinstance(value, datetime.date):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    if isinstance(value, int | float | Decimal):
        return float(value)
    return value


def counted(rows: Iterable[Sequence[object]]) -> Rows:
    return Counter(tuple(map(comparable, row)) for row in rows)


def main() -> None:
    script = json.loads(Path(sys.argv[1]).read_text())
    tables, queries = script["tables"], script["queries"]
    ours = subprocess.run(
        ["lakebook", "sql", "--format", "json", "--keep-going"],
        input="".join(f"{statement};\n" for statement in tables + queries),
        capture_output=True,
        text=True,
        check=False,
    )
    answers = [json.loads(line) for line in ours.stdout.splitlines()]
    assert len(answers) == len(tables) + len(queries), ours.stderr

    peer = duckdb.connect(config={"threads": 1})
    for statement in tables:
        peer.execute(statement)
    # DuckDB's plainest plan is the better witness: it is its answers that are wanted, not its speed.
    peer.execute("PRAGMA disable_optimizer")

    refused = differing = 0
    for query, answer in zip(queries, answers[len(tables) :], strict=True):
        if "error" in answer:
            sys.exit(f"{query}\n{answer['error']}")
        try:
            want = counted(peer.execute(query).fetchall())
        except (duckdb.NotImplementedException, duckdb.BinderException):
            refused += 1  # It has no plan for some correlated outer joins.
            continue
        if (got := counted(answer["rows"])) != want:
            differing += 1
            print(f"{query}\n  only ours: {got - want!s:.300}\n  only DuckDB's: {want - got!s:.300}")
    print(f"{differing} of {len(queries) - refused} queries differ; DuckDB refused {refused} more")
    sys.exit(differing > 0 or refused > len(queries) // 4)


if __name__ == "__main__":
    main()
