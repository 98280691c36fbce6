import pytest

from doubleread import DoublereadError

TOKENS = ["Took", "baby", "aspirin", "insulin", "for", "pain"]
MARKED = [("baby aspirin", "Drug"), ("insulin", "Drug"), ("pain", "Sign-or-symptom")]


def columns(*tags, header="", gap="\t"):
    rows = zip(TOKENS, *(column.split() for column in tags), strict=True)
    return header + "".join(gap.join(row) + "\n" for row in rows)


IOB2 = "O B-Drug I-Drug B-Drug O B-Sign-or-symptom"


@pytest.mark.parametrize(
    "tags",
    [
        IOB2,
        "O I-Drug I-Drug B-Drug O I-Sign-or-symptom",
        "O B-Drug E-Drug S-Drug O S-Sign-or-symptom",
        "O B-Drug L-Drug U-Drug O U-Sign-or-symptom",
    ],
)
@pytest.mark.parametrize(("name", "gap"), [("a.conll", "\t"), ("a.txt", " "), ("a.tsv", "\t")])
def test_every_scheme_gives_the_same_spans(tags, name, gap, imported):
    assert imported({name: columns(tags, gap=gap)}).quotes() == {"team": MARKED}


@pytest.mark.parametrize(
    ("header", "coders"),
    [
        ("token\tana\tben\n", ["ana", "ben"]),
        ("Word\tA\tB\n", ["A", "B"]),
        ("", ["column 2", "column 3"]),
    ],
)
def test_a_column_for_each_coder(header, coders, imported):
    stored = imported({"all.tsv": columns(IOB2, "O O B-Drug O O O", header=header)})
    assert stored.quotes() == {coders[0]: MARKED, coders[1]: [("aspirin", "Drug")]}


@pytest.mark.parametrize(
    "table",
    [
        'ben;ana;Token\r\nO;O;";"\r\n;;\r\nO;B-Sign;""""\r\n',
        'token,ana,ben\n;,O,O\n"""",B-Sign,O\n',
        '"token"\t"ana"\t"ben"\n";"\t"O"\t"O"\n""""\t"B-Sign"\t"O"\n',
        'token\tana\tben\n;\tO\tO\n""""\tB-Sign\tO\n',
    ],
)
def test_columns_saved_by_a_spreadsheet(table, imported):
    assert imported({"all.csv": table}).quotes() == {"ana": [('"', "Sign")], "ben": []}


def test_the_user_chooses_the_column(raw):
    (reading,) = raw({"a.conll": columns("B-VP B-NP I-NP I-NP O B-NP", IOB2)}, concept_from="2")
    assert [span.concept for span in reading.spans] == ["VP", "NP", "NP"]


def test_a_file_for_each_coder_meets_by_its_text(imported):
    stored = imported({"ana.conll": columns(IOB2), "ben.conll": columns(IOB2)})
    assert (stored.document_count, list(stored.layers)) == (1, ["ana", "ben"])


def test_documents_comments_and_odd_tokens(imported):
    text = (
        '# doc_id = 007\n# text = # " O\n#\tB-Sign\n"\tI-Sign\n\nO\tI-Sign\n\n'
        "# newdoc id = two\n-DOCSTART- -X- O O\n\n😀\tO\nrash\tB-Sign\n"
    )
    assert imported({"a.conll": text}).marked("team") == {
        "007": [('# "', "Sign"), ("O", "Sign")],
        "two": [("rash", "Sign")],
    }


@pytest.mark.parametrize(
    "text", ["Blood type O\n", "Blood type O\nVitamin level B\n", "a O\nb c d"]
)
def test_prose_is_not_taken_for_conll(text, parsed):
    (file,) = parsed({"note.txt": text})
    assert [note.text for note in file.texts] == [text]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (columns(IOB2.replace("I-Drug", "Drug")), "line 3: “Drug” is not a tag"),
        (columns("0" + IOB2[1:]), "line 1: “0” is not a tag"),
        (columns(IOB2) + "and", "line 7: Most lines have 2 columns, but this has 1"),
        ("just\twords\n", "No column holds tags"),
    ],
)
def test_bad_lines_are_named(text, message, imported):
    with pytest.raises(DoublereadError, match=message):
        imported({"a.conll": text})


