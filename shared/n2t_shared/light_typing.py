"""The names of `typing` for code that every run loads. A type checker sees the real ones.

Importing `typing`, and making classes with its NamedTuple, would be an eighth of a short run.
"""

from collections import namedtuple
from functools import cache
from types import FunctionType

__all__ = [
    "TYPE_CHECKING",
    "Any",
    "ClassVar",
    "Generic",
    "Literal",
    "NamedTuple",
    "Protocol",
    "Self",
    "TextIO",
    "TypeVar",
    "assert_never",
]

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import (
        Any,
        ClassVar,
        Generic,
        Literal,
        NamedTuple,
        Protocol,
        Self,
        TextIO,
        TypeVar,
        assert_never,
    )
else:

    class _Form:
        def __class_getitem__(cls, _):
            return cls

    Any = ClassVar = Generic = Literal = Protocol = Self = TextIO = _Form

    def TypeVar(*_, **__):
        return Any

    def assert_never(value):
        raise AssertionError(f"no case handles {value!r}")

    class _Tuple(tuple):
        __slots__ = ()

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, /, **changes):
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise TypeError(f"{type(self).__name__} has no field {', '.join(changes)}")
            return changed

        def __getnewargs__(self):
            return tuple(self)

        def __repr__(self):
            fields = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
            return f"{type(self).__name__}({fields})"

    @cache
    def _model(length):
        """`namedtuple` compiles code, which is the slow part. So tuples of one length share that."""
        return namedtuple("Model", [f"field{index}" for index in range(length)])

    class _Maker(type):
        def __new__(cls, name, bases, namespace):
            # Not an instance of this metaclass, which would slow down every isinstance.
            made = type(name, (_Tuple,), {**namespace, "__slots__": ()})
            fields = made._fields = made.__match_args__ = tuple(made.__annotations__)
            model = _model(len(fields))
            code = model.__new__.__code__.replace(co_name=name, co_varnames=("_cls", *fields))
            defaults = tuple(namespace[field] for field in fields if field in namespace)
            made.__new__ = FunctionType(code, model.__new__.__globals__, name, defaults)
            for field, getter in zip(fields, model._fields, strict=True):
                setattr(made, field, getattr(model, getter))
            return made

    NamedTuple = type.__new__(_Maker, "NamedTuple", (), {})
