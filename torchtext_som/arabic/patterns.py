"""The patterns of Arabic stems, from grammar, with ف ع ل for the letters of the root.

Each weight is a rough estimate of the share of a root's words that have the pattern.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from torchtext_som.arabic.affixes import Kind, weights
from torchtext_som.arabic.keys import RADICALS

_PERSONS = {"ي": 1.0, "ت": 0.8, "ن": 0.1, "أ": 0.05}


class _Family(NamedTuple):
    roots: str  # a regular expression for the roots that take these patterns
    nouns: str
    past: str
    imperfect: str  # without the letter of the person


_FAMILIES = [
    _Family(  # sound roots, and the regular forms of all others
        "...",
        """0.3 فعل; 0.08 فعال فاعل فعيل مفعل; 0.04 فعول تفعيل أفعال افتعال مفاعل
        0.02 مفعول أفعل مفتعل تفعل; 0.01 تفاعل استفعال متفعل فعائل فواعل مستفعل فعلاء
        0.004 انفعال متفاعل فعلان مفاعيل مفعال فعلى; 0.002 منفعل تفاعيل أفاعل فاعول أفعلاء
        0.0005 فواعيل أفاعيل أفعول تفعال فعالى مفعيل فيعل فوعل فعاعيل أفعيل فيعال فعيعل
        0.0001 افعلال فعلوت فعلياء يفعول فيعول متمفعل""",
        "0.1 فعل; 0.03 أفعل; 0.015 افتعل فاعل تفعل; 0.005 تفاعل استفعل انفعل; 0.0003 فوعل",
        "0.05 فعل; 0.01 فتعل فاعل تفعل; 0.004 تفاعل ستفعل نفعل",
    ),
    _Family(  # hollow: قال, يقول, قائل
        ".[وي].",
        """0.06 فال; 0.04 فائل مفال فيال; 0.02 فيل أفال افتيال مفيل
        0.01 مستفيل استفال مفتال; 0.003 مفول مستفال منفال انفيال فيلان; 0.001 مفائل فيلول""",
        "0.1 فال; 0.03 أفال; 0.01 افتال استفال; 0.003 انفال فيل فل; 0.001 أفيل استفل أفل افتل",
        "0.02 فيل; 0.01 فال فتال ستفيل; 0.003 نفال فل; 0.001 ستفل ستفال فتل",
    ),
    _Family(  # defective: دعا, يرمي, قاض
        "..[وي]",
        """0.04 فعاء فعي فاعي; 0.02 أفعاء افتعاء فعا فعى مفعى تفعي مفعي
        0.01 فعايا مفاعي مفتعى مفتعي مفاعا فعو فعاي تفاعي أفعى أفعي فاع فع
        0.003 استفعاء مستفعى مستفعي متفعي مفعا فواعي فعوى فعيا أفاعي مفتعا متفاعي مفتع مفع
        0.001 انفعاء أفعياء فعيان مستفع متفع تفع مفاع فواع أفاع تفاع متفاع أفعا فعاوى""",
        """0.03 فعا فعى فع; 0.015 أفعى أفع فعي; 0.008 افتعى افتع تفعى تفع
        0.003 فاعى فاع استفعى استفع تفاعى تفاع أفعي أفعا افتعي افتعا; 0.001 انفعى انفع استفعا""",
        """0.02 فعي فعى; 0.006 فع فتعي فاعي تفعى
        0.002 ستفعي فتع تفع فاع تفاعى نفعي فعا تفعا; 0.0005 ستفع تفاع نفع""",
    ),
    _Family(  # doubled: مد, استمر. Some dictionaries list these roots with two letters.
        r".(.)\1?",
        "0.15 فع; 0.03 مفع فاع أفع; 0.01 مستفع مفتع; 0.003 مفاع فواع أفعاء منفع متفاع تفاع",
        "0.06 فع; 0.02 أفع; 0.01 استفع افتع; 0.003 انفع",
        "0.03 فع; 0.008 ستفع فتع; 0.002 نفع",
    ),
    _Family(  # assimilated: يصل, اتفاق
        "[وي]..",
        "0.03 اتعال متعل; 0.01 أيعال عل; 0.003 استيعال ميعال مياعيل",
        "0.015 اتعل",
        "0.04 عل; 0.01 تعل",
    ),
    _Family("و.ي", "0.003 اتعاء متعي أيعاء استيعاء", "0.002 اتعى اتع", "0.005 عي; 0.001 تعي"),
    _Family(  # a first hamza merges with the one before it: آثار, إيمان, اتخذ
        "ء..", "0.03 آعال; 0.01 آعل أيعال; 0.003 اتعال متعل", "0.01 آعل; 0.003 اتعل", "0.003 تعل"
    ),
    _Family(".ءي", "0.01 آفاء", "0.001 أفى", "0.03 فى; 0.005 في فا"),  # يرى, آراء
    # The ت of the eighth form takes after the letter before it: اصطدم, ازدهر, ادعى, اتبع.
    _Family("[صض]..", "0.03 افطعال مفطعل; 0.005 مفطع", "0.015 افطعل افطع", "0.01 فطعل فطع"),
    _Family("ز..", "0.03 افدعال مفدعل افديال", "0.015 افدعل افدال", "0.01 فدعل فدال"),
    _Family("[تدط]..", "0.03 افعال; 0.01 افعاء", "0.015 افعل; 0.005 افعى", "0.001 فعل"),
    _Family(
        "....",
        """0.4 فعلل; 0.1 فعلال فعالل فعلول فعليل مفعلل
        0.03 فعاليل تفعلل متفعلل; 0.005 افعلال افعللال فعللان""",
        "0.1 فعلل; 0.03 تفعلل; 0.005 افعلل",
        "0.05 فعلل; 0.02 تفعلل",
    ),
    _Family(".....", "0.5 فعللل; 0.05 فعللال فعلليل", "", ""),
]


class Pattern(NamedTuple):
    roots: re.Pattern[str]
    text: str
    kinds: tuple[Kind, ...]
    weight: float


def patterns() -> Iterator[Pattern]:
    for family in _FAMILIES:
        roots = re.compile(family.roots)
        for text, weight in weights(family.nouns).items():
            yield Pattern(roots, text, (Kind.NOUN, Kind.CONSTRUCT, Kind.ACCUSATIVE), weight)
        for text, weight in weights(family.past).items():
            yield Pattern(roots, text, (Kind.PAST,), weight)
        for text, weight in weights(family.imperfect).items():
            for person, share in _PERSONS.items():
                yield Pattern(roots, person + text, (Kind.IMPERFECT,), weight * share)


def dependence(pattern: str, root_length: int) -> float:
    """ℜ = 1 / (1 + n), for the n letters of a pattern before or between those of the root."""
    last = max(map(pattern.rfind, RADICALS))
    # A weak or doubled last letter may be missing; any other leaves a long vowel in its place.
    return 1 / (1 + max(last + 1 - root_length + ("ل" not in pattern), 0))
