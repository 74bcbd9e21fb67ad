import json
import os
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score, normalized_mutual_info_score

from tests.outputs import TRAIN, column, metrics, rows
from tests.samples import themed_texts, write_corpus
from torchtext_som import load, map_texts


def write(documents):
    Path("docs.jsonl").write_text("\n".join(map(json.dumps, documents)))


def test_the_default_run_maps_docstrings(command):
    printed = command("train")
    (folder,) = Path("outputs").iterdir()
    assert metrics(folder)["nmi"] > 0.6 and "keywords" in printed.out
    names = {path.name for path in folder.iterdir()}
    assert names >= {"assignments.csv", "topics.csv", "map.html", "map.svg", "model", "config.yaml"}


def test_a_maps_files_agree_with_each_other(train):
    train("model.rows=4", "model.cols=5", "model.epochs=6", "model.topics=3")
    table, found = rows("run/assignments.csv"), metrics()
    assert list(table[0]) == ["id", "label", "node", "row", "col", "topic", "distance"]
    assert [row["id"] for row in table] == [f"d{i}" for i in range(90)]
    assert all(int(row["node"]) == 5 * int(row["row"]) + int(row["col"]) for row in table)
    labels, nodes, topics = ([row[key] for row in table] for key in ("label", "node", "topic"))
    assert len(set(zip(nodes, topics, strict=True))) == len(set(nodes)) == found["clusters_used"]
    assert found["nmi"] == pytest.approx(normalized_mutual_info_score(labels, topics)) == 1
    assert found["node_nmi"] == pytest.approx(normalized_mutual_info_score(labels, nodes))
    error = np.mean([float(row["distance"]) for row in table])
    assert found["quantization_error"] == pytest.approx(error, rel=1e-5)


def test_labels_do_not_reach_a_map(train):
    train()
    train("corpus.label=null", "hydra.run.dir=blind")
    assert column("run/assignments.csv", "node") == column("blind/assignments.csv", "node")
    assert "nmi" not in metrics("blind")


def test_map_texts_equals_the_command(train):
    train()
    result = map_texts(themed_texts()[0], device="cpu")
    assert list(map(str, result.nodes)) == column("run/assignments.csv", "node")
    assert result.keywords == metrics()["topic_keywords"]
    assert result._repr_html_().startswith("<iframe")


def test_an_empty_document_keeps_its_row(train):
    write({"text": text} for text in [*themed_texts(2)[0], "", *themed_texts(3, seed=1)[0]])
    train()
    placed = [row["node"] != "-1" for row in rows("run/assignments.csv")]
    assert placed == [True, True, False, True, True, True]


@pytest.mark.parametrize("texts", [["one lonely document"], ["same old words"] * 5])
def test_tiny_corpora_give_a_result(train, texts):
    write({"text": text} for text in texts)
    train()
    assert "NaN" not in Path("run/metrics.json").read_text()


@pytest.mark.parametrize("model", ["svm", "nb", "som_classifier"])
def test_a_classifiers_scores_are_those_of_its_predictions(train, model):
    texts, labels = themed_texts()
    labels[:9] = labels[1:10]  # wrong, so that the scores are not all 1
    write({"text": text, "label": label} for text, label in zip(texts, labels, strict=True))
    train(f"model={model}", "evaluation.test_share=0.5")
    true, predicted = (column("run/predictions.csv", name) for name in ("label", "predicted"))
    assert len(true) == 45
    assert 0.7 < metrics()["macro_f1"] == pytest.approx(f1_score(true, predicted, average="macro"))


def test_test_documents_reach_no_fitting(train):
    texts, labels = themed_texts(30)
    known = [{"text": t, "label": c, "split": "train"} for t, c in zip(texts, labels, strict=True)]
    tested = [
        known[0] | {"split": "test"},
        {"text": "secret oil", "label": "fuel", "split": "test"},
    ]
    write([*known, *tested, {"text": "unlabelled wheat"}])
    printed = train("model=svm", "reduction=lsa")
    assert not {"secret", "unlabelled"} & set(load("run").vectorizer.terms_)
    assert metrics()["test_documents_in_training"] == 1 and "without a label" in printed.out


def test_cross_validation_scores_every_document_once(train):
    train("model=nb", "evaluation.folds=3", "evaluation.repeats=2")
    assert column("run/predictions.csv", "id") == [f"d{i}" for i in range(90)]
    assert metrics()["folds"] == 6 and metrics()["training_documents"] == 90
    assert "macro_f1_std" in metrics()


