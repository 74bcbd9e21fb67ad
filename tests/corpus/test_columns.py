import pytest

from tests.corpus.samples import LABELS, TEXTS, as_csv, save
from torchtext_som.corpus import Files
from torchtext_som.corpus.header import find_header
from torchtext_som.errors import UserError

OTHER = [
    f"Another piece of prose, number {word}"
    for word in ["one", "two", "three", "four", "five", "six"]
]
NAMES = ["Ann Lee", "Bo Chan", "Cy de Wit", "Di Fox", "Ed Oz", "Flo Ray"]
NUMBERS = ["11", "12", "13", "14", "15", "16"]
URLS = [f"https://example.org/a/long/path/to/some/page/{n}" for n in NUMBERS]
SPLITS = ["train", "Train", "training", "test", "dev", ""]


@pytest.fixture
def files(tmp_path):
    def make(table, **options):
        content = as_csv([list(table), *zip(*table.values(), strict=True)])
        return Files(save(tmp_path, "a.csv", content), **options)

    return make


@pytest.mark.parametrize(
    ("table", "taken"),
    [
        ({"a": NUMBERS, "b": TEXTS, "c": LABELS}, {"text": ["b"], "label": "c"}),
        ({"author": NAMES, "url": URLS, "remark": TEXTS}, {"text": ["remark"]}),
        ({"title": OTHER, "Text": TEXTS}, {"text": ["Text"]}),
        ({"docId": NUMBERS, "Review Text": TEXTS}, {"text": ["Review Text"], "id": "docId"}),
        ({"user_id": LABELS, "body": TEXTS, "Class": NAMES}, {"text": ["body"], "label": "Class"}),
        ({"text": TEXTS, "split": SPLITS}, {"text": ["text"], "split": "split"}),
        ({"text": TEXTS, "set": NUMBERS}, {"text": ["text"]}),
        ({"text": TEXTS, "topic": LABELS, "sentiment": LABELS}, {"text": ["text"]}),
        ({"text": TEXTS, "source": ["web"] * 6}, {"text": ["text"]}),
        (
            {"id": NUMBERS, "x": ["今天的天气非常好" + n for n in NUMBERS]},
            {"text": ["x"], "id": "id"},
        ),
        ({"text": [""] * 6, "label": LABELS}, {"text": ["text"], "label": "label"}),
    ],
)
def test_obvious_columns(files, table, taken):
    corpus = files(table)
    corpus.read()
    assert {role: name for role, name in corpus.columns.items() if name} == taken


@pytest.mark.parametrize("names", [("title", "body"), ("question", "answer"), ("review", "reply")])
def test_two_plausible_texts_are_listed(files, names):
    with pytest.raises(UserError, match=f"'{names[0]}', '{names[1]}': set corpus.text"):
        files(dict(zip(names, [TEXTS, OTHER], strict=True))).read()


def test_labels_are_not_taken_for_text(files):
    with pytest.raises(UserError, match="no column that looks like text"):
        files({"id": NUMBERS, "label": LABELS}).read()


@pytest.mark.parametrize("text", [["title", "body"], "title,body", " Title , BODY", [1, 2], "1,2"])
def test_several_text_columns(files, text):
    texts = files({"title": OTHER, "body": TEXTS}, text=text).read().texts
    assert texts == [f"{title}\n{body}" for title, body in zip(OTHER, TEXTS, strict=True)]


def test_a_literal_name_comes_first(files):
    table = {"a": OTHER, "b": OTHER, "a,b": TEXTS, "1": NAMES}
    assert files(table, text="a,b").read().texts == TEXTS
    assert files(table, text="1", header=True).read().texts == NAMES


@pytest.mark.parametrize("none", [None, "none", "null"])
def test_no_label_column(files, none):
    assert files({"text": TEXTS, "label": LABELS}, label=none).read().labels == [()] * 6


@pytest.mark.parametrize("role", ["text", "label", "id", "split"])
def test_a_wrong_column(files, role):
    with pytest.raises(UserError, match=f"no column 'x': set corpus.{role} to one of 'text', 'l"):
        files({"text": TEXTS, "label": LABELS}, **{role: "x"}).read()


def test_splits(files):
    corpus = files({"text": TEXTS, "part": SPLITS}, split="part")
    assert corpus.read().splits == ["train", "train", "train", "test", "", ""]
    assert any("'dev'" in note for note in corpus.notes)
    with pytest.raises(UserError, match=r"document 1 of .* split 'farm'.*corpus.split=null"):
        files({"text": TEXTS, "part": LABELS}, split="part").read()


def test_columns_from_training_are_preferred(files, tmp_path):
    trained = files({"q": OTHER, "a": TEXTS, "k": LABELS}, text="a")
    trained.read()
    prefer = trained.columns
    assert files({"A": TEXTS, "text": OTHER}, prefer=prefer).read().texts == TEXTS
    assert files({"a": TEXTS, "q": OTHER}, prefer=prefer, text="q").read().texts == OTHER
    assert files({"body": TEXTS}, prefer=prefer).read().texts == TEXTS
    assert files({"a": TEXTS}, prefer=prefer).read().texts == TEXTS
    assert Files(save(tmp_path, "a.txt", "\n".join(OTHER)), prefer=prefer).read().texts == OTHER
    # By place alone, the first column would be taken.
    numbered = save(tmp_path, "b.csv", as_csv(zip(NUMBERS, TEXTS, strict=True)))
    assert Files(numbered, prefer={"text": ["1"], "label": "2"}).read().texts == TEXTS


@pytest.mark.parametrize(
    "first",
    [
        ["farm", "Ok"],
        ["rare", "Thank you"],
        ["question", "Where is my card?"],
        ["rare", "A good text"],
        ["review", "I liked it a lot more than the last"],
    ],
)
def test_a_first_document_is_not_a_header(first):
    assert find_header([first, *map(list, zip(LABELS, TEXTS, strict=True))]) is None


def test_a_label_that_is_a_usual_name_is_not_a_header():
    rows = [
        ["question", "Why"],
        ["answer", "Because it is"],
        ["question", "Sure"],
        ["answer", "Yes"],
    ]
    assert find_header(rows) is None


def test_short_documents_in_one_column_are_not_a_header():
    assert find_header([["Great"], ["Bad"], ["review"], *([text] for text in TEXTS)]) is None


def test_unusual_headers():
    body = list(map(list, zip(NUMBERS, TEXTS, strict=True)))
    question = "What did you think of our service, all in all?"
    assert find_header([["Respondent", question], *body]) == 0
    assert find_header([["Group one", "Group two"], ["Stars", "Review"], *body]) == 1
    assert find_header([[question], *([text] for text in TEXTS)], [question]) == 0


def test_labels_that_take_turns_in_a_long_file(files):
    corpus = files({"n": list(map(str, range(3_000))), "x": TEXTS * 500, "y": LABELS * 500})
    assert corpus.read().labels == [(label,) for label in LABELS * 500]
