"""`abc`. An abstract method keeps its class from making objects."""

from _native import _abstract, _add_nature


class ABC:
    __slots__ = ()


_add_nature(ABC, "CHECKS_ABSTRACT")

# The compiler knows it by its name, as the only metaclass.
ABCMeta = type
abstractmethod = _abstract
