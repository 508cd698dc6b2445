"""Operations on the library of blueprints."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from hoptrail.api.workspace import Workspace
from hoptrail.domain.errors import InputError, UnreadableFileError
from hoptrail.domain.progress import Progress, silent
from hoptrail.domain.results import Problem
from hoptrail.domain.steps import Blueprint, LibraryReport
from hoptrail.domain.trail import Trail
from hoptrail.ingest.blueprints.examples import Anchor, anchor_table, read_examples
from hoptrail.reasoning.judges.decisions import Ruling
from hoptrail.reasoning.steps.blueprints import library_of, masked_question
from hoptrail.storage.index.arrays import among
from hoptrail.storage.manifest import Kind
from hoptrail.storage.schemas import stack

_LEARNED = "learned"
_LEARNING_WAITS_SECONDS = 1


def add_blueprints(workspace: Workspace, file: str | Path, progress: Progress) -> LibraryReport:
    path = Path(file).expanduser().resolve()
    problems: list[str] = []
    workspace.store.layout.create()
    try:
        with workspace.store.reading() as snapshot:
            anchors = list(read_examples(path, snapshot.fact_graph, problems, progress))
    except (OSError, UnreadableFileError) as error:
        raise InputError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from error
    if anchors:
        _store(workspace, anchors, str(path), progress)
    failed = [Problem(path=str(path), reason=problem) for problem in problems or ["it has no rows"] * (not anchors)]
    return _report(workspace, len(anchors), failed)


def learn(workspace: Workspace, trail: Trail, ruling: Ruling) -> None:
    """Save the path of a confirmed answer, unless the answer was more than the ends of a path."""
    if (
        ruling.ends
        and [end.shown for end in ruling.ends] == ruling.answers
        and not any(hop.where or hop.order_by for hop in trail.hops)
    ):
        own = (path for path in ruling.paths if path[-1].end == ruling.ends[0] and all(edge.is_fact for edge in path))
        if paths := tuple(dict.fromkeys(tuple(edge.relation for edge in path) for path in own)):
            _store(workspace, [Anchor(masked_question(trail), paths)], _LEARNED, silent)


def list_blueprints(workspace: Workspace) -> list[Blueprint]:
    """Those with the most anchors first, each with its longest one."""
    with workspace.ground(may_be_empty=True) as ground:
        library = library_of(ground)
    longest = {library.ids[row]: row for row in sorted(range(len(library)), key=lambda row: len(library.anchors[row]))}
    counts = Counter(id_ for id_, _ in dict.fromkeys(zip(library.ids, library.anchors, strict=True)))
    return [
        Blueprint(id=id_, paths=library.paths[longest[id_]], anchor=library.anchors[longest[id_]], anchors=count)
        for id_, count in counts.most_common()
    ]


def remove_blueprints(workspace: Workspace, wanted: Sequence[str]) -> LibraryReport:
    with workspace.store.writing() as writer:
        rows = writer.table(Kind.BLUEPRINTS)
        for own in wanted:
            goes = among(rows["blueprint"], [own]) | among(rows["source"], [own, str(Path(own).expanduser().resolve())])
            if own != "all" and not goes.any():
                raise InputError(
                    f"No blueprint has the id or source {own!r}, so none was removed. Give an id from "
                    f"`hoptrail blueprints list`, the file that they came from, `{_LEARNED}` or `all`."
                )
            rows = rows.filter(~goes & (own != "all"))
        writer.replace_table(Kind.BLUEPRINTS, rows)
    return _report(workspace, 0, [])


def _store(workspace: Workspace, anchors: Sequence[Anchor], source: str, progress: Progress) -> None:
    """A file's anchors replace those that it gave before. Learned ones add up."""
    name = workspace.encoder_name()
    added = anchor_table(anchors, source, workspace.models.likeness(workspace.models.encoder(name)), progress)
    with workspace.store.writing(_LEARNING_WAITS_SECONDS if source == _LEARNED else -1) as writer:
        writer.use_encoder(name)
        rows: pa.Table = writer.table(Kind.BLUEPRINTS)
        goes = among(rows["source"], [source]) & (source != _LEARNED or among(rows["anchor"], [anchors[0].text]))
        writer.replace_table(Kind.BLUEPRINTS, stack(Kind.BLUEPRINTS, (rows.filter(~goes), added)))


def _report(workspace: Workspace, examples: int, failed: list[Problem]) -> LibraryReport:
    listed = list_blueprints(workspace)
    return LibraryReport(
        examples=examples, blueprints=len(listed), anchors=sum(own.anchors for own in listed), failed=failed
    )
