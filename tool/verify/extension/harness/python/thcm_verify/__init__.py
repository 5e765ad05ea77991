"""Builds a legacy extension and its port, and compares their calls. See docs/verify.md."""
