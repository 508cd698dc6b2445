"""Filters and orders a set of ends by their numbers, dates and strings."""

import operator
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from hoptrail.domain.errors import InputError
from hoptrail.domain.graph import Entity
from hoptrail.domain.words import name_key
from hoptrail.ingest.readers.graphs.values import standard
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.steps.branches import Reach
from hoptrail.reasoning.steps.paths import NoSuchRelationError, walk_written

_ITSELF = ("", "value", "name")
_TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.eq,  # Of no value.
    "==": operator.eq,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "contains": operator.contains,
}
_CONDITION = re.compile(r"((?:<[a-z]+:[^<>\s]+>|[^<>=!])*?)\s*(<=|>=|!=|==|=|<|>|\bcontains\b)\s*(\S.*)", re.DOTALL)
_AMOUNT = re.compile(r"(-?)([$£€¥₹]?) ?([-+]?\.?\d[\d.,eE+-]*?) ?([%$£€¥₹]|[A-Za-z]{1,3})?")
_DATE = re.compile(r"\d{4}-\d\d(?:-\d\d.*)?")
_YEAR = re.compile(r"\d{4}")


class _Amount(NamedTuple):
    value: float
    unit: str


class Selection(NamedTuple):
    values: dict[str, Reach]  # By end.
    unknown: int  # The ends that have no value to compare.
    incomplete: bool
    note: str = ""


def passing(ground: Ground, ends: Mapping[str, Reach], condition: str) -> Selection:
    """The ends that meet a condition such as `age > 30`, each with the value that met it."""
    if not (match := _CONDITION.fullmatch(condition.strip())):
        raise InputError(
            f"{condition[:100]!r} is not a condition. Write a relation or path, one of {' '.join(_TESTS)}, and a "
            "value, as in `age > 30` or `club/country = England`. `value > 30` tests the ends themselves."
        )
    path, sign, wanted = match[1], match[2], standard(match[3].strip().strip("\"'"))
    values, incomplete = _values(ground, ends, path)
    passed, known = {}, 0
    for id_, own in values.items():
        results = [(_compare(reach.entity, sign, wanted), reach) for reach in own]
        known += any(result is not None for result, _ in results)
        met = [reach for result, reach in results if result]
        if bool(met) != (sign == "!="):
            passed[id_] = (met or own)[0]
    if values and not known:
        sample = next(iter(values.values()))[0].entity.shown
        raise InputError(f"{wanted[:100]!r} cannot be compared with values such as {sample!r}. Write it in their form.")
    return Selection(passed, len(ends) - known, incomplete)


def ordered(ground: Ground, ends: Mapping[str, Reach], order_by: str) -> Selection:
    """The ends that have a value, lowest first, or highest first after a minus sign."""
    falling = order_by.startswith("-")
    values, incomplete = _values(ground, ends, order_by.lstrip("+-"))
    keyed = [(_sort_key(reach.entity.name), id_, reach) for id_, own in values.items() for reach in own]
    keyed.sort(key=operator.itemgetter(0), reverse=falling)
    # Text such as "unknown" among numbers is neither the highest nor the lowest.
    keyed.sort(key=lambda item: item[0][0])
    best: dict[str, Reach] = {}
    for _, id_, reach in keyed:
        best.setdefault(id_, reach)
    forms = {"text" if key[0] else getattr(_amount(reach.entity.name), "unit", "") for key, _, reach in keyed}
    mixed = len(forms) > 1 or (forms == {"text"} and any(own.entity.name[:1].isdigit() for own in best.values()))
    note = "The values are not all numbers of one unit, so check the order. Text is alphabetical, and comes last."
    return Selection(best, len(ends) - len(best), incomplete, note * mixed)


def _values(ground: Ground, ends: Mapping[str, Reach], path: str) -> tuple[dict[str, list[Reach]], bool]:
    """What a path leads to from each end."""
    starts = {id_: Reach(reach.entity) for id_, reach in ends.items()}
    values = {id_: [reach] for id_, reach in starts.items()}
    try:
        _, layers = walk_written(ground, starts, path)
    except NoSuchRelationError as error:
        if path.strip().lower() in _ITSELF or not ends:
            return values, False
        raise InputError(str(error).replace("The frontier has", "The ends have")) from error
    # Many ends may pass through one entity, so each layer's edges are joined to all that came before.
    for layer in layers:
        leaving: dict[str, list[Reach]] = {}
        for reach in layer.items:
            leaving.setdefault(reach.edge.start.id if reach.edge else "", []).append(reach)
        further = (
            (id_, {to.entity.id: to._replace(previous=at) for at in own for to in leaving.get(at.entity.id, ())})
            for id_, own in values.items()
        )
        values = {id_: list(own.values()) for id_, own in further if own}
    return values, any(layer.incomplete for layer in layers)


def _compare(entity: Entity, sign: str, wanted: str) -> bool | None:
    """None if the two are of kinds that have no order."""
    test, text = _TESTS[sign], entity.name
    if sign == "contains":
        return test(name_key(text), name_key(wanted))
    own, theirs = _amount(text), _amount(wanted)
    if own and theirs:
        return test(own.value, theirs.value) if theirs.unit in ("", own.unit) else None
    if all(_DATE.fullmatch(side) or _YEAR.fullmatch(side) for side in (text, wanted)):
        # A bare year is not known to lie before, on or after a day within it.
        return None if text != wanted and wanted.startswith(text) else test(text[: len(wanted)], wanted[: len(text)])
    if test is operator.eq:
        return wanted == entity.id or name_key(text) == name_key(wanted)
    both_text = not (own or theirs or _DATE.fullmatch(text) or _DATE.fullmatch(wanted))
    return test(name_key(text), name_key(wanted)) if both_text and not any(map(str.isdigit, wanted)) else None


def _amount(text: str) -> _Amount | None:
    """A number, perhaps with a currency or a short unit."""
    if match := _AMOUNT.fullmatch(text):
        with suppress(ValueError):
            return _Amount(float(match[1] + standard(match[3])), match[2] + (match[4] or ""))
    return None


def _sort_key(text: str) -> tuple[bool, float, str]:
    if amount := _amount(text):
        return False, amount.value, ""
    return (False, float(text[:4]), text) if _DATE.fullmatch(text) else (True, 0, name_key(text))
