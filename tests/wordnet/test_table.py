from torchtext_som import wordnet
from torchtext_som.terms import tokenize


def test_senses_equal_nltks(synsets, news):
    words = tokenize([*news, "axes oxen wolves better worst leaves lying firemen data"]).words
    found = [wordnet.names(row.indices) for row in wordnet.senses(words)]
    assert found == [[synset.name() for synset in synsets(word)] for word in words]
