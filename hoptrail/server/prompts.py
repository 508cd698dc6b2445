"""MCP prompts that teach an assistant to be the judge of each method."""

import json


def drive_tog2(question: str) -> str:
    """Answer a question from documents and facts step by step, as ToG-2 does."""
    return f"""\
Answer this question with hoptrail's step tools: {json.dumps(question, ensure_ascii=False)}

Pass the newest trail to each call.

1. link_entities. If it offers namesakes or names that do not matter, call it again with the right `entities`.
2. score_chunks. If these passages answer the question, stop.
3. For up to three rounds:
   a. list_relations, with the missing fact as `subgoal`. Pick up to three relations that lead to entities whose \
text would help. If the only one is `mentioned_with`, follow it without listing.
   b. follow_relations.
   c. score_chunks, with a `query` for the missing fact, and what you know so far as `note`.
   d. If the evidence is enough, stop. If the entity you need was pruned, recall it with backtrack and `entities`.
4. Answer, citing the document and location of each passage. If the evidence is not enough, say what is missing, \
and do not guess."""


def drive_cog(question: str) -> str:
    """Answer a question from the graph step by step, as CoG does."""
    return f"""\
Answer this question with hoptrail's step tools: {json.dumps(question, ensure_ascii=False)}

Pass the newest trail to each call.

1. link_entities, and choose among namesakes with `entities`.
2. retrieve_blueprint. If the advice is `adapt`, write your own sequence of relations from the examples.
3. Split the question into subgoals, one per relation, and note its constraints.
4. For each subgoal, up to four:
   a. list_relations with the `subgoal`, and the first time with your `blueprint`.
   b. follow_relations with the relation that fits. Let the server apply the constraints over the whole set: \
`where`, `order_by`, and `intersect` when several entities constrain the answer. `total` is the count.
   c. Look at the safeguard's ends too: they may be the right ones.
5. At a dead end, backtrack with a `note` on what went wrong, and follow an untried relation. Do so at most three times.
6. Answer, citing the facts. If a constraint could not be checked, say so."""
