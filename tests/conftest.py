import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "tesc",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("tesc")
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def _own_state(tmp_path_factory):
    """Keep tests away from the bundles and results of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TESC_STATE", str(tmp_path_factory.mktemp("state")))
        patch.delenv("TESC_KB", raising=False)
        yield


@pytest.fixture(scope="session")
def data_dir():
    """The public data sets: TESC_TEST_DATA, or shared/data beside the checkout."""
    folder = Path(os.environ.get("TESC_TEST_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not (folder / "sst2").is_dir():
        pytest.skip("the public data sets are not here")
    return folder


@pytest.fixture(scope="session")
def link(_own_state):
    import tesc

    return tesc.Link()
