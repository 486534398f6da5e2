"""A key-value cache in SQLite. Whatever goes wrong with it only costs time."""

import contextlib
import io
import os
import pickle
import sqlite3
import zlib
from collections.abc import Iterator
from typing import Any

from docwitness.home import private_folder

# Most values are many kilobytes, which larger pages write in half the time.
SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA journal_mode = WAL;
CREATE TABLE IF NOT EXISTS entries (key BLOB NOT NULL UNIQUE, checksum INTEGER, value BLOB);
"""
LOCK_WAIT_SECONDS = 2
PENDING_BYTES = 16 * 2**20
PLAIN_CLASSES = {("builtins", "complex"), ("builtins", "range"), ("collections", "Counter")}


class _DataUnpickler(pickle.Unpickler):
    """Builds only our own records, so that a cache restored from elsewhere cannot run code."""

    def find_class(self, module: str, name: str) -> Any:
        if module.startswith("docwitness_rules.") or (module, name) in PLAIN_CLASSES:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not cached data")


class Cache:
    def __init__(self, folder: str, max_bytes: int) -> None:
        self._folder = folder
        self._path = os.path.join(folder, "cache.sqlite")
        self._max_bytes = max_bytes
        self._connection: sqlite3.Connection | None = None
        self._pending: dict[bytes, bytes] = {}
        self._pending_bytes = 0
        self._broken = False

    def get(self, key: str) -> Any | None:
        name = _encoded(key)
        data = self._pending.get(name)
        if data is None and not self._broken:
            with self._tolerating_faults():
                query = "SELECT checksum, value FROM entries WHERE key = ?"
                row = self._open().execute(query, (name,)).fetchone()
                if (
                    row
                    and isinstance(row[1], bytes)
                    and row[0] == zlib.crc32(row[1], zlib.crc32(name))
                ):
                    data = row[1]
        try:
            return _DataUnpickler(io.BytesIO(data)).load() if data else None
        except (pickle.UnpicklingError, AttributeError, ImportError, TypeError):
            return None

    def put(self, key: str, value: Any) -> None:
        """None removes the entry."""
        data = b"" if value is None else pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        self._pending[_encoded(key)] = data
        self._pending_bytes += len(data)
        if self._pending_bytes > PENDING_BYTES:
            self.flush()

    def flush(self) -> None:
        pending, self._pending, self._pending_bytes = self._pending.items(), {}, 0
        rows = [(key, zlib.crc32(data, zlib.crc32(key)), data) for key, data in pending if data]
        removed = [(key,) for key, data in pending if not data]
        if pending and not self._broken:
            with self._tolerating_faults(), self._open() as connection:
                connection.executemany("DELETE FROM entries WHERE key = ?", removed)
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", rows)
                self._evict(connection)

    def close(self) -> None:
        """The cache opens again on its next use. It must be closed when the process forks."""
        self.flush()
        self._disconnect()

    def _evict(self, connection: sqlite3.Connection) -> None:
        size = "SELECT (page_count - freelist_count) * page_size"
        pages = "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        oldest_half = "rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM entries)"
        while connection.execute(f"{size} {pages}").fetchone()[0] > self._max_bytes:
            if not connection.execute(f"DELETE FROM entries WHERE {oldest_half}").rowcount:
                break
            connection.execute("PRAGMA incremental_vacuum").fetchall()

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            private_folder(os.path.dirname(self._folder))
            private_folder(self._folder)
            self._connection = sqlite3.connect(self._path, timeout=LOCK_WAIT_SECONDS)
            self._connection.execute("PRAGMA synchronous = OFF")
            if not self._connection.execute("PRAGMA table_info(entries)").fetchall():
                self._connection.executescript(SCHEMA)
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextlib.contextmanager
    def _tolerating_faults(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.OperationalError, OSError):
            # Locked, full or read-only: go on without it.
            self._broken = True
        except sqlite3.DatabaseError:
            self._broken = True
            self._disconnect()
            for suffix in ("", "-wal", "-shm"):
                with contextlib.suppress(OSError):
                    os.remove(self._path + suffix)


def _encoded(key: str) -> bytes:
    return key.encode(errors="surrogatepass")
