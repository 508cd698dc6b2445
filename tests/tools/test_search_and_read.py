import pytest

from support.programs import documents


def test_s05_search_lists_every_match_and_says_when_it_is_partial(serve):
    assistant = serve({f"{number}.md": f"Person {number} is a lawyer. " + "More words. " * 20 for number in range(60)})
    assert "Partial list" in assistant.text("search", text="lawyers")
    pages = assistant.pages("search", text="lawyers")
    assert sorted(name for page in pages for name in documents(page)) == sorted(f"{number}.md" for number in range(60))


@pytest.mark.parametrize(
    ("word", "document"), [("北京", "zh.txt"), ("博物", "zh.txt"), ("東京", "ja.txt"), ("서울", "ko.txt")]
)
def test_s19_two_characters_are_found_inside_a_sentence(serve, word, document):
    files = {
        "zh.txt": "我们明天去北京市参观博物馆。",
        "ja.txt": "明日は東京で会議があります。",
        "ko.txt": "내일 서울에서 회의가 있습니다.",
    }
    assert documents(serve(files).search(text=word)) == [document]


def test_quotes_and_identifiers_must_stand_together(serve):
    assistant = serve({"a.md": "red wine at INC-7", "b.md": "wine that is red, INC-8 of 7"})
    assert documents(assistant.search(text='"red wine"')) == documents(assistant.search(text="INC-7")) == ["a.md"]


def test_source_narrows_a_search(serve):
    assistant = serve({"north/a.md": "pump", "northwest/a.md": "pump"})
    assert documents(assistant.search(text="pump", source="north")) == ["north/a.md"]
    assert "No file or folder" in assistant.error("search", text="pump", source="south")


def test_a_cursor_does_not_outlive_the_content(serve, ingest):
    assistant = serve({"a.jsonl": [{"text": f"pump {number}"} for number in range(99)]})
    cursor = assistant.search(text="pump")["cursor"]
    ingest({"b.md": "pump"})
    assert "has changed" in assistant.error("search", text="pump", cursor=cursor)


def test_a_passage_is_read_with_its_neighbours(serve):
    assistant = serve({"a.md": "".join(f"# {word}\n\n{word}\n\n" for word in ("one", "two", "three", "four"))})
    (third,) = assistant.search(text="three")["passages"]
    assert [passage["text"].split()[1] for passage in assistant.read(id=third["id"])["passages"]] == [
        "two",
        "three",
        "four",
    ]


@pytest.mark.parametrize("unknown", ["p:00", "name:nobody", "/etc/passwd"])
def test_an_unknown_id_names_the_next_step(office, unknown):
    assert "find_evidence" in office.error("read", id=unknown)
