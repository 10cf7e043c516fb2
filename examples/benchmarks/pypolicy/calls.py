"""Times one way to call a policy: calls.py WAY POLICY RECORDS CALLS.

The CPU is that of this process and of its child, from loading the policy to closing it.
"""

import asyncio
import itertools
import json
import resource
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter, process_time
from typing import Any

from jostle import Policy

THREADS = 4
CHUNK = 16

Records = list[dict[str, Any]]
seconds: list[float] = []


def check(policy: Policy, records: Records) -> list[bool]:
    allowed = []
    for record in records:
        start = perf_counter()
        allowed.append(policy.check(record).allow)
        seconds.append(perf_counter() - start)
    return allowed


def threads(policy: Policy, records: Records) -> list[bool]:
    size = -(-len(records) // THREADS)
    shares = [records[at : at + size] for at in range(0, len(records), size)]
    with ThreadPoolExecutor(THREADS) as pool:
        return list(itertools.chain(*pool.map(check, [policy] * THREADS, shares)))


async def awaited(policy: Policy, records: Records) -> list[bool]:
    allowed = []
    for record in records:
        start = perf_counter()
        allowed.append((await policy.acheck(record)).allow)
        seconds.append(perf_counter() - start)
    return allowed


def acheck(policy: Policy, records: Records) -> list[bool]:
    return asyncio.run(awaited(policy, records))


def push(policy: Policy, records: Records) -> list[bool]:
    """Push as many chunks as there are records. The CPU includes each stream's start and end."""
    allowed = []
    for record in records:
        channel, text = record.values()
        stream = policy.stream({"channel": channel})
        for at in range(0, len(text), CHUNK):
            start = perf_counter()
            stream.push(text[at : at + CHUNK])
            seconds.append(perf_counter() - start)
        allowed.append(stream.end()[1].allow)
        if len(seconds) >= len(records):
            break
    return allowed


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def main(way: str, policy_path: str, records_path: str, calls: str) -> None:
    with open(records_path, encoding="utf-8") as lines:
        distinct = [json.loads(line) for line in lines]
    records = list(itertools.islice(itertools.cycle(distinct), int(calls)))
    run = {f.__name__: f for f in (check, threads, acheck, push)}[way]
    start = cpu()
    with Policy(policy_path) as policy:
        allowed = run(policy, records)
    used = cpu() - start
    percentiles = statistics.quantiles(seconds, n=100)
    times = {
        "CPU": used / len(seconds),
        "Median": percentiles[49],
        "P99": percentiles[98],
    }
    microseconds = {name: time * 1e6 for name, time in times.items()}
    print(json.dumps({**microseconds, "Allowed": allowed[: len(distinct)]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
