"""The arithmetic of T9, C6, C7 and C8 on small cases worked out beforehand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hoptrail.domain.graph import Entity
from hoptrail.domain.settings import Settings
from hoptrail.reasoning.steps.relations import Option, Ranking, align_slot, fuse
from hoptrail.reasoning.steps.scorers import from_logits
from hoptrail.reasoning.steps.scoring import entity_scores

SLOTS = np.array([[1, 0, 0], [0, 1, 0]], float)


def test_a1_the_entity_score_decays_with_global_rank():
    scores = entity_scores("ABBCA", [0.9, 0.85, 0.8, 0.7, 0.4], 0.8)
    assert list(scores) == ["A", "B", "C"]
    assert scores == pytest.approx({"A": 0.411722, "B": 0.244186, "C": 0.028534}, abs=1e-6)


@given(st.lists(st.tuples(st.sampled_from("ABC"), st.floats(0.01, 1)), min_size=1, max_size=20))
def test_a1_the_owner_of_the_first_rank_always_wins(chunks):
    owners, scores = zip(*sorted(chunks, key=lambda chunk: -chunk[1]), strict=True)
    assert next(iter(entity_scores(owners, scores, 0.8))) == owners[0]


def test_a2_negative_logits_keep_their_order():
    scores = entity_scores("AB", from_logits(np.array([-1.0, -2.0])).bounded, 0.8)
    assert scores == pytest.approx({"A": 0.120843, "B": 0.024067}, abs=1e-6)


@pytest.mark.parametrize(
    ("subgoals", "expected"),
    [
        ([(0.8, 0.6, 0), (0, 0.6, 0.8), (1, 0, 0)], [1, 2, 2]),
        ([(0.6, 0.8, 0), (1, 0, 0)], [2, 2]),
        ([(1, 0, 0)] * 3, [1, 1, 2]),
    ],
)
def test_b_slots_never_move_back(subgoals, expected):
    slots = [1]
    for step, subgoal in enumerate(subgoals, 1):
        slots.append(align_slot(np.array(subgoal), SLOTS, slots[-1], step))
    assert slots[1:] == expected


def test_b_fusion_and_the_safeguard():
    vectors = np.array([(0, 0.8, 0.6), (0, 1, 0), (0, 0, 1), (0.6, 0, 0.8), (1, 0, 0)])
    scores, steps = fuse(vectors, np.array([0, 0.6, 0.8]), SLOTS, 2, Settings())
    assert scores == pytest.approx([0.896, 0.76, 0.48, 0.474, 0.15], abs=1e-6)
    options = [Option(name, 1, Entity("x", "x"), (0,), *own) for name, *own in zip("cbaed", scores, steps, strict=True)]
    ranking = Ranking(options, 2, max(options, key=lambda option: option.step), False)
    assert [take.path for take in ranking.safeguard_for([options[0].take()])] == [("b",)]
    assert ranking.safeguard_for([options[1].take()]) == []
