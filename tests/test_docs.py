"""The examples of the README and the manual run, page by page, and their links lead somewhere."""

import re
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.samples import themed_texts
from torchtext_som.cli import main

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMANDS = {"python train.py": ["train"], "torchtext-som": []}
# These need a download or a long time. Other tests run them on small inputs.
ELSEWHERE = re.compile(r"corpus=reuters|experiment=(reuters|arabic)|embeddings|\$")
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def write_examples():
    """The files that the examples speak of."""
    texts, labels = themed_texts()
    table = pd.DataFrame({"text": texts, "label": labels})
    table.to_csv("docs.csv", index=False)
    table[["text"]].to_csv("new.csv", index=False)
    Path("shards").mkdir()
    stories = pd.DataFrame({"title": labels, "body": texts, "desk": labels})
    stories.to_json("shards/1.jsonl.gz", orient="records", lines=True)
    stories.to_csv("stories.csv", index=False)
    sample = pd.read_json(ROOT / "torchtext_som" / "arabic" / "sample.jsonl", lines=True)
    sample.to_csv("akhbar.csv", index=False)
    return texts


@every_page
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.delitem(sys.modules, "prefixes", raising=False)
    names = {"texts": write_examples()}
    for language, file, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(compile(code, page.name, "exec"), names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                for start, command in COMMANDS.items():
                    if line.startswith(start) and not ELSEWHERE.search(line):
                        arguments = shlex.split(line.removeprefix(start), comments=True)
                        assert main([*command, *arguments]) == 0, line


@every_page
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
