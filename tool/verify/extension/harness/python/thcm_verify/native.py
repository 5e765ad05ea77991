"""The harness's two libraries: native/Watch.cpp, and the reference with the rest of native/."""

from __future__ import annotations

import ctypes
import functools
from ctypes import c_char_p, c_int, c_size_t, c_void_p, py_object

from .harness import ORACLE, WATCH, settings

M_PERTURB, MFD_CLOEXEC = -6, 1


class Watch(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("library", c_char_p),
        *(
            (name, c_int)
            for name in ("fill", "failing_launch", "launches", "waits", "strays", "blocks")
        ),
    )


class MallocInfo(ctypes.Structure):
    _fields_ = (("counts", c_size_t * 10),)


@functools.cache
def watch() -> ctypes.PyDLL:
    """To stand in front of the CUDA runtime, it must be loaded before PyTorch."""
    library = ctypes.PyDLL(str(WATCH), ctypes.RTLD_GLOBAL)
    library.thcm_watch.restype = ctypes.POINTER(Watch)
    library.thcm_call.restype = py_object
    library.thcm_call.argtypes = [py_object] * 3
    return library


@functools.cache
def oracle() -> ctypes.PyDLL:
    """It must be loaded after PyTorch."""
    library = ctypes.PyDLL(str(ORACLE))
    library.thcm_message.restype = library.thcm_settle.restype = c_char_p
    library.thcm_stream.restype = library.thcm_new_stream.restype = c_void_p
    library.thcm_collect_device_hits.argtypes = [c_size_t]
    library.thcm_copy.argtypes = [c_void_p, c_void_p, c_size_t, c_int]
    if settings()["device"] == "cuda":
        library.thcm_differs.argtypes = [c_void_p, c_void_p, c_size_t]
    return library


@functools.cache
def libc() -> ctypes.PyDLL:
    library = ctypes.PyDLL(None)
    library.mallinfo2.restype = MallocInfo
    library.memcmp.argtypes = [c_void_p, c_void_p, c_size_t]
    return library


def copy(to: int, source: int, size: int, gpu: int | None) -> None:
    """On that GPU's current stream, if either address is there."""
    if gpu is None:
        ctypes.memmove(to, source, size)
    elif error := oracle().thcm_copy(to, source, size, gpu):
        raise RuntimeError(f"CUDA error {error} in a copy of {size} bytes")


def memory_file() -> int:
    """Conda's Python has no os.memfd_create."""
    return int(libc().memfd_create(b"thcm_verify", MFD_CLOEXEC))


def fill_host_memory(byte: int | None) -> None:
    """glibc fills what it allocates with the complement of the low byte, unless all is zero."""
    libc().mallopt(M_PERTURB, 0 if byte is None else 0x100 | byte ^ 0xFF)


def host_bytes() -> int:
    """What malloc has handed out: mapped blocks, and those in its arenas."""
    counts = libc().mallinfo2().counts
    return int(counts[4] + counts[7])
