"""The model as JSON and back, driven by its type annotations, which also give the published schema."""

from __future__ import annotations

import dataclasses
import math
import sys
import types
import typing
from collections.abc import Callable, Hashable, Mapping
from datetime import date
from enum import Enum
from typing import Any, NamedTuple

from condorlint.model.ads import Ad
from condorlint.model.facts import FileFact, Source
from condorlint.model.settings import DEFAULT, Config, Layer, Origin, Setting

Schema = dict[str, Any]
_SCALARS = {str: "string", int: "integer", bool: "boolean"}
_INDEX = {"type": "integer", "minimum": 0}
_LARGEST_NUMBER = 2**63
# Decoding checks every type, so a broken file raises one of these and cannot crash a rule later.
DECODING_ERRORS = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


class Codec(NamedTuple):
    encode: Callable[[Any], Any]
    decode: Callable[[Any], Any]
    schema: Schema


class SharedValues:
    """Values that many hosts share, each written once and then referred to by its position."""

    def __init__(self, row: Codec, key: Callable[[Any], Hashable] = lambda value: value) -> None:
        self.row = row
        self.values: list[Any] = []
        self.unwritten: list[Any] = []
        self._key = key
        self._positions: dict[Hashable, int] = {}

    def position(self, value: Any) -> int:
        key = self._key(value)
        position = self._positions.get(key)
        if position is None:
            self.unwritten.append(self.row.encode(value))
            position = self._positions[key] = len(self._positions)
        return position

    @property
    def reference(self) -> Codec:
        return Codec(self.position, self.values.__getitem__, _INDEX)


class Codecs:
    """The codecs of one file, and its shared values in the order in which they may refer to each other."""

    def __init__(self) -> None:
        self._known: dict[Any, Codec] = {Ad: _ad()}
        origins = SharedValues(_origin(self._row(Origin)))
        self._known[Origin] = origins.reference
        settings = SharedValues(self.of(tuple[str, Setting | None]))
        layers = SharedValues(_pairs(settings), key=_LayerKeys())
        sources = SharedValues(self.of(Source))
        names = SharedValues(self.of(frozenset[str]))
        files = SharedValues(self.of(tuple[str, FileFact]))
        self.tables = {
            "origins": origins,
            "settings": settings,
            "layers": layers,
            "sources": sources,
            "names": names,
            "files": files,
        }
        self._known |= {
            Layer: layers.reference,
            Mapping[str, Setting]: _without_gaps(layers.reference),
            Source: sources.reference,
            frozenset[str]: names.reference,
            Mapping[str, FileFact]: _pairs(files),
        }
        self._known[Config] = self._config()

    def of(self, kind: Any) -> Codec:
        if kind not in self._known:
            self._known[kind] = self._build(kind)
        return self._known[kind]

    def _build(self, kind: Any) -> Codec:
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if kind in _SCALARS:
            return _scalar(kind)
        if kind is float:
            return Codec(float, _finite, {"type": "number"})
        if kind is date:
            return Codec(date.isoformat, date.fromisoformat, {"type": "string", "format": "date"})
        if origin in (types.UnionType, typing.Union):
            return _optional(self.of(arguments[0]))
        if origin is Mapping:
            return _mapping(self.of(arguments[1]))
        if origin is frozenset:
            return _sequence(self.of(arguments[0]), frozenset, sorted)
        if origin is tuple and arguments[-1] is Ellipsis:
            return _sequence(self.of(arguments[0]), tuple, iter)
        if origin is tuple:
            return _fixed([self.of(argument) for argument in arguments], tuple)
        if issubclass(kind, Enum):
            return Codec(lambda member: member.value, kind, {"enum": [member.value for member in kind]})
        return self._record(kind) if dataclasses.is_dataclass(kind) else self._row(kind)

    def _row(self, kind: Any) -> Codec:
        hints = typing.get_type_hints(kind)
        codec = _fixed([self.of(hint) for hint in hints.values()], kind._make)
        return codec._replace(schema={"description": ", ".join(hints), **codec.schema})

    def _config(self) -> Codec:
        parts = self.of(tuple[Layer, Layer, Layer, str, str | None])
        return Codec(
            lambda view: parts.encode(
                (view.defaults, view.own, view.overrides, view.subsystem, view.local_name)
            ),
            lambda data: Config(*parts.decode(data)),
            {
                "description": "layers of defaults, own settings and overrides; subsystem; local name",
                **parts.schema,
            },
        )

    def _record(self, kind: Any) -> Codec:
        """A dataclass's codec, which leaves out fields at their default so that a new one needs no new format."""
        hints = typing.get_type_hints(kind)
        parts = {field.name: self.of(hints[field.name]) for field in dataclasses.fields(kind)}
        decoders = {name: codec.decode for name, codec in parts.items()}
        defaults = {
            field.name: field.default
            if field.default_factory is dataclasses.MISSING
            else field.default_factory()
            for field in dataclasses.fields(kind)
        }

        def encode(record: Any) -> Any:
            values = ((name, getattr(record, name)) for name in parts)
            return {name: parts[name].encode(value) for name, value in values if value != defaults[name]}

        def decode(data: Any) -> Any:
            return kind(**{name: decoders[name](value) for name, value in data.items() if name in decoders})

        required = [name for name, default in defaults.items() if default is dataclasses.MISSING]
        properties = {name: codec.schema for name, codec in parts.items()}
        return Codec(encode, decode, {"type": "object", "required": required, "properties": properties})


