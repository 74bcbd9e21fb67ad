"""The SGML of Reuters-21578. XML parsers refuse it, for references such as `&#2;`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from torchtext_som.errors import UserError

_ATTRIBUTE = re.compile(r'\b([A-Z]{1,20})="([^"]*)"')
_TOPIC = re.compile(r"<D>([^<]*)</D>")
_TAG = re.compile(r"<[^<>]*>")
_REFERENCE = re.compile(r"&(lt|gt|amp|#[0-9]{1,3});")
_NAMED = {"lt": "<", "gt": ">", "amp": "&"}


class Story(NamedTuple):
    id: str
    text: str
    topics: tuple[str, ...]
    split: str  # in the ModApte split: "train", "test" or "" for unused


def stories(sgml: str, name: str) -> Iterator[Story]:
    for number, story in enumerate(sgml.split("<REUTERS ")[1:], 1):
        attributes = dict(_ATTRIBUTE.findall(story.partition(">")[0]))
        if "</REUTERS>" not in story or "NEWID" not in attributes:
            raise UserError(f"{name} is damaged at story {number}: get a fresh copy")
        split = attributes.get("LEWISSPLIT", "").lower()
        used = attributes.get("TOPICS") == "YES" and split in ("train", "test")
        topics = tuple(_TOPIC.findall(_element(story, "TOPICS")))
        yield Story(attributes["NEWID"], _text(story), topics, split if used else "")


def _element(sgml: str, tag: str) -> str:
    return sgml.partition(f"<{tag}")[2].partition(">")[2].partition(f"</{tag}>")[0]


def _text(story: str) -> str:
    """Title and body. Stories of type UNPROC have neither, only bare text."""
    text = _element(story, "TEXT")
    parts = [part for tag in ("TITLE", "BODY") if (part := _element(text, tag))]
    return _REFERENCE.sub(_character, "\n".join(parts) or _TAG.sub(" ", text)).strip()


def _character(reference: re.Match[str]) -> str:
    name = reference[1]
    character = _NAMED.get(name) or chr(int(name[1:]))
    return character if character.isprintable() else " "  # teleprinter control codes
