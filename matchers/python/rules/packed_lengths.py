"""
summary: Gives a tensor's constructor a list, where the lengths of packed sequences used to be one.
why: >-
  Until PyTorch 0.4, `pad_packed_sequence` returned the lengths as a list. They are now a tensor of
  int64, which the constructor of any other type refuses.
before: |
  padded, lengths = torch.nn.utils.rnn.pad_packed_sequence(packed)
  counts = torch.IntTensor(lengths)
after: |
  padded, lengths = torch.nn.utils.rnn.pad_packed_sequence(packed)
  counts = torch.IntTensor(lengths.tolist())
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from project import Module
from syntax import call_of


def propose(module: Module) -> Iterator[Finding]:
    parents = module.source.parents
    for name in module.source.mentions.get("pad_packed_sequence", []):
        call = call_of(module.source, name)
        assigned = parents[call] if call else None
        if not isinstance(assigned, ast.Assign) or not module.dotted(name).startswith("torch."):
            continue
        for lengths in getattr(assigned.targets[0], "elts", [])[1:]:
            for use in module.scopes.uses_of(lengths):
                user = parents[use]
                maker = module.dotted(user.func) if isinstance(user, ast.Call) else ""
                is_typed = maker.startswith("torch.") and maker.endswith("Tensor")
                if (
                    is_typed
                    and maker != "torch.LongTensor"
                    and module.scopes.reaching(use) == [lengths]
                ):
                    finding = Finding(module, use)
                    finding.after(use, ".tolist()")
                    yield finding.exact("the lengths were a list, and are now a tensor")
