"""Runs the walk for a question, and shapes its chains into evidence and a trail."""

from dataclasses import dataclass

from hoptrail.domain.ids import NAME
from hoptrail.domain.paging import Page
from hoptrail.domain.results import Chain, Lead, Passage
from hoptrail.domain.trail import Trail
from hoptrail.domain.words import shorten
from hoptrail.models.encoder import Encoder
from hoptrail.reasoning.linking import link_names
from hoptrail.reasoning.walk import chains as walked
from hoptrail.reasoning.walk.beam import walk
from hoptrail.reasoning.walk.question import Question
from hoptrail.reasoning.walk.ranking import chains_among, find_leads, rank_chunks
from hoptrail.storage.index.text import TextIndex
from hoptrail.storage.snapshot import Snapshot

_LONGEST_NAME = 60


@dataclass(frozen=True)
class Gathered:
    trail: Trail
    passages: list[Passage]
    chains: list[Chain]
    leads: list[Lead]
    total: int
    shares_words: bool  # With any passage. If not, the passages are only the nearest in meaning.


def pose(text: str, snapshot: Snapshot, encoder: Encoder | None) -> Question:
    """Link a question's names, and encode it if the encoder knows its language."""
    reading = encoder.read(text) if encoder and encoder.knows(text) else None
    return Question(text, link_names(text, snapshot.graph), snapshot.text, snapshot.vectors.matrix, reading)


def gather_evidence(
    text: str, snapshot: Snapshot, encoder: Encoder | None, page: Page, earlier: Trail | None
) -> Gathered:
    index, question = snapshot.text, pose(text, snapshot, encoder)
    chains = _walk_on(question, earlier) if earlier else walk(question)

    ranked = rank_chunks(chains, index.document)
    passages = page.fit(index.passages(ranked[page.window]))
    shown = ranked[page.offset : page.offset + len(passages)]
    id_of = dict(zip(shown, (passage.id for passage in passages), strict=True))
    listed = [_as_result(chain, id_of, index) for chain in chains_among(chains, id_of.keys())]
    leads = find_leads(question, chains, shown)
    spelt = index.names.spelt([name for name, _ in leads])
    return Gathered(
        trail=Trail(
            question=text,
            topics=tuple(entity for link in question.links for entity in link.entities),
            passages=tuple(id_of.values()),
            chains=tuple(listed),
        ),
        passages=passages,
        chains=listed,
        leads=[
            Lead(id=NAME + key, name=written, documents=documents)
            for (key, written), (_, documents) in zip(spelt, leads, strict=True)
            if len(written) <= _LONGEST_NAME
        ],
        total=len(ranked),
        shares_words=bool(question.rarity.any()),
    )


def _walk_on(question: Question, earlier: Trail) -> list[walked.Chain]:
    """Chains that start in the trail's evidence and end in something new, if there are any."""
    seen = question.index.where("id", earlier.passages)
    chains = walk(question, seen if len(seen) else None)
    known = set(seen.tolist())
    return [chain for chain in chains if chain.steps[-1].chunk not in known] or chains


def _as_result(steps: tuple[walked.Step, ...], id_of: dict[int, str], index: TextIndex) -> Chain:
    joins = [
        "" if step.name == walked.NONE else shorten(index.names.spelt([step.name])[0][1], _LONGEST_NAME)
        for step in steps[1:]
    ]
    return Chain(evidence=[id_of[step.chunk] for step in steps], joins=joins)
