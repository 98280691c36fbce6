"""Label Studio's SDK reads our tasks."""

import json

import pytest
from label_studio_sdk.converter import Converter
from label_studio_sdk.label_interface import LabelInterface

from doubleread.corpus.model import Answer, Document, Reading, Relation
from tests.formats.exports.layers import TEXT, layer, span, written_to
from tests.formats.helpers import planned

CONFIGURATION = """<View>
  <Text name="text" value="$text"/>
  <Labels name="{concepts}" toName="text"><Label value="Body part"/><Label value="Sign"/></Labels>
  <Choices name="{attribute}" toName="text" perRegion="true" choice="multiple">
    <Choice value="left"/><Choice value="right"/>
  </Choices>
  <TextArea name="note" toName="text" perRegion="true"/>
  <Choices name="document_labels" toName="text" choice="multiple"><Choice value="urgent"/></Choices>
</View>"""


def readings(attribute):
    sides = ((attribute, "left"), (attribute, "right"))
    return layer(
        span("Left knee", "Body part", attributes=sides, note="Ask Ben"),
        span("knee…pain", "Sign"),
        span("dry\u2028cough", "Sign"),
        span("5 mg", "Sign"),
        labels=("urgent",),
    )


@pytest.mark.parametrize(("attribute", "concepts"), [("side", "label"), ("label", "label_")])
def test_the_sdk_accepts_the_tasks_and_gets_every_span(attribute, concepts, tmp_path):
    written = written_to(tmp_path, "label-studio", readings(attribute))
    assert f'<Labels name="{concepts}">' in written.advice
    assert f'<Choices name="{attribute}" perRegion="true">' in written.advice
    configuration = CONFIGURATION.format(concepts=concepts, attribute=attribute)
    interface = LabelInterface(configuration)
    interface.validate()
    for task in json.loads(written.files["ana.json"]):
        assert interface.validate_annotation(task["annotations"][0])

    converter = Converter(configuration, str(tmp_path))
    converter.convert_to_json_min(str(tmp_path / "ana.json"), str(tmp_path / "out"), is_dir=False)
    marked, well = json.loads((tmp_path / "out" / "result.json").read_bytes())
    assert [(TEXT[r["start"] : r["end"]], *r["labels"]) for r in marked[concepts]] == [
        ("Left knee", "Body part"),
        ("knee", "Sign"),
        ("pain", "Sign"),
        ("dry\u2028cough", "Sign"),
        ("5 mg", "Sign"),
    ]
    assert (marked["text"], marked["document"], marked["document_labels"]) == (
        TEXT,
        "007",
        "urgent",
    )
    assert (well["document"], concepts in well) == ("well", False)


def test_the_sdk_accepts_answers_and_relations(tmp_path):
    knee, pain = span("knee", "Body part"), span("hip…pain", "Sign")
    reading = Reading((knee, pain), (Answer("smoker", "no"),), (Relation(pain, "in", knee),))
    written = written_to(tmp_path, "label-studio", [(Document("d", TEXT), reading)])
    assert '<Choices name="smoker" choice="multiple">, <Relations> with in' in written.advice
    more = """<Relations><Relation value="in"/></Relations>
      <Choices name="smoker" toName="text" choice="multiple"><Choice value="no"/></Choices>
    </View>"""
    configuration = CONFIGURATION.format(concepts="label", attribute="side")
    interface = LabelInterface(configuration.replace("</View>", more))
    (task,) = json.loads(written.files["ana.json"])
    assert interface.validate_annotation(task["annotations"][0])
    *regions, _, link = task["annotations"][0]["result"]
    words = {region["id"]: region["value"]["text"] for region in regions}
    assert (words[link["from_id"]], words[link["to_id"]]) == ("hip", "knee")


@pytest.mark.parametrize(("name", "truth"), [("ana", False), ("adjudicated", True)])
def test_only_the_adjudicated_layer_is_ground_truth(name, truth, tmp_path):
    (content,) = written_to(tmp_path, "label-studio", readings("side"), name).files.values()
    assert [task["annotations"][0]["ground_truth"] for task in json.loads(content)] == [truth] * 2


def test_attributes_named_like_our_tags_come_back(tmp_path):
    names = ("document_labels", "label", "note", "text")
    marked = layer(span("pain", "Sign", attributes=tuple((n, "x") for n in names), note="Hm"))
    written = written_to(tmp_path, "label-studio", marked)
    results = json.loads(written.files["ana.json"])[0]["annotations"][0]["result"]
    tags = [result["from_name"] for result in results] + [results[0]["to_name"]]
    assert len(set(tags)) == len(tags)
    (back,) = planned(written.files).layers
    assert back.new["007"] == marked[0][1]
