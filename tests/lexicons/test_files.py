import pytest

from doubleread.corpus.lexicons import Lexicon, Measurement, Term
from doubleread.errors import SourceError
from doubleread.lexicons.files import parse_lexicons, write_lexicons

TABLE = """concept,role,term,class,low precision,lowest,highest,decimals,reach
Drug,base,aspirin,salicylate | antiplatelet,,,,,
Drug,pre-modifier,low dose,,yes,,,,
A1c,value,number,,,2,20.5,1,6
A1c,,HbA1c,,,,,,
"""
EXPECTED = (
    Lexicon(
        "Drug",
        (
            Term("aspirin", attributes=(("class", "antiplatelet"), ("class", "salicylate"))),
            Term("low dose", "pre-modifier", low_precision=True),
        ),
    ),
    Lexicon("A1c", (Term("HbA1c"),), Measurement("number", 2, 20.5, 1, 6)),
)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r"),
        "sep=;\n" + TABLE.replace(",", ";").replace("20.5", "20,5"),
        TABLE.replace(",", "\t"),
        "Our terms,,\n\n" + TABLE.replace("\n", ",,\n\n") + ",,,\n",
        TABLE.replace("concept,role", " Concept , ROLE").replace("low precision", "Low_Precision"),
        TABLE.replace("yes", "TRUE").replace("pre-modifier", "Premodifier"),
        TABLE + TABLE,
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    assert parse_lexicons(text) == EXPECTED


def test_padding_is_no_part_of_a_term():
    (lexicon,) = parse_lexicons("concept,term\nDrug,aspirin\0\0")
    assert lexicon.terms == (Term("aspirin"),)


def test_a_column_of_remarks_is_no_attribute():
    (lexicon,) = parse_lexicons("concept,term,Remarks\nDrug,aspirin,checked")
    assert lexicon.terms == (Term("aspirin", note="checked"),)


def test_writing_and_reading_lose_nothing(lexicons):
    awkward = Lexicon(
        "=Risk, “odd”",
        (
            Term("+HTN", attributes=(("role", "a;b"),), note='two\n"lines"'),
            Term("'=x", "post-modifier"),
        ),
    )
    written = write_lexicons([*lexicons, awkward])
    assert parse_lexicons(written) == (*lexicons, awkward)
    assert ",'+HTN," in written, "a spreadsheet must not take it for a formula"


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (",base,x", "concept is empty"),
        ("A,base,-", "term is empty"),
        ("A,bass,x", "“bass” is not a role"),
        ("A,base,x,,maybe", "Low precision is “maybe”"),
        ("A,base,x,,,3", "Only a row whose role is “value”"),
        ("A,value,ratio", "“ratio” is not a kind of value"),
        ("A,value,number,,,9,3", "is above highest"),
        ("A,value,number,,,nan", "is not a number"),
        ("A,value,number,,,1,2.000", "thousands or decimals"),
        ("A,value,number,,,1,2,0.5", "is not whole"),
        ("A1c,value,number,,,1,2", "already has a “value” row"),
        ("Drug,base,ASPIRIN", "listed twice"),
        ("DRUG,base,x", "is written “Drug” further up"),
        ("A,base,x,,,,,,,stray", "no heading"),
        ('A,base,"x', "quotation marks"),
    ],
)
def test_a_bad_row_is_named_with_its_number(row, words):
    with pytest.raises(SourceError, match=f"terms.csv, row 6: .*{words}"):
        parse_lexicons(TABLE + row, "terms.csv")


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "No row has"), ("concept,term\n", "no terms"), ("concept,term,Term\n", "two columns")],
)
def test_a_bad_file_is_refused(text, words):
    with pytest.raises(SourceError, match=words):
        parse_lexicons(text)


def test_lexicons_whose_attributes_differ_only_in_case_are_read_back():
    own = parse_lexicons("concept,term,Status\nSIGN,fever,checked\n")
    other = parse_lexicons("concept,term,status\nSMOKER,ex-smoker,past\n")
    assert parse_lexicons(write_lexicons([*own, *other])) == (*own, *other)
