import pytest

from hoptrail.ingest.blueprints.sparql import paths_of


@pytest.mark.parametrize(
    ("where", "paths"),
    [
        ("?y :born ?x . :ada :spouse ?y .", [["spouse", "born"]]),
        ("?y :spouse :ada . ?y :born ?x . ?x a :City ; :size ?n .", [["^spouse", "born"], ["size"]]),
        (":ada ^:child/:job [ :at ?x ] .", [["^child", "job", "at"]]),
        (":ada :born ?x .\nFILTER (?x != :a OR ?x = 'A OR B')\nFILTER NOT EXISTS { ?x :size ?n }", [["born"]]),
        ("?a :born ?x . ?a :age ?n .", [["~born", "~age"]]),
        ("?x a :City .", []),
    ],
)
def test_the_walk_runs_from_the_topic_to_the_answer(where, paths):
    assert paths_of(f"PREFIX : <http://example.org/>\nSELECT ?x WHERE {{\n{where}\n}}") == paths
