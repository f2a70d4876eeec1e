"""The benchmarks' files. Each set is made on first use, by writers other than Lakebook's, and kept."""

import functools
import io
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb
import fastavro
import pyarrow as pa
from engines import CACHE, DUCKDB_2, Session
from pyarrow import orc, parquet
from pyiceberg.catalog.sql import SqlCatalog

QUERIES = Path(__file__).parent / "queries"
CODECS = ("snappy", "zstd", "gzip", "lz4")
FILES, ROWS_PER_FILE = 20, 127_826  # As in the series' Bronze layer.


def cached(make: Callable[[Path], None]) -> Callable[[], Path]:
    """Turns a function that fills a folder into one that returns the folder, filled once."""

    @functools.wraps(make)
    def folder() -> Path:
        path = CACHE / "data" / make.__name__
        complete = path.with_suffix(".complete")
        if not complete.exists():
            print(f"Making {path}", file=sys.stderr)
            shutil.rmtree(path, ignore_errors=True)
            path.mkdir(parents=True)
            make(path)
            complete.touch()
        return path

    return folder


def generator(seed: int) -> duckdb.DuckDBPyConnection:
    return duckdb.connect().execute(f"SET VARIABLE seed = {seed}; {(QUERIES / 'events.sql').read_text()}")


def parts(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.parquet"))


def link(paths: list[Path], folder: Path, copies: int) -> None:
    for number, path in enumerate(paths * copies):
        os.link(path, folder / f"part-{number:05}{path.suffix}")


def copy_events(files: int, target: Path) -> None:
    duckdb.execute(f"COPY (FROM read_parquet({[str(path) for path in parts(events())[:files]]})) TO '{target}'")


@cached
def events(folder: Path) -> None:
    """PyArrow's defaults: Snappy, and a row group to a file."""
    db = generator(seed=1)
    for number in range(FILES):
        rows = db.sql(f"FROM events({number * ROWS_PER_FILE}, {ROWS_PER_FILE})").to_arrow_table()
        parquet.write_table(rows, folder / f"part-{number:05}.parquet")


@cached
def other_events(folder: Path) -> None:
    """Another seed, writer, codec, number of files and size of row group."""
    db, rows = generator(seed=2), 360_000
    for number in range(7):
        target = folder / f"part-{number:05}.parquet"
        db.execute(f"COPY (FROM events({number * rows}, {rows})) TO '{target}' (COMPRESSION zstd, ROW_GROUP_SIZE 50000)")


def write_with_pyarrow(folder: Path, seed: int, count: int, **options: int | str) -> None:
    db, rows = generator(seed), 2_400_000 // count
    for number in range(count):
        table = db.sql(f"FROM events({number * rows}, {rows})").to_arrow_table()
        parquet.write_table(table, folder / f"part-{number:05}.parquet", **options)


@cached
def gzip_events(folder: Path) -> None:
    write_with_pyarrow(folder, seed=3, count=4, compression="gzip", compression_level=3, row_group_size=200_000)


@cached
def zstd_events(folder: Path) -> None:
    write_with_pyarrow(folder, seed=4, count=6, compression="zstd", data_page_version="2.0")


@cached
def lz4_events(folder: Path) -> None:
    generator(seed=5).execute(f"COPY (FROM events(0, 2400000)) TO '{folder}/all.parquet' (COMPRESSION lz4, ROW_GROUP_SIZE 20000)")


@cached
def codecs(folder: Path) -> None:
    """A million rows of six columns, from each writer with each codec."""
    columns = ["id", "event_timestamp", "event_id", "email_raw", "channel", "transaction_amount"]
    rows = parquet.read_table(parts(events())[:8], columns=columns)
    for codec in CODECS:
        parquet.write_table(rows, folder / f"pyarrow_{codec}.parquet", compression=codec, row_group_size=250_000)
        duckdb.from_arrow(rows).write_parquet(str(folder / f"duckdb_{codec}.parquet"), compression=codec)


def cleaned_events() -> duckdb.DuckDBPyRelation:
    return duckdb.sql(f"""
        SELECT id, event_timestamp, customer_id, interaction_type, channel, transaction_amount,
            lower(email_raw) AS email, upper(state_raw) AS state,
            CASE WHEN transaction_amount > 500 THEN 'high_value' WHEN transaction_amount > 100 THEN 'medium_value'
                WHEN transaction_amount > 0 THEN 'low_value' ELSE 'browser_only' END AS tier
        FROM '{events()}/*.parquet' WHERE data_quality_flag <> 'duplicate_suspected' ORDER BY event_timestamp""")


@cached
def daily(folder: Path) -> None:
    """The cleaned rows, as a small file for each of 730 days."""
    rows, start = cleaned_events().to_arrow_table(), 0
    days = duckdb.from_arrow(rows).aggregate("event_timestamp::DATE AS day, count(*)").order("day")
    for day, count in days.fetchall():
        (folder / f"day={day}").mkdir()
        parquet.write_table(rows.slice(start, count), folder / f"day={day}/part-00000.parquet")
        start += count


@cached
def iceberg(folder: Path) -> None:
    """The cleaned rows in lake/events, appended by PyIceberg in four snapshots and partitioned by channel."""
    rows = cleaned_events().to_arrow_table()
    catalog = SqlCatalog("bench", uri=f"sqlite:///{folder}/catalog.db", warehouse=folder.as_uri())
    catalog.create_namespace("lake")
    table = catalog.create_table("lake.events", rows.schema, location=(folder / "lake/events").as_uri())
    with table.update_spec() as spec:
        spec.add_identity("channel")
    quarter = len(rows) // 4 + 1
    for start in range(0, len(rows), quarter):
        table.append(rows.slice(start, quarter))


@cached
def tpch(folder: Path) -> None:
    """Scale factor 1, and the 22 queries as DuckDB spells them."""
    with Session(DUCKDB_2, folder) as db:
        db.run("ATTACH ':memory:' AS scratch; USE scratch; CALL dbgen(sf = 1, catalog = 'scratch')")
        for (table,) in db.run("SHOW TABLES"):
            db.run(f"COPY {table} TO '{table}.parquet'")
        for number, text in db.run("FROM tpch_queries()"):
            (folder / f"q{number:02}.sql").write_text(str(text))


@cached
def csv_events(folder: Path) -> None:
    copy_events(17, folder / "events.csv")


@cached
def json_events(folder: Path) -> None:
    copy_events(7, folder / "events.json")


@cached
def orc_events(folder: Path) -> None:
    with orc.ORCWriter(folder / "events.orc", compression="snappy", dictionary_key_size_threshold=0.8) as writer:
        for path in parts(events()) + parts(other_events())[:4]:
            writer.write(parquet.read_table(path))


def write_avro(target: Path, copies: int) -> None:
    """Repeats the blocks of one file of events, since fastavro would take minutes to write them all."""
    rows = parquet.read_table(parts(events())[0])
    kinds = {pa.int32(): "int", pa.int64(): "long", pa.float64(): "double", pa.bool_(): "boolean", pa.string(): "string"}
    timestamp = {"type": "long", "logicalType": "local-timestamp-micros"}
    fields = [{"name": field.name, "type": ["null", kinds.get(field.type, timestamp)]} for field in rows.schema]
    marker, file = os.urandom(16), io.BytesIO()
    fastavro.writer(file, {"type": "record", "name": "event", "fields": fields}, rows.to_pylist(), sync_marker=marker)
    header, blocks = file.getvalue().split(marker, 1)
    with target.open("wb") as out:
        out.writelines([header, marker, *[blocks] * copies])


@cached
def avro_events(folder: Path) -> None:
    write_avro(folder / "events.avro", copies=2)


@cached
def avro_events_tenfold(folder: Path) -> None:
    link([avro_events() / "events.avro"], folder, copies=10)


@cached
def events_tenth(folder: Path) -> None:
    link(parts(events())[: FILES // 10], folder, copies=1)


@cached
def events_fourfold(folder: Path) -> None:
    link(parts(events()), folder, copies=4)


@cached
def events_tenfold(folder: Path) -> None:
    link(parts(events()), folder, copies=10)


@cached
def daily_tenfold(folder: Path) -> None:
    link(parts(daily()), folder, copies=10)


@cached
def all_events(folder: Path) -> None:
    link(parts(events()) + parts(other_events()), folder, copies=1)
