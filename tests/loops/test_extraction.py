import json
import re

import pytest

from hoptrail.api import Hoptrail
from hoptrail.domain.settings import Settings

from support.endpoint import Failure
from support.files import bytes_under, write
from support.programs import cli, cli_json, in_memory, triples

FILES = {"a.md": "Ada Rehn works for Norvik.", "b.md": "NORVIK is based in Lund."}


def extract_plainly(call):
    found = re.findall(r"([A-Z][\w ]*?) (works for|is based in) (\w+)", call.data)
    return {"triples": [dict(zip(("head", "relation", "tail"), own, strict=True)) for own in found]}


@pytest.fixture
def hoptrail(store, endpoint):
    endpoint.script = {"*": extract_plainly}
    return Hoptrail(settings=Settings(store=store, **endpoint.settings, concurrent_calls=1))


def test_extraction_shows_its_cost_first_and_makes_cog_work_on_documents(store, folder, endpoint):
    endpoint.script = {"*": extract_plainly}
    assert "about 2 model calls" in cli(
        "ingest", write(folder, FILES), "--extract", "--store", store, **endpoint.environment
    )
    with in_memory(store) as assistant:
        found = assistant.cog_answer(question="Where is the firm that Ada Rehn works for based?")
    assert found["answers"] == ["Lund"]
    assert "b.md, line 1" in found["facts"][1]["source"]


def test_s07_calls_are_bounded_and_reported_and_unchanged_text_is_free(store, folder, endpoint):
    endpoint.script = {"*": extract_plainly}
    write(folder, {"a.txt": "".join(f"Person{n} works for Firm{n}. " for n in range(360))})
    command = ("ingest", folder, "--extract", "--store", store)
    first = cli_json(*command, **endpoint.environment)
    assert (
        first["extraction"]["usage"]["model_calls"]
        == first["extraction"]["estimate"]["model_calls"]
        == first["passages"]
        < 25
    )
    (folder / "a.txt").rename(folder / "b.txt")
    again = cli_json(*command, **endpoint.environment)
    assert (again["extraction"]["usage"]["model_calls"], again["facts"]) == (0, 360)


def test_s07_a_rate_limited_run_resumes_where_it_stopped(hoptrail, ingest, endpoint):
    ingest(FILES | {"c.md": "Jon Ek works for Norvik."})
    endpoint.script = {"*": [extract_plainly, Failure(429), extract_plainly]}
    stopped = hoptrail.extract()
    assert stopped.facts == 1
    assert "2 passages left" in stopped.failed[0].reason
    assert (hoptrail.extract().usage.model_calls, hoptrail.status().facts) == (2, 3)


GOOD = '{"head": "Ada Rehn", "relation": "works for", "tail": "Norvik"}'


@pytest.mark.parametrize(
    ("reply", "facts"),
    [
        (f'Let me think. {{x}}\n```json\n{{"triples": [{GOOD}]}}\n```', 1),
        (f'{{"triples": [{GOOD}, {{"head": "Norvik", "relation": "employs", "tail": "Ada', 1),
        (f'{{"triples": [7, {{"head": null}}, {GOOD}]}}', 1),
        ('{"facts": 3}', 0),
        ("", 0),
    ],
)
def test_s16_usable_output_is_kept_and_the_rest_reported(hoptrail, ingest, endpoint, reply, facts):
    ingest({"a.md": FILES["a.md"]})
    endpoint.script = {"*": reply}
    report = hoptrail.extract()
    assert (report.facts, len(report.failed), len(endpoint.calls)) == (facts, 1 - facts, 2 - facts)
    assert hoptrail.search("Norvik").passages


def test_s24_invented_ends_and_unlisted_relations_are_dropped(hoptrail, ingest, endpoint, store):
    ingest({"a.md": FILES["a.md"]})
    others = [["Ada Rehn", "works for", "Google"], ["Elon", "works for", "Norvik"], ["Ada Rehn", "owns", "Norvik"]]
    others.append(["Ada Rehn", "works for", "for Norvik"])
    endpoint.script = {"*": {"triples": [json.loads(GOOD), *others]}}
    assert hoptrail.extract(["works_for"]).dropped == 4
    with in_memory(store) as assistant:
        assert triples(assistant.read(id="Norvik")) == [("Ada Rehn", "works_for", "Norvik")]


def test_extracted_facts_go_with_their_text(hoptrail, ingest, store):
    ingest(FILES)
    hoptrail.extract()
    assert ingest({"a.md": "Nobody is here."}).facts == 1
    assert b"rehn" not in bytes_under(store).lower()
