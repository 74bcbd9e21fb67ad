"""The text of HTML and XML. Nothing is fetched, and no declared entity is expanded."""

import html
import re
from html.parser import HTMLParser

_HIDDEN = {"script", "style", "template"}
# These may stand inside a word, so they separate nothing.
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "em", "font", "i", "ins"),
    *("kbd", "mark", "q", "s", "small", "span", "strong", "sub", "sup", "tt", "u", "var", "wbr"),
}
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_SUBSET = re.compile(r"<!DOCTYPE[^<>\[]*\[.*?(?:\]\s*>|\Z)", re.DOTALL)


def without_tags(source: str, xml: bool = False) -> str:
    source = _SUBSET.sub("", _CDATA.sub(lambda found: html.escape(found[1]), source))
    # No tag can start after the last ">", and the parser takes quadratic time to find that out.
    end = source.rfind(">") + 1
    source = source[:end] + source[end:].replace("<", "&lt;")
    parser = _Text(xml)
    # The parser raises on marked sections that it does not know, which Word writes.
    parser.feed(source.replace("<![", "<!"))
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.parts).splitlines())
    return "\n".join(filter(None, lines))


class _Text(HTMLParser):
    def __init__(self, xml: bool) -> None:
        super().__init__()
        self.xml = xml
        self.parts: list[str] = []
        self.hidden_by: str | None = None

    def set_cdata_mode(self, *args: object, **options: object) -> None:
        if not self.xml:  # in XML, <title> and <style> are elements like any other
            super().set_cdata_mode(*args, **options)  # type: ignore[arg-type]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _HIDDEN and not self.xml:
            self.hidden_by = self.hidden_by or tag
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == self.hidden_by:
            self.hidden_by = None
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self.hidden_by:
            self.parts.append(data)

    def _separate(self, tag: str) -> None:
        if self.xml or tag not in _INLINE:
            self.parts.append("\n")
