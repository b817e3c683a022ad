"""Reads, summarises and checks machine-learning data sets and models, by running tscope.

Every option of the command line is a keyword, with _ for -. See docs/python.md.
"""
from ._commands import check, read, show, stats
from ._errors import DamageError, DataWarning, Error

__all__ = ["DamageError", "DataWarning", "Error", "check", "read", "show", "stats"]
