"""Ports the `before` that `explain` prints for each rule, and expects its `after`.

White space and comments do not count. A line of "..." stands for other code, and so splits an
example into parts. Where a rule only reports, its `after` is what to write by hand, which it then
accepts.
Name some rules to try just those.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from scaffolds import scaffold_of

PROGRAM = os.environ["THCM_PROGRAM"]
EDITS = {"exact", "review"}


def tool(*args):
    done = subprocess.run([PROGRAM, *args], capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def example_of(rule):
    sections = dict(re.findall(r"^(Before|After)\n((?:  .*\n)+)", tool("explain", rule), re.M))
    return [re.sub(r"(?m)^  ", "", sections.get(title, "")) for title in ("Before", "After")]


def parts_of(example):
    code = re.sub(r"// [A-Za-z].*", "", example)
    return [part.strip("\n") for part in re.split(r"(?m)^ *\.\.\.$", code)]


def squeezed(text):
    return "".join(re.findall(r"(?<=\w)\s(?=\w)|\S", re.sub(r"\s+", " ", text)))


def ported(rule, example):
    """The rule's statuses, the names and texts of the tree's own files, and the whole report."""
    files, options = scaffold_of(rule)
    parts = parts_of(example)

    def filled(text):
        return re.sub(r"@(\d?)", lambda hole: parts[int(hole[1] or 0)], text)

    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        for name, text in files.items():
            path = root / filled(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(filled(text))
        findings = json.loads(tool("apply", root, "--format=json", *options))["findings"]
        texts = [
            f"{path.relative_to(root)}\n{path.read_text()}"
            for path in sorted(root.rglob("*"))
            if path.is_file() and {"aten_compat", "tensoriter"}.isdisjoint(path.parts)
        ]
    text = "\n".join(texts)
    report = "".join(f"{one['status']} {one['rule']}: {one['message']}\n" for one in findings)
    assert " parse/error: " not in report, f"it does not compile:\n{report}"
    return {one["status"] for one in findings if one["rule"] == rule}, text, f"{report}{text}"


def check(rule):
    before, after = example_of(rule)
    if not before:
        return
    statuses, text, shown = ported(rule, before)
    assert statuses, f"the rule finds nothing:\n{shown}"
    if statuses & EDITS:
        for part in parts_of(after):
            assert squeezed(part) in squeezed(text), f"the port lacks\n{part}\n{shown}"
        assert after or before.strip() not in text.splitlines(), f"it stays:\n{shown}"
    elif any(parts_of(after)):
        statuses, _, shown = ported(rule, after)
        assert statuses <= EDITS, f"what to write is reported too:\n{shown}"


def main():
    rules = sys.argv[1:] or re.findall(r"(?m)^ *(\w+/[\w-]+) ", tool("explain"))
    assert rules, "explain lists no rule"
    failures = 0
    for rule in rules:
        try:
            check(rule)
        except AssertionError as error:
            failures += 1
            print(f"== {rule}: {error}", flush=True)
    print(f"{failures} of {len(rules)} rules have an untrue example")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main())