@pytest.mark.parametrize("protocol", ["evaluation.folds=5", "evaluation.test_share=0.4"])
def test_copies_do_not_flatter_a_classifier(train, protocol):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("bcdfghklmnprst"), 6)) for _ in range(3000)]
    stories = [" ".join(random.choice(words, 20)) for _ in range(150)]
    write(
        {"text": copy, "label": label}
        for story, label in zip(stories, random.choice(list("abc"), 150), strict=True)
        for copy in (story, story.upper(), f"  {story.replace(' ', ',  ')}!")
    )
    assert "300 duplicates" in train("model=svm", protocol).out
    assert metrics()["accuracy"] < 0.5 and metrics()["test_documents_in_training"] == 0
    train("model=svm", protocol, "evaluation.group_copies=false", "overwrite=true")
    assert metrics()["accuracy"] > 0.8 and metrics()["test_documents_in_training"] > 100


def test_a_page_without_text_shows_no_copied_message_and_no_file_name(train):
    Path("leaver_notes").mkdir()
    private = ["Zebedee has shingles", "ZEBEDEE has shingles!"] * 3
    for i, text in enumerate([*themed_texts(30)[0], *private]):
        Path(f"leaver_notes/quentin{i}.txt").write_text(text)
    train("corpus.path=leaver_notes", "report.text=false")
    shared = Path("run/map.html").read_text() + Path("run/map.svg").read_text()
    assert "wheat" in shared
    assert not [word for word in ("zebedee", "shingles", "leaver", "quentin") if word in shared]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"TORCHTEXT_SOM_CACHE_GB": ""}, "TORCHTEXT_SOM_CACHE_GB must be a number"),
        ({"TORCHTEXT_SOM_CACHE_GB": "abc"}, "not 'abc'"),
        ({"RANK": "0", "WORLD_SIZE": "2"}, "LOCAL_RANK must be"),
        ({"RANK": "0", "WORLD_SIZE": "2", "LOCAL_RANK": "0"}, "MASTER_ADDR is not"),
        ({"RANK": "0", "WORLD_SIZE": "two"}, "WORLD_SIZE must be"),
    ],
)
def test_a_bad_environment_ends_in_one_line(train, monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    (line,) = train(status=1).err.splitlines()
    assert message in line


def test_a_failed_allocation_ends_in_one_line(train, monkeypatch):
    monkeypatch.setattr("torchtext_som.LSA.fit", lambda *_: torch.empty(2**55))
    (line,) = train(status=1).err.splitlines()
    assert line.startswith("error: out of memory")


@pytest.mark.parametrize("variable", ["HYDRA_FULL_ERROR", "TORCHTEXT_SOM_TRACEBACK"])
def test_either_variable_gives_the_traceback(variable):
    run = [sys.executable, TRAIN, "+hydra.callbacks.mine._target_=nowhere.Missing"]
    plain = {name: value for name, value in os.environ.items() if name != "HYDRA_FULL_ERROR"}
    short, full = (
        subprocess.run(run, capture_output=True, text=True, env=plain | more).stderr
        for more in ({}, {variable: "1"})
    )
    assert len(short.splitlines()) == 1 and "Traceback" in full


def test_several_labels_a_document(train):
    texts, labels = themed_texts(120)
    pairs = [{"text": f"{texts[i]} {texts[i + 1]}", "label": labels[i : i + 2]} for i in range(59)]
    write(pairs + [{"text": texts[i], "label": labels[i]} for i in range(60, 120)])
    train("model=svm")
    assert metrics()["micro_f1"] > 0.95
    assert any("|" in cell for cell in column("run/predictions.csv", "predicted"))


CHOICES = [
    f"{group}={file.name.removesuffix('.yaml')}"
    for group in ("representation", "weighting", "reduction", "metric", "model", "variant")
    for file in sorted((files("torchtext_som.conf") / group).iterdir(), key=str)
    if not file.name.startswith(("_", "embeddings"))
]


@pytest.mark.parametrize("choice", CHOICES)
def test_every_choice_trains_and_its_saved_run_repeats_the_result(train, command, choice):
    if "arabic" in choice or choice == "variant=ftfidf":
        shutil.copy(files("torchtext_som") / "arabic" / "sample.jsonl", "docs.jsonl")
    train(choice)
    command("predict", "run", "docs.jsonl", "-o", "again.csv")
    again = {row["id"]: row for row in rows("again.csv")}
    for row in rows(next(Path("run").glob("[ap]*s.csv"))):
        assert float(again[row["id"]].pop("distance", 0) or 0) == pytest.approx(
            float(row.pop("distance", 0) or 0), abs=1e-5
        )
        assert again[row["id"]] == row


@pytest.mark.parametrize(
    "name",
    ["أخبار.csv", "2024_01", "data (1).csv", "a,b.csv", "it's ${x}.csv", "~/docs.csv", "a=b\\.csv"],
)
def test_paths_and_columns_are_read_as_typed(train, name, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    path = Path(name).expanduser()
    if not path.suffix:
        path.mkdir()
        path /= "part.csv"
    lines = [f"{text},{text},{label}" for text, label in zip(*themed_texts(12), strict=True)]
    path.write_text("\n".join(["other,النص,1e3", *lines]), encoding="utf-8")
    train(f"corpus.path={name}", "corpus.text=النص", "corpus.label=1e3", "hydra.run.dir=نتائج (1)")
    assert metrics("نتائج (1)")["scored_documents"] == 12


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model.rws=3", "did you mean model.rows?"),
        ("epochs=3", "did you mean model.epochs?"),
        ("+model.rws=3", "unknown option model.rws"),
        ("+model.metric=manhattan", "unknown option model.metric"),
        ("+vocabulary.weighting=tfc", "unknown option vocabulary.weighting"),
        ("model.C=3", "applies only with model=svm"),
        ("metric=l3", "choose from cosine, euclidean"),
        ("model.epochs=0", "model.epochs must be a whole number"),
        ("model.rows=500", "above the limit"),
        ("model=svm model.C=-1", "model.C must be"),
        ("representation=char_ngrams representation.n=0", "representation.n must be"),
        ("vocabulary.min_df=1000", "lower min_df"),
        ("language=klingon", "language must be auto or one of"),
        ("device=tpu", "device must be"),
        ("seed=1,2", "add -m"),
        ("~seed", "seed"),
        ("representation.stop_words=german", "set language=german"),
        ("seed", "KEY=VALUE"),
        ("model=nb reduction=lsa", "non-negative"),
        ("model=svm corpus.label=null", "needs labels"),
        ("corpus.path=missing.csv", "missing.csv"),
        ("corpus.text=body", "body"),
        ("hydra.run.dir=docs.jsonl", "docs.jsonl"),
    ],
)
def test_a_mistake_ends_in_one_line(train, arguments, message):
    (line,) = train(*arguments.split(), status=1).err.splitlines()
    assert line.startswith("error: ") and message in line
    assert not Path("run/metrics.json").exists()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_cuda_without_a_gpu(train):
    assert "set device=cpu" in train("device=cuda", status=1).err
    assert not Path("run").exists()


