import gzip
import json

import pandas as pd
import pytest

from tests.corpus.samples import LABELS, RECORDS, ROWS, TEXTS, as_csv, save, single
from torchtext_som.corpus import Files
from torchtext_som.corpus.formats.tags import without_tags
from torchtext_som.errors import UserError


def test_a_folder_of_documents(tmp_path):
    save(tmp_path, "farm/10.txt", "Wheat at the café\nand corn".encode("cp1252"))
    save(tmp_path, "farm/2.md", "# Oats".encode("utf-16"))
    save(
        tmp_path,
        "fuel/2024/a.html",
        "<title>Oil</title><script>x<y</script><p>Ga<b>s</b> &amp; coal",
    )
    save(tmp_path, "fuel/b.xml", "<a><style>Crude</style><b><![CDATA[1 < 2]]></b></a>")
    save(tmp_path, "fuel/53068", "")
    save(tmp_path, "loose.txt.gz", gzip.compress(b"No label"))
    for clutter in [".DS_Store", "farm/._2.md", "__MACOSX/a.txt", "Thumbs.db", "farm/~$a.txt"]:
        save(tmp_path, clutter, b"\0\1\2")
    save(tmp_path, "fuel/scan.pdf", b"%PDF-1.4")
    (tmp_path / "fuel/loop").symlink_to(tmp_path)
    corpus = Files(tmp_path)
    documents = corpus.read()
    assert list(zip(documents.ids, documents.texts, documents.labels, strict=True)) == [
        ("farm/2.md", "# Oats", ("farm",)),
        ("farm/10.txt", "Wheat at the café\nand corn", ("farm",)),
        ("fuel/2024/a.html", "Oil\nGas & coal", ("fuel",)),
        ("fuel/53068", "", ("fuel",)),
        ("fuel/b.xml", "Crude\n1 < 2", ("fuel",)),
        ("loose.txt.gz", "No label", ()),
    ]
    notes = "\n".join(corpus.notes)
    assert ".DS_Store and 4 more" in notes and "scan.pdf" in notes
    assert not any(Files(tmp_path, label=None).read().labels)
    with pytest.raises(UserError, match=r"not columns: drop corpus\.label"):
        Files(tmp_path, label="topic").read()


def test_train_and_test_folders(tmp_path):
    for name in ["news-train/farm/a.txt", "news-train/fuel/b.txt", "news-test/farm/c.txt"]:
        save(tmp_path, name, name)
    documents = Files(tmp_path).read()
    assert documents.labels == single(["farm", "farm", "fuel"])
    assert documents.splits == ["test", "train", "train"]
    assert not any(Files(tmp_path, split=None).read().splits)


def test_a_label_may_be_called_train(tmp_path):
    for name in ["bus/a.txt", "train/b.txt"]:
        save(tmp_path, name, name)
    assert Files(tmp_path).read().labels == single(["bus", "train"])


@pytest.mark.parametrize("path", ["", "part*", "**/part*"])
def test_shards(tmp_path, path):
    save(tmp_path, "part1.csv", as_csv(ROWS[:3]))
    save(tmp_path, "part2.tsv", as_csv([["Label", "Text"], *(r[::-1] for r in ROWS[3:5])], "\t"))
    save(tmp_path, "part3.csv", "")
    save(tmp_path, "part10.jsonl", "\n".join(map(json.dumps, RECORDS[4:])))
    save(tmp_path, "README.md", "About the shards")
    documents = Files(tmp_path / path).read()
    assert (documents.texts, documents.labels) == (TEXTS, single(LABELS))
    assert documents.ids[1:3] == ["part1.csv:2", "part2.tsv:1"]


@pytest.mark.parametrize("odd", ["a.csv", "c.csv"])
@pytest.mark.parametrize(
    ("lacking", "options"),
    [("label", {}), ("label", {"label": "label"}), ("title", {"text": "title,text"})],
)
def test_a_shard_that_lacks_a_column_is_named(tmp_path, odd, lacking, options):
    table = pd.DataFrame(RECORDS).assign(title="A title")
    save(tmp_path, "b.csv", table.to_csv(index=False))
    save(tmp_path, odd, table.drop(columns=lacking).to_csv(index=False))
    with pytest.raises(UserError, match=f"{odd} has no column '{lacking}'"):
        Files(tmp_path, **options).read()


def test_new_documents_may_lack_labels(tmp_path):
    save(tmp_path, "a.csv", as_csv(ROWS))
    save(tmp_path, "b.csv", as_csv([row[:1] for row in ROWS]))
    assert Files(tmp_path, prefer={}).read().labels == single(LABELS) + [()] * 6


@pytest.mark.parametrize(
    ("tops", "splits"),
    [("dev test train", ["", "test", "train"]), ("train validation", ["train", "test"])],
)
def test_validation_folders_are_a_split(tmp_path, tops, splits):
    for top in tops.split():
        save(tmp_path, f"{top}/pos/a.txt", "Good")
    documents = Files(tmp_path).read()
    assert (documents.splits, set(documents.labels)) == (splits, {("pos",)})


def test_json_files_with_comments_give_their_own_text(tmp_path):
    for number, text in enumerate(TEXTS):
        post = {"id": f"p{number}", "text": text, "comments": [{"text": "First of all, well said"}]}
        save(tmp_path, f"{number}.json", json.dumps(post))
    assert Files(tmp_path).read().texts == TEXTS


def test_a_shard_without_the_text(tmp_path):
    save(tmp_path, "a.csv", as_csv(ROWS))
    save(tmp_path, "b.csv", as_csv([["body", "label"], *ROWS[1:]]))
    with pytest.raises(UserError, match=r"b\.csv has no column 'text'"):
        Files(tmp_path).read()


def test_the_fingerprint_follows_content_names_and_options(tmp_path):
    path = save(tmp_path, "farm/a.txt", "wheat")
    seen = [Files(tmp_path).fingerprint()]
    assert Files(tmp_path).fingerprint() == json.loads(json.dumps(seen[0]))
    seen.append(Files(tmp_path, label=None).fingerprint())
    path.write_text("wheel")
    seen.append(Files(tmp_path).fingerprint())
    path.parent.rename(tmp_path / "fuel")
    seen.append(Files(tmp_path).fingerprint())
    assert len(set(map(str, seen))) == 4


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("<td>a</td><td>b<br>c", "a\nb\nc"),
        ("a<!-- hidden --><![if !vml]>b<![endif]><![strange[c]]>", "ab"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><p>&e; &#233;</p>', "&e; é"),
        ("1 < 2 & AT&T", "1 < 2 & AT&T"),
    ],
)
def test_tags_are_dropped(source, text):
    assert without_tags(source) == text
