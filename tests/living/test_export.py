import csv
import zipfile

import pytest

from hoptrail.api import Hoptrail

from support.files import graph, write
from support.programs import cli, cli_json, in_memory

QUESTION = "What did the coach of Tyne Athletic train as?"


def facts_of(store, *names):
    return sorted((own.subject, own.relation, own.object) for name in names for own in Hoptrail(store).read(name).facts)


def test_an_export_opens_read_only_and_restores_whole(league_store, tmp_path, store):
    file = tmp_path / "league.hoptrail"
    cli("export", file, "--store", league_store)
    before, original = file.read_bytes(), Hoptrail(league_store).find_evidence(QUESTION)
    with in_memory(file) as assistant:
        assert "remember" not in [tool.name for tool in assistant.tools()]
        found = assistant.find_evidence(question=QUESTION)
        assert found["chains"] == [chain.model_dump() for chain in original.chains]
        assert assistant.read(id=found["trail"])["passages"]
    assert "read-only" in cli("ingest", tmp_path, "--store", file, status=1)
    assert cli_json("ingest", file, "--store", store)["embedded"] == 0
    restored = Hoptrail(store)
    assert (restored.find_evidence(QUESTION).passages, restored.status().blueprints) == (original.passages, 3)
    assert "empty store" in cli("ingest", file, "--store", store, status=2)
    assert "--force" in cli("export", file, "--store", store, status=2)
    assert file.read_bytes() == before


def test_a_damaged_or_hostile_export_changes_nothing(league_store, tmp_path, store):
    Hoptrail(league_store).export(file := tmp_path / "a.hoptrail")
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("../escaped", "x")
        archive.writestr("cache/text", "x")
    Hoptrail(tmp_path / "other").ingest(file)
    assert not [*tmp_path.rglob("escaped"), *tmp_path.rglob("text")]
    file.write_bytes(file.read_bytes()[:5000])
    assert "damaged" in cli("ingest", file, "--store", store, status=1)
    assert Hoptrail(store).status().generation == 0


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".ttl", ".nt", ".rdf", ".jsonld"])
def test_exported_facts_import_back(ingest, store, tmp_path, suffix):
    turtle = (
        '<urn:x:e> <http://www.w3.org/2000/01/rdf-schema#label> "Eva"@sv ; <urn:x:code> "007", "a,\\"b\\"\\nc", "" .'
    )
    ingest(
        {"a.csv": graph("Ada =cmd|x @Jon", "Ada debt -5", "Ada born 1980-02-01", "Ada note '=quoted"), "b.ttl": turtle}
    )
    Hoptrail(store).export(file := tmp_path / f"facts{suffix}")
    assert Hoptrail(tmp_path / "again").ingest(file).failed == []
    assert facts_of(tmp_path / "again", "Ada", "Eva") == facts_of(store, "Ada", "Eva")


def test_no_exported_cell_runs_as_a_formula(store, folder, tmp_path):
    Hoptrail(store).ingest(write(folder, {"a.csv": graph("=1+1 +x @y", "-a b -5")}))
    Hoptrail(store).export(tmp_path / "facts.csv")
    with (tmp_path / "facts.csv").open(encoding="utf-8-sig") as file:
        assert [cell for row in csv.reader(file) for cell in row if cell[0] in "=+-@"] == ["-5"]
