import json

import pytest

from hoptrail.api import Hoptrail
from hoptrail.domain.limits import DEFAULT_REPLY_CHARACTERS

from support.files import write
from support.programs import in_memory, sizes


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    root = tmp_path_factory.mktemp("hub")
    rows = [{"id": number, "text": f"Norvik Holdings owns UNIT-{number}."} for number in range(5000)]
    files = {
        "rows.jsonl": rows,
        "long.txt": 'Norvik Holdings said "yes" \\ again.\n' * 600,
        "broken.jsonl": "{\n" * 500,
    }
    Hoptrail(root / "store").ingest(write(root / "folder", files))
    with in_memory(root / "store") as assistant:
        yield assistant


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("find_evidence", {"question": "What has Norvik Holdings said again?"}),
        ("search", {"text": "Norvik"}),
        ("read", {"id": "Norvik Holdings"}),
        ("read", {"id": "long.txt"}),
        ("status", {}),
    ],
)
def test_s10_replies_fit_and_say_how_to_get_the_rest(hub, tool, arguments):
    result = hub.raw(tool, **arguments)
    assert max(sizes(result)) < DEFAULT_REPLY_CHARACTERS
    assert f'cursor="{result.structured_content["cursor"]}"' in result.content[0].text
    assert result.content[0].text.splitlines()[-1].startswith("Next: ")


def test_the_largest_limit_stays_within_the_hard_budget(hub):
    assert len(hub.find_evidence(question="What has Norvik Holdings said again?", limit=50)["passages"]) > 8


def test_the_tool_list_is_short_and_plain(office):
    listed = json.dumps([[tool.name, tool.description, tool.input_schema] for tool in office.tools()])
    assert len(listed) < 14_000
    assert "anyOf" not in listed
