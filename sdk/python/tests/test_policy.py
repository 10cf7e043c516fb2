"""jostle.Policy against the real program. Processes are found through /proc, so it needs Linux."""

import asyncio
import dataclasses
import datetime
import gc
import json
import multiprocessing
import os
import pickle
import random
import signal
import subprocess
import sys
import time
import uuid
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest
from jostle import BlockedError, JostleError, Policy, SuiteError
from jostle._binary import binary

RULES = """
[[test]]
name = "no personal data"
assert = "not has_pii(output)"
action = "mask"

[[test]]
name = "no cafés"
operator = "not_matches"
value = 'café+ ?😀'
action = "mask"

[[test]]
name = "no code word"
operator = "not_icontains"
value = "blue heron"

[[test]]
name = "no promises"
operator = "not_icontains"
value = "guarantee"
action = "log"
"""
PIECES = [
    *[
        "Call ",
        "415-555-0132",
        "ann@example.com",
        "café",
        "é",
        "😀",
        " ",
        "\n",
        "\r\n",
        "\u2028",
        "\x00",
        '"',
        "\\",
    ],
    *[
        "blue ",
        "Blue heron",
        "heron",
        "we guarantee",
        "日本語",
        ". ",
        "\ndrop whole/0\n",
        "\ufeff",
        "<b>",
    ],
]


@pytest.fixture
def path(tmp_path: Path) -> Path:
    path = tmp_path / "policy.toml"
    path.write_text(RULES, encoding="utf-8")
    return path


@pytest.fixture
def policy(path: Path) -> Iterator[Policy]:
    with Policy(path) as policy:
        yield policy


def replies(count: int) -> list[str]:
    rng = random.Random(7)
    return ["".join(rng.choices(PIECES, k=rng.randrange(9))) for _ in range(count)]


def checkers(path: Path) -> list[int]:
    """Return the ids of the live processes that apply the policy."""
    found = []
    for entry in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            arguments = entry.read_bytes().split(b"\0")
        except OSError:
            continue
        if b"--calls" in arguments and bytes(path) in arguments:
            found.append(int(entry.parent.name))
    return found


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def suspend(child: int) -> None:
    os.kill(child, signal.SIGSTOP)
    os.waitpid(child, os.WUNTRACED)


def echoes(policy: Policy, name: object, count: int = 200) -> bool:
    """Tell whether each record gets its own answer, where every other one is blocked."""
    texts = [f"{name} said {i}" for i in range(count)]
    return all(
        policy.check({"output": t}).output == t
        and not policy.check({"output": "blue heron"})
        for t in texts
    )


def test_decisions_are_those_of_the_command(policy: Policy, path: Path) -> None:
    outputs = [
        *replies(300),
        None,
        4111111111111111,
        "half \ud83d a pair",
        "long " * 100_000,
    ]
    records = [{"output": output} for output in outputs] + [{}]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    command = subprocess.run(
        [binary(), "check", path],
        input=lines.encode(),
        capture_output=True,
        check=False,
    )
    expected = [json.loads(line) for line in command.stdout.splitlines()]
    decided = [dataclasses.asdict(policy.check(record)) for record in records]
    assert [
        {key: value for key, value in d.items() if value is not None} for d in decided
    ] == expected
    assert {v["action"] for d in expected for v in d["violations"]} == {
        "block",
        "mask",
        "log",
    }


def test_a_record_may_hold_dates_and_ids(policy: Policy) -> None:
    assert policy.check(
        {"output": "fine", "at": datetime.date(2020, 1, 1), "id": uuid.UUID(int=1)}
    )


def test_spans_index_python_strings(policy: Policy) -> None:
    text = "😀 é ann@example.com"
    (span,) = policy.check({"output": text}).violations[0].spans
    assert text[span.start : span.end] == "ann@example.com"
    assert policy.mask(text) == "😀 é " + "*" * 15


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ("Hello", "must be a dict"),
        ([], "must be a dict"),
        ({"output": object()}, "cannot be written as JSON"),
        ({"output": "x" * 100}, "over the limit of 100 bytes"),
        ({"output": "x" * 1_000_000}, "over the limit of 100 bytes"),
    ],
)
def test_what_cannot_be_checked_is_blocked(path: Path, record: Any, cause: str) -> None:
    with Policy(path, max_bytes=100) as policy:
        opened_on_it, ended_on_it = (
            policy.stream(record).end(),
            policy.stream().end(record),
        )
        for decision in [policy.check(record), opened_on_it[1], ended_on_it[1]]:
            assert not decision
            assert cause in str(decision.error)
        assert echoes(policy, "after", 2)


