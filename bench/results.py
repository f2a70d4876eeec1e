"""How long a result takes through each interface, at ten rows and at ten million.

Each figure is the first run in a new process, from defining the table to the last byte of the
result. Start-up is left out. Where DuckDB has the same kind of interface, it is the peer.
"""

import contextlib
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import data
import stack
import suites
import websocket
from engines import CACHE, DUCKDB_1, Engine, Lakebook, Session, StatementError, Table
from jupyter_client.manager import start_new_kernel

type Timer = Callable[[str], float]  # From a query to milliseconds.

SIZES = {"10": f"{suites.ROWS} FETCH FIRST 10 ROWS ONLY", "10 million": suites.ROWS}


@dataclass(frozen=True)
class Interface:
    name: str
    ours: Timer
    peer: Timer | None = None


def events() -> Table:
    return suites.files(data.events_fourfold())


def in_session(engine: Engine, definition: str, template: str, warm_up: str = "") -> Timer:
    def timer(query: str) -> float:
        with tempfile.TemporaryDirectory() as home, Session(engine, Path(home)) as session:
            if warm_up:
                session.run(warm_up)
            before = session.elapsed["wall"]
            session.run(definition)
            session.run(template.format(query))
            return (session.elapsed["wall"] - before) * 1000

    return timer


def in_duckdb(template: str) -> Timer:
    return in_session(DUCKDB_1, DUCKDB_1.define("events", events()), template, warm_up=template.format("SELECT 1"))  # It may import PyArrow.


def printed(ours: Lakebook, style: str) -> Timer:
    """Output goes to the null device, as the peer's does, so the time runs to the process's end."""

    def timer(query: str) -> float:
        command = [ours.command[0], "sql", "--format", style]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
            time.sleep(0.3)  # For it to start.
            start = time.perf_counter()
            _, errors = process.communicate(f"{ours.define('events', events())};\n{query};\n")
            elapsed = time.perf_counter() - start
        if process.returncode:
            raise StatementError(errors or "it failed")
        return elapsed * 1000

    return timer


@contextlib.contextmanager
def kernel(binary: str) -> Iterator[Callable[[str], object]]:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JUPYTER_DATA_DIR"] = folder
        subprocess.run([binary, "install"], check=True, capture_output=True)
        manager, client = start_new_kernel(kernel_name="lakebook")

        def execute(cell: str) -> None:
            reply = client.execute_interactive(cell, output_hook=lambda _: None)["content"]
            if reply["status"] != "ok":
                raise StatementError(reply["evalue"])

        try:
            yield execute
        finally:
            client.stop_channels()
            manager.shutdown_kernel()


@contextlib.contextmanager
def server(binary: str) -> Iterator[Callable[[str], object]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*stack.stacks(binary)[0].serve, str(port)]
    with tempfile.TemporaryDirectory() as home, subprocess.Popen(command, cwd=home, stdout=subprocess.DEVNULL) as process:
        try:
            url = f"ws://127.0.0.1:{port}/api/kernels/{stack.start_kernel(port, 'lakebook')}/channels?token={stack.TOKEN}"
            channels = websocket.create_connection(url, timeout=60, skip_utf8_validation=True)
            yield lambda cell: stack.execute(channels, cell)
        finally:
            process.terminate()


def in_cell(ours: Lakebook, start: Callable[[str], contextlib.AbstractContextManager[Callable[[str], object]]], template: str) -> Timer:
    def timer(query: str) -> float:
        with start(ours.command[0]) as execute:
            execute("SELECT 1 FROM dual")
            return stack.milliseconds(lambda: execute(f"{ours.define('events', events())};\n{template.format(query)}"))

    return timer


def interfaces(ours: Lakebook) -> Iterator[Interface]:
    definition = ours.define("events", events())
    yield Interface("table", printed(ours, "table"))
    for style in ("csv", "json"):
        yield Interface(style, printed(ours, style), in_duckdb(f"COPY ({{}}) TO '/dev/null' (FORMAT {style}, USE_TMP_FILE false)"))
    for name, start in {"kernel": kernel, "server": server}.items():
        yield Interface(f"{name} (shows the first rows)", in_cell(ours, start, "{}"))
        yield Interface(f"{name}_most (shows up to 100,000)", in_cell(ours, start, "%rows 100000\n{}"))
    api = Engine("Lakebook's Go API", [str(CACHE / "bin/api")], greeting="COMMIT")
    for name in ("batches", "arrow"):
        yield Interface(name, in_session(api, definition, f"{name} {{}}"), in_duckdb(f"{name} {{}}"))
    for name, columns in {"histogram": "transaction_amount", "scatter": "page_views, transaction_amount"}.items():
        yield Interface(f"plot_{name}", in_session(ours, definition, f"%plot {name}\nSELECT {columns} FROM ({{}})"))
