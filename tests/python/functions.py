"""Writes a seeded legacy autograd Function, and code that uses it."""

import random
import textwrap

IMPORTS = [
    ("from torch.autograd import Function", "Function"),
    ("import torch.autograd", "torch.autograd.Function"),
    ("from torch import autograd as ag", "ag.Function"),
    ("from torch.autograd.function import Function as Base", "Base"),
    ("from torch.autograd import *", "Function"),
]


def block(head, lines):
    return head + "\n" + textwrap.indent("\n".join(lines), "    ")


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.name = f"Op{seed}"
        self.me = self.pick("self", "self", "self", "ctx", "this")
        self.inputs = ["x", "y"][: self.pick(1, 2)]
        self.settings = ["gain", "shift"][: self.pick(0, 1, 2, 2)]
        self.has_default = bool(self.settings) and self.sometimes(0.4)
        self.outputs = self.pick(1, 1, 1, 2)
        traits = ["helper", "constant", "counter", "subclass", "outside", "property", "optional"]
        traits += ["mark", "nested", "kept"]
        self.traits = {trait for trait in traits if self.sometimes(0.08)}

    def pick(self, *choices):
        return choices[int(self.random.random() * len(choices))]

    def sometimes(self, share):
        return self.random.random() < share

    def has(self, trait):
        return trait in self.traits

    def constructor(self, base):
        me = self.me
        parameters = [me, *self.settings]
        if self.has_default:
            parameters[-1] += self.pick("=2", "=-1.5")
        lines = [f"super({self.name}, {me}).__init__()"] * self.sometimes(0.4)
        lines = (
            [] if self.has("nested") else lines or [f"{base}.__init__({me})"] * self.sometimes(0.1)
        )
        for name in self.settings:
            lines += [f"# The {name}."] * self.sometimes(0.2)
            lines.append(f"{me}.{name} = " + self.pick(name, name, f"float({name})", f"{name} * 2"))
        lines += [f"{me}.cache = None"] * self.sometimes(0.2)
        lines += [f"{me}.calls = 0"] * self.has("counter")
        return [block(f"def __init__({', '.join(parameters)}):", lines)] if lines else []

    def factor(self):
        me = self.me
        parts = [f"{me}.gain" if self.settings else "3"]
        parts += [f"{me}.SCALE"] * self.has("constant") + [f"{me}.calls"] * self.has("counter")
        parts += [f"{me}.twice(1)"] * (self.has("helper") or self.has("subclass"))
        parts += [f"{me}.half"] * self.has("property")
        parts += [f"getattr({me}, 'extra', 1)"] * self.has("outside")
        return " * ".join(parts)

    def forward(self):
        me, inputs = self.me, self.inputs
        self.saves = self.sometimes(0.7)
        lines = ['"""Forward."""'] * self.sometimes(0.2) + [f"{me}.calls += 1"] * self.has(
            "counter"
        )
        kept = ", ".join(inputs)
        lines.append(f"{me}.save_for_backward({kept})" if self.saves else f"{me}.held = [{kept}]")
        out = self.pick("out", "out", "out", "gain", f"{me}.out")
        shift = f" + {me}.shift" * ("shift" in self.settings)
        lines.append(f"{out} = {' * '.join(inputs)} * x * {self.factor()}{shift}")
        lines += [f"{me}.last = {out}"] * self.sometimes(0.15)
        if self.outputs == 2:
            lines += ["more = x + 1"] + [f"{me}.mark_non_differentiable(more)"] * self.has("mark")
            out += ", more"
        parameters = ", ".join([me, *inputs] + ["unused=None"] * self.has("optional"))
        return block(f"def forward({parameters}):", [*lines, f"return {out}"])

    def backward(self):
        me, is_pair = self.me, len(self.inputs) == 2
        lines = [f"{', '.join(self.inputs)}, = {me}.{'saved_tensors' if self.saves else 'held'}"]
        lines.append(f"dx = 2 * g * {' * '.join(self.inputs)} * {self.factor()}")
        lines += ["dx = dx + h"] * (self.outputs == 2)
        if is_pair:
            wanted = self.pick(f"{me}.needs_input_grad[1]", f"{me}.needs_input_grad[-1]", "True")
            lines.append(f"dy = g * x * x * {self.factor()} if {wanted} else None")
            forms = [
                "dx, dy",
                "(dx, dy)",
                "(dx), (dy)",
                "dx, dy, None",
                "tuple([dx, dy])",
                "(dx,) + (dy,)",
            ]
        else:
            forms = ["dx", "dx,", "(dx,)", "(dx)", "dx + 0", "dx, None", "dx.clone()", "(dx,) * 1"]
        lines += [block("if g.sum() > 1e9:", [f"return {self.pick(*forms)}"])] * self.sometimes(0.2)
        grads = ", ".join([me, "g", "h"][: 1 + self.outputs])
        return block(f"def backward({grads}):", [*lines, f"return {self.pick(*forms)}"])

    def definition(self):
        statement, base = self.pick(*IMPORTS)
        me = self.me
        members = [self.forward(), self.backward()]
        members[self.pick(0, 0, 0, 2) : 0] = self.constructor(base)
        members += ["SCALE = 5"] * self.has("constant")
        if self.has("helper") or self.has("subclass"):
            members.append(block(f"def twice({me}, n):", ["return 2 * n"]))
        members += ["@property\n" + block(f"def half({me}):", ["return 0.5"])] * self.has(
            "property"
        )
        text = block(f"class {self.name}({base}):", [self.pick("\n\n", "\n").join(members)])
        text = block("class Layers:", [text]) if self.has("nested") else text
        return f"import torch\n{statement}\n\n\n{text}\n"

    def use(self, callee):
        values = [self.pick("2", "k", "k + 1", "next(ticks)", "-k") for _ in self.settings]
        if self.has_default and self.sometimes(0.5):
            values.pop()
        if values and self.sometimes(0.3):
            named = [f"{name}={value}" for name, value in zip(self.settings, values)]
            values = named[:: self.pick(1, -1)]
        made = f"{callee}({', '.join(values)})"
        inputs = ", ".join(self.pick(name, name, f"{name} * next(ticks)") for name in self.inputs)
        lines = ["k, ticks = 3, iter(range(2, 50))"]
        if self.has("subclass"):
            lines.append(
                block(f"class Heir({callee}):", [block("def twice(self, n):", ["return 7"])])
            )
            made = made.replace(callee, "Heir")
        if self.has("outside") or self.has("kept") or self.has("counter"):
            lines += [f"f = {made}"] + ["f.extra = 4"] * self.has("outside")
            lines += [f"f({', '.join(n + '.detach()' for n in self.inputs)})"] * self.has("counter")
            made = "f"
        if self.outputs == 1 and self.sometimes(0.2) and made != "f":
            inputs = f"{made}({inputs})" + ", y" * (len(self.inputs) - 1)
        return block("def run(x, y):", [*lines, f"return {made}({inputs})"]) + "\n"

    def files(self):
        """The module `use_SEED` has `run(x, y)`."""
        text, own = self.definition(), self.name.lower()
        path = "Layers." * self.has("nested") + self.name
        top = path.partition(".")[0]
        statement, callee = self.pick(
            ("", path),
            (f"from {own} import {top}", path),
            (f"import {own}", f"{own}.{path}"),
            (f"from {own} import {top} as Named", path.replace(top, "Named")),
        )
        if statement:
            files = {own: text, f"use_{own}": f"{statement}\n\n\n{self.use(callee)}"}
        else:
            files = {f"use_{own}": f"{text}\n\n{self.use(callee)}"}
        step = self.pick("    ", "    ", "  ", "\t")
        return {f"{name}.py": code.replace("    ", step) for name, code in files.items()}
