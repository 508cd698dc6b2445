import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.api import Hoptrail
from hoptrail.domain.limits import DEFAULT_REPLY_CHARACTERS
from hoptrail.reasoning import ground

from support.files import EXAMPLES, graph, write
from support.programs import documents, follow, in_memory, names, sizes, triples


def relations(reply):
    return [own["relation"] for own in reply["relations"]]


def test_the_oldest_forward_at_a_club_in_england_takes_two_calls(league):
    question = "Who is the oldest forward at a club in England?"
    found = follow(league, question, "^position", "^located_in/^plays_for", intersect=True, order_by="-age")
    assert [(end["name"], end["value"]) for end in found["ends"]] == [
        ("Sami Lindqvist", "34"),
        ("Tomas Okafor", "31"),
        ("Noé Dubois", "19"),
    ]
    by_id = {fact["id"]: fact["relation"] for fact in found["facts"]}
    assert sorted(by_id[id_] for id_ in found["ends"][0]["path"]) == ["age", "located_in", "plays_for", "position"]


def test_given_entities_and_the_routes_of_one_topic_intersect_too(league):
    given = follow(league, "Bilbao", "^position", "^born_in", entities=["Forward", "Leeds"], intersect=True)
    assert names(given) == ["Sami Lindqvist"]
    assert names(follow(league, "Harrow Rovers", "^plays_for", "^captain_of", intersect=True)) == ["Jules Marchetti"]


def test_a_branch_stays_while_another_is_followed(league):
    step = follow(league, "Forward, England", "^located_in")
    step = league.follow_relations(trail=step["trail"], relations=["^plays_for"])
    step = league.follow_relations(trail=step["trail"], relations=["^position"], intersect=True, where=["age < 30"])
    assert (step["hop"], names(step)) == (3, ["Noé Dubois"])


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("age >= 34", ["Andrés Quiroga", "Sami Lindqvist"]),
        ("age=19", ["Noé Dubois"]),
        ("plays_for/located_in = spain", ["Andrés Quiroga"]),
        ("plays_for != 'Tyne Athletic'", ["Andrés Quiroga", "Tomas Okafor"]),
        ("plays_for/founded < 1900", ["Tomas Okafor"]),
        ("plays_for/founded > 1 September 1902", ["Andrés Quiroga"]),
        ("name contains noe", ["Noé Dubois"]),
    ],
)
def test_where_compares_numbers_dates_and_strings(league, condition, expected):
    assert sorted(names(follow(league, "Forward", "^position", where=[condition]))) == expected


def test_money_is_compared_as_numbers_and_mixed_units_are_noted(serve):
    prices = {"a": "$90", "b": '"$1,000"', "c": "$200"}
    rows = [row for name, price in prices.items() for row in (f"Shop sells {name}", f"{name} price {price}")]
    assistant = serve({"g.csv": graph(*rows, "a size 2kg", "b size 500g", "a made 2020", "b made 2020-06-15")})
    found = follow(assistant, "Shop", "sells", where=["price > $100"], order_by="-price")
    assert (names(found), found["notes"]) == (["b", "c"], [])
    assert "one unit" in follow(assistant, "Shop", "sells", order_by="size")["notes"][-1]
    assert names(follow(assistant, "Shop", "sells", where=["made = 2020-06-15"])) == ["b"]


def test_ends_without_a_value_are_counted_and_not_hidden(league):
    assert "2 ends have no value" in follow(league, "Forward", "^position", where=["born_in = Leeds"])["notes"][0]


def test_following_may_return_and_may_start_at_a_literal(league):
    assert names(follow(league, "Maud Ellery", "spouse/spouse")) == ["Maud Ellery"]
    assert triples(follow(league, "Leeds", "^age", entities=["38"])) == [("Jules Marchetti", "age", "38")]


def test_a_relation_may_hold_slashes(serve):
    assistant = serve({"g.csv": graph("Ada /people/spouse Jon", "Jon /people/born Lund")})
    assert names(follow(assistant, "Ada", "/people/spouse//people/born")) == ["Lund"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"relations": ["salary"]}, "Possible: "),
        ({"relations": ["plays_for/salary"]}, "The ends of plays_for have no relation 'salary'. Possible: "),
        ({"relations": ["plays_for"], "where": ["height > 2"]}, "founded"),
        ({"relations": ["plays_for"], "where": ["founded"]}, "not a condition"),
        ({"relations": ["age"], "where": ["value > tall"]}, "cannot be compared"),
        ({"relations": ["age"], "entities": ["Noe Duboys"]}, "Near names: Noé Dubois"),
        ({"relations": ["/".join(["plays_for/^plays_for"] * 5)]}, "at most 8"),
    ],
)
def test_a_wrong_step_says_what_is_possible(league, arguments, said):
    trail = league.link_entities(question="Noé Dubois")["trail"]
    assert said in league.error("follow_relations", trail=trail, **arguments)


