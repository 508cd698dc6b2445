"""A request to the chat model, and how its reply is checked."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import from_json

from hoptrail.domain.ids import digest

_THINKING = re.compile(r"<think>.*?(?:</think>|\Z)", re.DOTALL)
_MOST_TRIES = 50
_REPEATED_CHARACTERS = 1_000


class Shape(BaseModel):
    """The form of a reply. A field with a default may be left out."""

    model_config = ConfigDict(coerce_numbers_to_str=True)
    usable_if_cut_off: ClassVar[bool] = False

    @classmethod
    @cache
    def strict_schema(cls) -> dict[str, Any]:
        """Every field required and nothing else allowed, as constrained decoding wants it."""
        schema = cls.model_json_schema()
        for part in (schema, *schema.get("$defs", {}).values()):
            part.pop("description", None)
            if "properties" in part:
                part |= {"required": list(part["properties"]), "additionalProperties": False}
                for own in part["properties"].values():
                    own.pop("default", None)
        return schema

    @classmethod
    def parse(cls, text: str) -> Self:
        """The last object of this shape, whatever stands around it. Raises ValueError, with what is wrong."""
        text = _THINKING.sub("", text)
        found, fault, end = None, "it holds no JSON object", 0
        for opening in list(re.finditer(r"\{\s*\"", text))[:_MOST_TRIES]:
            if opening.start() < end:
                continue
            value = None
            try:
                value, after = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                fault, after = "its JSON is malformed or cut off", len(text)
                with suppress(ValueError):
                    value = from_json(text[opening.start() :], allow_partial=True) if cls.usable_if_cut_off else None
            try:
                found, end = (cls.model_validate(value), after) if value else (found, end)
            except ValidationError as error:
                fault = (
                    fault
                    if end or "field" in fault
                    else f"field {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}"
                )
        if found is None:
            raise ValueError(fault)
        return found


Shaped = TypeVar("Shaped", bound=Shape)


@dataclass(frozen=True)
class Request(Generic[Shaped]):
    instructions: str
    data: str
    shape: type[Shaped]
    temperature: float
    correction: tuple[str, str] | None = None  # An invalid reply, and what was wrong with it.

    @cached_property
    def key(self) -> str:
        return digest(self.instructions, self.data, *(self.correction or ()), size=8)

    def messages(self) -> list[dict[str, str]]:
        messages = [{"role": "system", "content": self.instructions}, {"role": "user", "content": self.data}]
        if self.correction:
            reply, fault = self.correction
            messages.append({"role": "assistant", "content": reply or "(nothing)"})
            messages.append(
                {"role": "user", "content": f"That reply is invalid: {fault}. Reply with only the JSON object."}
            )
        return messages

    def again(self, reply: str, fault: str) -> Self:
        return replace(self, correction=(reply[:_REPEATED_CHARACTERS], fault))
