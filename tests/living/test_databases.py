import importlib.util  # noqa: F401  Kùzu uses this without importing it.
import sqlite3
from contextlib import closing

import kuzu

from hoptrail.api import Hoptrail

from support.files import bytes_under
from support.programs import documents, follow, names, triples

SHOP = f"""
PRAGMA journal_mode = WAL;
CREATE TABLE team(id INTEGER PRIMARY KEY, name TEXT, history TEXT);
CREATE TABLE "odd ""person"" table"(id INTEGER PRIMARY KEY, first_name, last_name, age, photo BLOB,
  team_id REFERENCES team);
CREATE TABLE skill(code TEXT PRIMARY KEY, title TEXT) WITHOUT ROWID;
CREATE TABLE has_skill(who REFERENCES "odd ""person"" table"(id), what REFERENCES skill(code));
INSERT INTO team VALUES (1, 'Quay', '{"It was founded beside the old lighthouse. " * 6}');
INSERT INTO "odd ""person"" table" VALUES (1, 'Ada', 'Rehn', 41, x'00', 1),
  (2, 'Jon', 'Ek', 9, NULL, 1), (3, 'Una', 'Lost', 5, NULL, 7);
INSERT INTO skill VALUES ('w', 'Welding');
INSERT INTO has_skill VALUES (1, 'w');
"""
LIGHTRAG = """<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="entity_type"/><key id="d1" for="node" attr.name="description"/>
<key id="d2" for="edge" attr.name="keywords"/><key id="d3" for="edge" attr.name="description"/>
<key id="d4" for="node" attr.name="source_id"/>
<graph edgedefault="undirected">
<node id="&quot;ADA REHN&quot;"><data key="d0">"person"</data><data key="d1">A welder.&lt;SEP&gt;Keeps bees.</data>
<data key="d4">chunk-1</data></node>
<node id="Norvik"/>
<edge source="&quot;ADA REHN&quot;" target="Norvik"><data key="d2">employment</data>
<data key="d3">Hired in spring.</data></edge>
</graph></graphml>"""


def test_sqlite_rows_keys_and_long_text_and_the_file_is_only_read(serve, folder, store):
    with closing(sqlite3.connect(folder / "shop.db")) as database:
        database.executescript(SHOP)
    before = bytes_under(folder)
    assistant = serve()
    assert assistant.status()["facts"] == 0, "a database is read only when it is named"
    assert "refers to a row that team lacks" in Hoptrail(store).ingest(folder / "shop.db").failed[0].reason
    assert names(follow(assistant, "Quay", "^team", order_by="age")) == ["Jon Ek", "Ada Rehn"]
    assert names(follow(assistant, "Welding", "^has_skill/team")) == ["Quay"]
    (passage,) = assistant.read(id="Quay")["passages"]
    assert (passage["title"], passage["location"]) == ("Quay", "table team, row 1")
    assert Hoptrail(store).ingest(folder).removed == 0
    assert bytes_under(folder) == before


def test_a_kuzu_database_is_only_read(serve, folder, store):
    with kuzu.Database(folder / "g.kuzu", max_db_size=2**30) as database, kuzu.Connection(database) as connection:
        connection.execute("CREATE NODE TABLE Person(name STRING PRIMARY KEY, born DATE, vector FLOAT[2])")
        connection.execute("CREATE NODE TABLE City(id INT64 PRIMARY KEY, name STRING)")
        connection.execute("CREATE REL TABLE LivesIn(FROM Person TO City, since INT64)")
        connection.execute(
            "CREATE (:Person {name: 'Ada', born: date('1980-02-01'), vector: [1, 2]})"
            "-[:LivesIn {since: 3}]->(:City {id: 1, name: 'Lund'})"
        )
    before, assistant = bytes_under(folder), serve()
    assert "since" in Hoptrail(store).ingest(folder / "g.kuzu").skipped[0].reason
    assert set(triples(assistant.read(id="Ada"))) == {
        ("Ada", "LivesIn", "Lund"),
        ("Ada", "born", "1980-02-01"),
        ("Ada", "type", "Person"),
    }
    assert bytes_under(folder) == before


def test_graphml_as_lightrag_writes_it(serve):
    ada = serve({"g.graphml": LIGHTRAG}).read(id="Ada Rehn")
    assert set(triples(ada)) == {("ADA REHN", "employment", "Norvik"), ("ADA REHN", "entity_type", "person")}
    assert [passage["text"] for passage in ada["passages"]] == ["A welder.\nKeeps bees.", "Hired in spring."]


def test_the_file_of_the_reference_memory_server(serve):
    rows = [
        {"type": "entity", "name": "Ada_Rehn", "entityType": "person", "observations": ["Keeps bees"]},
        {"type": "relation", "from": "Ada_Rehn", "to": "Norvik", "relationType": "works_at"},
    ]
    ada = serve({"memory.jsonl": rows}).read(id="Ada Rehn")
    assert (set(triples(ada)), documents(ada)) == (
        {("Ada_Rehn", "works_at", "Norvik"), ("Ada_Rehn", "type", "person")},
        ["Ada_Rehn"],
    )
