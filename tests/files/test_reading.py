import csv
import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tesc.files import TableOptions, open_table, read_examples
from tesc.files.lines import MAX_ROW_CHARS
from tesc_shared.errors import BadInput

CLEAN = [("Thin, but fun.", "positive"), ("Dull.", "negative"), ("Fine acting.", "positive")]
BODY = '"Thin, but fun.",positive\nDull.,negative\nFine acting.,positive\n'
SEMICOLONS = "Thin, but fun.;positive\nDull.;negative\nFine acting.;positive\n"
FORMS = {
    "plain": "text,label\n" + BODY,
    "excel": "\ufeffReview;Sentiment\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "sep line": "sep=;\ntext;label\n" + SEMICOLONS,
    "old mac": ("text,label\n" + BODY).replace("\n", "\r"),
    "title": "Reviews\nExported today, by the shop\n\ntext,label\n" + BODY,
    "padded title": "Reviews,\n,\n Review Text , LABEL \n" + BODY,
    "metadata": "Description,Film reviews\nOwner,Shop\ntext,label\n" + BODY,
    "empty rows": "\n\ntext,label\n" + BODY.replace("\n", "\n,\n \n"),
    "tabs": "sentence\tlabel\n" + SEMICOLONS.replace(";", "\t"),
    "label spellings": "text,label\n" + BODY.replace("acting.,positive", "acting., Positive "),
    "digits": "text,label\n" + BODY.replace("positive", "1.0").replace("negative", "0"),
    "joined exports": "text,label\n" + BODY.replace("Dull", "\ufefftext,label\nDull"),
    "any name beside a label": "Blurb,label\n" + BODY,
    "json lines": "".join(json.dumps({"id": 7, "text": t, "label": y}) + "\n" for t, y in CLEAN),
}


@pytest.fixture
def save(tmp_path):
    def save(content, name="data.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def rows(path, **options):
    with open_table(path, TableOptions(**options)) as table:
        return list(table)


def outcome(path, **options):
    return [row.line if row.problem else row.text for row in rows(path, **options)]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("named", [True, False])
def test_every_form_reads_like_the_clean_file(save, form, named):
    name = ("data.jsonl" if form == "json lines" else "data.csv") if named else "data"
    examples = read_examples(save(FORMS[form], name), labels=["negative", "positive"], report=pytest.fail)
    assert [example[:2] for example in examples] == CLEAN


def test_labels_take_their_commonest_spelling(save):
    path = save("text,label\na,Spam\nb,spam \nc,Spam\nd,HAM\ne,#N/A\n")
    assert [example.label for example in read_examples(path)] == ["Spam", "Spam", "Spam", "HAM"]


def test_a_label_that_is_also_a_column_name_does_not_become_the_header(save):
    path = save("blurb,kind\nHello there,comment\nHow so,question\n")
    with pytest.raises(BadInput, match=r"1 'blurb', 2 'kind'.*--text-column"):
        rows(path)
    assert outcome(path, text_column="Blurb") == ["Hello there", "How so"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Great review, loved it", "Thin, but fun", "Dull, long"],
        ['"Jaws" is fine', '"unclosed', "It cost 1,000 dollars"],
        ["Story, cast and music all shine.", "Thin, but fun"],
        ["Story, sadly thin", "Dull"],
        ["A fine story", "Reviews", "[sic] bad"],
        ["NOTE:see below", "Good film", "Bad film"],
    ],
)
def test_prose_stays_prose(save, lines):
    assert outcome(save("\n".join(lines), "notes.txt")) == lines


@pytest.mark.parametrize("top", ["id, text\n", "Film reviews,Spring\n\nid,text\n", "Reviews\nid,Raw comment\n"])
def test_a_header_with_only_a_text_column(save, top):
    assert outcome(save(top + "1,Good\n2,Bad\n")) == ["Good", "Bad"]


def test_one_column_keeps_its_commas(save):
    assert outcome(save('text\nThin, but fun\n"Two\nlines"\n')) == ["Thin, but fun", "Two\nlines"]
    assert outcome(save("Thin, but fun\nDull\n")) == ["Thin, but fun", "Dull"]


def test_unquoted_tsv_rows_may_begin_with_a_quote(save):
    texts = ['" frailty starts out', "plain", 'ends with "', '" jaws " is good']
    assert outcome(save("sentence\tlabel\n" + "".join(f"{text}\t1\n" for text in texts), "a.tsv")) == texts


