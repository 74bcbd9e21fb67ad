import pytest

from torchtext_som.runs.ranking import Configuration, Ranking


def ranked(score, *rows):
    """Each row is its value of the score, and the figures in which it departs from the usual."""
    usual = {"score": score, "documents": 9, "rows": 4, "cols": 4, "topics": 3, "folder": "run"}
    usual["measured_on"] = dict.fromkeys(("labels", "words", "space", "grid"), "same")
    runs = [usual | {score: value} | more for value, more in rows]
    ranking = Ranking(score, [Configuration({"row": i}, [run]) for i, run in enumerate(runs)])
    return [row.settings["row"] for row in ranking.best], " ".join(ranking.verdicts())


@pytest.mark.parametrize(
    ("score", "by_size", "by_topics"),
    [
        ("topographic_error", [], [0]),
        ("node_f_measure", [], [1]),
        ("node_entropy", [], [0]),
        ("entropy", [0], []),
        ("purity", [1], []),
        ("nmi", [1], [1]),
    ],
)
def test_a_score_that_size_alone_moves_ranks_only_equal_sizes(score, by_size, by_topics):
    assert ranked(score, (0.1, {}), (0.2, {"cols": 9}))[0] == by_size
    assert ranked(score, (0.1, {}), (0.2, {"topics": 9}))[0] == by_topics


def test_neighbours_kept_ties_within_its_margin_and_says_so():
    best, verdict = ranked("neighbours_kept", (0.48, {}), (0.5, {}), (0.479, {}))
    assert best == [1, 0] and "within 0.02" in verdict and "model.topics" in verdict