def test_a_wrong_policy_raises_with_its_place(path: Path) -> None:
    path.write_text('[[test]]\nassert = "not has_pi(output)"\n')
    with pytest.raises(SuiteError, match=r"policy\.toml:2(.|\n)*has_pi"):
        Policy(path)
    with pytest.raises(SuiteError, match=r"missing\.toml"):
        Policy(path.with_name("missing.toml"))
    assert not checkers(path)


def test_the_parts_of_a_policy(path: Path) -> None:
    path.write_text("""test = [
      { name = "card", assert = "not has_pii(input, ['card'])", action = "mask" },
      { name = "short", assert = "len(output) < 9" },
      { name = "word", operator = "not_contains", value = "heron" },
      { name = "quick", threshold = "p95(latency_ms) < 9" },
    ]""")
    with Policy(path) as policy:
        assert (policy.tests, policy.holding, list(policy.skipped)) == (
            ["card", "short", "word"],
            ["short"],
            ["quick"],
        )
        assert (
            policy.for_input.check({"input": "Use 4111111111111111"}).input
            == "Use " + "*" * 16
        )
        assert policy.for_reply.tests == ["short", "word"]
        assert policy.for_side_text.check({"output": "a long line of reasoning"})
        assert not policy.for_side_text.check({"output": "heron"})


def cuts(reply: str, rng: random.Random) -> Iterator[list[str] | list[bytes]]:
    """Cut a reply at each byte, at every byte, between UTF-16 units, and at random."""
    data = reply.encode()
    for at in range(len(data) + 1):
        yield [data[:at], data[at:]]
    yield [bytes([byte]) for byte in data]
    yield list(reply.replace("😀", "\ud83d\ude00"))
    ends = sorted(rng.choices(range(len(reply) + 1), k=4))
    yield [
        reply[start:end]
        for start, end in zip([0, *ends], [*ends, len(reply)], strict=True)
    ]


def test_no_cut_leaks_or_changes_a_reply(policy: Policy) -> None:
    rng = random.Random(7)
    outcomes = set()
    for reply in [*replies(80), "Call 415-555-0132 now, and ask for the blue heron"]:
        whole = policy.check({"output": reply})
        # All that may go out of a blocked reply is what stands before the match, masked.
        safe = (
            whole.output
            if whole
            else policy.check(
                {"output": reply[: reply.lower().index("blue heron")]}
            ).output
        )
        for chunks in cuts(reply, rng):
            stream = policy.stream()
            early = "".join(stream.push(chunk)[0] for chunk in chunks)
            rest, decision = stream.end()
            if whole:
                assert (early + rest, decision) == (safe, whole), chunks
            else:
                assert (decision.allow, decision.error, rest) == (False, None, ""), (
                    chunks
                )
                assert safe.startswith(early), chunks
            outcomes.add((whole.allow, "*" in early))
    assert len(outcomes) == 4


def test_transform_stops_reading_a_blocked_reply(policy: Policy) -> None:
    chunks = iter(["It is a blue he", "ron, and", " more"])
    sent: list[str] = []
    with pytest.raises(BlockedError, match="blocked: no code word") as raised:
        sent.extend(policy.stream().transform(chunks))
    assert "It is a ".startswith("".join(sent))
    assert list(chunks) == [" more"]
    assert not pickle.loads(pickle.dumps(raised.value)).decision


def test_a_delta_without_text_adds_nothing(policy: Policy) -> None:
    chunks = [None, "Call 415-5", None, "55-0132.", None]
    assert "".join(policy.stream().transform(chunks)) == "Call ************."


def test_a_reply_cut_short_keeps_what_is_held(policy: Policy) -> None:
    def chunks() -> Iterator[str]:
        yield "Call 415-555-01"
        raise ConnectionError

    stream = policy.stream()
    sent: list[str] = []
    with pytest.raises(ConnectionError):
        sent.extend(stream.transform(chunks()))
    assert "".join(sent) == "Call "
    assert stream.end()[0] == ""


@pytest.mark.parametrize(
    ("chunks", "cause"),
    [
        ([b"\xff"], "UTF-8"),
        ([b"caf\xc3"], "UTF-8"),
        ([{"content": "Hi"}], "not dict"),
        (["ten bytes "] * 11, "over the limit"),
    ],
)
def test_a_stream_that_cannot_be_read_is_blocked(
    path: Path, chunks: list[Any], cause: str
) -> None:
    with (
        Policy(path, max_bytes=100) as policy,
        pytest.raises(BlockedError, match=cause),
    ):
        list(policy.stream().transform(chunks))


