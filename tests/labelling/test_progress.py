import pytest

from doubleread.workflows.labelling import assignments, figures, lexicons, outcome, snapped_layers

QUARTERS = [0, 0.25, 0.5, 0.75]


@pytest.mark.parametrize(
    ("task", "arguments", "shares"),
    [
        (lexicons.build, ["ben"], QUARTERS),
        (lexicons.try_on, ["ben", ["SIGN"]], QUARTERS),
        (snapped_layers.snap_layer, ["ben"], QUARTERS),
        (assignments.assign, [["Ada", "Bo"], ["DRUG"]], QUARTERS),
        (assignments.update, [1], QUARTERS),
        (figures.changes, [], QUARTERS),
    ],
)
def test_long_work_tells_how_far_it_is(project, labelling, task, arguments, shares):
    labelling.assign(["Kim", "Lee"], concepts="SIGN", highlights="ana")
    told = []
    task(project.path, *arguments, progress=lambda step, done: told.append(done))
    assert told == shares


def test_each_assignment_counts_its_own_documents(project, labelling):
    labelling.assign(["Kim", "Lee"], documents=["d1"])
    labelling.assign(["Ada", "Bo"])
    assert [row.documents for row in outcome.progress(project.path)] == [1, 3]