class _LayerKeys:
    """Gives layers of equal content one key, and looks through each shared object only once."""

    def __init__(self) -> None:
        self._by_identity: dict[int, tuple[Layer, int]] = {}
        self._by_content: dict[Hashable, int] = {}

    def __call__(self, layer: Layer) -> int:
        if id(layer) not in self._by_identity:
            content = (tuple(layer), tuple(layer.values()))
            self._by_identity[id(layer)] = layer, self._by_content.setdefault(content, len(self._by_content))
        return self._by_identity[id(layer)][1]


def _scalar(kind: type) -> Codec:
    def decode(data: Any) -> Any:
        if (isinstance(data, int) and abs(data) > _LARGEST_NUMBER) or type(data) is not kind:
            raise TypeError(f"expected {_SCALARS[kind]}")
        return data

    return Codec(kind, sys.intern if kind is str else decode, {"type": _SCALARS[kind]})


def _finite(data: Any) -> float:
    if not math.isfinite(data) or abs(data) > _LARGEST_NUMBER:
        raise ValueError("expected a finite number")
    return float(data)


def _optional(inner: Codec) -> Codec:
    encode, decode, schema = inner
    return Codec(
        lambda value: None if value is None else encode(value),
        lambda data: None if data is None else decode(data),
        {"anyOf": [schema, {"type": "null"}]},
    )


def _sequence(item: Codec, make: Callable[[Any], Any], in_order: Callable[[Any], Any]) -> Codec:
    return Codec(
        lambda values: list(map(item.encode, in_order(values))),
        lambda data: make(map(item.decode, list.__iter__(data))),
        {"type": "array", "items": item.schema},
    )


def _fixed(parts: list[Codec], make: Callable[[Any], Any]) -> Codec:
    decoders = [part.decode for part in parts]
    return Codec(
        lambda values: [part.encode(value) for part, value in zip(parts, values, strict=True)],
        lambda data: make([decode(value) for decode, value in zip(decoders, data, strict=True)]),
        {"type": "array", "prefixItems": [part.schema for part in parts], "items": False},
    )


def _mapping(item: Codec) -> Codec:
    return Codec(
        lambda mapping: {name: item.encode(value) for name, value in mapping.items()},
        lambda data: {sys.intern(name): item.decode(value) for name, value in data.items()},
        {"type": "object", "additionalProperties": item.schema},
    )


def _pairs(table: SharedValues) -> Codec:
    """A mapping as positions in a table of (key, value) pairs."""
    return Codec(
        lambda mapping: list(map(table.position, mapping.items())),
        lambda data: dict(map(table.values.__getitem__, data)),
        {"type": "array", "items": _INDEX},
    )


def _without_gaps(layer: Codec) -> Codec:
    checked: set[int] = set()

    def decode(data: Any) -> Any:
        settings = layer.decode(data)
        if data not in checked and None in settings.values():
            raise TypeError("expected settings")
        checked.add(data)
        return settings

    return layer._replace(decode=decode)


def _origin(row: Codec) -> Codec:
    return row._replace(decode=lambda data: DEFAULT if (origin := row.decode(data)) == DEFAULT else origin)


def _ad() -> Codec:
    return Codec(
        lambda ad: dict(ad.attributes),
        lambda data: Ad(dict(zip(map(sys.intern, data), map(sys.intern, data.values()), strict=True))),
        {"type": "object", "additionalProperties": {"type": "string"}},
    )