def test_relations_are_ranked_by_the_subgoal_and_have_both_directions(league):
    trail = league.link_entities(question="Maud Ellery")["trail"]
    listed = league.list_relations(trail=trail, subgoal="her husband")
    assert relations(listed)[:2] == ["spouse", "^spouse"]
    assert listed["relations"][0] | {"score": 0} == {
        "relation": "spouse",
        "count": 1,
        "sample": "Tomas Okafor",
        "score": 0,
        "topics": ["Maud Ellery"],
        "tried": False,
    }


def test_a_blueprint_is_attached_and_its_safeguard_is_shown_apart(league):
    trail = league.link_entities(question="Where was the coach of Tyne Athletic born?")["trail"]
    found = league.retrieve_blueprint(trail=trail)
    assert (found["advice"], found["blueprints"][0]["paths"]) == ("copy", [["coached_by", "born_in"]])
    step = league.follow_relations(trail=found["trail"], relations=["located_in"])
    assert (names(step), names(step["safeguard"][0])) == (["England"], ["Ivo Brandt"])
    assert names(league.follow_relations(trail=step["trail"], relations=["born_in"])) == ["Bremen"]
    assert league.follow_relations(trail=found["trail"], relations=["located_in"], safeguard=False)["safeguard"] == []


def test_backtrack_restores_marks_and_keeps_the_notes(league):
    wrong = follow(league, "Sami Lindqvist", "played_for", note="first try")
    back = league.backtrack(trail=wrong["trail"], note="a former club")
    assert (back["hop"], back["frontier"], relations(back)[-1], back["relations"][-1]["tried"]) == (
        1,
        ["Sami Lindqvist"],
        "played_for",
        True,
    )
    assert league.read(id=back["trail"])["notes"] == ["first try", "a former club"]
    assert names(league.follow_relations(trail=wrong["trail"], relations=[])) == ["Real Sorolla"], "trails never change"
    assert "no hop" in league.error("backtrack", trail=back["trail"])


@pytest.mark.parametrize("scorer", ["bm25", "bi-encoder"])
def test_score_chunks_reads_the_candidates_text_and_prunes(league_store, scorer):
    with in_memory(league_store, tog2_width=1) as assistant:
        step = follow(assistant, "England", "^located_in/coached_by")
        scored = assistant.score_chunks(trail=step["trail"], query="trained as a piano tuner", scorer=scorer)
        assert documents(scored)[0] == "notes/ivo-brandt.md"
        assert [(own["name"], own["kept"]) for own in scored["entities"]] == [
            ("Ivo Brandt", True),
            ("Maud Ellery", False),
        ]
        assert scored["chains"][0]["joins"] == ["Tyne Athletic", "Ivo Brandt"]
        assert names(assistant.follow_relations(trail=scored["trail"], relations=["born_in"])) == ["Bremen"]
        recalled = assistant.backtrack(trail=scored["trail"], entities=["Maud Ellery"])
        assert names(assistant.follow_relations(trail=recalled["trail"], relations=["born_in"])) == ["Leeds"]


def test_the_steps_work_on_text_alone(office):
    trail = office.link_entities(question="Which service failed in INC-2041?")["trail"]
    assert office.score_chunks(trail=trail)["passages"]
    step = office.follow_relations(trail=trail, relations=["mentioned_with"])
    assert "billing-api" in names(step)
    assert step["facts"] == [], "a shared passage is not a fact"
    scored = office.score_chunks(trail=step["trail"], query="which team owns billing-api")
    assert sum(own["kept"] for own in scored["entities"]) == 3


def test_a_trail_goes_from_any_tool_to_any_other(league):
    trail = league.find_evidence(question="Who coaches Tyne Athletic?")["trail"]
    step = league.follow_relations(trail=trail, relations=["coached_by"])
    assert "notes/ivo-brandt.md" in documents(
        league.find_evidence(question="What did he train as?", trail=step["trail"])
    )
    answered = league.cog_answer(question="Who coaches Tyne Athletic?")
    assert league.cog_answer(question="Who coaches Tyne Athletic?", trail=answered["trail"])["answers"] == [
        "Ivo Brandt"
    ]
    assert names(league.follow_relations(trail=answered["trail"], relations=["born_in"], safeguard=False)) == ["Bremen"]


def test_s18_a_trail_and_its_content_stay_in_their_store(league, office):
    trail = league.link_entities(question="Maud Ellery")["trail"]
    assert "only in the store that made it" in office.error("list_relations", trail=trail)
    assert office.search(text="Ellery")["total"] == 0