KNEE = [("left knee", "Body part"), ("jaundice", "Hepatitis B"), ("pain", "Sign")]


@pytest.mark.parametrize("name", ["a.conll", "a.txt"])
@pytest.mark.parametrize(
    "row", ["{} {}", "{} -X- _ {}", "{}\t{}", "  {}   {}", "{} {} NN", "  {} {} NN", "\t{}\t{}"]
)
def test_a_concept_may_have_spaces(row, name, imported):
    tokens = ["The", "left", "knee", ",", "jaundice", "and", "pain"]
    tags = ["O", "B-Body part", "I-Body part", "O", "B-Hepatitis B", "O", "B-Sign"]
    text = "".join(row.format(*pair) + "\n" for pair in zip(tokens, tags, strict=True))
    assert imported({name: text}).quotes() == {"team": KNEE}


def test_concepts_with_spaces_in_several_columns(imported):
    text = "token ana ben\nleft B-Body part O\nknee I-Body part B-Part of a leg\nhurts O B-Sign\n"
    assert imported({"a.conll": text + ". O O\n"}).quotes() == {
        "ana": [("left knee", "Body part")],
        "ben": [("knee", "Part of a leg"), ("hurts", "Sign")],
    }


def test_concepts_with_spaces_where_every_token_is_marked(imported):
    text = "left B-Body part\nknee I-Body part\n"
    assert imported({"a.conll": text}).quotes() == {"team": [("left knee", "Body part")]}


@pytest.mark.parametrize("line", ["rash B-Sign O", "rash B-Sign itch B-Sign", "rash\tB-Sign\tx"])
def test_a_column_too_many_is_not_taken_for_a_longer_name(line, imported):
    with pytest.raises(DoublereadError, match="line 7: Most lines have 2 columns"):
        imported({"a.conll": columns(IOB2, gap=" ") + line})


@pytest.mark.parametrize("blank", ["", " ", "\xa0"])
@pytest.mark.parametrize("row", ["{} {}", "{} -X- _ {}", "{}\t{}", "{}\tNN\t{}"])
def test_a_token_may_be_blank(row, blank, raw):
    tokens = ["No", blank, "pain", "in", blank, "left", blank, "knee", blank, "."]
    tags = ["O", "O", "B-Sign", "O", "B-Body part", *["I-Body part"] * 4, "O"]
    text = "".join(row.format(*pair) + "\n" for pair in zip(tokens, tags, strict=True))
    (reading,) = raw({"a.conll": text})
    assert reading.text.split() == ["No", "pain", "in", "left", "knee", "."]
    marked = [(reading.text[slice(*span.fragments[0])], span.concept) for span in reading.spans]
    assert marked == [("pain", "Sign"), ("left  knee", "Body part")]


def test_a_span_on_a_blank_token_alone_is_left_out(imported):
    project = imported({"a.conll": "No\tO\n \tB-Sign\nrash\tB-Sign\n"})
    assert project.quotes() == {"team": [("rash", "Sign")]}
    assert "left out" in project.notices


@pytest.mark.parametrize(
    "table",
    [
        'token,tag\n1,000,B-Dose\n,,I-Dose\n",I-Dose\n,O\n',
        'token,tag\n"1,000",B-Dose\n",",I-Dose\n"""",I-Dose\n" ",O\n',
        'line,word,tag\n1,1,000,B-Dose\n1,,,I-Dose\n1,",I-Dose\n1,,O\n',
        '1,000 B-Dose\n, I-Dose\n" I-Dose\n. O\n',
    ],
)
def test_a_token_may_be_the_separator(table, imported):
    assert imported({"a.csv": table}).quotes() == {"team": [('1,000 , "', "Dose")]}
