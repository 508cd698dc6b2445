"""Whatever a store has been through, it answers as one that was built fresh."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hoptrail.api import Hoptrail
from hoptrail.domain.errors import InputError
from hoptrail.storage import shards, writer
from hoptrail.storage.store import Store

from support.files import graph, write

PEOPLE = ["Ada Rehn", "Jon Ek", "Una Berg", "Bob Harker"]
SENTENCES = [
    *(f"We saw {person} at the quay." for person in PEOPLE),
    "Then ada rehn sold the blue crane.",
    "The Blue Crane was built by Jon Ek for INC-7.",
    "Una Berg closed INC-7 in Lund.",
    "# Lund",
]
QUESTIONS = ["Who built what Ada Rehn sold?", "Where was INC-7 closed?", "Whom does Jon Ek know at the quay?"]
NAMES = st.sampled_from(["a", "b", "c", "d/e", "d/a"])
PERSON = st.sampled_from(PEOPLE)
TEXT = st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=3).map("\n\n".join)
ACTIONS = st.one_of(
    st.tuples(st.just("write"), NAMES, TEXT),
    st.tuples(st.just("write"), NAMES, TEXT),
    st.tuples(st.just("facts"), NAMES, st.tuples(PERSON, PERSON)),
    st.tuples(st.sampled_from(["rename", "delete", "forget file"]), NAMES, NAMES),
    st.tuples(st.sampled_from(["merge", "remember", "undo"]), PERSON, PERSON),
)


@pytest.fixture(autouse=True)
def tiny_shards(monkeypatch):
    """So that a handful of files makes shards split and join."""
    monkeypatch.setattr(writer, "TEXT", replace(shards.TEXT, most_rows=3))
    monkeypatch.setattr(writer, "FACTS", replace(shards.FACTS, most_rows=2))


def ranked(hoptrail):
    found = [hoptrail.find_evidence(question, 50) for question in QUESTIONS]
    return [(own.passages, own.facts, own.chains, own.leads) for own in found], hoptrail.search("quay").passages


@settings(max_examples=8)
@given(st.lists(ACTIONS, min_size=6, max_size=12))
def test_any_history_gives_the_ranking_of_a_fresh_store(tmp_path_factory, actions):
    root = tmp_path_factory.mktemp("history")
    folder, lived = write(root / "folder", {"first.md": " ".join(SENTENCES[:4])}), Hoptrail(root / "lived")
    lived.ingest(folder)
    written, forgotten = {}, []
    for action, first, second in actions:
        file = folder / f"{first}.md"
        with suppress(FileNotFoundError, InputError):
            if action == "write":
                write(folder, {f"{first}.md": second})
            elif action == "facts":
                write(folder, {f"{first}.csv": graph(" knows ".join(name.replace(" ", "_") for name in second))})
            elif action == "rename":
                file.replace(folder / f"{second}.md")
            elif action == "delete":
                file.unlink()
            elif action == "forget file":
                lived.forget_file(file)
                forgotten.append(file)
            elif action == "remember":
                text = f"{first} phoned {second}."
                written[lived.remember(text).id] = ("remember", text)
            elif action == "merge" and not lived.status().facts:
                ids = [f"name:{name.lower()}" for name in (first, second)]
                written[lived.merge_entities(ids).id] = ("merge_entities", ids)
            elif action == "undo" and written:
                lived.forget(written.popitem()[0])
        lived.ingest(folder)

    for file in forgotten:
        file.unlink(missing_ok=True)
    fresh = Hoptrail(root / "fresh")
    fresh.ingest(folder / "first.md")  # The names that a merge needs.
    for method, argument in written.values():
        getattr(fresh, method)(argument)
    fresh.ingest(folder)
    assert ranked(lived) == ranked(fresh)


def test_a_write_leaves_the_other_shards_alone_and_small_ones_join_again(ingest, store, folder):
    def layout():
        with Store(store).reading() as snapshot:
            return snapshot.manifest.text

    ingest({f"{number}.md": f"Note {number} is by Ada Rehn." for number in range(20)})
    before = layout()
    ingest({"7.md": "Changed."})
    assert len(set(map(repr, layout())) - set(map(repr, before))) == 1 < len(before)
    for number in range(2, 20):
        (folder / f"{number}.md").unlink()
    ingest()
    assert [(shard.prefix, shard.rows) for shard in layout()] == [("", 2)]


def test_shards_change_no_result(ingest, store, folder, tmp_path, monkeypatch):
    ingest({f"{number}.md": sentence for number, sentence in enumerate(SENTENCES * 2)})
    monkeypatch.setattr(writer, "TEXT", shards.TEXT)
    Hoptrail(tmp_path / "whole").ingest(folder)
    with Store(store).reading() as split, Store(tmp_path / "whole").reading() as whole:
        assert len(split.manifest.text) > len(whole.manifest.text)
        assert np.array_equal(split.names.chunk, whole.names.chunk)
    assert [own[0] for own in ranked(Hoptrail(store))[0]] == [own[0] for own in ranked(Hoptrail(tmp_path / "whole"))[0]]
