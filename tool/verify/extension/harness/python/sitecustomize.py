"""Every Python that the user's command starts imports this first."""

import os

if "THCM_VERIFY_SESSION" in os.environ:
    from thcm_verify import hook

    hook.install()
elif "THCM_VERIFY_RECORDING" in os.environ:
    from thcm_verify.portable import record

    record.install()
elif "THCM_VERIFY_REFERENCE" in os.environ:
    from thcm_verify import native

    native.watch()
