"""Looks for calls that the legacy side accepts, and that reach the most edits.

It climbs: a call that got further, or failed in a new way, is changed a little and tried again. It
runs in a forked process, as a wrong guess may crash or hang, and a fork need not import PyTorch.
"""

from __future__ import annotations

import contextlib
import itertools
import multiprocessing
import os
import re
import resource
import sys
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import torch

from . import deferred, hook, inputs, live, parameters, targets, trials
from .drive import Driver
from .harness import PORTED, ROOT, last_words, settings
from .inputs import Candidate, Space
from .parameters import NoInputs, Parameter
from .targets import Target
from .trials import Mark, Result

#: The tries that each target gets in each round. One that runs the extension counts for several.
ROUNDS, ACCEPTED_COST = (40, 400, 2400), 8
SEARCH_SECONDS, TRY_SECONDS = 35, 0.005
#: For one call, and for an import or the start of CUDA.
HANG_SECONDS, START_SECONDS = 12, 40
#: For a target, and twice as many for all on the second device. Each restarts CUDA.
MOST_CRASHES = 3
#: Of one target.
MOST_KEPT = 8
#: An edit that is so many lines below one that was reached is worth a further search.
NEAR_LINES = 15
#: How a call ends: its score, and the complaint.
Way = tuple[tuple[bool, int, int], str]


@dataclass
class Find:
    target: Target
    candidate: Candidate
    #: The parameters of a function of an extension.
    native: list[Parameter] | None
    reached: frozenset[Mark]


@dataclass
class Progress:
    """What outlives a crash."""

    reached: set[Mark]
    finds: list[Find] = field(default_factory=list)
    #: Why a function or a layer was last turned down.
    complaints: dict[str, str] = field(default_factory=dict)
    turns: set[tuple[int, str, str]] = field(default_factory=set)
    crashes: Counter[tuple[str, str]] = field(default_factory=Counter)
    fatal: set[str] = field(default_factory=set)
    is_done: bool = False


def last_name(label: str) -> str:
    return re.split(r"[.:]", label)[-1]


def is_python(mark: Mark) -> bool:
    return isinstance(mark, tuple)


class Turn:
    """One target's, on one device."""

    def __init__(self, search: Search, target: Target, driver: Driver, space: Space) -> None:
        self.search, self.target, self.driver, self.space = search, target, driver, space
        self.progress = search.progress
        self.tried: set[str] = set()
        #: For each way to end, the first call that did, which is the plainest, and the latest.
        self.best: dict[Way, tuple[Result, Result]] = {}
        self.repairs: dict[Way, Iterator[Candidate]] = {}
        self.spent = 0.0

    def attempt(self, candidate: Candidate, is_thorough: bool) -> Result | None:
        key = repr((self.target.key, candidate))
        if key in self.progress.fatal or not candidate.is_small():
            return None
        self.search.channel.send((self.target.key, candidate.device, key))
        result = trials.attempt(self.driver, candidate, is_thorough)
        self.spent += ACCEPTED_COST * result.is_accepted
        return result

    def is_new(self, result: Result) -> bool:
        return result.is_accepted and self.search.telling(result.reached - self.progress.reached)

    def improved(self, result: Result) -> Result:
        """A tensor with more dimensions than it needs may pass only the legacy side's checks."""

        def better(candidate: Candidate) -> bool:
            nonlocal result
            other = self.attempt(candidate, True) if candidate != result.candidate else None
            if other and other.is_accepted and other.reached >= result.reached:
                result = other
            return result is other

        for at in result.candidate.places()[1:]:
            any(map(better, self.space.lowered(result.candidate, at)))
        better(inputs.with_signs(result.candidate))
        better(inputs.oblong(result.candidate))
        better(result.candidate._replace(has_backward=False))
        return result

    def keep(self, result: Result) -> None:
        result = self.improved(result)
        for find in self.search.finds_of(self.target):
            if not self.search.telling(find.reached - result.reached):
                self.progress.finds.remove(find)
        native = self.driver.inputs if self.driver.is_native else None
        bare = Target(self.target.file, self.target.name)
        self.progress.finds.append(Find(bare, result.candidate, native, result.reached))
        self.progress.reached |= result.reached | self.search.layers_at(result.reached)
        self.search.channel.send(self.progress)
        for variant in self.space.variants(result.candidate):
            self.consider(variant)

    def consider(self, candidate: Candidate) -> None:
        is_tried = repr(candidate) in self.tried
        self.spent += 0.1 if is_tried else 1
        if is_tried:
            return
        self.tried.add(repr(candidate))
        result = self.attempt(candidate, False)
        if result and self.is_new(result):
            result = self.attempt(candidate, True)
        if not result:
            return
        if result.complaint and all(result.score >= score for score, _ in self.best):
            for name in (result.refuser or self.target.key, self.target.key):
                self.progress.complaints[name] = result.complaint
        # Sizes in a message would make each call's a new one.
        way = result.score, re.sub(r"\d+", "", result.complaint)
        self.repairs.setdefault(way, self.space.repairs(candidate, result.complaint))
        latest = replace(result, candidate=candidate)
        self.best[way] = self.best.get(way, [latest])[0], latest
        if self.is_new(result) and len(self.search.finds_of(self.target)) < MOST_KEPT:
            self.keep(result)

    def run(self, device: str, tries: int) -> None:
        search, random = self.search, self.space.random
        for find in search.finds_of(self.target):
            self.consider(find.candidate._replace(device=device, has_backward=True))
        for candidate in self.space.first(device):
            if search.wants(self.target):
                self.consider(candidate)
        # A whole model may take long to turn a call down.
        end = min(time.monotonic() + tries * TRY_SECONDS, search.deadline)
        while self.best and self.spent < tries and time.monotonic() < end:
            if not search.wants(self.target):
                return
            ways = sorted(self.best, key=lambda way: way[0], reverse=True)
            way = ways[min(int(random.expovariate(1)), len(ways) - 1)]
            if repair := next(self.repairs[way], None):
                self.consider(repair)
                continue
            start = self.best[way][random.random() < 0.3]
            candidate = self.space.changed(start.candidate, start.complaint)
            while random.random() < 0.25:
                candidate = self.space.changed(candidate, start.complaint)
            self.consider(candidate)


