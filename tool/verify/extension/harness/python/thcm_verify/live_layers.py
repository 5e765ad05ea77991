"""Inside the user's command: compares each edited autograd Function with the old class."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from typing import Any

import torch

from . import hook, live, remote
from .calls import Call, is_supported, leaves, random_state, set_random_state
from .harness import LEGACY, PORTED, ROOT, Layer, as_legacy, in_tree
from .pair import Pair, Trial
from .portable import layer as running
from .remote import LegacyError, RemoteSide, Worker
from .sides import LocalSide

#: Each comparison is a further forward and backward on both sides.
KINDS_COMPARED = 8


class LegacyLayer(RemoteSide):
    def __init__(self, layer: Layer, module: str) -> None:
        super().__init__(layer.label, self.load)
        self.layer, self.module = layer, module

    def load(self, worker: Worker) -> None:
        if self.layer.label in worker.layers:
            return
        modules = [module for module in hook.session().modules if module.legacy]
        for module in modules:
            with contextlib.suppress(LegacyError):
                worker.load(module)
        layer, path = self.layer, str(ROOT / PORTED / self.layer.file)
        modules.sort(key=lambda module: -module.nearness(path))
        worker.ask("prefer", [module.legacy for module in modules])
        if hook.session().is_generated:
            worker.ask("load_layer_file", layer.label, str(ROOT / LEGACY), layer.file, layer.about)
        else:
            folders = [os.path.abspath(one) for one in sys.path]
            own = [as_legacy(one) for one in folders if as_legacy(one) != one]
            worker.ask("load_layer", layer.label, self.module, own, layer.about)
        worker.layers.add(self.layer.label)

    def probes_of(self, lines: list[int]) -> list[int]:
        spans = self.layer.spans
        return [probe for probe, first, last in spans if any(first <= at <= last for at in lines)]


def run_ported(owner: Any, layer: Layer, *args: Any, wanted: list[int], state: Any) -> Any:
    function = owner.apply if state is None else running.instance_of(owner, state)
    with live.uncompared():
        return running.differentiate(function, args, wanted, layer.about["writes_inputs"])


class ComparedLayer:
    def __init__(self, owner: type, layer: Layer) -> None:
        self.legacy = LegacyLayer(layer, owner.__module__)
        ported = LocalSide(PORTED, functools.partial(run_ported, owner, layer), b"")
        self.pair = Pair(layer.label, self.legacy, ported, live.recorder().ledger, layer)
        self.kinds: set[str] = set()
        self.is_loaded: bool | None = None

    def load(self) -> bool:
        try:
            if self.legacy.module == "__main__":
                raise LegacyError("it is in the command's own script")
            for worker in remote.workers(os.getpid()):
                self.legacy.load(worker)
        except LegacyError as error:
            self.pair.record.notes.add(f"not compared: the old class does not load ({error})")
            return False
        return True

    def consider(self, args: tuple[Any, ...], state: dict[str, Any] | None) -> None:
        pair = self.pair
        is_float = [isinstance(one, torch.Tensor) and one.is_floating_point() for one in args]
        wanted = [at for at, one in enumerate(args) if is_float[at] and one.requires_grad]
        given = Call(pair.name, args, {"wanted": wanted, "state": state}, [])
        if not all(is_supported(value) for _, value in given.arguments()):
            pair.record.notes.add("not compared: an argument or an attribute cannot be copied")
            return
        is_capturing = torch.cuda.is_initialized() and torch.cuda.is_current_stream_capturing()
        if is_capturing or len(self.kinds) == KINDS_COMPARED or given.shape() in self.kinds:
            return
        self.kinds.add(given.shape())
        if self.is_loaded is None:
            self.is_loaded = self.load()
        if self.is_loaded and pair.name not in hook.session().crashes:
            given.random = random_state()
            pair.ledger.journal.subject = {"function": pair.name, "number": 0}
            legacy, ported = (pair.run(side, given, Trial()) for side in (pair.legacy, pair.ported))
            if verdict := pair.judge(given, Trial(), legacy, ported):
                pair.count(verdict)
            set_random_state(given.random)
        pair.ledger.save()


@functools.cache
def compared(owner: type) -> ComparedLayer | None:
    path = getattr(sys.modules.get(owner.__module__), "__file__", None)
    label = f"{in_tree(path, PORTED)}:{owner.__qualname__}" if path else ""
    layer = next((one for one in hook.session().layers if one.label == label), None)
    return ComparedLayer(owner, layer) if layer else None


def state_of(instance: object) -> dict[str, Any]:
    """Without what the last call left there."""
    kept = {name: value for name, value in vars(instance).items() if name != "saved_tensors"}
    return {
        name: one
        for name, one in kept.items()
        if not any(callable(leaf) for _, leaf in leaves(one, ""))
    }


def before_apply(owner: type, args: tuple[Any, ...]) -> None:
    """A port that keeps a Function's instances hands each to a Function of its own."""
    with live.ONE_AT_A_TIME:
        if live.is_paused():
            return
        if found := compared(owner):
            found.consider(args, None)
        elif args and (found := compared(args[0].__class__)):
            found.consider(args[1:], state_of(args[0]))
