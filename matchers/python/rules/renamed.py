"""
summary: Ports the names that PyTorch, NumPy and Python's standard library have removed.
why: >-
  Each name has a row in a table, with what replaces it or with advice. Names are resolved through
  imports, aliases and scopes.
before: |
  from collections import Sequence
  area = np.zeros(4, dtype=np.float)
after: |
  from collections.abc import Sequence
  area = np.zeros(4, dtype=float)
limits: >-
  Code under a test of a version, or under a `try` that expects the name to be missing, is left. A
  method is ported only on what is evidently a tensor.
"""

from __future__ import annotations

from collections.abc import Iterator

from finding import Finding
from project import Module
from renames import Renamer


def propose(module: Module) -> Iterator[Finding]:
    return Renamer(module, "python/renamed").findings()
