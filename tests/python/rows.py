"""Code that uses each row of matchers/python/names.yaml. Each expression has a value."""

PRELUDE = """import torch
import numpy as np
A = torch.tensor([[4., 1, 2], [1, 5, 1], [2, 1, 6]], dtype=torch.double)
B = torch.tensor([[1., 2], [3, -4], [5, 7]], dtype=torch.double)
U = torch.tensor([[2., 1, 1], [0, 3, 1], [0, 0, 4]], dtype=torch.double)
S = torch.arange(48, dtype=torch.double).view(2, 3, 4, 2).sin()
"""
THNN = (
    "from torch._thnn import type2backend; b = type2backend[S.type()]; "
    "o, g, i = S.new(), S.new(), S.new().long(); "
)

TORCH = """
torch.fft(S, 1); torch.fft(S, 2, True); S.clone().fft(3)
torch.ifft(S, 2); torch.ifft(S, signal_ndim=1, normalized=True); S.clone().ifft(2)
torch.rfft(S, 1); torch.rfft(S + 1, 2, onesided=False); S.clone().rfft(3, True)
torch.rfft(S, len(A.shape), A.dim() > 1, A.dim() > 5)
torch.irfft(torch.rfft(S, 2), 2); torch.rfft(S, 1).clone().irfft(1, True)
torch.irfft(torch.rfft(A, 2), 2, signal_sizes=(3, 3))
torch.gesv(B, A); B.clone().gesv(A)[0]; torch.solve(B, A)[0]; B.clone().solve(A)[0]
torch.gels(B, A)[0]; B.clone().gels(A)[0]; torch.lstsq(B, A)[0]; B.clone().lstsq(A)[0]
torch.symeig(U)[0]; U.clone().symeig(upper=False)[0]; torch.symeig(A, True)[1].abs()
torch.eig(A)[0]; A.clone().eig(True)[1].abs(); torch.matrix_rank(A); torch.matrix_rank(A, 4.5)
torch.potrf(A); A.clone().potrf(False); torch.potrs(B, U); B.clone().potrs(U.t(), upper=False)
torch.potri(U); U.clone().potri(); torch.trtrs(B, U)[0]; B.clone().trtrs(U, transpose=True)[0]
torch.btrifact(A[None]); A[None].clone().btrifact(); torch.btriunpack(*torch.btrifact(A[None]))
torch.btrifact_with_info(A[None]); A[None].clone().btrifact_with_info()
torch.btrisolve(B[None], A[None], torch.IntTensor([[1, 2, 3]]))
B[None, :, 0].clone().btrisolve(U[None], torch.IntTensor([[1, 2, 3]]))
torch.is_deterministic(); torch.set_deterministic(False); torch.Assert(True, '')
"""
SIX = """
torch._six.string_classes; torch._six.int_classes; torch._six.inf; torch._six.nan; torch._six.PY3
torch._six.PY2; torch._six.FileNotFoundError; torch._six.StringIO('a').read()
torch._six.istuple((1,)); torch._six.container_abcs.Sized; torch._six.queue.Empty.__name__
list(torch._six.imap(abs, [-1]))
"""
NUMPY = """
np.complex; np.float; np.int; np.object; np.str; np.unicode; np.Inf; np.Infinity; np.PINF; np.infty
np.NAN; np.NaN; np.NINF ** 2; np.copysign(1, np.NZERO); np.PZERO; np.float_; np.cfloat; np.complex_
np.singlecomplex; np.dtype(np.longfloat).char; np.dtype(np.clongfloat).char; np.int0; np.uint0
np.dtype(np.longcomplex).char; np.dtype(np.bool8).char; np.object0; np.void0; np.str0; np.unicode_
np.bytes0; np.string_; np.alltrue([1, 0]); np.sometrue([1, 0]); np.product([2, 3]); np.round_(2.5)
np.cumproduct([2, 3]); np.mat([[1, 2]]); np.trapz([1, 2, 4]); np.typeDict['int8']
np.math.floor(2.5)
np.issubclass_(bool, int); np.safe_eval('[1]'); np.loads(b'I1\\n.'); np.chararray.__name__
np.compare_chararrays(['a'], ['b'], '<', True); np.asscalar(np.ones(1) + 1); np.alen(3)
np.msort([[3], [1]]); np.asfarray([1]); np.in1d([[1, 2]], [2], invert=True); np.AxisError.__name__
np.ComplexWarning.__name__; np.ModuleDeprecationWarning.__name__; np.RankWarning.__name__
np.dtype(np.maximum_sctype(np.float32)).char; np.dtype(np.maximum_sctype(np.uint8)).itemsize
np.TooHardError.__name__; np.VisibleDeprecationWarning.__name__
"""

