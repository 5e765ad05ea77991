"""The legacy side's own process. This runs on Python 3.6 and PyTorch 1.0 too."""

#: With these, glibc zeroes fresh memory, as the harness does for a side that it has built.
ZEROED_MEMORY = {"MALLOC_PERTURB_": "255", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
