"""Goes back to the state before a hop (C12, C13)."""

from collections.abc import Sequence

from hoptrail.domain.errors import InputError
from hoptrail.domain.trail import Trail, Tried
from hoptrail.reasoning.ground import Ground
from hoptrail.reasoning.steps.following import frontier_of, prune, unpruned
from hoptrail.reasoning.steps.relations import Option, rank_relations


def before_hop(trail: Trail, step: int) -> Trail:
    """C13. The relations of that hop are marked as tried. The marks and the notes survive."""
    earlier = trail.hops[: step - 1]
    marks = (Tried(after=earlier, relation=relation) for relation in trail.hops[step - 1].relations)
    return trail.but(
        hops=earlier, tried=tuple(dict.fromkeys((*trail.tried, *marks))), subgoal="", passages=(), facts=(), chains=()
    )


def untried(ground: Ground, trail: Trail, step: int) -> list[Option]:
    """The branches that were pruned at a hop, best first."""
    return [option for option in rank_relations(ground, before_hop(trail, step)).options if not option.tried]


def latest_with_choice(ground: Ground, trail: Trail) -> int:
    """The latest hop that has an untried relation or a pruned entity, or 0."""
    steps = range(len(trail.hops), 0, -1)
    return next((step for step in steps if pruned_at(ground, trail, step) or untried(ground, trail, step)), 0)


def pruned_at(ground: Ground, trail: Trail, step: int) -> list[str]:
    """The ends that a hop reached and that pruning dropped."""
    kept = trail.hops[step - 1].kept
    if kept is None:
        return []
    reached = frontier_of(ground, unpruned(trail.but(hops=trail.hops[:step]))).found
    return [id_ for id_ in reached if id_ not in kept]


def recall(ground: Ground, trail: Trail, step: int, entities: Sequence[str]) -> Trail:
    """Make the frontier these entities, which were reached at this hop or before it."""
    for last in range(step, 0, -1):
        earlier = unpruned(trail.but(hops=trail.hops[:last], subgoal="", passages=(), facts=(), chains=()))
        if set(entities) <= frontier_of(ground, earlier).ends.keys():
            return prune(earlier, entities)
    pruned = [id_[:100] for own in range(step, 0, -1) for id_ in pruned_at(ground, trail, own)]
    possible = f"Pruned: {'; '.join(pruned[:30])}." if pruned else "None was pruned; leave `entities` out."
    raise InputError(f"No hop up to {step} reached all of these entities. {possible}")
