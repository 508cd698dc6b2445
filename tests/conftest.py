import os
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from hoptrail.api import Hoptrail

from support.endpoint import Endpoint
from support.files import EXAMPLES, write
from support.programs import in_memory

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

for variable in [name for name in os.environ if name.startswith("HOPTRAIL_")]:
    del os.environ[variable]
os.environ["LANCEDB_LOG"] = "error"


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder").mkdir()
    return tmp_path / "folder"


@pytest.fixture
def ingest(store, folder):
    """Writes files into the folder, and syncs it."""
    hoptrail = Hoptrail(store)
    return lambda files={}: hoptrail.ingest(write(folder, files))


@pytest.fixture
def serve(store, ingest):
    """Ingests files, and connects an assistant to the store."""
    with ExitStack() as stack:

        def connect(files={}, **settings):  # noqa: B006
            ingest(files)
            return stack.enter_context(in_memory(store, **settings))

        yield connect


@pytest.fixture(scope="session")
def office_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("office")
    Hoptrail(path).ingest(EXAMPLES / "office")
    return path


@pytest.fixture(scope="session")
def office(office_store):
    with in_memory(office_store) as assistant:
        yield assistant


@pytest.fixture(scope="session")
def league_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("league")
    Hoptrail(path).ingest(EXAMPLES / "league")
    Hoptrail(path).add_blueprints(EXAMPLES / "league-blueprints.jsonl")
    return path


@pytest.fixture(scope="session")
def league(league_store):
    with in_memory(league_store) as assistant:
        yield assistant


@pytest.fixture
def endpoint():
    with Endpoint() as mock:
        yield mock
