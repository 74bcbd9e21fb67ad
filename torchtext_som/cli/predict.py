"""`torchtext-som predict`: apply a saved run to a stream of documents."""

import argparse
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from torchtext_som.cli.console import say
from torchtext_som.corpus import Files
from torchtext_som.corpus.formats.suffixes import TABLES
from torchtext_som.errors import UserError
from torchtext_som.report.tables import defused_note, write_csv, write_parquet
from torchtext_som.report.text import printable
from torchtext_som.support.arrays import Packed
from torchtext_som.support.decoding import expanded
from torchtext_som.support.outputs import claim_file, refuse_inputs
from torchtext_som.support.plugins import named_class

_READING = ("text", "label", "id", "header", "encoding", "sheet")  # options of `Files`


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
    add(
        "-o",
        "--output",
        metavar="OUT.csv",
        default="-",
        help="or OUT.parquet; default: standard output",
    )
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


def run(arguments: list[str]) -> int:
    given = _parser().parse_intermixed_args(arguments)
    if given.input == "-" and sys.stdin.isatty():
        raise UserError("name an INPUT file, or pipe documents in")
    options = {name: None if (v := getattr(given, name)) == "null" else v for name in _READING}
    corpus, defused = Files(given.input, split=None).set_params(**options), set[str]()
    try:
        with _output(given, corpus) as output:
            if output and _is_parquet(given.output):
                rows = write_parquet(output, _results(given, corpus))
            else:
                rows = write_csv(output, _results(given, corpus), defused)
    except UserError as error:  # the reader words its advice for the train command
        message = str(error)
        for name in _READING:
            message = message.replace(f"corpus.{name}", f"--{name}")
        raise UserError(message.replace("corpus.path", "INPUT")) from error
    if defused:
        corpus.notes.append(defused_note(defused, "the CSV", "-o FILE.parquet"))
    if output:
        corpus.notes.append(f"Wrote {rows:,} rows to {given.output}")
    for note in corpus.notes:
        say(note, sys.stderr)
    return 0


@contextmanager
def _output(given: argparse.Namespace, corpus: Files) -> Iterator[Path | None]:
    """The path to write to, or None for standard output."""
    model = expanded(given.run)
    inputs = [*corpus.inputs(), *model.glob("model/*"), *model.glob("*.safetensors")]
    if given.output == "-":
        refuse_inputs([1], inputs)
        yield None
        return
    target = expanded(given.output)
    if target.suffix.lower() in TABLES - {".csv", ".parquet"} or target.is_dir():
        raise UserError(f"give -o a .csv or .parquet file, not {target}")
    with claim_file(target, inputs, given.overwrite) as draft:
        if not all(map(os.path.isfile, corpus.inputs()[-1:])) and not _holds_results(target):
            raise UserError(
                f"{target} holds no earlier predictions, and could be what is piped in; "
                "choose another file for -o"
            )
        yield draft


def _is_parquet(name: str) -> bool:
    return name.lower().endswith(".parquet")


def _holds_results(path: Path) -> bool:
    """Also if it is empty or missing, when there is nothing to lose."""
    if not path.exists():
        return True
    with path.open("rb") as file:
        return bool(re.match(rb"$|(\xef\xbb\xbf)?id,label,(node|predicted)\b", file.read(32)))


def _results(given: argparse.Namespace, corpus: Files) -> Iterator[dict[str, Any]]:
    from torchtext_som.pipeline.storage import load

    pipeline = load(given.run, device=given.device, allow=map(named_class, given.allow))
    corpus.prefer = pipeline.columns
    on_terminal, unknown, documents = given.output == "-" and sys.stdout.isatty(), 0, 0
    for batch in corpus.batches():
        represented = pipeline.vectorizer.represent(Packed(batch.text_array))
        unknown += len(batch) - int(pipeline.knows(represented).sum())
        documents += len(batch)
        table = {
            "id": batch.ids if on_terminal else batch.id_array,
            "label": batch.labels,
            **pipeline.table(represented),
        }
        yield {name: list(map(_shown, table[name])) for name in table} if on_terminal else table
    if unknown:
        corpus.notes.append(
            f"{unknown:,} of {documents:,} documents have no known term, "
            f"and {pipeline.unknown_result}"
        )


def _shown(cell: Any) -> Any:
    if isinstance(cell, tuple | list):
        return tuple(map(_shown, cell))
    return printable(cell) if isinstance(cell, str) else cell
