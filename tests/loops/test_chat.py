import json
import os
import threading
import time

import anyio
import pytest

from hoptrail.api import Hoptrail
from hoptrail.domain.settings import Settings
from hoptrail.models.conversation import Conversation
from hoptrail.models.registry import Models
from hoptrail.models.requests import Request
from hoptrail.reasoning.judges.model.replies import Topics

from support.endpoint import DROP, Endpoint, Failure
from support.files import bytes_under
from support.programs import cli, in_memory, until

KEY = "sk-very-secret-0123456789"
QUESTION = "What did Ivo Brandt train as?"
ANSWER = {"sufficient": True, "answers": ["Ivo Brandt"], "evidence": ["E1"]}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Failure(401, f"Incorrect key {KEY}"), "HOPTRAIL_API_KEY"),
        (Failure(429), "rate-limited"),
        (Failure(500, "out of memory"), "out of memory"),
        (Failure(400, "context length exceeded"), "context length"),
        (lambda _: time.sleep(3), "no reply within 1 s"),
        (DROP, "dropped the connection"),
        (b"{}", "not a chat completion"),
        (b"<html>", "not a chat completion"),
    ],
)
def test_a_providers_failure_is_an_error_that_names_the_cause_and_never_the_key(
    league_store, endpoint, reply, cause, caplog
):
    endpoint.script = {"*": [reply, ANSWER]}
    with in_memory(league_store, **endpoint.settings, api_key=KEY, model_seconds=1) as assistant:
        error = assistant.error("tog2_answer", question=QUESTION)
        assert assistant.tog2_answer(question=QUESTION)["status"] == "answered"
    assert cause in error
    assert KEY not in error + caplog.text
    assert KEY.encode() not in bytes_under(league_store / "trails")
    assert endpoint.calls[0].headers["authorization"] == f"Bearer {KEY}"


def test_a_passing_failure_is_retried(league_store, endpoint):
    endpoint.script = {"*": [Failure(429), Failure(503), ANSWER]}
    settings = Settings(store=league_store, **endpoint.settings | {"model_retries": 2})
    assert Hoptrail(settings=settings).tog2_answer(QUESTION).status == "answered"


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("refused", ["response_format", "temperature", "max_tokens"])
def test_a_refused_parameter_is_left_out_from_then_on(league_store, endpoint, refused, named):
    endpoint.script = {
        "*": lambda call: Failure(400, refused * named or "bad request") if refused in call.body else ANSWER
    }
    hoptrail = Hoptrail(settings=Settings(store=league_store, **endpoint.settings))
    assert hoptrail.tog2_answer(QUESTION).usage.model_calls == 1
    before = len(endpoint.calls)
    assert hoptrail.tog2_answer(QUESTION).status == "answered"
    assert len(endpoint.calls) == before + 1


def test_s13_text_and_keys_go_only_where_hoptrail_was_told(league_store, endpoint):
    endpoint.script = {"*": ANSWER}
    with Endpoint() as elsewhere:
        other = elsewhere.settings["base_url"]
        ambient = dict.fromkeys(("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY"), other) | {
            "NO_PROXY": "",
            "no_proxy": "",
        }
        secrets = {"OPENAI_API_KEY": KEY, "OPENAI_ORG_ID": KEY, "OPENAI_CUSTOM_HEADERS": f"X-Token: {KEY}"}
        printed = cli(
            "ask", QUESTION, "--method=tog2", "--store", league_store, **endpoint.environment, **ambient, **secrets
        )
    assert (printed.splitlines()[0], elsewhere.calls) == ("Answered: Ivo Brandt", [])
    assert KEY not in json.dumps(endpoint.calls[0].headers)


def test_half_an_endpoint_is_refused(league_store):
    assert "HOPTRAIL_BASE_URL" in cli("status", "--store", league_store, status=2, HOPTRAIL_MODEL="gpt")


@pytest.mark.parametrize(
    "text",
    [
        '<think>Maybe {"keep": ["no"]}?</think>{"keep": ["T1"]}',
        'Sure! The form is {"keep": [...]}.\n```json\n{"keep": "T1"}\n```',
        '{"reply": {"keep": ["T1"]}}',
    ],
)
def test_s16_json_is_found_in_untidy_replies(text):
    assert Topics.parse(text).keep == ["T1"]


def test_independent_calls_run_together_and_an_invalid_reply_is_asked_again_once(endpoint):
    together = threading.Barrier(3, timeout=20)

    def reply(call):
        if len(call.body["messages"]) > 2:
            return {"keep": ["mended"]} if call.data == "b" else ""
        together.wait()
        return {"keep": ["a"]} if call.data == "a" else {"wrong": 1}

    endpoint.script = {"*": reply}
    conversation = Conversation(Models(Settings(**endpoint.settings)).chat())
    replies = conversation.ask_all([Request("", data, Topics, 0) for data in "abc"])
    assert [reply and reply.keep for reply in replies] == [["a"], ["mended"], None]
    assert conversation.usage.model_calls == 5


def test_an_unfinished_call_loses_no_work_even_within_one_model_call(league_store, endpoint):
    release = threading.Event()
    endpoint.script = {
        "Weighing": [{"sufficient": False}, lambda _: release.wait(30) and ANSWER],
        "Relations": "nonsense",
    }
    with in_memory(league_store, **endpoint.settings, call_seconds=0.3) as assistant:
        found = assistant.tog2_answer(question=QUESTION, look_ahead=False)
        while endpoint.shapes.count("Weighing") < 2 or found["usage"]["model_calls"] < 3:
            assert found["status"] == "unfinished"
            found = assistant.tog2_answer(question=QUESTION, look_ahead=False, trail=found["trail"])
        assert (found["status"], bool(found["passages"])) == ("unfinished", True)
        release.set()
        found = assistant.tog2_answer(question=QUESTION, look_ahead=False, trail=found["trail"])
    assert (found["status"], found["usage"]["model_calls"], len(endpoint.calls)) == ("answered", 4, 4)


def test_progress_is_reported_and_a_cancelled_loop_makes_no_more_calls(league_store, endpoint):
    release, reports = threading.Event(), []
    endpoint.script = {"*": lambda _: release.wait(30) and {"sufficient": False}}

    async def cancel_at_first_call(client):
        async def report(progress, total, message):
            reports.append(message)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(lambda: client.call_tool("tog2_answer", {"question": QUESTION}, progress_callback=report))
            await anyio.to_thread.run_sync(until, lambda: endpoint.calls and reports)
            tasks.cancel_scope.cancel()

    with in_memory(league_store, **endpoint.settings) as assistant:
        assistant.portal.call(cancel_at_first_call, assistant.client)
        time.sleep(0.5)
        release.set()
        time.sleep(0.5)
    assert (len(endpoint.calls), reports) == (1, ["Asking the model: Weighing"])


@pytest.mark.real_model
@pytest.mark.skipif("TEST_BASE_URL" not in os.environ, reason="set TEST_BASE_URL and TEST_MODEL to a real endpoint")
def test_a_real_model_confirms_a_path(league_store):
    settings = Settings(
        store=league_store, base_url=os.environ["TEST_BASE_URL"], model=os.environ["TEST_MODEL"], cog_calls=5
    )
    found = Hoptrail(settings=settings).cog_answer("Where was the coach of Tyne Athletic born?")
    assert (found.answers, found.judge) == (["Bremen"], "model")
