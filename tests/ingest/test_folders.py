import os
from pathlib import Path

import pytest

from hoptrail.api import Hoptrail
from hoptrail.domain import limits

from support.files import write

TEXT = "Zoë Müller opened the café in Zürich.\nIt serves crème brûlée – “the best”.\n"


def reasons(problems):
    return {Path(problem.path).name: problem.reason for problem in problems}


def texts(store, word):
    return sorted(passage.text for passage in Hoptrail(store).search(word).passages)


def test_what_is_passed_over_is_named_and_never_read(ingest, folder, store, tmp_path):
    write(tmp_path, {"outside/secret.md": "marker outside"})
    (folder / "out.md").symlink_to(tmp_path / "outside" / "secret.md")
    (folder / "away").symlink_to(tmp_path / "outside")
    os.mkfifo(folder / "pipe.txt")
    files = {
        ".env.txt": "marker",
        ".gitignore": "tmp/\n",
        "tmp/a.md": "marker",
        "a.png": b"\x89PNG",
        "a.md": "marker kept",
    }
    skipped = reasons(ingest(files).skipped)
    assert skipped[".env.txt"] == "hidden"
    assert skipped["tmp"] == "ignored by git"
    assert skipped["out.md"] == skipped["away"] == "a link that leads out of the folder"
    assert skipped["pipe.txt"] == "not a regular file"
    assert "not a type" in skipped["a.png"]
    assert texts(store, "marker") == ["marker kept"]


def test_broken_rows_are_reported_by_number_and_the_rest_land(ingest, store):
    rows = (
        '{"id":"a","text":"good one"}\n{oops\n[1]\n{"id":"b"}\n{"id":"a","text":"again"}\n\n{"ID":7,"Text":"good two"}'
    )
    report = ingest({"rows.jsonl": rows})
    assert [problem.reason.split()[1] for problem in report.failed] == ["2", "3", "4", "5"]
    assert texts(store, "good") == ["good one", "good two"]
    assert len(ingest().failed) == 4, "a rerun must not make the file look whole"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_other_encodings_and_line_endings_give_the_same_text(ingest, store, encoding):
    ingest({"Résumé à lire.TXT": TEXT.replace("\n", "\r\n").encode(encoding)})
    assert texts(store, "zurich") == [TEXT.strip()]


def test_binary_and_oversized_files_fail_alone(ingest, store, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5000)
    failed = reasons(ingest({"a.txt": bytes(range(256)) * 8, "b.txt": "x " * 3000, "c.txt": "fine"}).failed)
    assert "binary" in failed["a.txt"]
    assert "larger than the limit" in failed["b.txt"]
    assert texts(store, "fine") == ["fine"]


def test_a_rerun_syncs_and_embeds_only_what_changed(ingest, folder, store):
    assert ingest({"a.md": "# A\n\nold value\n\n# B\n\nsteady", "b.md": "other value", "c.md": "same"}).embedded == 4
    (folder / "b.md").unlink()
    report = ingest({"a.md": "# A\n\nnew value\n\n# B\n\nsteady"})
    assert (report.updated, report.removed, report.unchanged, report.embedded) == (1, 1, 1, 1)
    assert texts(store, "value") == ["# A\n\nnew value"]


def test_a_sync_removes_only_under_its_own_paths(store, tmp_path):
    hoptrail = Hoptrail(store)
    hoptrail.ingest(write(tmp_path / "one", {"a.md": "shared one"}), write(tmp_path / "two", {"a.md": "shared two"}))
    (tmp_path / "one" / "a.md").unlink()
    assert hoptrail.ingest(tmp_path / "two").removed == 0
    assert texts(store, "shared") == ["shared one", "shared two"]


def test_a_missing_folder_is_reported_and_keeps_its_text(ingest, folder, store):
    ingest({"a.md": "precious"})
    folder.rename(folder.with_name("unplugged"))
    assert "no such file or folder" in Hoptrail(store).ingest(folder).failed[0].reason
    assert texts(store, "precious") == ["precious"]


def test_a_hidden_file_given_by_name_survives_a_sync_of_its_folder(ingest, folder, store):
    Hoptrail(store).ingest(write(folder, {".plan.md": "precious"}) / ".plan.md")
    assert ingest({"a.md": "other"}).removed == 0
    assert texts(store, "precious") == ["precious"]
