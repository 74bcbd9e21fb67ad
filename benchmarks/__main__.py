"""`python -m benchmarks [AREA ...] [-k TEXT]` prints a Markdown table for each area."""

import argparse
import importlib
from pathlib import Path

from benchmarks.harness import Case, Measurement, measure

AREAS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef cases(" in path.read_text(encoding="utf-8")
)


def describe(side: Measurement) -> str:
    time = f"{side.seconds * 1e3:.3g} ms" if side.seconds < 0.9995 else f"{side.seconds:.3g} s"
    return ", ".join(filter(None, [time, f"{side.megabytes:.0f} MB", side.quality]))


def row(case: Case) -> str:
    peers = measure(case)
    ours = peers.pop("ours")
    ratio = min(peer.seconds for peer in peers.values()) / ours.seconds
    target = "" if case.target is None else f"{case.target:.2g}×"
    if case.target and ratio < case.target:
        target += " **missed**"
    others = "<br>".join(f"{name}: {describe(peer)}" for name, peer in peers.items())
    return f"| {case.work} | {case.input} | {describe(ours)} | {others} | {ratio:.2f}× | {target} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(AREAS))
    parser.add_argument("-k", default="", help="only cases whose work or input holds this text")
    arguments = parser.parse_args()
    for area in arguments.areas or AREAS:
        print(f"\n### {area}\n\n| Work | Input | Ours | Peers | Speed-up | Target |\n{'|---' * 6}|")
        for case in importlib.import_module(f"benchmarks.{area}").cases():
            if arguments.k in f"{case.work} {case.input}":
                print(row(case), flush=True)


main()
