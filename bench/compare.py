"""Times Lakebook beside DuckDB and others on the same files, and prints Markdown tables.

`make bench` runs it, on Linux; docs/performance.md gives the method. It exits with 1 if Lakebook
fails a statement, or if an answer differs from a peer's or from one execution to the next.
"""

import argparse
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean, median

import results
import suites
from engines import Engine, Lakebook, StatementError, lakebook
from measure import Case, Result, difference, medians, run_once, warm


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(title: str, columns: list[str]) -> None:
    print(f"\n### {title}\n")
    print_row(columns)
    print_row(["---"] + ["---:"] * (len(columns) - 1))


def figure(value: float) -> str:
    return f"{value:.1f}" if value < 100 else f"{value:,.0f}"


@dataclass
class Bench:
    ours: Lakebook
    runs: int
    clock: str
    only: list[str]
    failed: bool = False

    def wants(self, name: str) -> bool:
        return not self.only or name.split()[0] in self.only

    def race(self, case: Case, repeats: bool) -> tuple[dict[str, float], dict[str, float]]:
        """Returns our figures, and the best of the peers' for each. A peer that fails is left out, and may leave none."""
        entrants: list[tuple[Engine, list[Result]]] = [(engine, []) for engine in (self.ours, *case.peers)]
        warm(case)
        for _ in range(self.runs):  # Taking turns spreads any noise over all the engines.
            for engine, runs in list(entrants):
                try:
                    runs.append(run_once(case, engine, self.clock, repeats))
                except StatementError as error:
                    if engine is self.ours:
                        raise
                    print(f"{case.name}: {str(error).splitlines()[0]}", file=sys.stderr)
                    entrants.remove((engine, runs))
        (_, ours), *peers = entrants
        answer = ours[0].answers[0]
        if any(other != answer for run in ours for other in run.answers):
            raise StatementError("the answer changed from one execution to another")
        for engine, runs in peers:
            if fault := difference(case, answer, runs[0].answers[0]):
                raise StatementError(f"differs from {engine.name}: {fault}")
        theirs = [medians(runs) for _, runs in peers]
        return medians(ours), {name: min(peer[name] for peer in theirs) for name in (theirs[0] if theirs else ())}

    def compare(self, suite: suites.Comparison) -> None:
        laps = {"first": "First", "repeat": "Repeat", "uncached": "Cache off"} if suite.repeats else {"first": "First"}
        columns = [column for lap, label in laps.items() for column in [f"{label} (ms)", *["Peer"] * (lap != "uncached"), "Speed-up"]]
        print_head(suite.title, ["Case", *columns, "Peak (MB)", "Peer"])
        speedups: dict[str, list[float]] = {lap: [] for lap in laps}
        for case in (case for case in suite.cases() if self.wants(case.name)):
            try:
                ours, theirs = self.race(case, suite.repeats)
            except StatementError as error:
                self.failed = True
                print_row([case.name, f"FAILED: {str(error).splitlines()[0]}"])
                continue
            cells = [case.name]
            for lap in laps:
                peer = theirs.get("repeat" if lap == "uncached" else lap)
                cells.append(figure(ours[lap]))
                if lap != "uncached":
                    cells.append(figure(peer) if peer else "fails")
                cells.append(f"{peer / ours[lap]:.2f}" if peer else "")
                speedups[lap] += [peer / ours[lap]] if peer else []
            print_row([*cells, f"{ours['peak']:.0f}", f"{theirs['peak']:.0f}" if theirs else ""])
        means = (f"**{geometric_mean(ratios):.2f}**" if ratios else "" for ratios in speedups.values())
        print_row(["Geometric mean", *(next(means) if column == "Speed-up" else "" for column in columns), "", ""])

    def grow(self) -> None:
        print_head("Growth", ["Case", "Before (ms)", "After", "After / before", "Peak before (MB)", "After"])
        for growth in (growth for growth in suites.growth() if self.wants(growth.name)):
            figures = []
            for table, workers in zip(growth.tables, growth.workers, strict=True):
                engine = replace(self.ours, environment={"GOMAXPROCS": str(workers)} if workers else {})
                case = Case(growth.name, [growth.sql], {"events": table})
                warm(case)
                figures.append(medians([run_once(case, engine, self.clock, repeats=False) for _ in range(self.runs)]))
            before, after = (run["first"] for run in figures)
            print_row([growth.name, figure(before), figure(after), f"{after / before:.2f}", *(f"{run['peak']:.0f}" for run in figures)])

    def deliver(self) -> None:
        print_head("Results through each interface", ["Interface", "Rows", "Time (ms)", "Peer", "Speed-up"])
        for interface in (interface for interface in results.interfaces(self.ours) if self.wants(interface.name)):
            for size, query in results.SIZES.items():
                laps = [[timer(query) for timer in (interface.ours, interface.peer) if timer] for _ in range(self.runs)]
                ours, *peer = (median(times) for times in zip(*laps, strict=True))
                print_row([interface.name, size, figure(ours), *([figure(peer[0]), f"{peer[0] / ours:.2f}"] if peer else ["", ""])])


def main() -> None:
    names = [*suites.COMPARISONS, "growth", "results"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lakebook", type=Path, help="the binary")
    parser.add_argument("suites", nargs="*", choices=names, metavar="SUITE", help=f"any of {', '.join(names)}; all by default")
    parser.add_argument("--runs", type=int, default=3, help="how many processes each median is taken over")
    parser.add_argument("--only", type=lambda text: text.split(","), default=[], metavar="CASE,...")
    parser.add_argument("--clock", choices=["wall", "cpu"], default="wall", help="CPU time is steadier on a busy machine")
    args = parser.parse_intermixed_args()
    if args.runs < 1:
        parser.error("--runs must be at least 1")
    bench = Bench(lakebook(args.lakebook), args.runs, args.clock, args.only)
    for name in args.suites or names:
        start = time.perf_counter()
        if name == "growth":
            bench.grow()
        elif name == "results":
            bench.deliver()
        else:
            bench.compare(suites.COMPARISONS[name])
        print(f"{name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    sys.exit(bench.failed)


if __name__ == "__main__":
    main()
