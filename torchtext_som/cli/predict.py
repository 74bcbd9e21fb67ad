"""`torchtext-som predict`: apply a saved run to a stream of documents."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from torchtext_som.corpus import Files
from torchtext_som.corpus.sources import TABLES
from torchtext_som.errors import UserError
from torchtext_som.report.tables import printable, write_csv
from torchtext_som.support.plugins import named_class


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "torchtext-som predict",
        description="Apply a saved run to new documents. The CSV has the columns of the run's own "
        "assignments.csv or predictions.csv.",
    )
    add = parser.add_argument
    add("run", metavar="RUN_DIR", help="the folder of a finished run")
    add(
        "input",
        metavar="INPUT",
        nargs="?",
        default="-",
        help="a file, folder or pattern (default: standard input)",
    )
    add("-o", "--output", metavar="OUT.csv", default="-", help="default: standard output")
    add("--text", metavar="COLUMN", default="auto", help="default: the column trained on")
    add("--label", metavar="COLUMN", default="auto", help="a column to copy into the output")
    add("--id", metavar="COLUMN", default="auto", help="a column that names the documents")
    add("--header", default="auto", type=_header, help="true, false or a row's number")
    add("--encoding", default="auto", help="such as utf-8 or cp1256")
    add("--sheet", help="of a workbook")
    add("--device", default="auto", choices=["auto", "cpu", "cuda"])
    add(
        "--allow",
        metavar="MODULE.CLASS",
        action="append",
        default=[],
        help="your own representation, if the run used one",
    )
    add("--overwrite", action="store_true", help="replace OUT.csv if it exists")
    return parser


def _header(value: str) -> bool | int | str:
    return int(value) if value.isdecimal() else {"true": True, "false": False}.get(value, value)


def _check_output(output: Path, source: Path, overwrite: bool) -> None:
    if output.suffix.lower() in TABLES - {".csv"} or output.is_dir():
        raise UserError(f"the output is CSV; give -o a .csv file, not {output}")
    if output.exists() and source.exists() and output.samefile(source):
        raise UserError(f"{output} is the input, whose text would be lost; choose another -o")
    if output.exists() and not (overwrite and output.is_file()):
        raise UserError(f"{output} exists; choose another file for -o, or add --overwrite")


def run(arguments: list[str]) -> int:
    given = _parser().parse_intermixed_args(arguments)
    output = given.output if given.output == "-" else Path(given.output).expanduser()
    if isinstance(output, Path):
        _check_output(output, Path(given.input).expanduser(), given.overwrite)
    if given.input == "-" and sys.stdin.isatty():
        raise UserError("name an INPUT file, or pipe documents in")

    from torchtext_som.pipeline.storage import load

    pipeline = load(given.run, device=given.device, allow=map(named_class, given.allow))
    names = ("text", "label", "id", "header", "encoding", "sheet")
    options = {name: None if (value := getattr(given, name)) == "null" else value for name in names}
    corpus = Files(given.input, split=None, prefer=pipeline.columns, **options)

    unknown: list[int] = []

    def tables() -> Iterator[dict[str, Any]]:
        for batch in corpus.batches():
            counts = pipeline.vectorizer.represent(batch.texts)
            unknown.append(len(batch) - int(pipeline.knows(counts).sum()))
            yield {"id": batch.ids, "label": batch.labels, **pipeline.table(counts)}

    try:
        rows = write_csv(output, tables())
    except UserError as error:  # the reader words its advice for the train command
        message = str(error)
        for name in names:
            message = message.replace(f"corpus.{name}", f"--{name}")
        raise UserError(message.replace("corpus.path", "INPUT")) from None
    if sum(unknown):
        corpus.notes.append(
            f"{sum(unknown):,} of {rows:,} documents have no known term, "
            f"and {pipeline.unknown_result}"
        )
    if isinstance(output, Path):
        corpus.notes.append(f"Wrote {rows:,} rows to {output}")
    for note in corpus.notes:
        print(printable(note), file=sys.stderr)
    return 0
