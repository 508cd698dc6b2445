"""Ids. Those of stored things come from their content, so equal input gives equal ids."""

from hashlib import blake2b

PASSAGE = "p:"
DOCUMENT = "d:"
FACT = "f:"
TRAIL = "t:"
NAME = "name:"
BLUEPRINT = "b:"
# Sources that are not files.
NOTE = "note:"
MERGE = "merge:"
EXTRACTED = "text:"


def digest(*parts: str, size: int = 16) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=size).hexdigest()


def content_id(prefix: str, *parts: str) -> str:
    return prefix + digest(*parts, size=7)
