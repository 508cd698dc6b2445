import json
import zipfile
from datetime import date
from email.message import EmailMessage
from pathlib import Path

import docx
import fpdf
import openpyxl
import pptx
import pytest

from hoptrail.api import Hoptrail
from hoptrail.domain import limits
from hoptrail.domain.errors import UnreadableFileError
from hoptrail.ingest.readers.documents import office

from support.files import DATA, needs_data, write
from support.programs import cli, cli_json


def only(assistant, words):
    (passage,) = assistant.search(text=words)["passages"]
    return passage["location"], passage["text"]


def pdf(*pages):
    document = fpdf.FPDF()
    document.set_font("helvetica")
    for text in pages:
        document.add_page()
        document.cell(w=100, text=text)
    return bytes(document.output())


def test_s06_a_quote_from_a_pdf_has_its_file_and_page(serve):
    found = serve({"lease.pdf": pdf("Parties.", "", "The rent is 900 crowns.")}).find_evidence(
        question="How much is the rent?"
    )
    assert [found["passages"][0][field] for field in ("document", "location", "text")] == [
        "lease.pdf",
        "page 3",
        "The rent is 900 crowns.",
    ]


def test_word_keeps_headings_and_tables(serve, folder):
    document = docx.Document()
    document.add_heading("Lease", 1)
    document.add_paragraph("It runs for a_year * 2.")
    document.add_heading("Rent", 2)
    table = document.add_table(2, 2)
    for at, text in enumerate(("Room", "Crowns", "Attic", "900")):
        table.cell(*divmod(at, 2)).text = text
    document.save(folder / "a.docx")
    assistant = serve()
    assert only(assistant, "runs") == ("paragraphs 1-2", "# Lease\n\nIt runs for a_year * 2.")
    assert "| Attic | 900 |" in only(assistant, "rent attic")[1]


def test_slides_keep_their_number_and_notes(serve, folder):
    deck = pptx.Presentation()
    for title in ("Welcome", "Budget"):
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = title
    slide.notes_slide.notes_text_frame.text = "Mention the crane."
    deck.save(folder / "a.pptx")
    assert only(serve(), "crane") == ("slide 2", "Budget\nMention the crane.")


def test_rows_of_sheets_and_tables_keep_their_column_names(serve, folder):
    book = openpyxl.Workbook()
    book.active.title = "Costs"
    for row in (
        ["Spring costs"],
        [],
        ["Item", "Price", "Due"],
        ["Crane", 900.0, date(2026, 3, 14)],
        ["Rope", 0.1 + 0.2, None],
    ):
        book.active.append(row)
    book.save(folder / "a.xlsx")
    assistant = serve({"b.csv": 'Staff list\n\nName;Team\n\n"Ek; Jon";Quay\n'})
    location, text = only(assistant, "crane")
    assert location == "sheet Costs, rows 1-5"
    assert text.endswith("| Item: Crane | Price: 900 | Due: 2026-03-14 |\n| Item: Rope | Price: 0.3 |")
    assert only(assistant, "quay") == ("rows 1-5", "| Staff list |\n| Name | Team |\n| Name: Ek; Jon | Team: Quay |")


def test_html_keeps_only_what_a_reader_sees(serve):
    page = (
        "<title>Quay</title><style>p{}</style><script>secret()</script><p>Fish &amp; <a href='x'><b>chips</b></a></p>"
    )
    assistant = serve({"a.html": page})
    assert only(assistant, "quay") == ("paragraph 1", "Fish & chips")
    assert assistant.search(text="secret")["total"] == 0


def test_mail_is_decoded_and_its_attachments_are_named(ingest, store):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "Re: Grüße"
    message.set_content("<p>The crane is due.</p>", subtype="html", cte="base64")
    message.add_attachment(b"x", "application", "pdf", filename="quote.pdf")
    forwarded = EmailMessage()
    forwarded.set_content("Bring rope.")
    message.add_attachment(forwarded)
    report = ingest(
        {"a.eml": bytes(message), "b.mbox": (b"From x Mon Jan  1 00:00:00 2026\n" + bytes(message) + b"\n") * 2}
    )
    passages = Hoptrail(store).search("zoë crane rope").passages
    assert sorted((own.location, own.title) for own in passages) == [
        (place, "Grüße") for place in ("message", "message 1", "message 2")
    ]
    assert "quote.pdf" in report.skipped[0].reason


def test_s09_each_broken_file_is_named_and_the_others_land(ingest, store):
    broken = {f"broken.{suffix}": b"not what it says" for suffix in ("pdf", "docx", "pptx", "xlsx", "ttl", "graphml")}
    deep = {"deep.html": "<div>" * 200_000 + "x", "locked.docx": b"\xd0\xcf\x11\xe0", "blank.pdf": pdf("")}
    ingest(broken | deep | {"good.pdf": pdf("fine")})
    status = Hoptrail(store).status()
    failed = {Path(problem.path).name: problem.reason for problem in status.failed}
    assert failed.keys() == (broken | deep).keys()
    assert "password-protected" in failed["locked.docx"]
    assert "scanned" in failed["blank.pdf"]
    assert "nested" in failed["deep.html"]
    assert status.passages == 1


@pytest.mark.parametrize(
    ("limit", "value", "cause"), [("READ_SECONDS", 0, "limit of 0 s"), ("READ_BYTES", 2**20, "MB of memory")]
)
def test_a_reader_that_passes_a_limit_is_stopped(ingest, monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    report = ingest({"a.pdf": pdf("slow"), "b.md": "fine"})
    assert cause in report.failed[0].reason
    assert report.passages == 1


def test_a_zip_bomb_and_too_many_rows_are_refused_unread(folder, monkeypatch, ingest):
    monkeypatch.setattr(office, "UNPACKED_BYTES", 2**20)
    monkeypatch.setattr(limits, "TABLE_ROWS", 10)
    with zipfile.ZipFile(folder.parent / "a.docx", "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b"0" * 2**21)
    with pytest.raises(UnreadableFileError, match="unpacks to more than"):
        office.check_package(folder.parent / "a.docx")
    assert "limit of 10 rows" in ingest({"a.csv": "a,b\n" * 11}).failed[0].reason


def test_s21_long_accented_paths_and_a_legacy_console(store, folder):
    name = "/".join(["Dossier très long avec des espaces"] * 9) + "/Résumé 北京.txt"
    write(folder, {name: "Zoë visited 北京.".encode("utf-16")})
    legacy = {"PYTHONIOENCODING": "cp437"}
    cli("ingest", folder, "--store", store, **legacy)
    (passage,) = cli_json("ask", "Where did Zoë go?", "--store", store, **legacy)["passages"]
    assert (passage["document"], passage["text"]) == (name, "Zoë visited 北京.")


@needs_data
def test_every_public_sample_gives_its_phrase_and_page_or_its_cause(store):
    samples = DATA / "files" / "documents"
    expected = [json.loads(line) for line in (samples / "expected.jsonl").read_text("utf-8").splitlines()]
    hoptrail = Hoptrail(store)
    failed = {
        Path(own.path).name: own.reason for own in hoptrail.ingest(*(samples / row["file"] for row in expected)).failed
    }
    for row in expected:
        if row["unreadable"]:
            assert row["unreadable"] in failed.pop(row["file"])
        else:
            found = [
                own
                for own in hoptrail.search(row["phrase"], row["file"]).passages
                if row["phrase"] in " ".join(own.text.split())
            ]
            assert found, row
            assert not row["page"] or str(row["page"]) in {own.location.split()[1] for own in found}
    assert failed == {}