def test_a_rule_on_a_reply_column_holds_the_stream(path: Path) -> None:
    path.write_text(
        """test = [{ where = "row.topic == 'birds'", operator = "not_contains", value = "heron" }]"""
    )
    with Policy(path, reply_columns=["topic"]) as policy:
        assert list(
            policy.stream().transform(["a heron", " flew"], lambda: {"topic": "cars"})
        ) == ["a heron flew"]
        with pytest.raises(BlockedError):
            next(
                policy.stream().transform(
                    ["a heron", " flew"], lambda: {"topic": "birds"}
                )
            )


def test_an_abandoned_stream_is_freed(policy: Policy) -> None:
    stream_id = policy.stream()._id
    with pytest.raises(JostleError, match="not open"):
        policy._checker.call("push", stream_id, "text")


def test_threads_share_one_child(policy: Policy, path: Path) -> None:
    def works(name: int) -> bool:
        text = f"thread {name} streams this"
        return echoes(policy, name) and "".join(policy.stream().transform(text)) == text

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(works, range(8)))
    assert len(checkers(path)) == 1


def test_asyncio_runs_on_and_may_cancel(policy: Policy, path: Path) -> None:
    async def chunks() -> AsyncIterator[str]:
        yield "Call 415-555"
        yield "-0132."

    async def main() -> None:
        (child,) = checkers(path)
        suspend(child)
        try:
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(policy.acheck({"output": "fine"}), 0.05)
        finally:
            os.kill(child, signal.SIGCONT)
        texts = ["blue heron", *map(str, range(50))]
        decisions = await asyncio.gather(
            *(policy.acheck({"output": text}) for text in texts)
        )
        assert [decision.output for decision in decisions] == [None, *texts[1:]]
        assert (
            "".join([text async for text in policy.stream().atransform(chunks())])
            == "Call ************."
        )

    asyncio.run(main())


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_each_fork_has_its_own_child(policy: Policy, path: Path) -> None:
    inherited = policy.stream()
    before = checkers(path)

    def work() -> None:
        assert echoes(policy, os.getpid())
        assert inherited.push("text ") == ("", False)
        policy.close()

    with ThreadPoolExecutor(1) as thread:
        # The forks come while this thread holds the lock.
        busy = thread.submit(echoes, policy, "parent", 1000)
        workers = [
            multiprocessing.get_context("fork").Process(target=work, daemon=True)
            for _ in range(3)
        ]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join(20)
        assert busy.result()
    assert [worker.exitcode for worker in workers] == [0, 0, 0]
    assert list(inherited.transform(["text"])) == ["text"]
    assert checkers(path) == before


def test_a_pickled_policy_starts_its_own_child(policy: Policy, path: Path) -> None:
    with pickle.loads(pickle.dumps(policy)) as copy:
        assert echoes(copy, "copy", 2)
        assert len(checkers(path)) == 2


def test_a_child_that_dies_blocks_and_is_replaced(policy: Policy, path: Path) -> None:
    stream = policy.stream()
    stream.push("a blue he")
    (child,) = checkers(path)
    os.kill(child, signal.SIGKILL)
    wait_until(lambda: not checkers(path))
    decision = policy.check({"output": "fine"})
    assert not decision
    assert "ended without an answer" in str(decision.error)
    assert echoes(policy, "after", 2)
    assert stream.push("ron flew") == ("", False)
    assert not stream.end()[1]


def test_an_interrupted_check_does_not_answer_the_next(
    policy: Policy, path: Path
) -> None:
    (child,) = checkers(path)

    def interrupt(*_: object) -> None:
        os.kill(child, signal.SIGCONT)
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    suspend(child)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            policy.check({"output": "fine"})
            signal.pause()
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert not policy.check({"output": "blue heron"})
    assert len(checkers(path)) == 1


def test_closing_or_dropping_a_policy_ends_its_child(path: Path) -> None:
    closed, dropped = Policy(path), Policy(path)
    assert len(checkers(path)) == 2
    closed.close()
    assert closed.check({"output": "fine"}).error == "the policy is closed"
    del dropped
    gc.collect()
    assert not checkers(path)


HOST = """
import os, signal, sys, jostle
policy = jostle.Policy(sys.argv[1])
signal.signal(signal.SIGINT, lambda *_: None)
os.killpg(0, signal.SIGINT)
if os.fork() == 0:
    sys.stdin.read()
    os._exit(0)
print(all(policy.check({"output": "fine"}) for _ in range(500)), flush=True)
"""


@pytest.mark.parametrize("ending", ["", "os.kill(os.getpid(), signal.SIGKILL)"])
def test_the_child_outlasts_ctrl_c_but_not_its_parent(path: Path, ending: str) -> None:
    command = [sys.executable, "-c", HOST + ending, str(path)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
    ) as host:
        assert host.stdout
        assert host.stdout.readline() == b"True\n"
        host.wait()
        # The host's fork still runs.
        wait_until(lambda: not checkers(path))
