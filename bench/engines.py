"""Lakebook and its peers, each as a process that answers a statement with a line of JSON."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "lakebook-bench"
ACCESS_KEY, SECRET_KEY = "bench", "bench-secret"

type Rows = list[list[str | float | None]]


class StatementError(Exception):
    pass


@dataclass(frozen=True)
class Table:
    uri: str
    format: str = "parquet"


@dataclass(frozen=True)
class Conditions:
    endpoint: str = ""  # The host and port of the S3 store, if there is one.
    distant: bool = False
    memory_mb: int = 0


@dataclass(frozen=True)
class Engine:
    """A library, which has no SQL: a "statement" names one of peer.py's scans."""

    name: str
    command: list[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    greeting: str = "ready"

    def encode(self, statement: str) -> str:
        return json.dumps(statement)

    def preamble(self, conditions: Conditions) -> list[str]:
        """Returns what is run, untimed, in a new process. Its reply shows that the process is ready."""
        return [self.greeting]

    def define(self, name: str, table: Table) -> str:
        return f"open {table.uri}"

    def forget(self, name: str) -> str:
        return "ready"


class Lakebook(Engine):
    def encode(self, statement: str) -> str:
        return statement if statement.startswith("%") and "\n" not in statement else statement + ";"

    def preamble(self, conditions: Conditions) -> list[str]:
        statements = ["SELECT 1 FROM dual"]
        if conditions.endpoint:
            statements += [f"%endpoint http://{conditions.endpoint}", "%credential store --env"]
        if conditions.memory_mb:
            statements.append(f"%memory {conditions.memory_mb}MB")
        return statements

    def define(self, name: str, table: Table) -> str:
        credential = "'STORE'" if table.uri.startswith("s3:") else "NULL"
        options = {"access_protocol": {"protocol_type": "iceberg"}} if table.format == "iceberg" else {"type": table.format}
        return f"EXEC DBMS_CLOUD.CREATE_EXTERNAL_TABLE('{name}', {credential}, '{table.uri}', format => '{json.dumps(options)}')"

    def forget(self, name: str) -> str:
        return f"DROP TABLE {name}"


class DuckDB(Engine):
    def preamble(self, conditions: Conditions) -> list[str]:
        statements = [
            "SET autoinstall_known_extensions = false",
            "SET parquet_metadata_cache = true",
            "SET default_null_order = 'nulls_last_on_asc_first_on_desc'",  # As in Oracle.
        ]
        if conditions.endpoint:
            keys = f"KEY_ID '{ACCESS_KEY}', SECRET '{SECRET_KEY}', REGION 'us-east-1'"
            statements += [
                "LOAD httpfs",
                f"CREATE SECRET (TYPE s3, {keys}, ENDPOINT '{conditions.endpoint}', URL_STYLE 'path', USE_SSL false)",
            ]
        if conditions.distant:  # Its reads block, so its manual advises up to five threads to a core.
            statements.append(f"SET threads = {5 * len(os.sched_getaffinity(0))}")
        if conditions.memory_mb:
            statements.append(f"SET memory_limit = '{conditions.memory_mb}MiB'")
        return statements

    def define(self, name: str, table: Table) -> str:
        if table.format == "iceberg":  # It has no Iceberg extension here, so it is handed the data files.
            table = Table(f"{table.uri}/data/*/*.parquet")
        return f"CREATE VIEW {name} AS FROM read_{table.format}('{table.uri}', hive_partitioning = false)"

    def forget(self, name: str) -> str:
        return f"DROP VIEW {name}"


def lakebook(binary: Path) -> Lakebook:
    command = [str(binary.resolve()), "sql", "--db", "lakebook.db", "--format", "json", "--keep-going"]
    return Lakebook("Lakebook", command, {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY})


PEER = [sys.executable, str(Path(__file__).resolve().with_name("peer.py"))]
DUCKDB_1 = DuckDB("DuckDB 1.5", [*PEER, "duckdb"])
DUCKDB_2 = DuckDB("DuckDB 2.0", [str(CACHE / "bin/duckdb"), "duck.db"])
PYARROW = Engine("PyArrow", [*PEER, "pyarrow"])
FASTAVRO = Engine("fastavro", [*PEER, "fastavro"])


class Session:
    """A new process of an engine, whose home and database are in a folder. It adds up the time spent on statements."""

    def __init__(self, engine: Engine, home: Path, conditions: Conditions | None = None) -> None:
        self.engine = engine
        self.elapsed = {"wall": 0.0, "cpu": 0.0}
        environment = {"HOME": str(home), "TZ": "UTC", **engine.environment}
        self.process = subprocess.Popen(engine.command, cwd=home, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for statement in engine.preamble(conditions or Conditions()):
            self.run(statement)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()

    def clocks(self) -> dict[str, float]:
        process_clock = ~self.process.pid << 3 | 2  # What clock_getcpuclockid gives on Linux.
        return {"wall": time.perf_counter(), "cpu": time.clock_gettime(process_clock)}

    def run(self, statement: str) -> Rows:
        assert self.process.stdin and self.process.stdout
        request = f"{self.engine.encode(statement)}\n".encode()
        before = self.clocks()
        self.process.stdin.write(request)
        self.process.stdin.flush()
        line = self.process.stdout.readline()
        if not line:
            raise StatementError(f"{self.engine.name} ended")
        for clock, now in self.clocks().items():
            self.elapsed[clock] += now - before[clock]
        reply = json.loads(line)
        if "error" in reply:
            raise StatementError(f"{self.engine.name}: {reply['error']}")
        rows: Rows = reply.get("rows", [])
        return rows

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+) kB", status)[0]) / 1024
