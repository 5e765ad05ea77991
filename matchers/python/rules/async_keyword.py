"""
summary: Renames `async`, which is now a keyword, to `non_blocking`.
why: Since Python 3.7, a file that uses it as a name does not parse. PyTorch renamed the argument.
before: x = x.cuda(async=True)
after: x = x.cuda(non_blocking=True)
limits: A variable or a parameter of the tree's own gets the same new name, for review.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from finding import Finding
from project import Module
from syntax import method_calls


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    places = list(map(source.offset_of, source.old_syntax.asyncs)) if source.old_syntax else []
    of_pytorch = {
        source.span(keyword)[0]
        for _, call in method_calls(source, "copy_", "cuda", "to", "type")
        for keyword in call.keywords
        if isinstance(keyword.value, ast.Constant)
    }
    groups = [[at] for at in places if at in of_pytorch] + [
        [at for at in places if at not in of_pytorch]
    ]
    for group in filter(None, groups):
        finding = Finding(module, (group[0], group[0] + len("async")))
        for at in group:
            finding.splice(at, at + len("async"), "non_blocking")
        if group[0] in of_pytorch:
            yield finding.exact("async is now non_blocking")
        elif "non_blocking" in source.mentions:
            yield finding.manual("async is now a keyword, and non_blocking is taken; choose a name")
        else:
            yield finding.review("async is now non_blocking, also for callers outside this tree")
