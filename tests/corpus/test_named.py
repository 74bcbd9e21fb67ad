"""The corpora that come by name: docstrings, Reuters, NLTK's and the Arabic sample."""

import hashlib
import io
import subprocess
import sys
import tarfile
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from tests.corpus.samples import save
from torchtext_som.corpus import Docstrings, NLTKCorpus, Reuters
from torchtext_som.corpus.builtin import docstrings, reuters
from torchtext_som.errors import UserError

SGML = b"""<!DOCTYPE lewis SYSTEM "lewis.dtd">
<REUTERS TOPICS="YES" LEWISSPLIT="TRAIN" OLDID="9" NEWID="1">
<TOPICS><D>earn</D></TOPICS><PLACES><D>usa</D></PLACES><UNKNOWN>&#5;f0704</UNKNOWN>
<TEXT>&#2;<TITLE>ACME &lt;A> UP</TITLE><DATELINE>ROME</DATELINE><BODY>Net ros\xfc&#3;</BODY></TEXT>
</REUTERS>
<REUTERS TOPICS="YES" LEWISSPLIT="TEST" OLDID="8" NEWID="2">
<TOPICS><D>earn</D><D>tin</D></TOPICS><TEXT TYPE="UNPROC">&#2;Bare text&#3;</TEXT></REUTERS>
<REUTERS TOPICS="NO" LEWISSPLIT="TRAIN" OLDID="7" NEWID="3">
<TOPICS></TOPICS><TEXT TYPE="BRIEF">***<TITLE>ONLY A TITLE</TITLE>Blah blah</TEXT></REUTERS>
"""


def archive():
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:gz") as tar:
        member = tarfile.TarInfo("reut2-000.sgm")
        member.size = len(SGML)
        tar.addfile(member, io.BytesIO(SGML))
    return out.getvalue()


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """Stands in for the real address in every test here; yields the paths asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *args):
            asked.append(self.path)

    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(reuters, "URL", f"http://127.0.0.1:{http.server_port}/r.tar.gz")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("TORCHTEXT_SOM_CACHE", str(tmp_path / "cache"))
        yield asked
        http.shutdown()


def test_reuters_from_an_archive_or_a_folder(tmp_path):
    save(tmp_path, "unpacked/reut2-000.sgm", SGML)
    documents = Reuters("all", save(tmp_path, "a.tar.gz", archive())).read()
    assert documents == Reuters("all", tmp_path / "unpacked").read()
    assert documents.texts == ["ACME <A> UP\nNet rosü", "Bare text", "ONLY A TITLE"]
    assert documents.labels == [("earn",), ("earn", "tin"), ()]
    assert documents.splits == ["train", "test", ""]
    assert Reuters("modapte", tmp_path / "unpacked").read().labels == [("earn",), ("earn",)]
    assert Reuters("r8", tmp_path / "unpacked").read().ids == ["1"]


def test_reuters_is_downloaded_once(tmp_path, monkeypatch, server, capsys):
    served = save(tmp_path, "r.tar.gz", archive()).read_bytes()
    monkeypatch.setattr(reuters, "SHA256", hashlib.sha256(served).hexdigest())
    assert len(Reuters("all").read()) == len(Reuters("all").read()) == 3
    assert server == ["/r.tar.gz"]
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "cause"), [("r.tar.gz", "checksum"), ("other", "not found")])
def test_a_failed_download_says_what_to_do_and_leaves_nothing(tmp_path, name, cause):
    save(tmp_path, name, archive())
    with pytest.raises(UserError, match=f"{cause}.*get {reuters.URL} and set corpus.path"):
        Reuters().read()
    assert all(path.suffix == ".lock" for path in (tmp_path / "cache/downloads").iterdir())


def test_wrong_reuters_paths(tmp_path):
    cases = {
        tmp_path / "nothing": "does not exist",
        save(tmp_path, "empty/a.txt", "").parent: "holds no reut2",
        save(tmp_path, "cut.tar.gz", archive()[:200]): "not a whole Reuters archive",
        save(tmp_path, "stub.tar.gz", archive()[:3]): "not a whole Reuters archive",
        save(tmp_path, "cut/reut2-000.sgm", SGML[:-20]).parent: "damaged at story 3",
    }
    for path, message in cases.items():
        with pytest.raises(UserError, match=message):
            Reuters(path=path).read()


@pytest.mark.parametrize(
    ("subset", "train", "test", "unused", "classes"),
    [
        ("r8", 5_485, 2_189, 0, 8),
        ("r52", 6_532, 2_568, 0, 52),
        ("modapte", 7_770, 3_019, 0, 90),
        ("all", 9_603, 3_299, 8_676, 120),
    ],
)
def test_published_reuters_counts(data, subset, train, test, unused, classes):
    documents = Reuters(subset, data / "corpora/reuters21578.tar.gz").read()
    assert Counter(documents.splits) == Counter({"train": train, "test": test, "": unused})
    assert len(set().union(*documents.labels)) == classes


def test_docstrings():
    import asyncio
    import inspect

    documents = Docstrings().read()
    sizes = Counter(documents.labels)
    assert len(sizes) == len(docstrings.PACKAGES) and min(sizes.values()) >= 20
    text = documents.texts[documents.ids.index("asyncio.tasks.gather")]
    assert text == inspect.getdoc(asyncio.gather)


def test_fingerprints_and_option_checks_import_nothing_slow():
    code = """import sys
from torchtext_som.corpus import *
Docstrings().fingerprint(), NLTKCorpus().check_options()
print(*{"torch", "nltk", "pandas", "chardet"} & set(sys.modules))"""
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()


def test_nltk(tmp_path, monkeypatch):
    import nltk.corpus
    from nltk.corpus import reader
    from nltk.corpus.util import LazyCorpusLoader

    save(tmp_path, "corpora/plain/test/a.txt", "Wheat, and corn.")
    save(tmp_path, "corpora/tagged/farm/a.txt", "Wheat/nn grows/vbz")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    for name, kind, categories in [
        ("plain", reader.CategorizedPlaintextCorpusReader, {"cat_map": {"test/a.txt": ["a", "b"]}}),
        ("tagged", reader.CategorizedTaggedCorpusReader, {"cat_pattern": r"(\w+)/.*"}),
        ("absent", reader.CategorizedTaggedCorpusReader, {"cat_pattern": r"(\w+)/.*"}),
    ]:
        loader = LazyCorpusLoader(name, kind, r".*\.txt", **categories)
        monkeypatch.setitem(vars(nltk.corpus), name, loader)
    before = NLTKCorpus("plain").fingerprint()
    plain, tagged = NLTKCorpus("plain").read(), NLTKCorpus("tagged").read()
    assert (plain.texts, plain.labels, plain.splits) == (
        ["Wheat, and corn."],
        [("a", "b")],
        ["test"],
    )
    assert (tagged.texts, tagged.labels) == (["Wheat grows"], [("farm",)])
    save(tmp_path, "corpora/plain/test/a.txt", "Oats")
    assert NLTKCorpus("plain").fingerprint() != before
    with pytest.raises(UserError, match=r"python -m nltk\.downloader absent"):
        NLTKCorpus("absent").read()
    with pytest.raises(UserError, match=r"no categorised corpus 'nothing': set corpus\.name"):
        NLTKCorpus("nothing").read()
