"""What is evident about the tensor that an expression gives. Nothing is guessed from names."""

from __future__ import annotations

import ast
from functools import cache
from typing import NamedTuple

from project import Module
from source import last_name
from syntax import is_constant, keyword_of


class Tensor(NamedTuple):
    #: "bool", "byte", "integer" or "float". These two are empty where they are not known.
    dtype: str = ""
    #: "cpu" or "cuda".
    device: str = ""
    has_no_dimensions: bool = False


def words(text: str) -> set[str]:
    return set(text.split())


DTYPES = {
    **dict.fromkeys(words("byte uint8"), "byte"),
    **dict.fromkeys(words("char int int8 int16 int32 int64 long short"), "integer"),
    **dict.fromkeys(words("double float float16 float32 float64 half"), "float"),
    "bool": "bool",
}
#: Whatever has one of these methods is taken for a tensor.
TELLING = words(
    "byte clone contiguous cuda detach expand_as fill_ float long new new_empty new_full new_ones "
    "new_zeros permute resize_ resize_as_ type_as unsqueeze view_as zero_ index_select masked_fill "
    "masked_fill_ masked_select topk"
)
KEEP_TYPE = words(
    "abs clamp clone contiguous detach expand expand_as fill_ flatten gather index_select narrow "
    "neg new new_empty new_full new_ones new_zeros permute repeat reshape resize_ resize_as_ "
    "squeeze t transpose unsqueeze view view_as zero_ empty_like ones_like zeros_like clamp_ "
    "copy_ masked_fill masked_fill_ masked_select scatter_"
)
KEEP_DEVICE = words("bmm exp log matmul mm mul pow sigmoid softmax sqrt tanh")
COMPARISONS = words("eq ge gt le lt ne")
INDICES = words("argmax argmin argsort multinomial nonzero")
REDUCTIONS = words("max mean median min norm prod std sum var")
FACTORIES = words("arange empty eye full linspace ones rand randint randn randperm tensor zeros")


@cache
def tensor_of(module: Module, node: ast.expr | None, depth: int = 12) -> Tensor | None:
    """None if it may be something else."""

    def of(part: ast.expr | None) -> Tensor | None:
        return tensor_of(module, part, depth - 1)

    if not depth:
        return None
    if isinstance(node, ast.Name):
        binders = module.scopes.reaching(node)
        return common(
            [of(module.scopes.value_of(b)) or unpacked(module, b, depth) for b in binders]
        )
    if isinstance(node, ast.Attribute):
        return of(node.value) if node.attr in ("data", "grad") else None
    if isinstance(node, ast.Subscript):
        whole = of(node.value)
        is_pair = isinstance(node.value, ast.Call) and last_name(node.value.func) in REDUCTIONS
        return whole._replace(has_no_dimensions=False) if whole and not is_pair else None
    if isinstance(node, ast.UnaryOp):
        return None if isinstance(node.op, ast.Not) else of(node.operand)
    if isinstance(node, ast.Compare) and isinstance(
        node.ops[0], (ast.Is, ast.IsNot, ast.In, ast.NotIn)
    ):
        return None
    if isinstance(node, ast.Compare):
        either = of(node.left) or of(node.comparators[0])
        return Tensor("bool", either.device) if either else None
    if isinstance(node, ast.BinOp):
        return combined(module, node, of(node.left), of(node.right))
    return result_of(module, node, depth) if isinstance(node, ast.Call) else None


def is_integer(module: Module, node: ast.expr | None, depth: int = 6) -> bool:
    """Whether it is evidently Python's `int`."""
    if isinstance(node, ast.Name) and depth:
        return all(is_integer(module, one, depth - 1) for one in module.scopes.values_of(node))
    if isinstance(node, ast.BinOp) and not isinstance(node.op, (ast.Div, ast.Pow)):
        return is_integer(module, node.left, depth) and is_integer(module, node.right, depth)
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Slice):
        return last_name(getattr(node.value, "func", node.value)) in ("shape", "size")
    if isinstance(node, ast.Call):
        is_size = last_name(node.func) == "size" and len(node.args) == 1
        return is_size or module.dotted(node.func) in ("builtins.int", "builtins.len")
    return isinstance(node, ast.Constant) and type(node.value) is int


def common(choices: list[Tensor | None]) -> Tensor | None:
    known = [one for one in choices if one]
    if not known or len(known) < len(choices):
        return None
    dtypes, devices = {one.dtype for one in known}, {one.device for one in known}
    return Tensor(
        dtypes.pop() if len(dtypes) == 1 else "",
        devices.pop() if len(devices) == 1 else "",
        all(one.has_no_dimensions for one in known),
    )


def combined(module: Module, node: ast.BinOp, a: Tensor | None, b: Tensor | None) -> Tensor | None:
    one, other = (a, node.right) if a else (b, node.left)
    result = common([a, b]) if a and b else one
    if result and not (a and b):
        is_whole = is_integer(module, other)
        is_number = is_whole or isinstance(other, ast.Constant)
        keeps = result.dtype == "float" or (is_whole and result.dtype != "bool")
        result = Tensor(result.dtype * keeps, result.device, result.has_no_dimensions and is_number)
    return result._replace(dtype="") if result and isinstance(node.op, ast.Div) else result


