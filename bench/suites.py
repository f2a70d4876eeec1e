"""What is measured: the cases of each suite."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import data
import store
from engines import DUCKDB_1, FASTAVRO, PYARROW, Conditions, Table
from measure import Case
from pyarrow import parquet

NARROW = "SELECT channel, SUM(transaction_amount) FROM events GROUP BY channel"
ROWS = "SELECT id, event_timestamp, customer_id, email_raw, interaction_type, channel, transaction_amount, page_views FROM events"
MADE_CHECK = "SELECT COUNT(*), SUM(customer_id) FROM made"


def files(folder: Path | str, extension: str = "parquet") -> Table:
    return Table(f"{folder}/*.{extension}", extension)


def mentions(sql: str, table: str) -> bool:
    return re.search(rf"(?i)(FROM|JOIN|,)\s+{table}\b", sql) is not None


def query(name: str, sql: str, tables: Mapping[str, Table]) -> Case:
    case = Case(name, [sql], {table: source for table, source in tables.items() if mentions(sql, table)})
    return replace(case, check=MADE_CHECK, undo="DROP TABLE made") if sql.startswith("CREATE TABLE made") else case


def queries(file: str, tables: Mapping[str, Table]) -> Iterator[Case]:
    """Reads statements headed `-- name: NAME`, each with an optional twin, `-- name: NAME in DuckDB`."""
    texts: dict[str, str] = dict(re.findall(r"(?ms)^-- name: (.+?)\n(.+?);$", (data.QUERIES / file).read_text()))
    for name, sql in texts.items():
        if not name.endswith(" in DuckDB"):
            yield replace(query(name, sql, tables), peer_statements=[texts.get(f"{name} in DuckDB", sql)])


def series_under(root: Path | str) -> Iterator[Case]:
    customers = [
        "CREATE TABLE customers AS SELECT customer_id, COUNT(*) AS visits, MAX(email_raw) AS email FROM events GROUP BY customer_id",
        "ALTER TABLE customers ADD PRIMARY KEY (customer_id)",
    ]
    for case in queries("series.sql", {"events": files(f"{root}/events"), "daily": files(f"{root}/daily/*")}):
        if mentions(case.statements[0], "customers"):
            yield replace(case, setup=customers, setup_tables={"events": files(data.events())})
        else:
            yield replace(case, check="SELECT * FROM made WHERE customer_id < 1000") if case.check else case


def series() -> Iterator[Case]:
    return series_under(data.daily().parent)


def series_in_store(delay_ms: int) -> Iterator[Case]:
    with store.lake(delay_ms) as address:
        for case in series_under(f"s3://{store.BUCKET}"):  # DuckDB 2.0's Go package cannot read S3.
            yield replace(case, peers=[DUCKDB_1], conditions=Conditions(address, distant=delay_ms > 0))


def oracle_spelling(sql: str) -> str:
    sql = re.sub(r"CAST\(('[^']*') AS date\)", r"DATE \1", sql)
    sql = sql.replace("substring(c_phone FROM 1 FOR 2)", "SUBSTR(c_phone, 1, 2)")
    return re.sub(r"LIMIT (\d+)", r"FETCH FIRST \1 ROWS ONLY", sql)


def tpch_tables() -> dict[str, Table]:
    return {path.stem: Table(str(path)) for path in data.parts(data.tpch())}


def about_events(file: str) -> Iterator[Case]:
    return queries(file, {"events": files(data.other_events())})


def idioms() -> Iterator[Case]:
    return queries("idioms.sql", {"events": files(data.other_events()), **tpch_tables()})


def fresh() -> Iterator[Case]:
    """The questions take turns on three sets of files."""
    folders = itertools.cycle([data.gzip_events, data.zstd_events, data.lz4_events])
    for case, folder in zip(queries("fresh.sql", {}), folders, strict=False):
        yield replace(case, tables={"events": files(folder())})


def tpch() -> Iterator[Case]:
    tables = tpch_tables()
    for path in sorted(data.tpch().glob("*.sql")):
        sql = path.read_text().strip().removesuffix(";")
        yield replace(query(path.stem, oracle_spelling(sql), tables), peer_statements=[sql])


def scans() -> Iterator[Case]:
    wide = f"SELECT {', '.join(f'MAX({column})' for column in parquet.read_schema(data.parts(data.events())[0]).names)} FROM events"
    for folder, extension in [(data.csv_events, "csv"), (data.json_events, "json"), (data.orc_events, "orc"), (data.avro_events, "avro")]:
        path = folder() / f"events.{extension}"
        for width, sql in {"narrow": NARROW, "wide": wide}.items():
            case = query(f"{extension}_{width} ({path.stat().st_size / 1e9:.2f} GB)", sql, {"events": Table(str(path), extension)})
            if extension == "orc":
                yield replace(case, peers=[PYARROW], peer_statements=[width])
            elif extension != "avro":
                yield case
            elif width == "narrow":  # fastavro decodes every field either way.
                yield replace(case, peers=[FASTAVRO], peer_statements=[width])
    iceberg = {"events": Table(str(data.iceberg() / "lake/events"), "iceberg")}
    yield query("iceberg_scan", NARROW, iceberg)
    week = "event_timestamp >= DATE '2025-03-03' AND event_timestamp < DATE '2025-03-10'"
    yield query("iceberg_pruned", f"SELECT tier, COUNT(*), MAX(email) FROM events WHERE channel = 'web' AND {week} GROUP BY tier", iceberg)


def writes() -> Iterator[Case]:
    lake = {"events": files(data.events())}
    check = "SELECT channel, COUNT(*), SUM(id), SUM(page_views), SUM(transaction_amount), MAX(email_raw) FROM made GROUP BY channel"
    ctas = f"CREATE TABLE made AS {ROWS}"
    yield Case("ctas", [ctas], lake, check=check)
    for extension in ("parquet", "csv", "json"):
        target = f"made.{extension}"
        export = Case(f"export_{extension}", [f"%export {target}\n{ROWS}"], lake, peer_statements=[f"COPY ({ROWS}) TO '{target}'"])
        yield replace(export, check=check, check_tables={"made": Table(target, extension)})
    changes = {
        "insert": f"INSERT INTO made {ROWS} WHERE channel = 'web'",
        "update": "UPDATE made SET page_views = page_views + 1 WHERE interaction_type = 'purchase'",
        "delete": "DELETE FROM made WHERE interaction_type = 'login'",
        "merge": "MERGE INTO made USING (SELECT id * 2 AS id, page_views FROM events WHERE channel = 'store') s ON (made.id = s.id)"
        " WHEN MATCHED THEN UPDATE SET page_views = s.page_views WHEN NOT MATCHED THEN INSERT (id, page_views) VALUES (s.id, s.page_views)",
    }
    for name, sql in changes.items():  # DuckDB commits each statement by itself.
        yield replace(
            query(name, sql, lake), statements=[sql, "COMMIT"], peer_statements=[sql], setup=[ctas], setup_tables=lake, check=check
        )


def formats() -> Iterator[Case]:
    yield from scans()
    yield from writes()


def codecs() -> Iterator[Case]:
    text = "SELECT channel, MAX(email_raw), MAX(event_id) FROM events GROUP BY channel"
    numbers = "SELECT channel, SUM(id), SUM(transaction_amount), MAX(event_timestamp) FROM events GROUP BY channel"
    for path in data.parts(data.codecs()):
        for name, sql in {"text": text, "numbers": numbers}.items():
            yield query(f"{path.stem}_{name}", sql, {"events": Table(str(path))})


def spill() -> Iterator[Case]:
    for limit in (100, 300):  # Under the first, DuckDB runs out of memory in all but CTAS.
        for case in queries("spill.sql", {"events": files(data.all_events())}):
            yield replace(case, name=f"{case.name}_{limit}", conditions=Conditions(memory_mb=limit))


@dataclass(frozen=True)
class Comparison:
    """A suite that sets Lakebook beside its peers."""

    title: str
    cases: Callable[[], Iterator[Case]]
    repeats: bool = True


COMPARISONS = {
    "series": Comparison("The series' queries, on local files", series),
    "s3": Comparison("The series' queries, on MinIO", lambda: series_in_store(delay_ms=0)),
    "cloud": Comparison("The series' queries, at 20 ms a request", lambda: series_in_store(delay_ms=20)),
    "tpch": Comparison("TPC-H at scale factor 1", tpch),
    "questions": Comparison("An analyst's questions", lambda: about_events("questions.sql")),
    "functions": Comparison("Questions that lean on functions", lambda: about_events("functions.sql")),
    "orders": Comparison("An analyst's questions about orders", lambda: queries("orders.sql", tpch_tables())),
    "idioms": Comparison("Awkward joins, and arithmetic in 38 digits", idioms),
    "fresh": Comparison("Questions not tuned to", fresh),
    "formats": Comparison("Other formats, and writing", formats, repeats=False),
    "spill": Comparison("A gigabyte of work, under limits of 100 and 300 MB", spill, repeats=False),
    "codecs": Comparison("Parquet from each writer, with each codec", codecs, repeats=False),
}


@dataclass(frozen=True)
class Growth:
    """A query that Lakebook runs before and after one change. Workers of 0 are as many as there are cores."""

    name: str
    sql: str
    tables: tuple[Table, Table]
    workers: tuple[int, int] = (0, 0)


def growth() -> Iterator[Growth]:
    events = files(data.events())
    search = "SELECT COUNT(*) FROM events WHERE session_fingerprint LIKE '%abc%'"
    distinct = "SELECT COUNT(DISTINCT session_id) FROM events"
    sort = "SELECT MAX(n * id) FROM (SELECT id, ROW_NUMBER() OVER (ORDER BY event_timestamp) n FROM events)"
    for name, sql in {"sum": NARROW, "search": search}.items():
        yield Growth(f"rows_{name} (2.6 to 26 million)", sql, (events, files(data.events_tenfold())))
    for name, sql in {"distinct": distinct, "sort": sort}.items():
        yield Growth(f"rows_{name} (0.26 to 2.6 million)", sql, (files(data.events_tenth()), events))
    yield Growth("rows_avro (0.26 to 2.6 million)", NARROW, (files(data.avro_events(), "avro"), files(data.avro_events_tenfold(), "avro")))
    yield Growth("files (730 to 7,300)", NARROW, (files(data.daily()), files(data.daily_tenfold())))
    for name, sql, table in [
        ("sum", NARROW, files(data.events_tenfold())),
        ("search", search, events),
        ("distinct", distinct, events),
        ("sort", sort, events),
    ]:
        yield Growth(f"workers_{name} (1 to 2)", sql, (table, table), workers=(1, 2))
