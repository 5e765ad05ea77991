"""Makes a program smaller while its verdict stays. Each round tries many edits in one file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Optional

from choices import Node
from statements import write_program
from trial import Trial, Verdict

# What takes the place of each node. None deletes it.
Edit = Mapping[Node, Optional[Node]]

CANDIDATES = 80


def edited(node: Node, edit: Edit) -> Node:
    children = (edit.get(child, child) for child in node.children)
    return Node(node.label, node.picks, [edited(child, edit) for child in children if child])


def edits_of(root: Node) -> Iterator[Edit]:
    """Those that take out the most come first."""
    statements = [node for node in root.children if node.label == "statement"]
    for kept in statements:
        yield {node: None for node in statements if node is not kept}
    nodes = sorted(root.walk(), key=lambda node: -sum(1 for _ in node.walk()))[1:]
    yield from ({node: None} for node in nodes if node.label == "statement")
    for node in nodes:
        yield {node: Node(node.label)}
        yield from ({node: inner} for inner in node.children if inner.label == node.label)


def shrink(verdict: Verdict, trial: Trial) -> Verdict | None:
    """None if the program gets its verdict only in the company of others."""
    goal = verdict.status, verdict.outcome

    def survivors(root: Node, edits: list[Edit]) -> list[tuple[Edit, Verdict]]:
        programs = [write_program(edited(root, edit), index) for index, edit in enumerate(edits)]
        results = zip(edits, trial.judge(programs)) if programs else ()
        return [(edit, one) for edit, one in results if (one.status, one.outcome) == goal]

    def size(root: Node) -> int:
        return len(write_program(root, 0).text)

    best = verdict.program.choices
    if not survivors(best, [{}]):
        return None
    while True:
        limit = size(best)
        by_text = {write_program(edited(best, edit), 0).text: edit for edit in edits_of(best)}
        smaller = [edit for text, edit in by_text.items() if len(text) < limit]
        found = [edit for edit, _ in survivors(best, smaller[:CANDIDATES])]
        if not found:
            break
        # Edits that work alone often work together.
        merged = [found[0]]
        for edit in found[1:]:
            merged.append({**edit, **merged[-1]})
        found += [edit for edit, _ in survivors(best, merged[1:])]
        best = min((write_program(edited(best, edit), 0).choices for edit in found), key=size)
    (result,) = trial.judge([write_program(best, verdict.program.number)])
    return result if (result.status, result.outcome) == goal else verdict
