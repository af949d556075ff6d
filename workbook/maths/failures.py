"""Why a tree has no value."""


class Undecidable(Exception):
    """No value can be found: the notation is unknown, or the work is past its budget."""


class Undefined(Undecidable):
    """There is no value at this point, as for ln 0, though there may be one at another."""


class Misfit(Undecidable):
    """The shapes of two operands do not fit."""


class OutOfRange(Undecidable):
    """The numbers are too large to work with at this point, though they may not be at another."""