#: Statements, and then the value.
WITH_SETUP = [
    ("from torch._six import container_abcs as abcs, inf, int_classes",
     "abcs.Sized, inf, int_classes"),
    ("import numpy.distutils.misc_util, os",
     "[os.path.basename(one) for one in numpy.distutils.misc_util.get_numpy_include_dirs()]"),
    ("import torch._six", "torch._six.PY3"),
    ("from torch import rfft", "rfft(S, 1)"),
    ("from numpy import float_, product as total", "float_, total([2, 5])"),
    ("from collections import Iterable, OrderedDict, Mapping", "Iterable, Mapping, OrderedDict"),
    ("import collections", "collections.Sequence, collections.Callable, collections.MutableSet"),
    ("from torch.utils.data.dataloader import numpy_type_map, pin_memory_batch, _use_shared_memory",
     "numpy_type_map['int16']([1.5]), pin_memory_batch('a'), _use_shared_memory"),
    ("import time", "time.clock() > 0"),
    ("import fractions", "fractions.gcd(12, 18)"),
    ("import base64", "base64.decodestring(base64.encodestring(b'a'))"),
    ("import cgi", "cgi.escape('<\"')"),
    ("import inspect", "inspect.getargspec(lambda a, b=1: 0).args"),
    ("from torch.utils.model_zoo import HASH_REGEX, urlparse",
     "HASH_REGEX.pattern, urlparse('a:b').path"),
    (THNN + "b.SpatialAdaptiveMaxPooling_updateOutput(b.library_state, S, o, i, 1, 2); "
     "b.SpatialAdaptiveMaxPooling_updateGradInput(b.library_state, S, o, g, i)", "o, g"),
    (THNN + "b.SpatialAdaptiveAveragePooling_updateOutput(b.library_state, S, o, 1, 3); "
     "b.SpatialAdaptiveAveragePooling_updateGradInput(b.library_state, S, o, g)", "o, g"),
    (THNN + "b.SpatialAveragePooling_updateOutput(b.library_state, "
     "S, o, 2, 3, 1, 2, 0, 1, False, True); "
     "b.SpatialAveragePooling_updateGradInput(b.library_state, "
     "S, o, g, 2, 3, 1, 2, 0, 1, False, True)", "o, g"),
    (THNN + "b.SpatialDilatedMaxPooling_updateOutput(b.library_state, "
     "S, o, i, 1, 2, 2, 1, 0, 1, 1, 2, False); "
     "b.SpatialDilatedMaxPooling_updateGradInput(b.library_state, "
     "S, o, g, i, 1, 2, 2, 1, 0, 1, 1, 2, False)", "o, g"),
    (THNN + "b.Im2Col_updateOutput(b.library_state, S, o, 2, 1, 2, 1, 1, 0, 1, 2); "
     "b.Im2Col_updateGradInput(b.library_state, o, g, 4, 2, 2, 1, 2, 1, 1, 0, 1, 2); "
     "b.Col2Im_updateOutput(b.library_state, "
     "o * 2, i.double(), 4, 2, 2, 1, 2, 1, 1, 0, 1, 2)", "o, g"),
    # The structural rules, in a tree that is evidently old.
    ("x = torch.zeros(1).double(); x.data.resize_(A.size()).copy_(A)", "x"),
    ("x = torch.zeros(1).double(); x.data.set_(B)", "x"),
    ("keep = torch.ByteTensor([1, 0, 1])", "A.masked_fill(keep, 0), torch.masked_select(A, keep)"),
    ("", "(1 - (A.clone() > 1)).double(), (1 - A.clone().gt(1) * A.clone().lt(5)).double()"),
    ("x = A.clone()", "(x > 1) + (x > 4), (x > 1) - (x > 4), 2 - (x > 1)"),
    ("x = A.clone(); _, best = x.view(-1).topk(2)", "best / 2, (best + 1) / x.size(0)"),
    ("import torch.nn.functional as F", "F.grid_sample(S, S[:, :2, :2] / 2)"),
    ("import torch.nn.functional as F", "F.affine_grid(B.t()[None], torch.Size([1, 1, 2, 3]))"),
]  # fmt: skip


def programs():
    """Each program's text."""
    values = [one.strip() for line in (TORCH + SIX + NUMPY).splitlines() for one in line.split(";")]
    for setup, value in [("", value) for value in values if value] + WITH_SETUP:
        yield PRELUDE + setup.replace("; ", "\n") + f"\nvalue = {value}\n"
