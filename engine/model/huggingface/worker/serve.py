"""The protocol: a line of settings, then batches of requests that each end with a blank line."""

import gc
import json
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from typing import BinaryIO, TextIO

from .settings import Chat, Predictor, Reply, Settings, SuiteError, Texts


def main() -> None:
    # jostle decides what Ctrl-C means, and then ends this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, replies = claim_pipes()
    settings = Settings.parse(json.loads(requests.readline()))
    batches: queue.Queue[list[Reply]] = queue.Queue()
    threading.Thread(target=read_batches, args=(requests, batches), daemon=True).start()

    def send(reply: Reply) -> None:
        replies.write(json.dumps(reply, allow_nan=False) + "\n")
        replies.flush()

    try:
        predict, notes = start(settings)
    except SuiteError as error:
        send({"error": str(error)})
    except ImportError as error:
        send({"error": describe(error), "missing": error.name or ""})
    except Exception as error:  # noqa: BLE001 (jostle shows the cause)
        send({"error": describe(error)})
    else:
        send({"notes": notes})
        while True:
            answer(predict, batches.get(), send)
    os._exit(1)


def claim_pipes() -> tuple[BinaryIO, TextIO]:
    """Moves the pipes to new descriptors, so that no library can print into the replies."""
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def read_batches(requests: BinaryIO, batches: "queue.Queue[list[Reply]]") -> None:
    """Runs on a thread, so that the worker ends with its input even in the middle of a batch."""
    batch: list[Reply] = []
    for line in requests:
        if line.strip():
            batch.append(json.loads(line))
        else:
            batches.put(batch)
            batch = []
    os._exit(0)


def start(settings: Settings) -> tuple[Predictor, list[str]]:
    if not settings.trust_remote_code and settings.task != "asr":
        # transformers imports these wherever they are installed, for features of no use here.
        for unused in ("scipy", "sklearn", "torchvision", "torchaudio"):
            sys.modules[unused] = None  # type: ignore[assignment]
    gc.disable()  # collecting while thousands of modules load finds nothing and takes a second
    from .kinds import build

    built = build(settings)
    gc.freeze()
    gc.enable()
    return built


def answer(
    predict: Predictor, batch: list[Reply], send: Callable[[Reply], None]
) -> None:
    """Answers every request. If the batch breaks, the rest go alone, to find the one at fault."""
    waiting = dict(enumerate(batch))
    try:
        for index, reply in predict([texts_of(request) for request in batch]):
            send({"id": batch[index]["id"], **reply})
            del waiting[index]
    except BaseException as error:  # noqa: BLE001 (a tokenizer's panic is no Exception)
        for request in waiting.values():
            if len(batch) > 1:
                answer(predict, [request], send)
            else:
                send({"id": request["id"], "error": describe(error)})


def texts_of(request: Reply) -> Texts:
    value = request.get("audio") or request["input"]
    texts = value if isinstance(value, list) else [value]
    if "system" in request or "messages" in request:
        return Chat(texts, request.get("system", ""), request.get("messages", []))
    return texts


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
