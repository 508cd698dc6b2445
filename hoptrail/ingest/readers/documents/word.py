"""Word documents, by way of HTML, which keeps tables, text boxes and footnotes."""

from pathlib import Path

import mammoth

from hoptrail.ingest.readers.contents import Contents
from hoptrail.ingest.readers.documents.html import html_document
from hoptrail.ingest.readers.documents.office import check_package

_STYLES = "p[style-name='Title'] => h1:fresh\ncomment-reference => sup"


def read(path: Path) -> Contents:
    check_package(path)
    with path.open("rb") as file:
        converted = mammoth.convert_to_html(
            file, style_map=_STYLES, convert_image=lambda _: [], external_file_access=False
        )
    return Contents([html_document(converted.value, path.stem)])
