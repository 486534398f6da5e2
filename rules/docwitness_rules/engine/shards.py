"""Mappings that are stored in shards, so that a run loads and writes only the keys that it uses."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator, Mapping, MutableMapping, Sequence
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from docwitness_rules.engine.workspace import Workspace

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
# A map is divided anew when a shard has grown to this many times its size.
MAX_GROWTH = 4
# A run may still read what this many later ones have replaced.
KEPT_GENERATIONS = 8


class LostShard(BaseException):
    """The cache has dropped a shard. Not an `Exception`, which would pass for a check's fault."""


class ShardedMap(MutableMapping[K, V]):
    """Stored shards, which never change, under this run's changes. None stands for no value."""

    def __init__(self, workspace: Workspace, shards: Sequence[str] = ()) -> None:
        self._workspace = workspace
        self.shards = shards
        self.changes: dict[K, Any] = {}
        self._loaded: dict[int, dict[K, V]] = {}

    def copy(self) -> ShardedMap[K, V]:
        other: ShardedMap[K, V] = ShardedMap(self._workspace, self.shards)
        other.changes, other._loaded = dict(self.changes), self._loaded
        return other

    def get(self, key: K, default: Any = None) -> Any:
        if key in self.changes or not self.shards:
            value = self.changes.get(key)
        else:
            value = self._shard(stable_hash(key) % len(self.shards)).get(key)
        return default if value is None else value

    def __getitem__(self, key: K) -> V:
        value: V | None = self.get(key)
        if value is None:
            raise KeyError(key)
        return value

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __setitem__(self, key: K, value: V) -> None:
        self.changes[key] = value

    def __delitem__(self, key: K) -> None:
        self.set(key, None)

    def set(self, key: K, value: V | None) -> None:
        if value is not None or (self.shards and key in self):
            self.changes[key] = value
        elif not self.shards:
            self.changes.pop(key, None)

    def __iter__(self) -> Iterator[K]:
        return iter(self.whole())

    def __len__(self) -> int:
        return len(self.whole())

    def whole(self) -> dict[K, V]:
        """All entries, in no particular order. The caller does not change them."""
        if not self.shards:
            return self.changes
        entries: dict[K, V] = {}
        for number in range(len(self.shards)):
            entries.update(self._shard(number))
        return _changed(entries, self.changes)

    def differences(self, other: ShardedMap[K, V]) -> list[K]:
        """The keys with another value there. Both must go back to the same shards."""
        keys = () if other is self else self.changes.keys() | other.changes.keys()
        return [key for key in keys if self.get(key) != other.get(key)]

    def write(self, prefix: str, per_shard: int) -> list[str]:
        """Store the shards that changed, under new names. Returns the names of all."""
        written = {
            number: _changed(dict(self._shard(number)), changes)
            for number, changes in enumerate(_divided(self.changes, len(self.shards)))
            if changes
        }
        names = list(self.shards)
        if not names or any(len(shard) > MAX_GROWTH * per_shard for shard in written.values()):
            entries = self.whole()
            written = dict(enumerate(_divided(entries, -(-len(entries) // per_shard))))
            names = [""] * len(written)
        for number, shard in written.items():
            names[number] = f"{prefix}.{number}"
            self._workspace.put_summary(names[number], shard)
        return names

    def _shard(self, number: int) -> dict[K, V]:
        if number not in self._loaded:
            if (shard := self._workspace.get_summary(self.shards[number])) is None:
                raise LostShard
            self._loaded[number] = shard
        return self._loaded[number]


def _changed(entries: dict[K, V], changes: Mapping[K, V | None]) -> dict[K, V]:
    for key, value in changes.items():
        if value is None:
            entries.pop(key, None)
        else:
            entries[key] = value
    return entries


def _divided(entries: dict[K, V], count: int) -> list[dict[K, V]]:
    if count < 2:
        return [entries] * count
    shards: list[dict[K, V]] = [{} for _ in range(count)]
    for key, value in entries.items():
        shards[stable_hash(key) % count][key] = value
    return shards


def stable_hash(key: object) -> int:
    """The same for equal keys in every process, which `hash` is not."""
    if isinstance(key, int):
        return key
    return crc32((key if isinstance(key, str) else _label(key)).encode("utf-8", "surrogatepass"))


def _label(key: object) -> str:
    """The strings and whole numbers in a key."""
    if isinstance(key, tuple):
        return " ".join([part if isinstance(part, str) else _label(part) for part in key])
    if isinstance(key, frozenset):
        return _label(tuple(sorted(map(_label, key))))
    return key if isinstance(key, str) else f"{key:d}" if isinstance(key, int) else ""


class _Header(NamedTuple):
    shards: dict[str, list[str]]
    metadata: dict[str, Any]
    # For each of the last saves, the shards that it replaced.
    retired: list[list[str]]


class ShardStore:
    """Named maps and a little metadata, which are saved together or not at all."""

    def __init__(self, workspace: Workspace, key: str, *, empty: bool = False) -> None:
        self._workspace, self._key = workspace, key
        header = _Header({}, {}, []) if empty else self._read()
        self._shards = header.shards
        self.metadata = header.metadata

    def _read(self) -> _Header:
        header: _Header = self._workspace.get(self._key) or _Header({}, {}, [])
        return header

    def open(self, name: str) -> ShardedMap[Any, Any]:
        return ShardedMap(self._workspace, self._shards.get(name, ()))

    def save(
        self, maps: Mapping[str, tuple[ShardedMap[Any, Any], int]], metadata: dict[str, Any]
    ) -> None:
        """Each map comes with its entries per shard. Those left out are dropped."""
        current = self._read()
        live = {name for names in current.shards.values() for name in names}
        intact = live.union(*current.retired)
        # Too many other runs have saved since this one began.
        if not all(intact.issuperset(mapping.shards) for mapping, _ in maps.values()):
            return
        generation = os.urandom(8).hex()
        shards = {
            name: mapping.write(f"{generation}.{number}", per_shard)
            for number, (name, (mapping, per_shard)) in enumerate(maps.items())
        }
        used = {name for names in shards.values() for name in names}
        if used == live and metadata == current.metadata:
            return
        workspace, replaced = self._workspace, live - used
        unseen = set(filter(workspace.is_private, replaced))
        retired = [sorted(replaced - unseen)]
        retired += ([name for name in names if name not in used] for names in current.retired)
        if workspace.is_private(self._key):
            # To other runs, the saves of one workspace are one.
            retired[:2] = [retired[0] + retired[1]]
        workspace.put_summary(self._key, _Header(shards, metadata, retired[:KEPT_GENERATIONS]))
        for name in unseen.union(*retired[KEPT_GENERATIONS:]):
            workspace.put_summary(name, None)
