"""Lakebook's notebook stack beside the Python one, on the same work.

Ours is `lakebook serve`, its kernel and `lakebook run`. Theirs is jupyter_server, ipykernel with
JupySQL and DuckDB, and `jupyter execute`. One client drives both servers through the same API.
Each figure is a median, after a warm-up that fills Python's bytecode cache.
`make bench-stack` runs it, on Linux.
"""

import argparse
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
import websocket

TOKEN = uuid.uuid4().hex
TRIVIAL_CELLS = 100
BATCH_CELLS = 20

# What is measured, and how many times better ours must be.
TARGETS = {
    "Launch to first result (ms)": 10,
    "Trivial cell (ms)": 5,
    "Idle kernel (MB resident)": 3,
    "Idle server (MB resident)": 3,
    "Idle kernel (MB proportional)": 3,
    "Idle server (MB proportional)": 3,
    "20-cell batch run (ms)": 10,
}

Figures = dict[str, float]


@dataclass
class Stack:
    kernel: str
    serve: list[str]  # Followed by the port.
    run: list[str]  # Followed by the notebook.
    setup: list[str]  # The cells that must come before any SQL.
    sql_prefix: str
    integers: str  # A query for the numbers n from 1 to 10,000.


def stacks(lakebook: str) -> tuple[Stack, Stack]:
    tools = Path(sys.executable).parent
    ours = Stack(
        kernel="lakebook",
        serve=[lakebook, "serve", "--no-browser", "--token", TOKEN, "--port"],
        run=[lakebook, "run", "-o", "out.ipynb"],
        setup=[],
        sql_prefix="",
        integers="SELECT LEVEL AS n FROM dual CONNECT BY LEVEL <= 10000",
    )
    theirs = Stack(
        kernel="python3",
        serve=[str(tools / "jupyter-server"), "--allow-root", "--ip=127.0.0.1", f"--IdentityProvider.token={TOKEN}", "--port"],
        run=[str(tools / "jupyter-execute"), "--output=out.ipynb"],
        setup=["%load_ext sql\nimport duckdb\nconnection = duckdb.connect()\n%sql connection"],
        sql_prefix="%%sql\n",
        integers="SELECT range + 1 AS n FROM range(10000)",
    )
    return ours, theirs


def execute(channels: websocket.WebSocket, code: str) -> str:
    """Runs a cell until its reply has come and the kernel is idle, and returns its output."""
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": "bench", "username": "", "version": "5.3"}
    content = {"code": code, "silent": False}
    channels.send(json.dumps({"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}))
    output, replied, idle = "", False, False
    while not (replied and idle):
        message = json.loads(channels.recv())
        if message["parent_header"].get("msg_id") != header["msg_id"]:
            continue
        if message["header"]["msg_type"] == "execute_reply":
            assert message["content"]["status"] == "ok", message["content"]
            replied = True
        idle = idle or message["content"].get("execution_state") == "idle"
        output += message["content"].get("data", {}).get("text/plain", "")
    return output


def start_kernel(port: int, name: str) -> str:
    """Asks for a kernel as soon as the server is there, and returns its ID."""
    request = urllib.request.Request(f"http://127.0.0.1:{port}/api/kernels?token={TOKEN}", json.dumps({"name": name}).encode())
    for _ in range(30_000):
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            break
        except ConnectionRefusedError:
            time.sleep(0.002)
    with urllib.request.urlopen(request) as response:
        return json.load(response)["id"]


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def memory(name: str, process: psutil.Process) -> Figures:
    """Resident memory counts a shared page in each process; proportional memory divides it among them."""
    info = process.memory_full_info()
    return {f"{name} (MB resident)": info.rss / 2**20, f"{name} (MB proportional)": info.pss / 2**20}


def interactive(stack: Stack) -> Figures:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    trivial = stack.sql_prefix + "SELECT 4700 + 11 AS answer"
    start = time.perf_counter()
    server = psutil.Popen([*stack.serve, str(port)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        url = f"ws://127.0.0.1:{port}/api/kernels/{start_kernel(port, stack.kernel)}/channels?token={TOKEN}"
        channels = websocket.create_connection(url, timeout=60, skip_utf8_validation=True)
        for cell in stack.setup:
            execute(channels, cell)
        assert "4711" in execute(channels, trivial)
        return {
            "Launch to first result (ms)": (time.perf_counter() - start) * 1000,
            **memory("Idle kernel", *server.children()),
            **memory("Idle server", server),
            "Trivial cell (ms)": statistics.median(milliseconds(lambda: execute(channels, trivial)) for _ in range(TRIVIAL_CELLS)),
        }
    finally:
        server.terminate()
        server.wait()


def batch(stack: Stack) -> Figures:
    statements = [f"CREATE TABLE t AS {stack.integers}"]
    statements += [f"SELECT MOD(n, {i + 2}) AS k, COUNT(*) AS c, SUM(n) AS s FROM t GROUP BY 1 ORDER BY 1" for i in range(BATCH_CELLS)]
    cells = stack.setup + [stack.sql_prefix + statement for statement in statements]
    book = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    book.metadata.kernelspec = {"name": stack.kernel, "display_name": stack.kernel}
    nbformat.write(book, "in.ipynb")
    elapsed = milliseconds(lambda: subprocess.run([*stack.run, "in.ipynb"], check=True, capture_output=True))
    assert "25005000" in Path("out.ipynb").read_text(), "the sum of the even numbers is missing"
    Path("out.ipynb").unlink()
    return {"20-cell batch run (ms)": elapsed}


def medians(measure: Callable[[Stack], Figures], stack: Stack, runs: int) -> Figures:
    samples = [measure(stack) for _ in range(1 + runs)][1:]
    return {name: statistics.median(sample[name] for sample in samples) for name in samples[0]}


def main() -> None:
    measures = {"interactive": interactive, "batch": batch}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lakebook", type=Path, help="the binary")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=measures)
    args = parser.parse_args()
    ours, theirs = stacks(str(args.lakebook.resolve()))
    with tempfile.TemporaryDirectory() as home:
        os.chdir(home)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(HOME=home, PLOOMBER_STATS_ENABLED="false", PLOOMBER_VERSION_CHECK_DISABLED="true")
        os.environ["PATH"] = str(Path(sys.executable).parent) + os.pathsep + os.environ["PATH"]
        # JupyterLab's extensions would make the Python server slower and larger than it need be.
        extensions = dict.fromkeys(["jupyterlab", "jupyter_lsp", "jupyter_server_terminals", "notebook_shim"], False)
        Path(".jupyter").mkdir()
        Path(".jupyter/jupyter_server_config.json").write_text(json.dumps({"ServerApp": {"jpserver_extensions": extensions}}))
        print("| Measure | Lakebook | Python | Ratio | Target |\n| --- | ---: | ---: | ---: | ---: |")
        for measure in [measures[args.only]] if args.only else measures.values():
            mine, other = medians(measure, ours, args.runs), medians(measure, theirs, args.runs)
            for name in mine:
                ratio = other[name] / mine[name]
                verdict = "met" if ratio >= TARGETS[name] else "missed"
                print(f"| {name} | {mine[name]:.2f} | {other[name]:.2f} | {ratio:.1f} | {TARGETS[name]}: {verdict} |")


if __name__ == "__main__":
    main()
