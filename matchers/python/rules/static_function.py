"""
summary: Ports an autograd Function whose forward and backward are methods of an instance.
why: >-
  PyTorch raises when an instance of a Function is called. The methods become static, the settings
  become arguments of `apply`, and the calls are rewritten. Where an instance matters, or code
  outside the tree may call the class, it gets a small base class instead, and its calls stay.
before: |
  class Scale(Function):
      def __init__(self, factor):
          self.factor = factor

      def forward(self, x):
          return x * self.factor

  y = Scale(2)(x)
after: |
  class Scale(Function):
      @staticmethod
      def forward(ctx, x, factor):
          ctx.factor = factor
          return x * ctx.factor

  y = Scale.apply(x, 2)
limits: >-
  A class that derives from InplaceFunction or NestedIOFunction, or that the tree uses both as an
  instance and through `apply`, is reported.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator

from edits import PRIMARIES, Obstacle
from finding import Finding
from function_classes import FUNCTION, Family, families_of
from instance_form import keep_instances, members_used
from project import Module
from source import last_name
from static_form import StaticForm, returns_of
from syntax import parameters_of


def release_outputs(family: Family, finding: Finding) -> list[str]:
    """An output that is an attribute would keep its own graph alive, so an alias is returned."""
    caveats = []
    # These two need the very tensor that is returned.
    is_marked = members_used(family) & {"mark_dirty", "mark_non_differentiable"}
    for forward in family.forwards:
        owner = next(node for node in family.classes if forward in node.body)
        edits = finding.edits_of(family.module.project.owner(owner))
        kept = {
            ast.unparse(part): target.attr
            for node in ast.walk(forward)
            if isinstance(node, ast.Assign)
            for target in node.targets
            if isinstance(target, ast.Attribute)
            and last_name(target.value) in parameters_of(forward.args)[:1]
            for part in [*node.targets, node.value]
            if isinstance(part, (ast.Name, ast.Attribute))
        }
        for statement in returns_of(forward):
            for output in getattr(statement.value, "elts", [statement.value]):
                if not isinstance(output, PRIMARIES) or ast.unparse(output) not in kept:
                    continue
                if is_marked:
                    caveats.append(f"{kept[ast.unparse(output)]} holds an output, and so its graph")
                else:
                    edits.after(output, ".detach()")
    return caveats


def port(family: Family) -> Finding:
    module, name = family.module, family.root.name
    finding = Finding(module, family.base)
    if module.dotted(family.base) not in FUNCTION:
        raise Obstacle(f"it derives from {last_name(family.base)}")
    try:
        form = StaticForm(family, finding)
        caveats = release_outputs(family, finding)
        form.port()
        return finding.ported(
            f"{name} is now static, and is called through apply", caveats + form.caveats
        )
    except Obstacle as why:
        finding = Finding(module, family.base)
        keep_instances(family, finding)
        done = f"{name} keeps its instances, and its calls work as they are, since {why}"
        return finding.ported(
            done, release_outputs(family, finding) + StaticForm(family, finding).pad_gradients()
        )


def propose(module: Module) -> Iterator[Finding]:
    for family in families_of(module.project):
        if family.module is not module:
            continue
        try:
            yield port(family)
        except Obstacle as why:
            name = family.root.name
            yield Finding(module, family.base).manual(
                f"calling an instance of {name} now raises, and {why}; "
                f"make forward and backward static, and call {name}.apply"
            )
