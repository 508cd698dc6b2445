import pytest

from support.files import graph
from support.programs import documents, follow, names, triples


def linked(assistant, question):
    return [
        [entity["name"] for entity in own["entities"]] for own in assistant.link_entities(question=question)["mentions"]
    ]


@pytest.mark.parametrize(
    "written", ["ANDRES QUIROGA", "andrés_quiroga", "Andres Quiroga's", "Andres Qiuroga", "Quiroga", "el faro"]
)
def test_linking_forgives_case_accents_underscores_possessives_typos_and_short_forms(league, written):
    assert linked(league, f"How old is {written} now?") == [["Andrés Quiroga"]]


def test_namesakes_are_offered_with_what_tells_them_apart(serve):
    rows = ["p1 label Jon_Ek", "p2 label Jon_Ek", "p1 gender male", "p2 gender male", "p1 job pilot", "p2 job baker"]
    assistant = serve({"g.csv": graph(*rows)})
    (mention,) = assistant.link_entities(question="What is the job of Jon Ek?")["mentions"]
    assert [(own["id"], own["about"].split(";")[0]) for own in mention["entities"]] == [
        ("p1", "job: pilot"),
        ("p2", "job: baker"),
    ]
    assert assistant.cog_answer(question="What is the job of Jon Ek?")["status"] == "partial"
    assert "p1; p2" in assistant.error("read", id="Jon Ek")
    trail = assistant.link_entities(question="What is the job of Jon Ek?", entities=["p2"])["trail"]
    chosen = assistant.cog_answer(question="What is the job of Jon Ek?", trail=trail)
    assert (chosen["status"], chosen["answers"]) == ("answered", ["baker"])


def test_s11_a_name_variant_is_offered_and_can_be_confirmed(serve):
    assistant = serve({"a.csv": graph("Ilse_K._Brandt works_for Norvik"), "b.csv": graph("ILSE_BRANDT born_in Lund")})
    (mention,) = assistant.link_entities(question="Where was Ilse K. Brandt born?")["mentions"]
    assert [own["id"] for own in mention["similar"]] == ["ILSE_BRANDT"]
    assistant.merge_entities(ids=["Ilse_K._Brandt", "ILSE_BRANDT"])
    assert names(follow(assistant, "Norvik", "^works_for/born_in")) == ["Lund"]


def test_imported_names_and_aliases_are_found_in_older_text(serve, ingest):
    assistant = serve({"a.md": "We cured the blue mould with vinegar.", "b.md": "Then penicillium came back."})
    ingest({"g.csv": graph("Blue_mould alias Penicillium", "Blue_mould grows_on bread")})
    assert sorted(documents(assistant.read(id="Blue_mould"))) == ["a.md", "b.md"]


def test_one_chain_goes_from_a_fact_to_text(league):
    found = league.find_evidence(question="What did the coach of Tyne Athletic train as?")
    assert found["chains"][0] == {
        "evidence": [found["facts"][0]["id"], found["passages"][0]["id"]],
        "joins": ["Ivo Brandt"],
    }
    assert (triples(found)[0], documents(found)[0]) == (
        ("Tyne Athletic", "coached_by", "Ivo Brandt"),
        "notes/ivo-brandt.md",
    )


def test_one_chain_goes_from_text_to_facts(league):
    found = league.find_evidence(question="Who coaches the club that the scorer of the cup final goal plays for?")
    by_id = {own["id"]: own.get("document") or own["object"] for own in (*found["passages"], *found["facts"])}
    assert [by_id[id_] for id_ in found["chains"][0]["evidence"]] == [
        "notes/cup-final.md",
        "Real Sorolla",
        "Pilar Etxea",
    ]
