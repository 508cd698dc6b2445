"""Reads a file of labelled questions."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError

from hoptrail.domain.errors import InputError, UnreadableFileError
from hoptrail.domain.limits import checked_text
from hoptrail.ingest.readers.json_lines import json_rows


class LabelledQuestion(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    question: str
    answers: list[str] = []  # None means that it cannot be answered.
    evidence: list[str] = []  # Document names.
    type: str = ""


def read_questions(path: Path) -> list[LabelledQuestion]:
    """A broken row refuses the file, since a score over the other rows would mislead."""
    problems: list[str] = []
    questions = []
    try:
        for line, row in json_rows(path, problems):
            try:
                given = {name: value for name, value in row.items() if value is not None}
                questions.append(LabelledQuestion.model_validate({"id": f"line {line}"} | given))
                checked_text(questions[-1].question, "question")
            except ValidationError as error:
                problems.append(f"line {line}, {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}")
            except InputError as error:
                problems.append(f"line {line}: {error}".rstrip("."))
    except (OSError, UnreadableFileError) as error:
        problems.append(getattr(error, "strerror", str(error)))
    if problems or not questions:
        raise InputError(
            f"{path} cannot be used: {'; '.join(problems[:5]) or 'it has no rows'}. "
            'Each line must be like {"question": "...", "answers": ["..."], "evidence": ["notes/a.md"]}.'
        )
    return questions
