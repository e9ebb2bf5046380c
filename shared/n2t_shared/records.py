"""Named tuples as JSON. What is read is checked against their annotations, so it can be trusted."""

import json
from functools import cache
from types import UnionType
from typing import Any, cast, get_args, get_origin


def to_json(record: object) -> str:
    return json.dumps(_plain(record), separators=(",", ":"))


def from_json[Record](kind: type[Record], text: str | bytes) -> Record:
    """Raises ValueError if the text is not of that kind."""
    try:
        return cast(Record, _typed(cast(Any, kind), json.loads(text)))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        value = cast(Any, value)._asdict()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


@cache
def _parts(kind: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(kind), get_args(kind)


def _typed(kind: Any, value: Any) -> Any:
    if type(value) is kind:
        return value
    origin, arguments = _parts(kind)
    if origin is UnionType:  # X | None
        return None if value is None else _typed(arguments[0], value)
    if origin is list and isinstance(value, list):
        return [_typed(arguments[0], item) for item in value]
    if origin is dict and isinstance(value, dict):
        return {key: _typed(arguments[1], item) for key, item in value.items()}
    if isinstance(value, dict) and value.keys() == set(getattr(kind, "_fields", [None])):
        return kind(**{field: _typed(kind.__annotations__[field], item) for field, item in value.items()})
    raise ValueError(f"expected {kind.__name__}")
