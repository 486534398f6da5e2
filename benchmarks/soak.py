"""Load a service on loopback with patches, webhooks and page views; watch for faults and leaks."""

import argparse
import asyncio
import hashlib
import hmac
import json
import random
import sys
import tempfile
import time
import uuid
from collections import Counter

import httpx
from harness import git, last_commits, serving, usage

SECRET = "soak-webhook-secret"
PAGES = (
    "/",
    "/runs",
    "/findings",
    "/findings?q=the",
    "/rules",
    "/api/findings",
    "/api/runs",
    "/metrics",
)
MIX = {"small": 40, "large": 1, "bad": 10, "webhook": 15, "page": 34}
LARGE_BYTES = 100_000


class Load:
    def __init__(self, client: httpx.AsyncClient, patches: list[bytes]) -> None:
        self.client = client
        self.patches = {
            "small": [patch for patch in patches if len(patch) < LARGE_BYTES],
            "large": [patch for patch in patches if len(patch) >= LARGE_BYTES] or patches,
        }
        self.answers: Counter[tuple[str, int | str]] = Counter()
        self.acknowledged: dict[int, int] = {}  # run id -> findings

    async def request(self, kind: str, rng: random.Random) -> httpx.Response:
        if kind == "page":
            return await self.client.get(
                rng.choice([*PAGES, f"/runs/{rng.randint(1, len(self.acknowledged) + 1)}"])
            )
        if kind == "webhook":
            body = json.dumps({"zen": "Soak.", "hook_id": 1}).encode()
            headers = {
                "Content-Type": "application/json",
                "X-GitHub-Event": "ping",
                "X-GitHub-Delivery": str(uuid.uuid4()),
                "X-Hub-Signature-256": "sha256="
                + hmac.new(SECRET.encode(), body, hashlib.sha256).hexdigest(),
            }
            return await self.client.post("/webhooks/github", content=body, headers=headers)
        patch = rng.choice(self.patches.get(kind, self.patches["small"]))
        if kind == "bad":
            patch = rng.choice(
                [patch[: len(patch) // 2], patch.replace(b"\n", b""), rng.randbytes(999)]
            )
        answer = await self.client.post("/lint", content=patch)
        if answer.is_success:
            self.acknowledged[answer.json()["run_id"]] = len(answer.json()["findings"])
        return answer

    async def user(self, seed: int, until: float) -> None:
        rng = random.Random(seed)
        while time.monotonic() < until:
            [kind] = rng.choices(list(MIX), list(MIX.values()))
            try:
                answer = await self.request(kind, rng)
            except httpx.TransportError as error:
                self.answers[kind, type(error).__name__] += 1
                continue
            self.answers[kind, answer.status_code] += 1
            await asyncio.sleep(float(answer.headers.get("Retry-After", 0)))

    async def lost_runs(self) -> int:
        lost = 0
        for run_id, count in self.acknowledged.items():
            answer = await self.client.get(f"/api/runs/{run_id}")
            lost += not answer.is_success or len(answer.json()["findings"]) != count
        return lost


async def soak(address: str, pid: int, patches: list[bytes], clients: int, seconds: int) -> int:
    async with httpx.AsyncClient(base_url=address, timeout=120, trust_env=False) as client:
        load, until = Load(client, patches), time.monotonic() + seconds
        users = asyncio.gather(*(load.user(seed, until) for seed in range(clients)))
        for _ in range(10):
            await asyncio.sleep(seconds / 10.2)
            megabytes, files = usage(pid)
            print(f"{load.answers.total()} requests, {megabytes:.0f} MB, {files} open files")
        await users
        lost = await load.lost_runs()
    print(
        *(f"{kind} {status}: {n}" for (kind, status), n in sorted(load.answers.items(), key=str)),
        sep="\n",
    )
    print(f"{lost} of {len(load.acknowledged)} acknowledged runs are lost")
    return lost + sum(
        n for (_, status), n in load.answers.items() if str(status)[0] not in "24" and status != 503
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", help="its last commits are the patches")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--clients", type=int, default=50)
    options = parser.parse_args()
    patches = [git(options.repo, "diff", *pair) for pair in last_commits(options.repo, 300)]
    with (
        tempfile.TemporaryDirectory() as home,
        serving(home, DOCWITNESS_WEBHOOK_SECRET=SECRET) as service,
    ):
        return int(asyncio.run(soak(*service, patches, options.clients, options.seconds)) > 0)


if __name__ == "__main__":
    sys.exit(main())
