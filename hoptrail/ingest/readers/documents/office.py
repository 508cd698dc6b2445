"""What the zipped office formats share."""

import zipfile
from pathlib import Path

from hoptrail.domain.errors import UnreadableFileError
from hoptrail.domain.limits import UNPACKED_BYTES

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # Office wraps an encrypted file in its old container.


def check_package(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(4) == _COMPOUND_FILE:
            raise UnreadableFileError("it is password-protected (encrypted) or in the old format; save a plain copy")
    with zipfile.ZipFile(path) as package:
        if sum(entry.file_size for entry in package.infolist()) > UNPACKED_BYTES:
            raise UnreadableFileError(f"it unpacks to more than the limit of {UNPACKED_BYTES // 2**20} MB; split it")
