"""Generates C headers from SystemRDL, for `rc1000 device registers` and `./dev registers`."""
