import pytest

from tesc_transmitter.extraction import Extractor


@pytest.fixture(scope="session")
def extractor():
    return Extractor()
