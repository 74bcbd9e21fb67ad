"""Mailboxes and single messages, through the standard library's `email`.

Both take bytes as they are in the file, since every part of a message names its own encoding.
"""

import email
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.message import Message
from email.policy import default
from email.utils import parsedate_to_datetime
from itertools import chain

from torchtext_som.corpus import limits
from torchtext_som.corpus.formats.tags import without_tags
from torchtext_som.corpus.reading import Chunk, Reading, Record, as_chunk
from torchtext_som.errors import UserError
from torchtext_som.support.decoding import is_encoding, utf8_blocks

# With the header after it, so that a line of a body that starts with "From" does not count.
_SEPARATOR = rb"From [^\r\n]*\d\d:\d\d[^\r\n]*\r?\n(?=[\w-]+:)"
SIGN = re.compile(rb"(\xef\xbb\xbf)?\s*" + _SEPARATOR)
_NEXT_MESSAGE = re.compile(rb"\n" + _SEPARATOR)
_HEADERS = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2,}\r?(?:\n|\Z)")
_KEPT = ("subject", "from", "to", "cc", "date", "message-id", "x-gmail-labels")
# Mail programs name these, but write the larger code page that extends them.
_SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "euc-kr": "cp949"}


def is_message(data: bytes) -> bool:
    """Whether it starts with headers that give a sender, and a subject or a date."""
    found = _HEADERS.match(data)
    names = set(re.findall(rb"(?m)^([\w-]+):", found[0].lower())) if found else set()
    return b"from" in names and bool(names & {b"subject", b"date"})


def read_mailbox(blocks: Iterable[bytes], name: str, reading: Reading) -> Iterator[Chunk]:
    rest = b""
    for block in chain(blocks, [None]):
        messages = _NEXT_MESSAGE.split(rest + (block or b""))
        if block is not None:
            rest = messages.pop()
            limits.check_document(len(rest), f"a message of {name}")
        unquoted = (data.replace(b"\n>From ", b"\nFrom ") for data in messages)
        yield as_chunk([read_message(data, name, reading) for data in unquoted])


def read_message(data: bytes, name: str, reading: Reading) -> Record:
    start = SIGN.match(data)
    message = email.message_from_bytes(data[start.end() if start else 0 :])
    record = {"subject": "", "from": ""}
    for key, value in message.raw_items():
        if key.lower() in _KEPT:
            encoded = "=?" in value or not value.isascii()  # the full parser is ten times slower
            text = default.header_fetch_parse("subject", value) if encoded else value
            record[key.lower().replace("-", "_")] = " ".join(text.split())
    with suppress(KeyError, ValueError, OverflowError):
        record["date"] = parsedate_to_datetime(record["date"]).isoformat(" ")
    return record | {"body": "\n".join(_texts(message, name, reading)).strip()}


def _texts(part: Message, name: str, reading: Reading) -> Iterator[str]:
    """What a reader sees: no attachments, and of alternatives the first that says anything."""
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment":
        return
    if part.is_multipart():
        texts = ("\n".join(_texts(inner, name, reading)) for inner in part.get_payload())  # type: ignore[arg-type]
        filled = filter(str.strip, texts)
        yield from [next(filled, "")] if kind == "multipart/alternative" else filled
    elif kind in ("text/plain", "text/html"):
        text = _decoded(part.get_payload(decode=True), part.get_content_charset(""), name, reading)  # type: ignore[arg-type]
        yield without_tags(text) if kind == "text/html" else text.replace("\r\n", "\n")


def _decoded(data: bytes, charset: str, name: str, reading: Reading) -> str:
    if charset != "us-ascii" and is_encoding(charset):
        return data.decode(_SUPERSETS.get(charset, charset), "replace")
    try:
        return b"".join(utf8_blocks([data], name, reading.encoding)).decode()
    except UserError:
        reading.tally("Messages with bytes that are not text", name)
        return data.decode(errors="replace")