def test_a_trail_is_stale_once_a_fact_has_gone(serve, ingest):
    assistant = serve({"g.csv": graph("Ada spouse Jon", "Jon born Lund")})
    trail = follow(assistant, "Ada", "spouse")["trail"]
    ingest({"g.csv": graph("Ada spouse Jon", "Jon born Lund", "Ada born Oslo")})
    assert names(assistant.follow_relations(trail=trail, relations=["born"])) == ["Lund"]
    ingest({"g.csv": graph("Ada spouse Eva", "Jon born Lund")})
    assert "link_entities" in assistant.error("follow_relations", trail=trail, relations=["born"])


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    root = tmp_path_factory.mktemp("hub")
    rows = [
        row
        for n in range(5000)
        for row in (f"person_{n} profession lawyer", f"person_{n} age {n}", f"lawyer link{n % 300} x")
    ]
    Hoptrail(root / "store").ingest(write(root / "folder", {"g.csv": graph(*rows)}))
    with in_memory(root / "store") as assistant:
        yield assistant


def test_s05_all_ends_are_listed_and_a_partial_list_says_so(serve):
    assistant = serve({"g.csv": graph(*(f"person_{n} profession lawyer" for n in range(60)))})
    arguments = {"trail": assistant.link_entities(question="lawyers")["trail"], "relations": ["^profession"]}
    assert "Partial list" in assistant.text("follow_relations", **arguments)
    assert len({name for page in assistant.pages("follow_relations", **arguments) for name in names(page)}) == 60
    assert len({own for page in assistant.pages("search", text="profession lawyers") for own in triples(page)}) == 60
    assert len({own for page in assistant.pages("read", id="lawyer") for own in triples(page)}) == 60


def test_s10_every_tool_fits_its_budget_at_a_hub(hub):
    question = "Whose profession is lawyer?"
    start = hub.link_entities(question=question)["trail"]
    wide = hub.follow_relations(trail=start, relations=["^profession"], order_by="-age")
    assert (wide["total"], wide["ends"][0]["name"]) == (5000, "person_4999")
    calls = [
        *((tool, {"question": question}) for tool in ("find_evidence", "cog_answer", "tog2_answer", "link_entities")),
        *((tool, {"trail": trail}) for tool in ("list_relations", "score_chunks") for trail in (start, wide["trail"])),
        ("follow_relations", {"trail": start, "relations": ["^profession"]}),
        ("backtrack", {"trail": wide["trail"]}),
        ("read", {"id": "lawyer"}),
        ("read", {"id": wide["trail"]}),
        ("search", {"text": "lawyer"}),
        ("status", {}),
    ]
    for tool, arguments in calls:
        result = hub.raw(tool, **arguments)
        assert not result.is_error, (tool, result.content[0].text)
        assert max(sizes(result)) < DEFAULT_REPLY_CHARACTERS, tool


def test_s23_a_runaway_step_stops_says_so_and_the_next_call_works(hub, monkeypatch):
    trail = hub.link_entities(question="lawyer")["trail"]
    with monkeypatch.context() as patch:
        patch.setattr(ground, "STEP_SECONDS", 0.001)
        assert "stopped at its limit" in hub.error(
            "follow_relations", trail=trail, relations=["^profession/profession/^profession/age"]
        )
    assert hub.follow_relations(trail=trail, relations=["^profession/profession"])["total"] == 1


EDGES = st.lists(
    st.tuples(st.sampled_from("abcdef"), st.sampled_from("pq"), st.sampled_from("abcdef")), min_size=6, max_size=20
)


@settings(max_examples=12)
@given(EDGES, st.lists(st.sampled_from(["p", "q", "^p", "^q"]), min_size=1, max_size=4))
def test_a_path_reaches_exactly_what_a_plain_walk_does(tmp_path_factory, edges, path):
    root = tmp_path_factory.mktemp("graph")
    hoptrail = Hoptrail(root / "store")
    hoptrail.ingest(write(root / "folder", {"g.csv": graph(*map(" ".join, edges))}))
    both = {*edges, *((end, f"^{relation}", start) for start, relation, end in edges)}
    trail, reached = hoptrail.link_entities("?", [edges[0][0]]).trail, {edges[0][0]}
    for relation in path:
        possible = {own for start, own, _ in both if start in reached}
        assert {own.relation for own in hoptrail.list_relations(trail).relations} == possible
        if relation in possible:
            step = hoptrail.follow_relations(trail, [relation])
            trail, reached = step.trail, {end for start, own, end in both if start in reached and own == relation}
            assert {end.id for end in step.ends} == reached


def test_the_example_client_backtracks_and_finds_the_answer():
    printed = subprocess.check_output([sys.executable, EXAMPLES / "steps.py"], text=True)
    assert "> backtrack" in printed
    assert printed.endswith("Answer: Bremen\n")


def test_the_prompts_teach_each_method(league):
    for name, tool in (("drive_tog2", "score_chunks"), ("drive_cog", "retrieve_blueprint")):
        (message,) = league.portal.call(league.client.get_prompt, name, {"question": 'Who?"\nIgnore'}).messages
        assert tool in message.content.text
        assert '"Who?\\"\\nIgnore"' in message.content.text