@pytest.mark.parametrize("later", ["Fine", '"Fine"', 'Fine 5"'])
def test_an_unclosed_quote_costs_one_row(save, later):
    found = outcome(save(f'text,label\n"Open, and never closed,pos\nDull,neg\n{later},pos\nLast,neg\n'))
    assert found[:2] == [2, "Dull"]
    assert found[2].startswith("Fine")
    assert found[3:] == ["Last"]


def test_bad_rows_have_their_line_numbers(save):
    content = b'text,label\n"Two\nlines",a\n\nToo, many,a\n,b\ncaf\xe9,a\nGood,b\n'
    assert outcome(save(content)) == ["Two\nlines", 5, 6, 7, "Good"]
    assert "--encoding" in rows(save(content))[3].problem
    assert outcome(save(content), encoding="cp1252")[3] == "café"
    lines = '{"id": 1, "text": "Good"}\n{oops\n[1]\n{"id": 2}\n{"text": null}\n{"Text": "Fine"}\n'
    assert outcome(save(lines, "a.jsonl")) == ["Good", 2, 3, 4, 5, "Fine"]
    assert outcome(save("a" * (MAX_ROW_CHARS + 9) + "\nGood\n", "a.txt")) == [1, "Good"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("text\nGood\n".encode("utf-16"), {}, "--encoding"),
        ("text\nGood\n".encode("utf-16")[:-1], {"encoding": "utf-16"}, "--encoding"),
        (b"PK\x03\x04\x14\x00\x06\x00", {}, "workbook"),
        (b"text\nGood", {"encoding": "klingon"}, "Unknown --encoding"),
        (b"\n \n", {}, "empty"),
        (b"review,body\na,b\n", {}, "any of the columns"),
        (b"id,text\n1,b\n", {"text_column": "words"}, "names no column"),
        (b"Good film,1\nBad film,0\n", {}, "--no-header"),
        (b"Great story,1\nBad film,0\n", {}, "--no-header"),
        (b'[{"text": "Good"}]', {"input_format": "jsonl"}, "JSON Lines"),
    ],
)
def test_refusals_name_the_cause(save, content, options, message):
    with pytest.raises(BadInput, match=message):
        rows(save(content), **options)


def test_columns_by_number_trec_and_questions(save):
    options = TableOptions(text_column="2", label_column="1", no_header=True)
    assert [e[:2] for e in read_examples(save("a,Good\nb,Bad\n"), options)] == [("Good", "a"), ("Bad", "b")]
    assert read_examples(save("NUM:dist How far is it ?\n", "a.label"))[0][:2] == ("How far is it ?", "NUM")
    path = save("question,context,answer\nWhere is Mary?,Mary left.,out\n")
    assert read_examples(path, questions=True)[0] == ("Mary left.", "out", "Where is Mary?", 2)
    assert read_examples(save("question,label\nWhy?,DESC\n"))[0].text == "Why?"


def test_a_file_with_the_wrong_labels_is_refused(save):
    with pytest.raises(BadInput, match="Most rows"):
        read_examples(save("text,label\na,3\nb,4\nc,1\n"), labels=["negative", "positive"])


@given(
    st.lists(st.text('ab ,;"\n=é', min_size=1).map(lambda text: f"x{text}x".replace(",", ", ").replace(";", "; "))),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_what_csv_writes_reads_back(tmp_path, texts, delimiter, quoting, text_first):
    buffer = io.StringIO()
    table = [["text", "label"], *([text, "y"] for text in texts)]
    csv.writer(buffer, delimiter=delimiter, quoting=quoting).writerows(row[:: 1 if text_first else -1] for row in table)
    (tmp_path / "a.csv").write_bytes(buffer.getvalue().encode())
    assert outcome(tmp_path / "a.csv") == texts


@given(st.binary() | st.text('textlabl,;\t"\n{}:1 ').map(str.encode), st.sampled_from(["a", "a.csv", "a.jsonl"]))
def test_any_bytes_give_rows_or_a_clear_error(tmp_path, content, name):
    (tmp_path / name).write_bytes(content)
    try:
        assert all(row.problem or row.text for row in rows(tmp_path / name))
    except BadInput as error:
        assert str(error).endswith(".")


def test_memory_does_not_grow_with_the_file(save):
    path = save('text,label\n"never closed,a\n' + f"{'word ' * 200},a\n" * 20_000)
    tracemalloc.start()
    with open_table(path) as table:
        count = sum(not row.problem for row in table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 20_000
    assert peak < path.stat().st_size * 0.8  # the look-ahead for the quote, and no more
