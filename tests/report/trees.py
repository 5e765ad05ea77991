"""Trees to report on, and a way to run the program."""

import os
import subprocess
import tempfile
from pathlib import Path

PROGRAM = Path(os.environ["THCM_PROGRAM"])
FIXTURES = Path(__file__).resolve().parents[2] / "fixtures"

HOSTILE_NAME = "a \"b\" '$(c)' <img src=x onerror=document.title=1> é#%{{d}}.cu"
HOSTILE_LINE = "// </script><script>document.title=1</script><!-- {{{data}}} 😀 \u202e"
LAYER = """#include <THC/THCApply.cuh>
struct One { __device__ void operator()(float *a) { *a = 1; } };
void fill(THCState *state, THCudaTensor *t) {
  /* 😀 */ THC_pointwiseApply1(state, t, One()); COMMENT
}
"""
HOSTILE = {
    HOSTILE_NAME: LAYER.replace("COMMENT", HOSTILE_LINE).encode(),
    "windows/fill.cu": b"\xef\xbb\xbf"
    + LAYER.replace("COMMENT", "").replace("\n", "\r\n").encode(),
    "latin.cu": LAYER.replace("😀", "é")
    .replace("COMMENT", "")
    .replace("One()", "One(/*é*/)")
    .encode("latin-1"),
}


def read_tree(root):
    return {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def scratch(case, files):
    folder = tempfile.TemporaryDirectory()
    case.addCleanup(folder.cleanup)
    root = Path(folder.name)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def run(*args):
    done = subprocess.run([PROGRAM, *args], capture_output=True)
    assert done.returncode in (0, 1, 3), done.stderr.decode(errors="replace")
    return done.stdout.decode()
