"""Names in Chinese prose, which has neither spaces nor capitals, and Japanese katakana names."""

from collections.abc import Iterator

import regex

from hoptrail.domain.documents import Role
from hoptrail.ingest.mentions.proper import Found

_HAN_RUN = regex.compile(r"\p{Han}{2,}")
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # People, places, bodies and other proper nouns.
# Word classes that end a name when read backwards: particles, prepositions, pronouns, times and the like.
_BOUNDARY_TAGS = ("u", "p", "c", "r", "d", "t", "m", "q", "f", "y")
_FUNCTION_CHARACTERS = "为是的在到由向从给对和与及把被让找于跟"
_BODY = regex.compile(
    "(?:股份|责任)?有限(?:责任)?公司|(?<![子母总分])公司|集团|合作社|大学|学院|研究[所院]|医院|银行|协会|"
    "基金会|事务所|工作室|中心|株式会社|[厂店坊行局馆站镇村县]"
)
_LONGEST_STEM = 8
_FAMILIAR = regex.compile(r"[老小阿]\p{Han}")
_KATAKANA = regex.compile(r"\p{Katakana}[\p{Katakana}ー・]{2,}")
_TITLED = regex.compile(r"[《「“]([^《》「」“”\n]{2,12})[》」”]")


def unspaced_names(sentence: str) -> Iterator[Found]:
    for run in _HAN_RUN.finditer(sentence):
        import rjieba  # Its dictionary takes long to load.

        tagged: list[tuple[str, str]] = rjieba.tag(run[0])
        for at, (word, tag) in enumerate(tagged):
            if (len(word) > 1 and tag.startswith(_NAME_TAGS)) or (tag == "n" and _FAMILIAR.fullmatch(word)):
                yield word, Role.PROPER, run.start()
            if _BODY.fullmatch(word) and len(stem := _stem(tagged[:at])) > 1:
                yield stem + word, Role.PROPER, run.start()
                # People shorten 润畴灌溉设备有限公司 to its trade name, with or without the trade.
                for short in dict.fromkeys((stem, stem[:4], stem[:2]) if len(stem) > 3 else (stem,)):
                    yield short, Role.LABEL, run.start()
    for match in _KATAKANA.finditer(sentence):
        yield match[0], Role.PROPER, match.start()
    for match in _TITLED.finditer(sentence):
        if _HAN_RUN.match(match[1]):
            yield match[1], Role.PROPER, match.start(1)


def _stem(before: list[tuple[str, str]]) -> str:
    """The part of a body's name before the word for its kind. The dictionary rarely knows it whole."""
    stem = ""
    for word, tag in reversed(before):
        is_verb = tag == "v" and len(word) > 1
        if len(stem + word) > _LONGEST_STEM or is_verb or tag.startswith(_BOUNDARY_TAGS):
            break
        stem = word + stem
        if word[0] in _FUNCTION_CHARACTERS:
            return stem[1:]
    return stem
