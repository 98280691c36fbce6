import pytest

from doubleread.risk.extractor import Extractor
from doubleread.risk.settings import RUN_1


@pytest.fixture(scope="session")
def run_1(lexicons):
    return Extractor(lexicons, RUN_1)


@pytest.fixture(scope="session")
def factors_in(run_1):
    """A note's findings, as {factor: the first letters of its times}."""

    def findings(text, extractor=run_1):
        return {
            finding.factor: "".join(tag.time[:1] for tag in finding.tags)
            for finding in extractor.extract(text).findings
        }

    return findings