def unpacked(module: Module, binder: ast.AST, depth: int) -> Tensor | None:
    """Of `values` or `indices` in `values, indices = x.topk(k)`."""
    pair = module.source.parents[binder]
    call = module.scopes.value_of(pair) if isinstance(pair, ast.Tuple) else None
    if not (isinstance(pair, ast.Tuple) and isinstance(call, ast.Call)):
        return None
    if last_name(call.func) not in ("max", "min", "sort", "topk"):
        return None
    subject = subject_of(module, call, depth)
    return Tensor("integer" * (binder is pair.elts[-1]), subject.device) if subject else None


def subject_of(module: Module, call: ast.Call, depth: int) -> Tensor | None:
    """The tensor that a function of PyTorch's, or a method, is applied to."""
    if module.dotted(call.func).startswith("torch."):
        return tensor_of(module, call.args[0] if call.args else None, depth - 1) or Tensor()
    if not isinstance(call.func, ast.Attribute) or module.dotted(call.func).startswith("numpy."):
        return None
    known = tensor_of(module, call.func.value, depth - 1)
    return known or (Tensor() if call.func.attr in TELLING else None)


def result_of(module: Module, call: ast.Call, depth: int) -> Tensor | None:
    name, dotted = last_name(call.func), module.dotted(call.func)
    if is_loss(module, call):
        return Tensor("float", has_no_dimensions=True)
    subject = subject_of(module, call, depth)
    if not subject:
        return None
    is_function = dotted.startswith("torch.")
    if is_function and name.endswith("Tensor"):
        dtype = DTYPES.get(name.removesuffix("Tensor").lower(), "")
        return Tensor(dtype, "cuda" if ".cuda." in dotted else "cpu")
    if is_function and name in FACTORIES:
        is_index = name in ("randint", "randperm")
        is_index |= name == "arange" and all(is_integer(module, one) for one in call.args)
        return with_options(module, call, Tensor("integer" * is_index, "cpu"))
    if name in KEEP_TYPE or dotted == "torch.autograd.Variable":
        keeps_shape = name in ("Variable", "abs", "clone", "detach", "neg")
        kept = subject._replace(has_no_dimensions=subject.has_no_dimensions and keeps_shape)
        return with_options(module, call, kept)
    if name in ("cpu", "cuda") and not is_function:
        return subject._replace(device=name)
    if name in ("to", "type", "type_as") and (call.args or call.keywords):
        return with_options(module, call, Tensor(subject.dtype * (name == "to")))
    if name in DTYPES:
        return subject._replace(dtype=DTYPES[name])
    if name in COMPARISONS or name in INDICES:
        return Tensor("bool" if name in COMPARISONS else "integer", subject.device)
    if name in REDUCTIONS:
        is_whole = len(call.args) == is_function and not call.keywords
        is_pair = not is_whole and name in ("max", "median", "min")
        return None if is_pair else Tensor("", subject.device, is_whole)
    is_tensor = name in KEEP_DEVICE or dotted in ("torch.cat", "torch.from_numpy", "torch.stack")
    return subject._replace(dtype="") if is_tensor else None


def with_options(module: Module, call: ast.Call, tensor: Tensor) -> Tensor:
    """After the dtype and the device that a call names."""
    is_conversion = last_name(call.func) in ("to", "type")
    dtype, device = keyword_of(call, "dtype"), keyword_of(call, "device")
    given = [dtype.value] if dtype else call.args[:1] * is_conversion
    for one in given:
        name = module.dotted(one).rpartition(".")[2].removesuffix("Tensor").lower()
        tensor = tensor._replace(dtype=DTYPES.get(name, ""))
    for one in [device.value] if device else call.args[:1] * is_conversion:
        named = str(one.value).partition(":")[0] if isinstance(one, ast.Constant) else ""
        tensor = tensor._replace(device=named if named in ("cpu", "cuda") else "")
    return Tensor() if keyword_of(call, "out") else tensor


def is_loss(module: Module, call: ast.Call) -> bool:
    """Whether it is one of PyTorch's losses, reduced to a number."""

    def reduces(one: ast.expr | None, prefix: str, *endings: str) -> bool:
        if not isinstance(one, ast.Call):
            return False
        name = module.dotted(one.func)
        is_unreduced = any(
            keyword.arg in ("reduce", "reduction", None)
            and not any(is_constant(keyword.value, how) for how in (True, "mean", "sum"))
            for keyword in one.keywords
        )
        return name.startswith(prefix) and name.endswith(endings) and not is_unreduced

    made = [one for one in module.scopes.values_of(call.func) if reduces(one, "torch.nn.", "Loss")]
    functions = ("_loss", "cross_entropy", "cross_entropy_with_logits", "kl_div")
    return bool(made) or reduces(call, "torch.nn.functional.", *functions)
