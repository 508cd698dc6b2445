"""The extra `models`, on real models."""

from importlib.util import find_spec

import pytest

from hoptrail.api import Hoptrail
from hoptrail.domain.settings import Settings

from support.programs import documents, follow, in_memory

pytestmark = pytest.mark.skipif(not find_spec("sentence_transformers"), reason="the extra `models` is not installed")

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
GERMAN = {
    "a.md": "Der Hund ist im Garten und schläft unter dem Baum.",
    "b.md": "Die Rechnung wurde nicht bezahlt und liegt auf dem Tisch.",
}


def test_the_cross_encoder_scores_chunks(league):
    step = follow(league, "England", "^located_in/coached_by")
    scored = league.score_chunks(trail=step["trail"], query="Who guided ships?", scorer="cross-encoder")
    assert documents(scored)[0] == "notes/maud-ellery.md"
    assert 0 < scored["entities"][0]["score"] < 0.45


def test_ingest_names_a_multilingual_encoder_and_reembed_brings_its_meaning(ingest, store):
    assert MULTILINGUAL in ingest(GERMAN).notes[0]
    assert Hoptrail(settings=Settings(store=store, embedding_model=MULTILINGUAL)).reembed().notes == []
    with in_memory(store) as assistant:
        assert documents(assistant.find_evidence(question="Which invoice is unpaid?"))[0] == "b.md"
        assert documents(assistant.find_evidence(question="Wo ruht das Haustier?"))[0] == "a.md"
