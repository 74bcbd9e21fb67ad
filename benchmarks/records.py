"""Reading bibliographies, mail and fastText lines, beside each format's usual parser."""

import email
import mailbox
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bibtexparser
import rispy
from Bio import Medline

from benchmarks import data
from benchmarks.harness import Case
from torchtext_som.corpus import Files

RECORDS = 20_000


def _messages(path: Path) -> list[object]:
    box = mailbox.mbox(path, email.message_from_binary_file)
    return [(message["subject"], message.get_payload(decode=True).decode()) for message in box]


def _labelled_lines(path: Path) -> list[object]:
    return [line.split(" ", 1) for line in path.read_text().splitlines()]


# For each format: a record, and the peer's name and call.
_FORMATS = {
    "RIS": (
        "TY  - JOUR\nID  - {id}\nTI  - {title}\nAU  - Lee, A.\nAU  - Chan, B.\nPY  - 2020\n"
        "T2  - Notes\nAB  - {text}\nKW  - one\nKW  - two\nER  - \n\n",
        "rispy",
        rispy.load,
    ),
    "Web of Science": (
        "PT J\nAU Lee, A.\n   Chan, B.\nTI {title}\nSO Notes\nDE one; two\nAB {text}\nPY 2020\n"
        "UT {id}\nER\n\n",
        "rispy",
        partial(rispy.load, implementation=rispy.parser.WokParser),
    ),
    "MEDLINE": (
        "PMID- {id}\nDP  - 2020 Oct\nTI  - {title}\nAB  - {text}\nAU  - Lee A\nAU  - Chan B\n"
        "JT  - Notes\nOT  - one\nOT  - two\n\n",
        "Biopython",
        lambda path: list(Medline.parse(path.read_text().splitlines(keepends=True))),
    ),
    "BibTeX": (
        "@article{{k{id},\n  title = {{{title}}},\n  author = {{Lee, A. and M{{\\\"u}}ller, B.}},\n"
        "  year = 2020,\n  journal = {{Notes}},\n  abstract = {{{text}}}\n}}\n\n",
        "bibtexparser",
        lambda path: bibtexparser.parse_file(str(path)).entries,
    ),
    "mbox": (
        "From lee@example.org Mon Jan  6 10:00:00 2020\nFrom: Lee <lee@example.org>\n"
        "To: chan@example.org\nDate: Mon, 6 Jan 2020 10:00:00 +0000\nSubject: {title}\n"
        "Message-ID: <{id}@example.org>\nContent-Type: text/plain; charset=utf-8\n\n> {text}\n\n",
        "mailbox",
        _messages,
    ),
    "fastText": ("__label__a {title} {text}\n", "str.split", _labelled_lines),
}  # fmt: skip


def cases() -> Iterator[Case]:
    words = " ".join(data.documents("bbc").texts).split()
    drawn = [words[at * 37 : at * 37 + 160] for at in range(RECORDS)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export.txt")
        for name, (record, peer, parse) in _FORMATS.items():
            path.write_text(
                "".join(
                    record.format(id=number, title=" ".join(some[:10]), text=" ".join(some[10:]))
                    for number, some in enumerate(drawn, 1)
                )
            )
            yield Case(
                f"Reading {name}",
                f"{RECORDS:,} records of 160 words",
                lambda: Files(path).read().texts,
                {peer: partial(parse, path)},
                target=0.5,
                quality=lambda records: f"{len(records):,} read",
            )
