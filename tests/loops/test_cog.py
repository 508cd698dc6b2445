import shutil
import time

import pytest

from hoptrail.reasoning import ground

from support.programs import in_memory, triples

QUESTION = "Where was the coach of Tyne Athletic born?"
PLAN = {"subgoals": ["the coach", "where born"]}
MORE, WRONG = {"verdict": "missing_evidence"}, {"verdict": "wrong_turn"}


def pick(*relations, **more):
    return lambda call: {
        "keep": call.ids(*(f"{mark}{relation} (" for relation in relations for mark in ('"', ": "))),
        **more,
    }


def answer(name):
    return lambda call: {"verdict": "sufficient", "answers": [name.lower()], "evidence": call.ids(name)[-1:]}


@pytest.fixture
def ask(league_store, endpoint):
    def ask(script, question=QUESTION, look_ahead=False, **settings):
        endpoint.script = {"Plan": PLAN, "Adaptation": {"slots": []}, "Topics": {"keep": []}} | script
        with in_memory(league_store, **endpoint.settings, **settings) as assistant:
            return assistant.cog_answer(question=question, look_ahead=look_ahead)

    return ask


def test_look_ahead_confirms_the_local_result_in_one_call(ask, endpoint):
    found = ask({"Assessment": answer("Bremen")}, look_ahead=True)
    assert (found["status"], found["answers"], found["judge"], endpoint.shapes) == (
        "answered",
        ["Bremen"],
        "model",
        ["Assessment"],
    )
    assert triples(found) == [("Tyne Athletic", "coached_by", "Ivo Brandt"), ("Ivo Brandt", "born_in", "Bremen")]


def test_a_rejected_look_ahead_goes_on_under_the_model(ask, endpoint):
    script = {"Selection": [pick("coached_by"), pick("born_in")], "Assessment": [WRONG, MORE, answer("Bremen")]}
    assert ask(script, look_ahead=True)["status"] == "answered"
    assert endpoint.shapes[:3] == ["Assessment", "Plan", "Selection"]


def test_a_copied_blueprint_takes_five_calls_and_updates_the_subgoal(ask, endpoint):
    more = MORE | {"finding": "It is Brandt", "next_subgoal": "Brandt's birthplace"}
    found = ask({"Selection": [pick("coached_by"), pick("born_in")], "Assessment": [more, answer("Bremen")]})
    assert (found["status"], found["steps"][1]) == ("answered", "Blueprint copied: coached_by, born_in")
    assert endpoint.shapes == ["Plan", "Selection", "Assessment", "Selection", "Assessment"]
    assert "It is Brandt" in endpoint.calls[3].data
    assert 'Subgoal: "Brandt\'s birthplace"' in endpoint.calls[3].data


def test_c5_a_distant_blueprint_is_adapted(ask, endpoint):
    script = {
        "Adaptation": {"slots": [{"label": "age", "direction": "out"}]},
        "Selection": pick("age"),
        "Assessment": answer("19"),
    }
    assert ask(script, "How old is Noé Dubois?")["steps"][1] == "Blueprint adapted: age"
    assert endpoint.calls[0].data.count("[MASK]") == 2


def test_c8_the_safeguard_rescues_a_relation_that_the_model_passed_over(ask):
    found = ask({"Selection": [pick("founded"), pick("born_in")], "Assessment": [MORE, answer("Bremen")]})
    assert (found["status"], found["answers"]) == ("answered", ["Bremen"])
    assert "coached_by (safeguard)" in found["steps"][2]


def test_c12_and_c13_repair_a_wrong_turn(ask, endpoint):
    script = {
        "Adaptation": {"slots": [{"label": "age"}]},
        "Selection": [pick("played_for"), pick("coached_by")],
        "Assessment": [WRONG, MORE, answer("Ivo Brandt")],
        "Diagnosis": lambda call: {
            "action": "backtrack",
            "step": 1,
            "recall": call.ids('"plays_for'),
            "reason": "former club",
        },
    }
    found = ask(script, "Who coaches the club of Sami Lindqvist?")
    assert (found["status"], found["answers"]) == ("answered", ["Ivo Brandt"])
    assert "Back to step 1: former club" in found["steps"]
    assert 'Failed at step 1: "played_for"' in endpoint.calls[-1].data
    assert "Real Sorolla" not in endpoint.calls[-1].data


