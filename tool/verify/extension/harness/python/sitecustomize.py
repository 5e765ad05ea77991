"""Every Python that the user's command starts imports this first."""

from thcm_verify import hook

hook.install()
