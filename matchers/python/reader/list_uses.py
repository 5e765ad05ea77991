"""What a script does with its lists besides passing them on, which limits how they may be edited.

Expressions that may hold the same items are put in one family, by name and in no order, so that
code which would not run on this machine counts too.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator

from source import Source, last_name

#: Functions and methods that hand on the items of their arguments and their receiver.
PASSES_ON = {
    *("append", "chain", "copy", "deepcopy", "dict", "extend", "filter", "get", "insert", "items"),
    *("join", "list", "map", "pop", "reversed", "set", "setdefault", "sorted", "split", "strip"),
    *("tuple", "update", "values"),
}
#: Those that go by the places or the number of the items, and those that look for one.
COUNTS = {"enumerate", "index", "insert", "iter", "len", "pop", "zip"}
SEARCHES = {"count", "discard", "endswith", "find", "index", "remove", "startswith"}
EQUALITIES = (ast.Eq, ast.NotEq, ast.In, ast.NotIn)


def is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def literals_in(node: ast.expr) -> list[ast.Constant] | None:
    """None unless the expression is a constant, or a collection of them."""
    items: list[ast.expr] = getattr(node, "elts", [node])
    constants = [item for item in items if isinstance(item, ast.Constant)]
    return list(filter(is_text, constants)) if len(constants) == len(items) else None


class ListUses:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._leaders: dict[Hashable, Hashable] = {}
        self._functions = {n.name: n for n in source.nodes if isinstance(n, ast.FunctionDef)}
        self._counted: list[ast.AST] = []
        #: What is searched, and what for.
        self._searches: list[tuple[ast.expr, ast.expr]] = []
        #: A loop's variable, and what it runs over.
        self._loops: list[tuple[ast.expr, ast.expr]] = []
        for node in source.nodes:
            for other in self.relatives(node):
                self._leaders[self.family(other)] = self.family(node)
            self.note(node)

        self._fixed = set(map(self.family, self._counted))
        self._sought: dict[Hashable, list[ast.Constant]] = {}
        wholes: dict[Hashable, set[Hashable]] = {}
        for variable, items in self._loops:
            wholes.setdefault(self.family(variable), set()).add(self.family(items))
        for searched, wanted in self._searches:
            literals, family = literals_in(wanted), self.family(searched)
            for one in {family, *wholes.get(family, ())}:
                if literals is None:
                    self._fixed.add(one)
                self._sought.setdefault(one, []).extend(literals or [])

    def is_counted(self, literal: ast.AST) -> bool:
        """Whether the script may notice an item more or less beside this one."""
        return self.family(literal) in self._fixed

    def sought_near(self, literal: ast.AST) -> list[ast.Constant]:
        """The strings that the script looks for wherever this one goes."""
        return self._sought.get(self.family(literal), [])

    def family(self, key: Hashable) -> Hashable:
        while (leader := self._leaders.get(key, key)) != key:
            self._leaders[key] = self._leaders.get(leader, leader)
            key = leader
        return key

    def is_imported(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return last_name(node) in self.source.imports

    def relatives(self, node: ast.AST) -> Iterator[Hashable]:
        """A name stands for a variable, an attribute, a parameter or a function's result."""
        if isinstance(node, (ast.Name, ast.Attribute)):
            yield from [] if self.is_imported(node) else [last_name(node)]
        elif isinstance(node, (ast.List, ast.Tuple, ast.Set)):
            yield from node.elts
        elif isinstance(node, (ast.Dict, ast.BoolOp)):
            yield from node.values
        elif isinstance(node, ast.BinOp):
            yield from (node.left, node.right)
        elif isinstance(node, ast.IfExp):
            yield from (node.body, node.orelse)
        elif isinstance(node, (ast.Starred, ast.Subscript, ast.keyword)):
            yield node.value
        elif isinstance(node, (ast.ListComp, ast.GeneratorExp, ast.SetComp)):
            yield from (loop.iter for loop in node.generators)
        elif isinstance(node, ast.Assign):
            yield from (*node.targets, node.value)
        elif isinstance(node, (ast.AugAssign, ast.AnnAssign, ast.NamedExpr)):
            yield from filter(None, (node.target, node.value))
        elif isinstance(node, ast.Return) and node.value:
            names = (getattr(outer, "name", None) for outer in self.source.ancestors(node))
            yield from (node.value, next(filter(None, names), node))
        elif isinstance(node, ast.Call) and last_name(node.func) in self._functions:
            yield last_name(node.func)
        elif isinstance(node, ast.Call) and last_name(node.func) in PASSES_ON:
            yield from (*node.args, *node.keywords, getattr(node.func, "value", node))

    def note(self, node: ast.AST) -> None:
        if isinstance(node, ast.Subscript) and not is_text(node.slice):
            self._counted.append(node.value)
        elif isinstance(node, (ast.List, ast.Tuple)) and isinstance(node.ctx, ast.Store):
            self._counted.append(node)
        elif isinstance(node, ast.Compare) and isinstance(node.ops[0], EQUALITIES):
            self._searches += [(node.left, node.comparators[0]), (node.comparators[0], node.left)]
        elif isinstance(node, (ast.For, ast.comprehension)):
            self._loops.append((node.target, node.iter))
            # The items of these are lists themselves.
            is_dict = last_name(getattr(node.iter, "func", node)) in ("values", "items")
            if is_dict or any(map(last_name, getattr(node.iter, "elts", []))):
                variable = getattr(node.target, "elts", [node.target])[-1]
                self._leaders[self.family(variable)] = self.family(node.iter)
        elif isinstance(node, ast.Call):
            self.note_call(node)

    def note_call(self, call: ast.Call) -> None:
        name, receiver = last_name(call.func), getattr(call.func, "value", None)
        if function := self._functions.get(name):
            parameters = [one.arg for one in function.args.args][receiver is not None :]
            for parameter, given in [
                *zip(parameters, call.args),
                *((keyword.arg, keyword.value) for keyword in call.keywords),
            ]:
                self._leaders[self.family(parameter)] = self.family(given)
        if name in COUNTS and not (name == "pop" and any(map(is_text, call.args))):
            self._counted += [receiver] if receiver else call.args
        if name in SEARCHES and receiver and call.args:
            self._searches.append((receiver, call.args[0]))
