"""Stop words by language, with no download."""

import os
from collections.abc import Iterable
from functools import cache

from torchtext_som.errors import UserError
from torchtext_som.support.decoding import read_text
from torchtext_som.support.rules import AUTO, NONE, PATH, Rule, one_of
from torchtext_som.terms.tokens import tokenize

StopWords = str | os.PathLike[str] | Iterable[str] | None

SNOWBALL_LANGUAGES = (
    *("english", "arabic", "danish", "dutch", "finnish", "french", "german", "hungarian"),
    *("italian", "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish"),
)
LANGUAGES = (
    *SNOWBALL_LANGUAGES,
    *("bulgarian", "catalan", "chinese", "czech", "greek", "gujarati", "hebrew", "hindi"),
    *("indonesian", "japanese", "korean", "malaysian", "persian", "polish", "slovak", "turkish"),
    *("ukrainian", "vietnamese", "other"),
)
LANGUAGE = one_of(*LANGUAGES)
WORD_LIST = Rule(
    "a list of words",
    lambda v: isinstance(v, list | tuple | set | frozenset) and all(isinstance(w, str) for w in v),
)
STOP_WORDS = AUTO | NONE | PATH | WORD_LIST

# Function words only. The stop-words package's English list also drops words that name topics,
# such as "computer", "research" and "uk". Negations stay, or "not good" would read as "good".
_ENGLISH = """
a about above across after afterwards again against all almost along already also although always am
among amongst an and another any anybody anyone anything anyway anywhere are aren around as at be
became because become becomes been before behind being below beside besides between beyond both but
by can could couldn did didn do does doesn doing don done down during each either else elsewhere
enough etc even ever every everybody everyone everything everywhere except few for from further had
hadn has hasn have haven having he hence her here hers herself him himself his how however i if in
indeed instead into is isn it its itself just least less ll many may maybe me meanwhile might mine
more moreover most mostly much must mustn my myself nevertheless nobody now nowhere of off often on
once one only onto or other others otherwise ought our ours ourselves out over own per perhaps quite
rather re said same say says several shall she should shouldn since so some somebody somehow someone
something sometimes somewhere still such than that the their theirs them themselves then there
thereby therefore these they this those though through throughout thus till to together too toward
towards under unless until up upon us ve very via was wasn we well were weren what whatever when
whenever where whereas wherever whether which while who whoever whom whose why will with within
would wouldn yes yet you your yours yourself yourselves
"""
_NEGATIONS = {
    "danish": "ikke ingen aldrig uden",
    "dutch": "niet geen nooit zonder",
    "finnish": "ei en et emme ette eivät ilman",
    "french": "ne pas non jamais sans rien aucun aucune",
    "german": "nicht nichts nie kein keine keinem keinen keiner keines ohne",
    "hungarian": "nem ne sem nincs soha nélkül",
    "italian": "non no mai senza niente nessun nessuno nessuna",
    "norwegian": "ikke ikkje ingen aldri uten",
    "portuguese": "não nem nunca sem nada nenhum nenhuma",
    "romanian": "nu nici niciodată fără nimic",
    "russian": "не нет ни никогда без ничего",
    "spanish": "no ni nunca sin nada ningún ninguna ninguno",
    "swedish": "inte ej ingen inget inga aldrig utan",
}


def stop_list(choice: StopWords, language: str) -> frozenset[str]:
    """Cleaned stop words: the language's for "auto", none for None, else a file's or a list's."""
    if choice is None:
        return frozenset()
    if choice == "auto":
        return _built_in(language)
    if isinstance(choice, str | os.PathLike):
        if choice in LANGUAGES:
            raise UserError(
                f"stop_words takes a file or a list; for that list, set language={choice}"
            )
        choice = [read_text(choice)]
    return frozenset(tokenize(choice).words)


@cache
def _built_in(language: str) -> frozenset[str]:
    if language == "other":
        return frozenset()
    if language == "english":
        return frozenset(_ENGLISH.split())
    if language == "arabic":
        from torchtext_som.arabic.stopwords import STOP_WORDS

        return STOP_WORDS
    import stop_words

    # A phrase such as "por ejemplo" must not make a stop word of each of its words.
    entries = [entry for entry in stop_words.get_stop_words(language) if " " not in entry]
    return frozenset(tokenize(entries).words).difference(_NEGATIONS.get(language, "").split())
