import shutil
import socket
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from hoptrail.domain.settings import DEFAULT_ENCODER

from support.files import write
from support.programs import cli, cli_json, documents, in_memory


@pytest.fixture
def model_copy(tmp_path):
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(hf_hub_download(DEFAULT_ENCODER, name), tmp_path / "model" / name)
    return str(tmp_path / "model")


@pytest.fixture
def offline(tmp_path):
    """Empty caches, and a hub address at which nothing listens."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield {"HF_HUB_CACHE": str(tmp_path / "cache"), "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}


def test_s22_offline_the_text_works_and_the_missing_model_is_named(store, folder, offline, model_copy):
    write(folder, {"a.md": "The pump leaks."})
    printed = cli("ingest", folder, "--store", store, status=1, **offline)
    assert DEFAULT_ENCODER in printed
    assert "HOPTRAIL_MODEL_FOLDER" in printed
    assert documents(cli_json("ask", "What leaks?", "--store", store, **offline)) == ["a.md"]
    report = cli_json("ingest", folder, "--store", store, HOPTRAIL_MODEL_FOLDER=model_copy, **offline)
    assert (report["passages"], report["pending_vectors"]) == (1, 0)


def test_s17_another_encoder_is_noticed_and_reembed_keeps_the_text(ingest, store, folder, model_copy):
    ingest({"a.md": "The pump leaks."})
    with in_memory(store, embedding_model=model_copy) as assistant:
        assert "hoptrail reembed" in assistant.error("find_evidence", question="pump")
        assert "hoptrail reembed" in cli(
            "ingest", folder, "--store", store, status=1, HOPTRAIL_EMBEDDING_MODEL=model_copy
        )
        assert cli_json("reembed", "--store", store, HOPTRAIL_EMBEDDING_MODEL=model_copy)["embedded"] == 1
        assert documents(assistant.find_evidence(question="pump")) == ["a.md"]
        assert assistant.status()["encoder"] == model_copy


def test_a_reembed_to_a_missing_encoder_keeps_the_vectors(ingest, store, tmp_path):
    ingest({"a.md": "The pump leaks."})
    cli("reembed", "--store", store, status=1, HOPTRAIL_EMBEDDING_MODEL=str(tmp_path))
    assert cli_json("status", "--store", store)["pending_vectors"] == 0


def test_s13_nothing_opens_a_connection_once_the_model_is_there(store, folder, tmp_path, model_copy):
    log = Path(tmp_path, "connections")
    hook = (
        "import sys\n"
        f"log = open({str(log)!r}, 'a', buffering=1)\n"
        "sys.addaudithook(lambda event, arguments: event in ('socket.connect', 'socket.getaddrinfo') "
        "and print(arguments, file=log))\n"
    )
    watched = {"PYTHONPATH": str(write(tmp_path / "hook", {"sitecustomize.py": hook})), "OPENAI_API_KEY": "sk-unused"}
    cli("ingest", write(folder, {"a.md": "The pump leaks."}), "--store", store, **watched)
    assert "The pump leaks." in cli("ask", "What leaks?", "--store", store, **watched)
    assert log.read_text() == ""
