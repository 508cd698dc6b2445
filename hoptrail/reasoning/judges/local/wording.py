"""A masked question as two rows of words that lead outwards from its topic, as its relations do."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from hoptrail.domain.words import STOP_WORDS, is_unspaced, token_terms, words
from hoptrail.ingest.blueprints.masking import MASK

_AUXILIARIES = frozenset("is are was were do does did has have had can could will would should".split())  # noqa: SIM905
_SILENT = _AUXILIARIES | {"a", "an", "the", "be", "been", "being", "that", "which", "what", "whose", "s"}
_ASKING_FOR = frozenset({"where", "when", "why", "how", "do"})
# They ask for a count, a comparison, a negation or a filter.
_OPERATORS = frozenset(
    """many much count total average sum only than more most less
    least fewer fewest before after over under above below between since until same other first last""".split()  # noqa: SIM905
)
_FILLERS = frozenset(
    """name names named list tell show give find know please kind type one ones person people someone somebody
    anyone thing things""".split()  # noqa: SIM905
)
_LIGHT_CHARACTERS = "是谁誰什么麼哪个個些在了吗呢有はがをにでかす"
_POSSESSIVE_CHARACTERS = "的の"
_TWO_GENERATIONS = re.compile(r"grand(?:child|children|kid|son|daughter|parent|father|mother|dad|mom|pa|ma)s?")
_IRREGULAR = {
    **dict.fromkeys(("die", "dies", "died"), "death"),
    **dict.fromkeys(("wrote", "written"), "write"),
    "born": "birth",
    "built": "build",
    "led": "lead",
    "made": "make",
    "sold": "sell",
    "bought": "buy",
    "taught": "teach",
    "won": "win",
    "sang": "sing",
    "ran": "run",
    "child": "children",
}
_DOER = re.compile(r"(\w{3,})[eo]rs?")
NEGATIONS = frozenset({"not", "no", "never", "nor", "t", "without", "except", "neither", "none"})
_MOST_PER_SIDE = 9


def stem_of(token: str) -> str:
    return token_terms(_IRREGULAR.get(token, token) or " ")[0]


def root_of(token: str) -> str:
    """The stem, and for one who does something, as in "director", that of the verb."""
    return stem_of(doer[1] if (doer := _DOER.fullmatch(token)) else token).removesuffix("e")


def is_doer(token: str) -> bool:
    return _DOER.fullmatch(token) is not None


class Joint(Enum):
    """What stands between a word and the one before it, on the way out from the topic."""

    NONE = auto()
    BREAK = auto()
    OF = auto()
    POSSESSIVE = auto()


class Role(Enum):
    """What the entity at hand is to a word."""

    OWNER = auto()  # X's wife; the wife of X.
    SUBJECT = auto()  # X plays.
    OBJECT = auto()  # Who manages X.
    AGENT = auto()  # Directed by X.
    PATIENT = auto()  # X was directed by.
    BEARER = auto()  # X is the manager of whom; who has X as manager.
    ANY = auto()


class Weight(Enum):
    CONTENT = auto()
    OPERATOR = auto()
    ASKING = auto()
    LIGHT = auto()


@dataclass(frozen=True)
class Word:
    text: str
    weight: Weight
    joint: Joint = Joint.NONE
    role: Role = Role.ANY
    names_a_kind: bool = False  # As "films" in "which films did X direct".

    @property
    def stem(self) -> str:
        return stem_of(self.text)


@dataclass(frozen=True)
class Wording:
    left: tuple[Word, ...]
    right: tuple[Word, ...]
    is_yes_or_no: bool
    too_long: bool = False

    @property
    def words(self) -> tuple[Word, ...]:
        return (*self.left, *self.right)

    @property
    def owned(self) -> tuple[int, int]:
        """How far the "of" phrases reach on the left, and the possessives on the right."""
        left, right = (
            next((at for at, word in enumerate(side) if word.role != Role.OWNER), len(side))
            for side in (self.left, self.right)
        )
        return left, right

    def in_usual_order(self) -> list[Word]:
        """Possessives first, then the "of" phrases, then the rest."""
        left, right = self.owned
        return [*self.right[:right], *self.left[:left], *self.right[right:], *self.left[left:]]

    def doubling(self, doubled: Collection[str]) -> "Wording":
        """Says twice each word that stands for two hops, as "grandson" does."""

        def side(own: Sequence[Word]) -> Iterator[Word]:
            for word in own:
                yield word
                if word.text in doubled or _TWO_GENERATIONS.fullmatch(word.text):
                    yield replace(word, joint=Joint.POSSESSIVE)

        return replace(self, left=tuple(side(self.left)), right=tuple(side(self.right)))


def read_wording(masked: str) -> Wording:
    """With several topics, the words have no order to speak of, and all stand on the right."""
    before, *rest = map(_tokens, masked.split(MASK))
    is_yes_or_no = bool(before) and before[0] in _AUXILIARIES
    kinds = _kinds([*before, *(token for part in rest for token in (MASK, *part))])
    if len(rest) != 1:
        loose = [
            replace(word, role=Role.ANY) for part in (before, *rest) for word in _side(part, kinds, leftwards=False)
        ]
        return Wording((), tuple(loose[: 2 * _MOST_PER_SIDE]), is_yes_or_no, len(loose) > 2 * _MOST_PER_SIDE)
    left, right = _side(before[::-1], kinds, leftwards=True), _side(rest[0], kinds, leftwards=False)
    too_long = max(len(left), len(right)) > _MOST_PER_SIDE
    return Wording(tuple(left[:_MOST_PER_SIDE]), tuple(right[:_MOST_PER_SIDE]), is_yes_or_no, too_long)


def _tokens(text: str) -> list[str]:
    found = ["'s"] if text[:2] in ("' ", "’ ") else []
    for word in words(text):
        apostrophe_before = word.start > 0 and text[word.start - 1] in "'’"
        if (word.text == "s" and apostrophe_before) or word.text in _POSSESSIVE_CHARACTERS:
            found.append("'s")
        else:
            found += (
                [word.text, "'s"]
                if word.text[-1] == "s" and text[word.end : word.end + 2] in ("' ", "’ ")
                else [word.text]
            )
    return found


def _side(tokens: Sequence[str], kinds: Collection[str], *, leftwards: bool) -> list[Word]:
    side: list[Word] = []
    joint, owning = Joint.NONE, False
    other = Role.OBJECT if leftwards else _role_on_the_right(tokens)
    for place, token in enumerate(tokens, 1):
        if token in ("of", "'s"):
            joint = Joint.OF if token == "of" else Joint.POSSESSIVE
            # "Of" continues a possessive on the right, as in "X's place of birth".
            owning = (token == "of") == leftwards or (owning and token == "of")
        elif token in _SILENT and not (token == "do" and not leftwards and place == len(tokens)):  # "What does X do?"
            joint = Joint.BREAK if joint == Joint.NONE else joint
            owning = owning and joint in (Joint.OF, Joint.POSSESSIVE)
        else:
            weight = _weight(token)
            is_noun = weight in (Weight.CONTENT, Weight.OPERATOR) or token in _FILLERS
            owning = owning and is_noun
            other = Role.AGENT if leftwards and token == "by" else other
            side.append(Word(token, weight, joint, Role.OWNER if owning else other, token in kinds))
            joint = Joint.NONE
    return side


def _role_on_the_right(tokens: Sequence[str]) -> Role:
    spoken = [token for token in tokens if token not in ("who", "whom", "what", "which")]
    if (
        spoken[-1:] == ["of"]
        or spoken[:1] == ["as"]
        or any(own in ("which", "what") for of, own in pairwise(tokens) if of == "of")
    ):
        return Role.BEARER
    return Role.PATIENT if "by" in tokens else Role.SUBJECT


def _weight(token: str) -> Weight:
    if token in _OPERATORS or token in NEGATIONS:
        return Weight.OPERATOR
    if token in _ASKING_FOR:
        return Weight.ASKING
    is_light = token in STOP_WORDS or token in _FILLERS or (is_unspaced(token) and token in _LIGHT_CHARACTERS)
    return Weight.LIGHT if is_light else Weight.CONTENT


def _kinds(tokens: Sequence[str]) -> set[str]:
    """Nouns that only say what kind of thing a verb leads to: "which films did", "the firm that"."""
    asked = {noun for before, noun in pairwise(tokens) if before in ("which", "what")}
    return asked | {noun for noun, after in pairwise(tokens) if after in ("that", "which", "who")}
