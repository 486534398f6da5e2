"""The kill experiment: deliveries, SIGKILL and a faulty GitHub, then an audit of what is left."""

import random
import threading
import time
from collections import Counter

from sqlalchemy import select

from docwitness.store.deliveries import get_delivery
from docwitness.store.tables import runs
from standin.fleet import Fleet, wait_for
from standin.project import Project, head_of
from standin.server import Fault, GitHub

LARGE_EVERY = 5
# More annotations than one request takes, and more suggestions than one review.
LARGE_TYPOS = 60
COMMENTS_PER_REVIEW = 30
SENT_TWICE = 0.2


class Experiment:
    """Each pull request is opened with typos and, once checked, gets a push with one more."""

    def __init__(self, folder, database_url, *, deliveries, kills, fault_rate=0.06, seed=1):
        self.folder, self.database_url = folder, database_url
        self.deliveries, self.kills, self.fault_rate = deliveries, kills, fault_rate
        self.random = random.Random(seed)
        self.tally = Counter()
        # For each acknowledged event, how many findings its check must show.
        self.expected = []

    def run(self, seconds):
        """What went wrong, as a list that should be empty."""
        with GitHub() as github:
            settings = github.settings("app") | {"DOCWITNESS_MAX_WORKER_SILENCE_SECONDS": "3"}
            project = Project(github, self.folder / "origin.git")
            waves = self._prepare(project)
            github.interfere = self._interfere
            with Fleet(self.folder, self.database_url, settings) as fleet:
                is_shared = self.database_url.startswith("postgresql")
                for name in ["serve", *(["first", "second", "doomed"] if is_shared else [])]:
                    fleet.start(name)
                done = threading.Event()
                killer = threading.Thread(target=self._kill, args=(fleet, github, done))
                killer.start()
                try:
                    for wave in waves:
                        self._send(fleet, wave, seconds)
                        wait_for(lambda: not fleet.open_deliveries(), seconds, 0.25)
                finally:
                    done.set()
                    killer.join()
                return list(self._audit(fleet, github))

    def _prepare(self, project):
        base = project.commit("heads/main", {"README.md": "Kernels.\n"})
        opened, pushed = [], []
        for number in range(1, self.deliveries // 2 + 1):
            typos = LARGE_TYPOS if number % LARGE_EVERY == 1 else 2
            lines = "".join(f"x = {n}  # We recieve row {n}.\n" for n in range(typos))
            first = project.propose(number, base, {f"b{number}.py": lines})
            more = {f"a{number}.py": "# A seperate row.\n"}
            opened.append((first, typos))
            pushed.append((project.propose(number, base, more, head_of(first)), typos + 1))
        return opened, pushed

    def _send(self, fleet, wave, seconds):
        """A delivery without an answer is sent again, as an App asks GitHub to do."""
        again = [entry for entry in wave if self.random.random() < SENT_TWICE]
        self.tally["sent twice"] += len(again)
        for event, _ in self.random.sample(wave + again, len(wave) + len(again)):
            wait_for(lambda event=event: fleet.acknowledges(event), seconds)
            # Spread out, so that kills also meet deliveries that are on their way in.
            wait_for(lambda: fleet.open_deliveries() < 20, seconds)
        self.expected += wave
        self.tally["acknowledged"] += len(wave)

    def _interfere(self, request):
        if self.random.random() >= self.fault_rate:
            return None
        spent = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1}
        faults = [
            Fault(403, spent),
            Fault(429, {"retry-after": 1}),
            Fault(502),
            Fault(502, applied=True),
        ]
        fault = self.random.choice(faults)
        self.tally[f"answers {fault.status}{' after taking effect' * fault.applied}"] += 1
        return fault

    def _kill(self, fleet, github, done):
        """At random points of the work's progress, so that a slow machine sees as many kills."""
        moments = self.random.sample(range(1, self.deliveries - 1), self.kills)
        for count, moment in enumerate(sorted(moments)):
            while len(github.checks) < moment:
                if done.wait(0.01):
                    return
            time.sleep(self.random.uniform(0, 0.2))
            is_time_to_go = "doomed" in fleet.processes and count >= self.kills // 3
            name = "doomed" if is_time_to_go else self.random.choice(sorted(fleet.processes))
            fleet.kill(name)
            self.tally["kills"] += 1
            if not is_time_to_go:
                fleet.start(name)

    def _audit(self, fleet, github):
        with fleet.database.connect() as connection:
            stored = Counter(connection.scalars(select(runs.c.head)))
        self.tally["stored runs"] = stored.total()
        for event, findings in self.expected:
            delivery = get_delivery(fleet.database, event.guid)
            checks = [check for check in github.checks if check["external_id"] == event.guid]
            places = [(a["path"], a["start_line"]) for c in checks for a in c["annotations"]]
            self.tally["attempts"] += delivery.attempts
            self.tally["annotations"] += len(places)
            actual = (
                (delivery.state, stored[head_of(event)]),
                [check["status"] for check in checks],
                (len(places), len(set(places))),
            )
            if actual != (("done", 1), ["completed"], (findings, findings)):
                yield f"delivery {event.guid}: {actual}, {delivery.detail}"
        for event, findings in self.expected[: self.deliveries // 2]:
            number = event.payload["pull_request"]["number"]
            places = [(c["path"], c["line"]) for r in github.reviews[number] for c in r["comments"]]
            self.tally["comments"] += len(places)
            wanted = min(findings, COMMENTS_PER_REVIEW) + 1
            if (len(places), len(set(places))) != (wanted, wanted):
                yield f"pull request {number}: {len(places)} comments, not {wanted}"
        yield from github.violations
        log = fleet.log.read_text()
        yield from ("a token is in the log" for token in github.tokens if token in log)
