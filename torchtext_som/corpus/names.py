"""The names that columns usually have."""

import re
import unicodedata
from collections.abc import Iterable

from torchtext_som.support.cleaning import clean


def folded(name: str) -> str:
    """`name` without the differences of case, spacing and Unicode form that people overlook."""
    return " ".join(re.split(r"[\s_]+", clean(unicodedata.normalize("NFKC", name)))).strip()


_USUAL = {
    "text": """text texts body content contents document documents review reviews comment comments
        message messages sentence sentences tweet tweets abstract description article feedback
        response answer question utterance post texte texto testo tekst inhalt نص النص المحتوى
        محتوى المقال الخبر التعليق التغريدة الجملة""",
    "label": """label labels class classes category categories topic topics target sentiment tag
        tags intent genre kategorie klasse catégorie categoría categoria etiqueta التصنيف تصنيف
        الفئة فئة الصنف الموضوع القسم""",
    "id": "id docid uid uuid guid identifier eid ut pmid doi المعرف",
    "split": "split set subset partition",
}
USUAL = {role: frozenset(folded(names).split()) for role, names in _USUAL.items()}
ALL_USUAL = frozenset().union(*USUAL.values())
_PAPER = (("title", "article title", "document title", "ti"), ("abstract", "abstract note", "ab"))
# A paper's year or a message's sender recurs as labels do, but is seldom what is to be learned.
RECORD_FIELDS = ("split", "type", "year", "source", "language", "authors", "from", "to", "date")
TITLES = (*_PAPER[0], "subject", "headline")


def is_usual(name: str, role: str) -> bool:
    """Whether `name` is usual for `role`, or ends in such a word, as Review Text and docId do."""
    words = re.split(r"[ .-]", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))
    return len(words) <= 3 and words[-1] in USUAL[role]


def record_text(names: Iterable[str]) -> list[str]:
    """The columns that are the text of a paper or of a message, if these are such a table's."""
    found = {folded(name): name for name in names}
    title, abstract = (next((found[n] for n in usual if n in found), None) for usual in _PAPER)
    if title and abstract and "text" not in found:
        return [title, abstract]
    is_mail = found.keys() >= {"from", "subject", "body"} and "text" not in found
    return [found["subject"], found["body"]] if is_mail else []
