"""Tells dead workers from live ones, without trusting that machines agree on the time."""

from collections.abc import Collection
from time import monotonic

from sqlalchemy import Engine, delete, insert, select, update

from docwitness.store.database import writing
from docwitness.store.deliveries import workers


class Heartbeat:
    def __init__(self, database: Engine, worker_id: str, silence_seconds: float) -> None:
        self._database = database
        self._id = worker_id
        self._silence_seconds = silence_seconds
        # Each worker's count, and when we first saw it stand there.
        self._seen: dict[str, tuple[int, float]] = {}

    def beat(self) -> None:
        raised = update(workers).where(workers.c.id == self._id).values(beats=workers.c.beats + 1)
        with writing(self._database) as connection:
            if not connection.execute(raised).rowcount:
                connection.execute(insert(workers).values(id=self._id, beats=0))

    def living(self) -> set[str]:
        """Those that have beaten lately. The others are struck off."""
        with self._database.connect() as connection:
            counts = connection.execute(select(workers.c.id, workers.c.beats)).all()
        present, seen = monotonic(), self._seen
        self._seen = {
            name: seen[name] if name in seen and seen[name][0] == beats else (beats, present)
            for name, beats in counts
        }
        deadline = present - self._silence_seconds
        if silent := {name for name, (_, since) in self._seen.items() if since < deadline}:
            self._strike_off(silent)
        for name in silent:
            del self._seen[name]
        return set(self._seen)

    def start_over(self) -> None:
        """While the database was away nobody could beat, so that silence proves nothing."""
        self._seen = {}

    def leave(self) -> None:
        """Peers take over at once from a worker that has left."""
        self._strike_off([self._id])

    def _strike_off(self, names: Collection[str]) -> None:
        with writing(self._database) as connection:
            connection.execute(delete(workers).where(workers.c.id.in_(names)))