def test_c14_a_missing_edge_ends_in_the_grounded_fallback(ask):
    script = {
        "Selection": pick("coached_by"),
        "Assessment": WRONG,
        "Diagnosis": {"action": "give_up"},
        "Fallback": lambda call: {"answers": ["Ivo Brandt"], "evidence": call.ids("Brandt"), "unmet": ["his salary"]},
    }
    found = ask(script, "Which coach of Tyne Athletic earns most?")
    assert (found["status"], found["answers"], found["missing"]) == ("partial", ["Ivo Brandt"], ["his salary"])


def test_a_model_that_never_settles_stays_within_the_calls_and_abstains(ask, endpoint):
    found = ask({"Selection": "nonsense", "Assessment": MORE, "Fallback": {"answers": ["a guess"]}}, cog_calls=12)
    assert (found["status"], found["answers"], endpoint.shapes[-1]) == ("abstained", [], "Fallback")
    assert found["usage"]["model_calls"] <= 12


def test_c9_superlatives_are_computed_over_the_whole_set(ask, endpoint):
    script = {
        "Plan": {"subgoals": ["the forwards"], "constraints": ["oldest"]},
        "Selection": pick("^position"),
        "Verification": {"failed": [], "where": ["plays_for/located_in = England"], "order_by": "-age"},
        "Assessment": answer("Sami Lindqvist"),
    }
    assert ask(script, "Who is the oldest English-club Forward?", cog_shown=1)["answers"] == ["Sami Lindqvist"]
    assert "with 3, of which 1 are shown" in endpoint.calls[-1].data


def test_c9_clear_violations_are_dropped_and_the_server_counts(ask):
    script = {
        "Plan": {"subgoals": ["the forwards"], "constraints": ["adult"]},
        "Selection": pick("^position"),
        "Verification": lambda call: {"failed": call.ids("age: 19")},
        "Assessment": {"verdict": "sufficient", "answers": ["7"], "count_of": "S1"},
    }
    found = ask(script, "How many forwards are over twenty?")
    assert (found["status"], found["answers"], len(found["citations"])) == ("answered", ["3"], 3)


def test_several_topics_intersect_and_a_whole_set_is_listed(ask):
    script = {
        "Selection": pick("^position", "^plays_for", intersect=True),
        "Assessment": {"verdict": "sufficient", "whole_set": "S1"},
    }
    assert ask(script, "Which forwards are at Tyne Athletic?")["answers"] == ["Noé Dubois", "Sami Lindqvist"]


def test_a_slow_model_does_not_use_up_the_time_of_a_step(ask, monkeypatch):
    monkeypatch.setattr(ground, "STEP_SECONDS", 1)
    script = {"Selection": lambda call: time.sleep(1.1) or pick("coached_by")(call), "Assessment": answer("Ivo Brandt")}
    assert ask(script)["status"] == "answered"


def test_an_answer_without_citations_is_partial(ask):
    found = ask({"Assessment": {"verdict": "sufficient", "answers": ["Bremen"]}}, look_ahead=True)
    assert (found["status"], triples(found)[-1]) == ("partial", ("Ivo Brandt", "born_in", "Bremen"))


@pytest.mark.parametrize("learn", [False, True])
def test_a_confirmed_path_is_learned_only_if_that_is_set(league_store, store, endpoint, learn):
    shutil.copytree(league_store, store)
    endpoint.script = {
        "Plan": PLAN,
        "Selection": pick("^plays_for"),
        "Assessment": {"verdict": "sufficient", "whole_set": "S1"},
    }
    with in_memory(store, **endpoint.settings, learn_blueprints=learn) as assistant:
        assistant.cog_answer(question="Who wears the shirt of Real Sorolla?", look_ahead=False)
    with in_memory(store) as assistant:
        found = assistant.cog_answer(question="Who wears the shirt of Tyne Athletic?")
    assert (found["status"] == "answered" and found["answers"] == ["Noé Dubois", "Sami Lindqvist"]) == learn
