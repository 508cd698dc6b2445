"""The stated limits. Input past them is refused; replies are paged to stay within them."""

from hoptrail.domain.errors import InputError

QUESTION_CHARACTERS = 2_000
FILE_BYTES = 256 * 2**20
TITLE_CHARACTERS = 200
PASSAGE_CHARACTERS = 1_400
NAME_WORDS = 12

DEFAULT_PASSAGES = 8
MOST_PASSAGES = 50
DEFAULT_REPLY_CHARACTERS = 12_000
MOST_REPLY_CHARACTERS = 40_000


def checked_text(text: str, what: str) -> str:
    """Return a question, search text or id without outer space, or refuse it if it is empty or huge."""
    if len(text) > QUESTION_CHARACTERS:
        raise InputError(
            f"The {what} has {len(text):,} characters, and the limit is {QUESTION_CHARACTERS:,}. "
            "Shorten it to the names and words that matter."
        )
    if not text.strip():
        raise InputError(f"The {what} is empty. Give at least one word.")
    return text.strip().encode(errors="replace").decode()  # Lone surrogates cannot be stored or sent.