class Search:
    def __init__(self, progress: Progress, channel: Connection, deadline: float) -> None:
        self.progress, self.channel, self.deadline = progress, channel, deadline
        self.devices = ["cpu"]
        if settings()["device"] == "cuda":
            torch.cuda.init()
            libraries = (Path(one.ported).read_bytes() for one in hook.session().modules)
            self.devices.insert(not any(b".nv_fatbin" in one for one in libraries), "cuda")
        self.bench = trials.guarded()
        progress.complaints.update(self.bench.obstacles)
        modules = {last_name(one.name) for one in hook.session().modules if one.legacy}
        modules.update(deferred.names())
        self.layers = targets.find(
            ROOT / PORTED, modules, set(map(last_name, self.bench.functions))
        )
        self.functions = [Target("", label, [], {last_name(label)}) for label in self.bench.natives]
        #: Each native edit that can be reached, in the order of the files and lines.
        self.edits = sorted(
            (one["file"], one["line"], one["probes"])
            for one in settings()["edits"]
            if one["probes"]
        )
        self.edited = {one.label for one in hook.session().layers}

    def finds_of(self, target: Target) -> list[Find]:
        return [one for one in self.progress.finds if one.target.key == target.key]

    def layers_at(self, marks: frozenset[Mark]) -> set[str]:
        lines = list(filter(is_python, marks))
        lowest = (one for one in self.layers if one.key in one.goals)
        return {one.key for one in lowest if any(one.holds(*line) for line in lines)}

    def telling(self, marks: frozenset[Mark]) -> bool:
        """A line of Python counts if it is in an edited Function, or in a layer not yet called."""
        keys = self.layers_at(marks)
        return bool(keys & self.edited or keys - self.progress.reached) or not all(
            map(is_python, marks)
        )

    def borders(self, target: Target) -> bool:
        """Whether its calls end just short of an edit, as when a flag chooses a branch."""
        own = set[Mark]().union(*(one.reached for one in self.finds_of(target)))
        return any(
            file == next_file
            and next_line - line <= NEAR_LINES
            and not own.isdisjoint(probes)
            and self.progress.reached.isdisjoint(next_probes)
            for (file, line, probes), (next_file, next_line, next_probes) in zip(
                self.edits, self.edits[1:]
            )
        )

    def wants(self, target: Target) -> bool:
        labels = [one for one in self.bench.functions if last_name(one) in target.goals]
        keys = [one.key for one in self.layers if one.key in target.goals]
        needed = [*labels, *keys] if target.file else [target.name]
        return not self.progress.reached.issuperset(needed) or self.borders(target)

    def files_left(self) -> set[str]:
        return {file for file, _, probes in self.edits if self.progress.reached.isdisjoint(probes)}

    def is_worth(self, target: Target, device: str, tries: int) -> bool:
        progress = self.progress
        crashes, left = progress.crashes[target.key, device], self.files_left()
        if crashes >= MOST_CRASHES or (tries == ROUNDS[-1] and progress.finds and not left):
            return False
        if device == self.devices[0]:
            return self.wants(target)
        # Many a function hands one device's tensors to the other's code, and crashes.
        everyone = sum(count for (_, one), count in progress.crashes.items() if one == device)
        is_left = any(device == "cuda" or not file.endswith((".cu", ".cuh")) for file in left)
        if crashes or everyone >= 2 * MOST_CRASHES or (progress.finds and not is_left):
            return False
        # One function may serve both devices.
        return self.wants(target) or (tries == ROUNDS[0] and bool(self.finds_of(target)))

    def prepared(self, target: Target, device: str, seed: str) -> Turn:
        native = self.bench.natives.get(target.name) if not target.file else None
        if {one.device for one in native or []} - {"", *self.devices}:
            raise NoInputs("it takes CUDA tensors")
        self.channel.send((target.key, device, ""))
        driver = self.bench.driver(target, native)
        if target.file:
            natives = {last_name(label): one for label, one in self.bench.natives.items()}
            constants = vars(self.bench.tree.load(target.file))
            parameters.learn([*driver.settings, *driver.inputs], target.code, natives, constants)
        return Turn(self, target, driver, Space(driver.settings, driver.inputs, seed))

    def schedule(self) -> Iterator[tuple[int, str, Target]]:
        """A layer knows its function's arguments better than a guess does, so layers go first."""
        few, more, most = ROUNDS
        for group in (self.layers, self.functions):
            for device, tries, target in itertools.product(self.devices, (few, more), group):
                yield tries, device, target
        for target in self.layers + self.functions:
            yield most, self.devices[0], target

    def run(self) -> None:
        progress = self.progress
        for tries, device, target in self.schedule():
            turn = tries, device, target.key
            if time.monotonic() > self.deadline:
                break
            if turn in progress.turns or not self.is_worth(target, device, tries):
                continue
            try:
                seed = repr((turn, progress.crashes[target.key, device]))
                self.prepared(target, device, seed).run(device, tries)
            except Exception as error:
                reason = str(error) if isinstance(error, NoInputs) else f"it raises {error!r}"
                progress.complaints[target.key] = reason
            progress.turns.add(turn)
            self.channel.send(progress)
        progress.is_done = True
        self.channel.send(progress)


