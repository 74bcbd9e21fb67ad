"""Mailboxes and single messages, through the standard library's `email`.

Both take bytes as they are in the file, since every part of a message names its own encoding.
"""

import email
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime
from itertools import chain

from torchtext_som.corpus import limits
from torchtext_som.corpus.formats.tags import without_tags
from torchtext_som.corpus.reading import Chunk, Reading, Record, as_chunk
from torchtext_som.errors import UserError
from torchtext_som.support.decoding import is_encoding, utf8_blocks

# With a message's header after it, so that a line of a body that starts with "From" does not count.
_SEPARATOR = (
    rb"From .*+\n(?:>From .*+\n)?"
    rb"(?=(?:[!-9;-~]++:.*+\n(?:[ \t].*+\n)*+){0,50}?(?i:from|date|subject|message-id|received):)"
)
_BOM = rb"(?:\xef\xbb\xbf)?\s*+"
SIGN = re.compile(_BOM + _SEPARATOR)
_PREAMBLE = re.compile(_BOM + b"(?:" + _SEPARATOR + b")?")
_NEXT_MESSAGE = re.compile(rb"\n" + _SEPARATOR)
_HEADERS = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*){2,}\r?(?:\n|\Z)")
_KEPT = ("subject", "from", "to", "cc", "date", "message-id", "x-gmail-labels")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bqBQ]\?[^?]*\?=(?:\s+(?==\?))?)+")
# Mail programs name these, but write the larger code page that extends them, or one that Python
# knows by another name.
_CHARSETS = {
    "iso-8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950",
    "euc-kr": "cp949", "ks_c_5601-1987": "cp949", "shift_jis": "cp932", "shift-jis": "cp932",
    "windows-874": "cp874", "iso-8859-8-i": "iso8859-8",
}  # fmt: skip


def is_mailbox(data: bytes) -> bool:
    """Whether it holds several messages."""
    return bool((first := SIGN.match(data)) and _NEXT_MESSAGE.search(data, first.end()))


def is_message(data: bytes) -> bool:
    """Whether it starts with headers that give a sender, and a subject or a date."""
    found = _HEADERS.match(_bare(data))
    names = set(re.findall(rb"(?m)^([\w-]+):", found[0].lower())) if found else set()
    return b"from" in names and bool(names & {b"subject", b"date"})


def _bare(data: bytes) -> bytes:
    return _PREAMBLE.sub(b"", data, count=1)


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
    message = email.message_from_bytes(_bare(data))
    record = {"subject": "", "from": ""}
    for key, value in message.raw_items():
        if key.lower() in _KEPT:
            text = _header(value, message, name, reading)
            record[key.lower().replace("-", "_")] = " ".join(text.split())
    with suppress(KeyError, ValueError, OverflowError):
        record["date"] = parsedate_to_datetime(record["date"]).isoformat(" ")
    return record | {"body": "\n".join(_texts(message, name, reading)).strip()}


def _header(value: str, message: Message, name: str, reading: Reading) -> str:
    """The standard parser would lose raw bytes, and the charsets that Python does not know."""

    def spelled(words: re.Match[str]) -> str:
        try:
            pieces = decode_header(words[0])
            return "".join(_decoded(data, charset or "", name, reading) for data, charset in pieces)
        except (HeaderParseError, TypeError):
            return words[0]

    if not value.isascii():
        raw = value.encode("ascii", "surrogateescape")
        try:
            value = raw.decode()
        except UnicodeError:
            value = _decoded(raw, next(filter(None, message.get_charsets()), ""), name, reading)
    return _ENCODED_WORDS.sub(spelled, value)


def _texts(part: Message, name: str, reading: Reading, nested: bool = False) -> Iterator[str]:
    """What a reader sees: no attachments, and of alternatives the first that says anything."""
    kind = part.get_content_type()
    if part.get_content_disposition() == "attachment" or (nested and part.get_filename()):
        return
    if part.is_multipart():
        texts = ("\n".join(_texts(inner, name, reading, True)) for inner in part.get_payload())  # type: ignore[arg-type]
        filled = filter(str.strip, texts)
        yield from [next(filled, "")] if kind == "multipart/alternative" else filled
    elif kind.startswith(("text/plain", "text/html", "multipart/")):  # the last lacks its boundary
        text = _decoded(part.get_payload(decode=True), part.get_content_charset(""), name, reading)  # type: ignore[arg-type]
        yield without_tags(text) if kind == "text/html" else text.replace("\r\n", "\n")


def _decoded(data: bytes, charset: str, name: str, reading: Reading) -> str:
    charset = _CHARSETS.get(charset, charset)
    declared = charset not in ("us-ascii", "idna") and is_encoding(charset)
    with suppress(UnicodeError, UserError):
        if declared:
            return data.decode(charset)
        return b"".join(utf8_blocks([data], name, reading.encoding)).decode()
    reading.tally("Messages with bytes that are not text", name)
    return data.decode(charset if declared else "utf-8", "replace")
