from collections import Counter
from functools import cache

import pytest

from tests.terms.reference import rows
from torchtext_som import wordnet
from torchtext_som.errors import UserError
from torchtext_som.terms import WordNetConcepts, Words


def concepts(text, **options):
    return rows(WordNetConcepts(**options)([text]))[0]


@pytest.mark.parametrize(
    ("merge", "words"),
    [
        ("concept_only", {}),
        ("replace", {"xyzzy": 1}),
        ("add", {"xyzzy": 1, "cars": 1, "automobile": 1}),
    ],
)
def test_merge_strategies(merge, words):
    assert concepts("The cars, an automobile, xyzzy", merge=merge) == {"car.n.01": 2} | words


def test_inflections():
    assert concepts("geese ate churches") == {"goose.n.01": 1, "ate.n.01": 1, "church.n.01": 1}


def test_all_senses():
    assert concepts("automobile", senses="all") == {"car.n.01": 1, "automobile.v.01": 1}


def test_context_joins_the_papers_government_and_politics():
    assert len(concepts("government politics")) == 2
    assert concepts("government politics", senses="context") == {"politics.n.02": 2}


def test_without_context_the_first_sense_wins():
    assert concepts("bank bank", senses="context") == concepts("bank bank") == {"bank.n.01": 2}


def test_hypernyms():
    assert concepts("car truck", hypernyms=1) == {
        "car.n.01": 1,
        "truck.n.01": 1,
        "motor_vehicle.n.01": 2,
    }
    assert "national_capital.n.01" in concepts("Paris", hypernyms=1)
    # A dog is an animal by two routes, and still one animal.
    assert concepts("dog", hypernyms=20)["entity.n.01"] == 1


@pytest.mark.parametrize("senses", ["first", "all", "context"])
def test_a_row_does_not_depend_on_its_batch(small_chunks, senses):
    texts = ["bank slope river", "", "xyzzy", "bank deposit money", "politics", "government é 中"]
    terms = WordNetConcepts(senses=senses, merge="replace", hypernyms=2)
    assert rows(terms(texts)) == [rows(terms([text]))[0] for text in texts]
    assert len(terms([])) == 0


def test_a_long_word_does_not_match_by_its_start():
    longest = "dichlorodiphenyltrichloroethanes"
    assert wordnet.senses([longest, longest + "x", "zzzzzz", ""]).getnnz(1).tolist() == [1, 0, 0, 0]


def test_only_english():
    with pytest.raises(
        UserError, match="language must be auto or english, the only language in WordNet"
    ):
        WordNetConcepts(language="german")(["Haus"])


def parents(synset):
    return synset.hypernyms() + synset.instance_hypernyms()


def test_hypernyms_equal_nltks(synsets, news):
    texts, expected = news[:20], []
    for words in rows(Words()(texts)):
        expected.append(Counter())
        for word, count in words.items():
            level = synsets(word)[:1]
            for _ in range(2):
                level = {*level, *(parent for synset in level for parent in parents(synset))}
            expected[-1].update({synset.name(): count for synset in level})
    assert rows(WordNetConcepts(hypernyms=2)(texts)) == expected


def test_context_equals_a_plain_loop_over_nltk(synsets, news):
    @cache
    def near(word):
        groups = ([s, *parents(s), *s.hyponyms(), *s.instance_hyponyms()] for s in synsets(word))
        return {synset for group in groups for synset in group}

    texts, expected = news[:8], []
    for words in rows(Words()(texts)):
        support = Counter()
        for word, count in words.items():
            support.update(dict.fromkeys(near(word), count))
        expected.append(Counter())
        for word in filter(synsets, words):
            expected[-1][max(synsets(word), key=support.get).name()] += words[word]
    assert rows(WordNetConcepts(senses="context")(texts)) == expected
    assert rows(WordNetConcepts()(texts)) != expected
