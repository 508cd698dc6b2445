import pytest

from hoptrail.reasoning.judges.local import probing

from support.files import DATA, EXAMPLES, graph, needs_data, write
from support.programs import cli, cli_json


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Who coaches Tyne Athletic?", ["Ivo Brandt"]),
        ("What is the age of Maud Ellery's spouse?", ["31"]),
        ("Where was the spouse of the coach of Harrow Rovers born?", ["Bremen"]),
        ("Who is Maud Ellery's spouse's spouse?", ["Maud Ellery"]),
        ("Who plays for Tyne Athletic?", ["Noé Dubois", "Sami Lindqvist"]),
        ("Which forwards play for Harrow Rovers?", ["Tomas Okafor"]),
        ("In which country does El Faro work?", ["Spain"]),
    ],
)
def test_a_whole_reading_is_answered_with_a_path_for_every_answer(league, question, answers):
    found = league.cog_answer(question=question)
    assert (found["status"], found["answers"], found["judge"]) == ("answered", answers, "local"), found["missing"]
    cited = [fact for fact in found["facts"] if fact["id"] in found["citations"]]
    assert set(answers) <= {end for fact in cited for end in (fact["subject"], fact["object"])}


@pytest.mark.parametrize(
    "question",
    [
        "How many people play for Tyne Athletic?",
        "Who is the oldest player who plays for Tyne Athletic?",
        "Who does not play for Tyne Athletic?",
        "Who plays for Tyne Athletic and is older than 30?",
        "Who played for Real Sorolla before 2020?",
        "Does Sami Lindqvist play for Tyne Athletic?",
        "What is the salary of Maud Ellery's spouse?",
        "What colour is Maud Ellery's spouse?",
        "Who is the spouse of Ivo Brandt?",
        "What is the age of Tomas Okafor's spouse?",
        "Who is the spouse of Maud Ellory?",
        "Who is the spouse of Maud Ellery Junior?",
        "Who coaches Atlantis United?",
    ],
)
def test_what_the_path_does_not_account_for_is_never_answered(league, question):
    found = league.cog_answer(question=question)
    assert found["status"] in ("partial", "abstained")
    assert found["missing"]


def test_close_readings_are_given_as_rivals(serve):
    found = serve({"g.csv": graph("Ada place_of_birth Lund", "Ada place_of_death Oslo")}).cog_answer(
        question="What is Ada's place?"
    )
    assert (found["status"], {*found["answers"], *found["rivals"][0]["answers"]}) == ("partial", {"Lund", "Oslo"})


def test_direction_follows_the_grammar(serve):
    assistant = serve(
        {"g.csv": graph("Ada reports_to Jon", "Jon reports_to Eva", "Jon parent_of Tim", "Una parent_of Jon")}
    )
    asked = {"Who reports to Jon?": "Ada", "Who does Jon report to?": "Eva", "Who is the parent of Jon?": "Una"}
    assert {question: assistant.cog_answer(question=question)["answers"][0] for question in asked} == asked
    assert assistant.cog_answer(question="Who reports to Ada?")["status"] != "answered"


def test_a_verb_and_the_noun_for_its_doer_point_opposite_ways(serve):
    rows = [
        "Ann manager Bob",
        "Bob manager Dee",
        "Globex owns Acme",
        "Acme owns Initech",
        "Ann birthPlace Lund",
        "Ann birthDate 1980-02-01",
    ]
    assistant = serve({"g.csv": graph(*rows)})
    asked = {
        "Who manages Bob?": "Dee",
        "Who is Bob's manager?": "Dee",
        "Who does Bob manage?": "Ann",
        "Who is managed by Bob?": "Ann",
        "Who is Bob the manager of?": "Ann",
        "Bob is the manager of whom?": "Ann",
        "Who has Bob as manager?": "Ann",
        "Whose manager is Bob?": "Ann",
        "Who is the owner of Acme?": "Globex",
        "What does Acme own?": "Initech",
        "What is Acme the owner of?": "Initech",
        "Where was Ann born?": "Lund",
        "When was Ann born?": "1980-02-01",
    }
    found = {question: assistant.cog_answer(question=question) for question in asked}
    assert {question: own["answers"][0] for question, own in found.items()} == asked
    assert [question for question, own in found.items() if own["status"] != "answered"] == []
    assert assistant.cog_answer(question="Who is Globex's owner?")["status"] != "answered"
    assert assistant.cog_answer(question="Who is not managed by Bob?")["answers"] == []


