"""Untrusted strategies. They propose steps, and the kernel decides."""
