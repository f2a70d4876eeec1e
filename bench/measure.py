"""Times one case on one engine, and compares answers."""

import contextlib
import datetime
import glob
import math
import os
import re
import shutil
import statistics
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from engines import DUCKDB_1, DUCKDB_2, Conditions, Engine, Lakebook, Rows, Session, Table


@dataclass(frozen=True)
class Case:
    name: str
    statements: Sequence[str]  # Timed. The last one's rows are the answer, unless there is a check.
    tables: Mapping[str, Table]  # Defining these is part of the first time.
    peer_statements: Sequence[str] = ()  # For peers that spell it another way.
    peers: Sequence[Engine] = (DUCKDB_1, DUCKDB_2)
    conditions: Conditions = field(default_factory=Conditions)
    setup: Sequence[str] = ()  # Run by an earlier process, on the same database.
    setup_tables: Mapping[str, Table] = field(default_factory=dict)
    check: str = ""  # An untimed query for the answer,
    check_tables: Mapping[str, Table] = field(default_factory=dict)  # which may read what was exported.
    undo: str = ""  # Lets the statements run again.


@dataclass
class Result:
    figures: dict[str, float]  # Milliseconds for "first", "repeat" and "uncached"; megabytes for "peak".
    answers: list[Rows]


def define(session: Session, tables: Mapping[str, Table]) -> None:
    for name, table in tables.items():
        session.run(session.engine.define(name, table))


def warm(case: Case) -> None:
    """Reads the case's local files, so that the engine whose turn is first does not pay for the page cache."""
    for table in case.tables.values():
        for path in filter(os.path.isfile, glob.glob(table.uri)):
            shutil.copyfile(path, os.devnull)


def prepare(case: Case, engine: Engine, home: Path) -> None:
    with Session(engine, home) as session:
        define(session, case.setup_tables)
        for statement in case.setup:
            session.run(statement)
        for name in case.setup_tables:
            session.run(engine.forget(name))


def run_once(case: Case, engine: Engine, clock: str, repeats: bool) -> Result:
    """Runs the case in a new process. Its third execution there is the repeat, and its fourth has no Lake Cache."""
    ours = isinstance(engine, Lakebook)
    statements = case.statements if ours else case.peer_statements or case.statements
    laps = ["first", *["second", "repeat"] * repeats, *["uncached"] * (repeats and ours)]
    result = Result({}, [])
    with tempfile.TemporaryDirectory() as home:
        if case.setup:
            prepare(case, engine, Path(home))
        with Session(engine, Path(home), case.conditions) as session:
            for lap in laps:
                if lap == "uncached":
                    session.run("%cache off")
                start = session.elapsed[clock]
                define(session, case.tables if lap == "first" else {})
                rows = [session.run(statement) for statement in statements][-1]
                result.figures[lap] = (session.elapsed[clock] - start) * 1000
                result.figures.setdefault("peak", session.peak_mb())
                define(session, case.check_tables)
                result.answers.append(session.run(case.check) if case.check else rows)
                if case.undo:
                    session.run(case.undo)
    return result


def medians(results: Sequence[Result]) -> dict[str, float]:
    return {name: statistics.median(result.figures[name] for result in results) for name in results[0].figures}


def comparable(rows: Rows) -> Rows:
    """Gives dates and times one spelling, and the rows one order."""

    def respell(value: str | float | None) -> str | float | None:
        if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d", value):
            with contextlib.suppress(ValueError):
                return datetime.datetime.fromisoformat(value).isoformat()
        return value

    respelt = [[respell(value) for value in row] for row in rows]
    return sorted(respelt, key=lambda row: [f"{value:.6g}" if isinstance(value, int | float) else str(value) for value in row])


def difference(case: Case, ours: Rows, theirs: Rows) -> str:
    """Describes the first difference, if there is one. Sums of floats depend on their order, so nine digits must agree."""

    def same(a: object, b: object) -> bool:
        if isinstance(a, int | float) and isinstance(b, int | float) and float in (type(a), type(b)):
            return math.isclose(a, b, rel_tol=1e-9)
        return a == b

    if len(ours) != len(theirs):
        return f"{len(ours)} rows, not {len(theirs)}"
    if "FETCH FIRST" in case.statements[-1] and "ORDER BY" not in case.statements[-1]:  # Any rows are right.
        return ""
    for a, b in zip(comparable(ours), comparable(theirs), strict=True):
        if len(a) != len(b) or not all(map(same, a, b)):
            return f"{a}, not {b}"
    return ""
