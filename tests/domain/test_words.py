import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.domain.sentences import sentence_spans
from hoptrail.domain.words import find_name, name_key, words

PROSE = st.text(st.sampled_from("abcDÉßø北京 \n\t.,!?|-_'’。3"), max_size=120)


@pytest.mark.parametrize("spelling", ["José García", "jose_garcia", "JOSÉ  GARCÍA", "Ｊｏｓｅ-Garcia"])
def test_spellings_of_a_name_share_a_key(spelling):
    assert name_key(spelling) == "jose garcia"


@given(PROSE)
def test_placed_words_spell_the_key(text):
    assert " ".join(word.text for word in words(text)) == name_key(text)


@given(PROSE)
def test_a_key_is_its_own_key(text):
    assert name_key(name_key(text)) == name_key(text)


@given(PROSE)
def test_sentences_hold_all_the_text_in_order(text):
    assert "".join("".join(text[start:end].split()) for start, end in sentence_spans(text)) == "".join(text.split())


def test_titles_and_initials_do_not_end_a_sentence():
    text = "Dr. Ilse K. Brandt left. She came back."
    assert [text[start:end] for start, end in sentence_spans(text)] == ["Dr. Ilse K. Brandt left.", "She came back."]


def test_a_name_is_found_as_whole_words_only():
    assert find_name("Ana", "Banana for ANA's team") == [(11, 14)]
