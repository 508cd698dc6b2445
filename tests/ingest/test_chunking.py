from hypothesis import given
from hypothesis import strategies as st

from hoptrail.domain.documents import encoder_input
from hoptrail.domain.limits import PASSAGE_CHARACTERS
from hoptrail.domain.settings import DEFAULT_ENCODER, Settings
from hoptrail.ingest.chunking import Ruler, cut
from hoptrail.ingest.readers.contents import Document, Section
from hoptrail.models.registry import Models

MODELS = Models(Settings())
PARTS = [
    "The pump failed. ",
    "word " * 90,
    "\n",
    "\n\n",
    "| a | b |\n|---|---|\n",
    "| 1 | 2 |\n",
    "北京" * 70,
    "x" * 900,
]


@given(st.lists(st.sampled_from(PARTS), max_size=25).map("".join))
def test_chunks_are_verbatim_complete_located_and_fit_the_encoder(text):
    encoder = MODELS.encoder(DEFAULT_ENCODER)
    ruler = Ruler("real", encoder.most_tokens, encoder.count_tokens)
    pieces = list(cut(Document(text, "Title", [Section(0, len(text))]), ruler))
    assert "".join("".join(piece.text.split()) for piece in pieces) == "".join(text.split())
    for piece in pieces:
        numbers = [int(number) for number in piece.location.split()[1].split("-")]
        assert piece.text in "\n".join(text.split("\n")[numbers[0] - 1 : numbers[-1]])
        assert len(piece.text) <= PASSAGE_CHARACTERS
        assert encoder.count_tokens([encoder_input(piece.context, piece.text)])[0] <= encoder.most_tokens - 2


def test_chunks_follow_headings_but_not_those_in_code(serve):
    note = "# Pumps\n\nIntro.\n\n## North\n\nLeaks.\n\n```\n# not a heading\n```\n\n## South\n\nDry.\n"
    passages = serve({"a.md": note}).read(id="a.md")["passages"]
    assert [passage["location"] for passage in passages] == ["lines 1-3", "lines 5-11", "lines 13-15"]


def test_late_table_rows_are_found_by_their_header(serve):
    rows = "".join(f"| unit{number} | {number} |\n" for number in range(200))
    found = serve({"a.md": f"| Machine | Voltage |\n|---|---|\n{rows}"}).search(text="voltage unit199")
    assert found["total"] == 1


def test_a_vector_does_not_depend_on_its_batch():
    encoder = MODELS.encoder(DEFAULT_ENCODER)
    assert (
        encoder.encode(["A short one."])[0] == encoder.encode(["A much longer text " * 20, "A short one."])[1]
    ).all()
