import pytest

from support.programs import documents

# Each pair shares one name, written as people would in two files.
PAIRS = {
    "proper name": ("We met Ilse Brandt on the quay.", "The crane belongs to ILSE BRANDT.", "Ilse Brandt"),
    "middle initial": ("Signed by Ilse K. Brandt today.", "Ask Ilse Brandt about it.", "Ilse Brandt"),
    "accents": ("Call José García first.", "Paid to Jose Garcia.", "José García"),
    "ticket": ("See INC-2041 for details.", "inc-2041 is closed.", "INC-2041"),
    "service": ("The billing-api is slow.", "| `billing-api` | ledger |", "billing-api"),
    "handle": ("Thanks to @mkovac for the fix.", "Mail mkovac@example.org.", "mkovac"),
    "wikilink": ("See [[night shift|the rota]].", "The night shift starts at ten.", "night shift"),
    "day": ("Closed on 2026-03-14.", "The inspection is on March 14th.", "14 March"),
    "Chinese person": ("这批货由王建国负责验收。", "王建国的电话已经更换。", "王建国"),
    "Chinese company": ("我们向润畴灌溉设备有限公司订购了水泵。", "润畴的报价已经收到。", "润畴"),
}


@pytest.mark.parametrize(("first", "second", "name"), PAIRS.values(), ids=PAIRS)
def test_a_name_joins_the_files_that_hold_it(serve, first, second, name):
    assistant = serve({"1.md": first, "2.md": second, "3.md": "Nothing of note here."})
    assert sorted(documents(assistant.read(id=name))) == ["1.md", "2.md"]


@pytest.mark.parametrize("name", ["Harbour Crane", "crane-notes", "Big Blue"])
def test_a_document_is_about_its_title_file_name_and_aliases(serve, name):
    note = "---\ntitle: Harbour Crane\naliases: [Big Blue]\n---\nIt lifts forty tonnes.\n"
    assistant = serve({"a.md": f"Yesterday {name} broke down.", "crane-notes.md": note})
    assert documents(assistant.read(id=name)) == ["crane-notes.md", "a.md"]


def test_a_word_that_only_opens_sentences_is_no_name(serve):
    assistant = serve({"1.md": "Water is cold. We like water.", "2.md": "Bring water, and more water."})
    assert "Nothing in this store" in assistant.error("read", id="water")