@pytest.mark.parametrize("documents", [[], [{"text": " "}], [{"text": "the of"}]])
def test_an_empty_corpus(train, documents):
    write(documents)
    assert len(train(status=1).err.splitlines()) == 1


@pytest.mark.parametrize("arguments", ["--help", "model.rws=3", "model.epochs=0", "--cfg job"])
def test_help_and_mistakes_do_not_import_torch(arguments):
    run = [sys.executable, "-X", "importtime", TRAIN, *arguments.split()]
    log = subprocess.run(run, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "torchtext_som.cli" in imported and not imported & {"torch", "nltk"}


def test_output_inside_the_corpus_is_not_read(train):
    Path("docs").mkdir()
    for i, text in enumerate(themed_texts(10)[0]):
        Path(f"docs/{i}.txt").write_text(text)
    for name in ("first", "second"):
        train("corpus.path=docs", f"hydra.run.dir=docs/{name}")
    assert metrics("docs/second")["documents"] == 10


def test_the_language_is_recognised(train):
    shutil.copy(files("torchtext_som") / "arabic" / "sample.jsonl", "docs.jsonl")
    assert "Arabic" in train().out and load("run").vectorizer.terms.language == "arabic"


def test_negation_reaches_a_classifier(train):
    praise = [f"the {thing} was good" for thing in ("food", "wine", "service", "view")] * 3
    write(
        {"text": t.replace("was", "was not") if no else t, "label": no}
        for t in praise
        for no in (0, 1)
    )
    train("model=svm")
    assert load("run").predict(["the soup was not good", "the soup was good"]).tolist() == [
        "1",
        "0",
    ]


def test_an_nltk_corpus_in_a_new_process():
    for i, (text, label) in enumerate(zip(*themed_texts(12), strict=True)):
        path = Path("nltk/corpora/movie_reviews", "pos" if label == "farm" else "neg", f"{i}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    run = [sys.executable, TRAIN, "corpus=nltk", "hydra.run.dir=run"]
    subprocess.run(run, check=True, env=os.environ | {"NLTK_DATA": str(Path("nltk").resolve())})
    assert metrics()["scored_documents"] == 12


def test_a_corpus_that_changes_during_the_run_is_not_cached(train, monkeypatch):
    write_corpus(Path("docs.jsonl"), 60, seed=77)
    with monkeypatch.context() as patch:
        change = lambda *_: write_corpus(Path("docs.jsonl"), 30) and torch.device("cpu")  # noqa: E731
        patch.setattr("torchtext_som.matrix.devices.take_device", change)
        assert "changed while" in train(status=1).err
    write_corpus(Path("docs.jsonl"), 60, seed=77)
    train()
    assert metrics()["documents"] == 60


def test_piped_text_is_not_cached(train, monkeypatch):
    monkeypatch.setenv("TORCHTEXT_SOM_CACHE", "cache")
    with Path("docs.jsonl").open() as piped:
        monkeypatch.setattr(sys, "stdin", piped)
        train("corpus.path=-")
    assert metrics()["documents"] == 90 and not Path("cache").exists()


@pytest.mark.parametrize(
    ("failure", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left on device"), 1)]
)
def test_a_run_that_is_cut_short_does_not_look_whole(train, monkeypatch, failure, status):
    def fail(arrays, path):
        Path(path).write_bytes(b"half")
        raise failure

    train("hydra.run.dir=warm")
    with monkeypatch.context() as patch:
        patch.setattr("safetensors.numpy.save_file", fail)
        assert len(train(status=status).err.splitlines()) == 1
    assert not Path("run").exists()
    train()
    assert metrics()["documents"] == 90


def test_the_cache_is_never_stale(train):
    Path("stop.txt").write_text("wheat")
    train("representation.stop_words=stop.txt")
    Path("stop.txt").write_text("corn")
    train("representation.stop_words=stop.txt", "overwrite=true")
    assert "wheat" in load("run").vectorizer.terms_ and "corn" not in load("run").vectorizer.terms_
    write_corpus(Path("docs.jsonl"), 30)
    train("overwrite=true")
    assert metrics()["documents"] == 30


def test_terminal_escapes_in_labels_are_spelled_out(train):
    texts, labels = themed_texts()
    write({"text": t, "label": f"={c}\x1b[2J"} for t, c in zip(texts, labels, strict=True))
    assert "\x1b" not in train("model=nb").out
    assert all(cell.startswith("'=") for cell in column("run/predictions.csv", "predicted"))


def test_a_users_own_representation_and_config_folder(train, command, monkeypatch):
    Path("prefixes.py").write_text(
        "import numpy as np\n"
        "from torchtext_som.terms import Representation, count_words\n"
        "class Prefixes(Representation):\n"
        "    def __init__(self, length=4): self.length = length\n"
        "    def count(self, tokens):\n"
        "        cut = [word[: self.length] for word in tokens.words]\n"
        "        return count_words(tokens).regroup(np.arange(len(cut)), cut)\n"
    )
    Path("mine/representation").mkdir(parents=True)
    Path("mine/representation/prefixes.yaml").write_text("_target_: prefixes.Prefixes\nlength: 3\n")
    monkeypatch.setattr(sys, "path", sys.path[:])
    train("--config-dir", "mine", "representation=prefixes", "model=nb")
    assert "--allow prefixes.Prefixes" in command("predict", "run", "docs.jsonl", status=1).err
    printed = command("predict", "run", "docs.jsonl", "--allow", "prefixes.Prefixes")
    assert printed.out.splitlines()[1] == "d0,farm,farm"


def test_no_device_means_auto(train):
    train("model=nb", "device=null")
    assert metrics()["device"] in ("cpu", "cuda:0")
