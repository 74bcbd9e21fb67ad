import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.samples import LABELS, TEXTS, as_csv, as_xlsx, save
from torchtext_som.corpus import Files
from torchtext_som.corpus.header import find_header
from torchtext_som.corpus.ids import SeenIds
from torchtext_som.errors import UserError
from torchtext_som.support.arrays import string_array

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
    with pytest.raises(UserError, match=f"several columns of text.*corpus.text={','.join(names)}$"):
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
    with pytest.raises(
        UserError, match=f"no column 'x': .*'label'.*corpus.{role}=(text|label|null)$"
    ):
        files({"text": TEXTS, "label": LABELS}, **{role: "x"}).read()


def test_splits(files):
    corpus = files({"text": TEXTS, "part": SPLITS}, split="part")
    assert corpus.read().splits == ["train", "train", "train", "test", "", ""]
    no_test = files({"text": TEXTS, "split": ["train"] * 3 + ["Eval", "validation", "trian"]})
    assert no_test.read().splits == ["train"] * 3 + ["test", "test", ""]
    assert "'trian' in document 6" in "".join(no_test.notes)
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


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["News | Tech", "News | Sport", "News"], [("News | Tech",), ("News | Sport",), ("News",)]),
        (["a|b", "c"], [("a|b",), ("c",)]),
        (["a | b", "b", "a | c"], [("a", "b"), ("b",), ("a", "c")]),
        (["250", "250.00", "250.0"], [("250",), ("250.00",), ("250.0",)]),
        (["1.0", "2.5", ""], [("1",), ("2.5",), ()]),
    ],
)
def test_labels_mean_what_they_say(files, cells, expected):
    table = {"text": TEXTS, "label": (cells * 3)[:6]}
    assert files(table).read().labels == (expected * 3)[:6]


@pytest.mark.parametrize(
    "flawed", [["7", "7", "8", "9", "10", "11"], ["7", "", "8", "9", "5", "6"]]
)
def test_an_automatic_id_is_unique_and_full(files, flawed):
    assert files({"tweet_id": flawed, "text": TEXTS}).read().ids == list("123456")
    assert files({"ID": flawed, "text": TEXTS, "EID": NUMBERS}).read().ids == NUMBERS
    named = files({"tweet_id": flawed, "text": TEXTS}, id="tweet_id")
    assert named.read().ids[2:] == flawed[2:]
    assert any(note.startswith(("Ids that repeat", "Empty ids")) for note in named.notes)


def test_an_automatic_id_stays_unique_in_later_shards(tmp_path):
    for name in ("a.csv", "b.csv"):
        save(tmp_path, name, as_csv([["id", "text"], *zip(NUMBERS, TEXTS, strict=True)]))
    assert Files(tmp_path).read().ids[5:7] == ["16", "11#b.csv:1"]


@given(st.lists(st.lists(st.text("ab\0", max_size=20), max_size=9), max_size=9))
def test_repeats_are_found_across_batches(batches):
    seen, everything = SeenIds(), [cell for batch in batches for cell in batch]
    found = [flag for batch in batches for flag in seen.repeats(string_array(batch))]
    assert found == [cell in everything[:at] for at, cell in enumerate(everything)]


def test_a_title_that_is_all_a_post_has_is_read(files):
    titles, bodies = [OTHER[0], "Reply", "Reply", OTHER[1], "Reply", "Reply"], ["", *TEXTS[1:]]
    documents = files({"title": titles, "body": bodies}).read()
    assert documents.texts[:2] == [OTHER[0], f"Reply\n{TEXTS[1]}"] and not any(documents.labels)


def test_a_papers_text_is_its_title_and_abstract(files):
    documents = files({"Authors": NAMES, "Title": OTHER, "Abstract": TEXTS, "Type": LABELS}).read()
    assert documents.texts[0] == f"{OTHER[0]}\n{TEXTS[0]}" and not any(documents.labels)


@pytest.mark.parametrize(
    "text", ["Why, then?,So, what?", ["Why, then?", "So, what?"], "[Why,then?,2]"]
)
def test_names_may_hold_commas(files, text):
    texts = files({"Why, then?": OTHER, "So, what?": TEXTS}, text=text, header=True).read().texts
    assert texts[0] == f"{OTHER[0]}\n{TEXTS[0]}"


QUESTION = "What did you think of the session?"
IMPORT_IDS = [json.dumps({"ImportId": name}) for name in ("startDate", "_recordId", "QID1")]
QUALTRICS = [["StartDate", "ResponseId", "Q1"], ["Start Date", "Response ID", QUESTION]]


@pytest.mark.parametrize("options", [{}, {"header": True}, {"text": 3}])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize(
    "headers",
    [
        QUALTRICS,
        [*QUALTRICS, IMPORT_IDS],
        [["Start Date", "Respondent ID", QUESTION], ["", "", "Open-Ended Response"]],
    ],
)
def test_a_surveys_further_headers_are_not_documents(tmp_path, headers, suffix, options):
    rows = headers + [["2024-03-01", *row] for row in zip(NUMBERS, TEXTS, strict=True)]
    content = as_csv(rows) if suffix == "csv" else as_xlsx(Data=rows)
    documents = Files(save(tmp_path, f"a.{suffix}", content), **options).read()
    assert (documents.ids, documents.texts) == (NUMBERS, TEXTS)


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ({"kind": "FARM"}, [0, 2, 4]),
        ({"kind": "fuel", "Year": [2020, 2022]}, [1, 5]),
        ("{kind: fuel, year:[2020, '2022']}", [1, 5]),
        ("{اسم:'Cy de Wit'}", [2]),
    ],
)
def test_where_keeps_rows_and_their_numbers(files, where, rows):
    years = ["2020", "2020.0", "2021", "2021", "2022", "2022"]
    documents = files(
        {"text": TEXTS, "kind": LABELS, "year": years, "اسم": NAMES}, where=where
    ).read()
    assert documents.texts == [TEXTS[row] for row in rows]
    assert documents.ids == [str(row + 1) for row in rows]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"sort": "farm"}, "no column 'sort'"),
        ({"kind": ["farm", "fule"]}, "'fule'.*it holds 'farm', 'fuel'"),
        ({"kind": "farm", "text": TEXTS[1]}, "no row meets all"),
        ("kind=farm", "corpus.where must be"),
    ],
)
def test_mistakes_in_where(files, where, message):
    with pytest.raises(UserError, match=message):
        files({"text": TEXTS, "kind": LABELS}, where=where).read()