def test_a_sign_or_a_plural_makes_another_name(serve):
    assistant = serve({"g.csv": graph("C designer Ritchie", "C++ designer Stroustrup", "Alien director Scott")})
    found = [assistant.cog_answer(question=f"Who is the designer of {name}?") for name in ("C", "C++", "C#")]
    assert [own["status"] for own in found] == ["answered", "answered", "partial"]
    assert [own["answers"] for own in found[:2]] == [["Ritchie"], ["Stroustrup"]]
    assert [assistant.cog_answer(question=f"Who directed {name}?")["status"] for name in ("Alien", "Aliens")] == [
        "answered",
        "partial",
    ]


def test_a_dead_end_that_probing_missed_is_backtracked_from(serve, monkeypatch):
    monkeypatch.setattr(probing, "_PROBED_ENDS", 3)
    rows = [*(f"p{n} member Norvik" for n in range(9)), "Ada owner Norvik", "Ada born Lund"]
    found = serve({"g.csv": graph(*rows)}).cog_answer(question="Which member of Norvik was born in Lund?")
    assert any(step.startswith("Back to step") for step in found["steps"])
    assert found["status"] != "answered"


def test_cog_on_text_alone_says_what_to_use(office):
    assert "--extract" in office.error("cog_answer", question="Who owns billing-api?")


def test_ask_prints_the_answer_and_its_rows(league_store):
    printed = cli("ask", "Who coaches Tyne Athletic?", "--method", "cog", "--store", league_store)
    assert printed.startswith("Answered: Ivo Brandt")
    assert "graph.csv, row 9" in printed


def test_blueprints_are_added_listed_and_removed(store, tmp_path):
    rows = (
        EXAMPLES / "league-blueprints.jsonl"
    ).read_text() + '{"question": "Q?", "sparql": "SELEKT"}\n{"question": "Q?"}\n'
    file = write(tmp_path, {"examples.jsonl": rows}) / "examples.jsonl"
    report = cli_json("blueprints", "add", file, "--store", store, status=1)
    assert (report["blueprints"], [own["reason"][:6] for own in report["failed"]]) == (3, ["line 4", "line 5"])
    listed = {own["anchor"]: own for own in cli_json("blueprints", "list", "--store", store)}
    assert listed["Who is the skipper of [MASK]?"]["paths"] == [["^captain_of"]]
    assert (
        cli_json("blueprints", "remove", listed["Who is the skipper of [MASK]?"]["id"], "--store", store)["blueprints"]
        == 2
    )
    assert cli_json("blueprints", "remove", file, "--store", store)["blueprints"] == 0


@needs_data
def test_real_sparql_yields_blueprints(store):
    assert (
        cli_json("blueprints", "add", DATA / "sparql" / "examples.jsonl", "--store", store)["examples"] >= 0.97 * 1500
    )


@needs_data
@pytest.mark.parametrize(("name", "floor"), [("family3", 70), ("worldcup", 97)])
def test_hits_hold_their_floor_with_fifty_examples(store, tmp_path, name, floor):
    cli("ingest", DATA / name / "graph.tsv", "--store", store)
    examples = "\n".join((DATA / name / "examples.jsonl").read_text("utf-8").splitlines()[:50])
    cli("blueprints", "add", write(tmp_path, {"e.jsonl": examples}) / "e.jsonl", "--store", store)
    scores = cli_json("eval", DATA / name / "questions.jsonl", "--method", "cog", "--store", store)["overall"]["scores"]
    assert scores["hits@1"] >= floor
    assert scores["right if answered"] >= 97