def stay_offline(event: str, _: Any) -> None:
    if event in ("socket.connect", "socket.getaddrinfo"):
        raise OSError("a generated call may not use the network")


def log() -> Path:
    return Path(hook.session().folder, "search.log")


def in_child(progress: Progress, channel: Connection, deadline: float) -> None:
    with log().open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.addaudithook(stay_offline)
    torch.set_num_threads(1)
    with live.uncompared():
        Search(progress, channel, deadline).run()


def search(reached: set[Mark]) -> Progress:
    """`reached` has what needs no more calls. The caller must not have touched CUDA."""
    progress, deadline = Progress(reached), time.monotonic() + SEARCH_SECONDS
    while not progress.is_done and time.monotonic() < deadline:
        ours, theirs = multiprocessing.Pipe(duplex=False)
        context = multiprocessing.get_context("fork")
        child = context.Process(None, in_child, args=(progress, theirs, deadline))
        child.start()
        theirs.close()
        target = device = key = ""
        fate = "crashes"
        with contextlib.suppress(EOFError), ours:
            while not progress.is_done and ours.poll(HANG_SECONDS if key else START_SECONDS):
                message = ours.recv()
                if isinstance(message, Progress):
                    progress = message
                else:
                    target, device, key = message
            fate = "hangs"
        child.kill()
        child.join()
        if not target and not (progress.is_done or progress.finds):
            sys.exit(f"the search for inputs did not start: {last_words(log())}")
        if not target:
            break
        if not progress.is_done:
            progress.fatal.add(key)
            progress.crashes[target, device] += 1 if key and fate == "crashes" else MOST_CRASHES
            progress.complaints[target] = fate
    return progress
