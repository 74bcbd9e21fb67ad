"""How often chardet decodes real text in a legacy code page, with our encodings and with all.

The text is the translated messages of the programs installed on a Linux machine, and English with a
few signs such as £, which is what most often misleads.
"""

import gettext
import random
from collections import Counter
from contextlib import suppress
from pathlib import Path

import chardet

from benchmarks import data
from torchtext_som.support.decoding import ENCODINGS

LANGUAGES = {
    "cp1252": "de fr es pt it sv da fi nl ca", "cp1250": "pl cs hu hr sk ro", "iso8859-2": "pl cs",
    "cp1254": "tr", "cp1257": "lt lv", "cp1251": "ru uk bg", "koi8-r": "ru", "koi8-u": "uk",
    "cp866": "ru", "cp1253": "el", "cp1255": "he", "cp1256": "ar", "cp874": "th", "cp932": "ja",
    "euc-jp": "ja", "cp949": "ko", "gb18030": "zh_CN", "big5": "zh_TW",
}  # fmt: skip
SIZES, DRAWS = (3, 30, 200), 6  # lines in a file, and files of each size


def messages(language: str) -> list[str]:
    found = []
    for path in sorted(Path("/usr/share/locale", language).glob("LC_MESSAGES/*.mo")):
        with path.open("rb") as file, suppress(UnicodeError, IndexError):  # a few are malformed
            found += [v for k, v in gettext.GNUTranslations(file)._catalog.items() if k]
    return [text for text in found if len(text) > 50 and not {*"%\n"} & {*text}]


def main() -> None:
    sources = [(page, messages(name)) for page in LANGUAGES for name in LANGUAGES[page].split()]
    for name in ("bbc", "stackexchange20", "gnad_german"):
        sources.append(("cp1252", [text[:600] for text in data.documents(name).texts]))
    sms = data.folder() / "wild" / "spam.csv"
    sources.append(("cp1252", sms.read_text("cp1252").splitlines()))
    draw, counts = random.Random(0), Counter()
    for page, texts in sources:
        for size in SIZES * DRAWS * (len(texts) >= max(SIZES) // 3):
            if (file := "\n".join(draw.choices(texts, k=size)).encode(page, "ignore")).isascii():
                continue
            group = "cp1252" if page == "cp1252" else "other"
            counts[group, "files"] += 1
            for name, allowed in {"ours": ENCODINGS, "all": None}.items():
                found = chardet.detect(file, include_encodings=allowed, compat_names=False)
                text = file.decode(found["encoding"] or "ascii", "replace")
                counts[group, name] += text == file.decode(page)
    for (group, name), count in counts.items():
        print(group, name, count)


main()
