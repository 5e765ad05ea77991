"""
summary: Ports `type(x)` where it stood for a tensor's dtype and device.
why: >-
  Until PyTorch 0.4, each kind of tensor had a class of its own, such as `torch.cuda.FloatTensor`.
  `type(x)` is now always `torch.Tensor`, which makes floats on the CPU and equals none of those.
before: |
  mask = (x > 0).type(type(x))
  is_double = type(x) == torch.DoubleTensor
after: |
  mask = (x > 0).type(x.type())
  is_double = isinstance(x, torch.DoubleTensor)
limits: A call of the class, as in `type(x)(n)`, is changed only where `x` is evidently a tensor.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from edits import PRIMARIES
from era import may_predate_1_3
from finding import Finding
from project import Module
from source import last_name
from syntax import call_of
from tensors import tensor_of

TYPED = re.compile(r"torch\.(cuda\.)?[A-Z][a-z]+Tensor")


def as_method(module: Module, call: ast.Call, method: str) -> Finding:
    finding, (begin, end) = Finding(module, call), module.source.span(call)
    first, last = module.source.span(call.args[0])
    is_atom = isinstance(call.args[0], PRIMARIES)
    finding.splice(begin, first, "" if is_atom else "(")
    finding.splice(last, end, method if is_atom else ")" + method)
    return finding.review("the class of a tensor no longer tells its dtype and device")


def as_test(module: Module, call: ast.Call, test: ast.Compare) -> Finding:
    finding, span = Finding(module, test), module.source.span
    is_negated = isinstance(test.ops[0], (ast.NotEq, ast.IsNot))
    finding.splice(span(test)[0], span(call.args[0])[0], "not " * is_negated + "isinstance(")
    finding.splice(span(call.args[0])[1], span(test.comparators[0])[0], ", ")
    finding.splice(span(test.comparators[0])[1], span(test)[1], ")")
    return finding.review("no tensor has this class any more, so the test had one outcome")


def propose(module: Module) -> Iterator[Finding]:
    source = module.source
    for name in source.mentions.get("type", []):
        call = call_of(source, name)
        if not call or len(call.args) != 1 or module.dotted(name) != "builtins.type":
            continue
        user = source.parents[call]
        if source.is_in_f_string(call) or not may_predate_1_3(module.project):
            continue
        if isinstance(user, ast.Compare):
            is_test = isinstance(user.ops[0], (ast.Eq, ast.NotEq, ast.Is, ast.IsNot))
            is_plain = (
                user.left is call and len(user.ops) == 1 and not source.is_parenthesized(call)
            )
            if is_test and is_plain and TYPED.fullmatch(module.dotted(user.comparators[0])):
                yield as_test(module, call, user)
        elif isinstance(user, ast.Call) and user.func is call:
            if tensor_of(module, call.args[0]):
                yield as_method(module, call, ".new")
        elif (
            isinstance(user, ast.Call)
            and isinstance(user.func, ast.Attribute)
            and last_name(user.func) == "type"
            and user.args == [call]
        ):
            yield as_method(module, call, ".type()")
