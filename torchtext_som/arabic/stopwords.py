"""Arabic function words, with their clitics and their common spellings."""

import re
from itertools import product

_PRONOUNS = ["ه", "ها", "هما", "هم", "هن", "ك", "كما", "كم", "كن", "ي", "نا"]

# Particles, pronouns and auxiliary verbs that take nothing but a conjunction.
_BARE = """
إلى على حتى منذ مذ لدى سوى خلا حاشا ثم أو أم أما إما بل لا لم لن لما ما قد لقد سوف هل ألا إلا إذ
إذا إذن لو لولا كي لكي كيلا لئلا لئن كلا نعم بلى بلا يا أيها أيتها إنما كأنما ربما كما مما عما فيما
بينما حينما عندما كلما حيثما أينما كيفما مهما طالما مثلما بعدما حسبما ريثما سيما لاسيما ممن عمن
أنا نحن أنت أنتما أنتم أنتن هو هي هما هم هن هنا هناك هنالك ثمة هكذا كذا كذلك ماذا لماذا متى أين
كيف كم أيضا فقط جدا معا الآن آنذاك حينئذ عندئذ بالتالي منا عنا أنني إنني لكنني لدي
كان كانت كانا كانتا كانوا كنت كنا كنتم يكون تكون أكون نكون يكونوا يكونون يكن تكن سيكون ستكون
ليكون لتكون ليس ليست ليسا ليسوا لست لسنا صار صارت أصبح أصبحت مازال مازالت زال زالت يزال تزال
تم تمت يتم سيتم
"""
# Words that also follow the prepositions ب and ل.
_GOVERNED = """
هذا هذه هذان هذين هاتان هاتين هؤلاء ذلك تلك ذاك أولئك الذي التي اللذان اللذين اللتان اللتين الذين
اللاتي اللواتي ما من أي أية أن كل بعض غير جميع ذو ذي ذا ذات ذوي عدة أحد إحدى مثل دون حيث كلتا
"""
# Words that take an attached pronoun. A final ى, and the ل and ب that never stand alone, are
# spelled here as they are before one.
_HOSTS = """
من عن في مع عند بين بعد قبل فوق تحت أمام خلف وراء حول دون ضد نحو خلال عبر ضمن تجاه أثناء حين
إن أن لأن بأن لكن كأن لعل ليت كل بعض غير جميع مثل نفس أنفس
"""
_BOUND_HOSTS = "ل ب إلي علي لدي إيا"
# Spellings used in Egypt, where a final ى and ي stand for each other.
_VARIANTS = "فى التى الذى هى أى إلي حتي"
# What the rules spell that is more often a content word, such as فهم (understanding).
_HOMOGRAPHS = """
فهم فهما وهن فلك فلكي ولي فلي فكي فكه وكلي وكله وكيلا وليت وليته ولدي بذي وبل فتحت وعدة وجدا
نفسي قبلي تحتي خلفي أمامي امامي ضمني عبري نحوي كلي فوقي بيني واحد ولاية فلان فلاني فاني باني
"""


def _stop_words() -> frozenset[str]:
    governed, homographs = _GOVERNED.split(), set(_HOMOGRAPHS.split())
    words = {*_BARE.split(), *_HOSTS.split(), *_VARIANTS.split(), *governed}
    words |= {"ب" + word for word in governed}
    words |= {re.sub("^لالل?", "لل", "ل" + word) for word in governed}  # the article loses its alef
    words |= set(map("".join, product((_HOSTS + _BOUND_HOSTS).split(), _PRONOUNS)))
    words = set(map("".join, product(["", "و", "ف"], words - homographs)))
    without_hamza = str.maketrans("أإآ", "ااا")
    words |= {word.translate(without_hamza) for word in words}
    return frozenset(words - homographs | set("وفبلك"))


STOP_WORDS = _stop_words()
