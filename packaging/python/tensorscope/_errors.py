"""What can go wrong. Each carries the message of tscope."""


class Error(Exception):
    """A request that cannot be carried out."""


class DamageError(Error):
    """Some of the data is damaged or missing, so the result would be short."""


class DataWarning(UserWarning):
    """Something that tscope says beside its result."""
