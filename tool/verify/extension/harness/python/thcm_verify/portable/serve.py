"""Answers the requests of remote.py with the legacy side, in a real old environment.

Its arguments are the descriptors of a socket and of a window.
"""

import gc
import importlib
import json
import sys
import traceback
import types
from multiprocessing.connection import Connection
from typing import Any, Callable, Dict, List, Optional, Set, Type

import torch

from . import layer, members, wire
from .tree import Tree


class Host:
    window: wire.Window
    channel: Connection

    def __init__(self) -> None:
        self.functions: Dict[str, Any] = {}
        #: The counterparts of the port's objects.
        self.objects: Dict[int, Any] = {}
        self.handles: Dict[int, int] = {}
        self.classes: Dict[str, Any] = {}
        self.lines: Set[int] = set()
        self.made = 0
        self.tree: Optional[Tree] = None

    def version(self) -> str:
        return str(torch.__version__)

    def open(self, name: str, path: str, is_ffi: bool) -> types.ModuleType:
        return members.load_library(name, path)

    def load(self, label: str, name: str, path: str, is_ffi: bool) -> Dict[str, Optional[str]]:
        """Returns the module's members, each with its docstring."""
        known, found = members.operator_names(), {}
        if members.is_module(path):
            module = self.open(name, path, is_ffi)
            found = {inner: one.function for inner, one in members.of_module(module).items()}
            self.classes.update(vars(module))
        else:
            torch.ops.load_library(path)
        for operator in members.operator_names() - known:
            found[operator] = members.of_operator(operator).function
        self.functions.update((f"{label}.{inner}", one) for inner, one in found.items())
        return {inner: one.__doc__ for inner, one in found.items()}

    def prefer(self, paths: List[str]) -> None:
        """Orders the libraries, for a layer that imports a name which several have."""

    def import_legacy(self, load: Callable[[], types.ModuleType]) -> types.ModuleType:
        return load()

    def load_layer(
        self, label: str, module: str, folders: List[str], about: Dict[str, Any]
    ) -> None:
        sys.path[:0] = [folder for folder in folders if folder not in sys.path]
        self.add_layer(label, self.import_legacy(lambda: importlib.import_module(module)), about)

    def load_layer_file(self, label: str, root: str, file: str, about: Dict[str, Any]) -> None:
        tree = self.tree = self.tree or Tree(root, lambda _: None)
        self.add_layer(label, self.import_legacy(lambda: tree.load(file)), about)

    def add_layer(self, label: str, loaded: types.ModuleType, about: Dict[str, Any]) -> None:
        owner, path = getattr(loaded, about["name"]), str(loaded.__file__)

        def run(*args: Any, wanted: List[int], state: Optional[Dict[str, Any]]) -> Any:
            tracer = layer.Tracer(path)
            self.lines = tracer.lines
            sys.settrace(tracer)
            try:
                function = layer.legacy_call(owner, about, state)
                return layer.differentiate(function, args, wanted, about["writes_inputs"], tracer)
            finally:
                sys.settrace(None)

        self.functions[label] = run

    def run(self, function: Any, args: Any, kwargs: Any, trial: List[Any]) -> Dict[str, Any]:
        torch.manual_seed(0)
        try:
            return {"result": function(*args, **kwargs), "error": None}
        except Exception as error:
            return {"result": None, "error": error}

    def call(
        self, name: str, args: Any, kwargs: Any, trial: List[Any], dropped: List[int]
    ) -> Dict[str, Any]:
        for handle in dropped:
            self.handles.pop(id(self.objects.pop(handle, None)), None)
        self.lines = set()
        outcome = self.run(self.functions[name], args, kwargs, trial)
        error = outcome["error"]
        if error is not None:
            outcome["error"] = error.code if isinstance(error, SystemExit) else str(error)
        return {**outcome, "args": args, "kwargs": kwargs, "lines": sorted(self.lines)}

    def encode(self, value: Any) -> Any:
        if id(value) not in self.handles:
            # The port's own objects have the positive handles.
            self.made -= 1
            self.keep(self.made, value)
        return {"class": type(value).__name__, "handle": self.handles[id(value)]}

    def decode(self, fields: Any) -> Any:
        if fields["handle"] not in self.objects:
            owner = self.classes[fields["class"]]
            self.keep(fields["handle"], owner.__new__(owner))
        return self.objects[fields["handle"]]

    def keep(self, handle: int, value: Any) -> None:
        self.objects[handle], self.handles[id(value)] = value, handle

    def answer(self, request: Dict[str, Any]) -> Dict[str, Any]:
        try:
            method, arguments = wire.unpack(request, self.window, self.decode)
            reply = getattr(self, method)(*arguments)
            return wire.pack(reply, self.window, self.encode, request["size"])
        except (Exception, SystemExit) as error:
            traceback.print_exc()
            return {"failure": f"{type(error).__name__}: {error}".strip().splitlines()[0]}

    def rest(self) -> None:
        """Follows each reply, when the other process is not waiting."""

    def serve(self, kind: Type[wire.Window] = wire.Window) -> None:
        self.channel = Connection(int(sys.argv[1]))
        self.window = kind(int(sys.argv[2]))
        # The search for leaks collects garbage often, and PyTorch's own objects are never garbage.
        getattr(gc, "freeze", gc.collect)()
        while True:
            try:
                request = json.loads(wire.awaited(self.channel).decode())
            except (EOFError, ConnectionError):
                return
            reply = self.answer(request)
            sys.stdout.flush()
            self.channel.send_bytes(json.dumps(reply).encode())
            self.rest()


if __name__ == "__main__":
    Host().serve()
