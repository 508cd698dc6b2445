import pytest

from support.files import DATA, EXAMPLES, needs_data, write
from support.programs import cli, cli_json

QUESTION = "Who leads the team that owns the service that failed in INC-2041?"


def test_ask_prints_the_chain_with_its_joins_highlighted(office_store):
    printed = cli("ask", QUESTION, "--store", office_store, FORCE_COLOR="1", TERM="xterm")
    assert "\x1b[1;33mbilling-api" in printed
    assert "Priya Raman" in printed


def test_text_from_files_is_not_taken_for_markup_or_control_codes(ingest, store):
    ingest({"a.md": "pump [bold]x[/nope] \x1b]0;title\x07 " + "and ordinary words, " * 30})
    printed = cli("ask", "pump", "--store", store)
    assert "[bold]x[/nope]" in printed
    assert "\x1b" not in printed


def test_ingest_names_what_it_skipped_and_what_failed(store, folder):
    write(folder, {"a.md": "fine", "b.jsonl": "{", "c.png": b"x"})
    printed = cli("ingest", folder, "--store", store, status=1)
    assert "b.jsonl: line 1 is not valid JSON" in printed
    assert "c.png" in printed
    assert "b.jsonl" in cli("status", "--store", store)


@pytest.mark.parametrize("arguments", [["ask", " "], ["ask", "x", "--limit", "0"], ["eval", "missing.jsonl"], ["nope"]])
def test_a_wrong_call_exits_with_2(office_store, arguments):
    assert "hoptrail" in cli(*arguments, "--store", office_store, status=2)


def test_eval_computes_recall_and_lists_the_misses(ingest, store, tmp_path):
    ingest({f"{number}.md": f"The pump number {number} leaks." for number in range(8)} | {"far.md": "Tea is at four."})
    rows = [
        {"question": "Which pump number 3 leaks?", "evidence": evidence} for evidence in (["3.md"], ["3.md", "far.md"])
    ]
    report = cli_json("eval", write(tmp_path, {"q.jsonl": rows}) / "q.jsonl", "--store", store)
    assert report["overall"]["scores"] == {"recall@2": 75, "recall@5": 75, "all@5": 50}
    assert [miss["id"] for miss in report["worst_misses"]] == ["line 2"]


def test_eval_refuses_labels_of_another_store(ingest, store):
    ingest({"a.md": "text"})
    assert "not in the store" in cli("eval", EXAMPLES / "questions.jsonl", "--store", store, status=2)


@needs_data
@pytest.mark.parametrize(
    ("name", "corpus", "floors"),
    [
        ("2wiki", "corpus.jsonl", {(): 95.5}),
        ("musique", "corpus.jsonl", {(): 75}),
        ("workfolder", "folder", {("--type=bridge", "--type=comparison"): 87, ("--type=chinese",): 80}),
    ],
)
def test_recall_holds_its_floor(store, name, corpus, floors):
    cli("ingest", DATA / name / corpus, "--store", store)
    for types, floor in floors.items():
        report = cli_json("eval", DATA / name / "questions.jsonl", *types, "--store", store)
        assert report["overall"]["scores"]["recall@5"] >= floor
