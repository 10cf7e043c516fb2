"""Asks through the proxy in every way that the SDKs have, and prints what each way gave.

Usage: clients.py URL MODEL APIS MESSAGE...
"""

import json
import sys
from collections.abc import Callable
from typing import Any

import anthropic
import openai

url, model, apis, *prompts = sys.argv[1:]
gpt = openai.OpenAI(base_url=url + "/v1", api_key="key", max_retries=0)
claude = anthropic.Anthropic(base_url=url, api_key="key", max_retries=0)
TOKENS = 12


def said(text: str, arguments: list[Any], filtered: bool) -> dict[str, Any]:
    return {"text": text, "arguments": json.dumps(arguments), "filtered": filtered}


def chat(prompt: str, streamed: bool) -> dict[str, Any]:
    request: Any = {
        "model": model,
        "messages": [{"role": "user", "content": prompt}],
        "max_tokens": TOKENS,
        "temperature": 0,
    }
    choice: Any
    if streamed:
        with gpt.chat.completions.stream(**request) as stream:
            choice = stream.until_done().current_completion_snapshot.choices[0]
    else:
        choice = gpt.chat.completions.create(**request).choices[0]
    calls = [
        json.loads(call.function.arguments) for call in choice.message.tool_calls or []
    ]
    return said(
        choice.message.content or "", calls, choice.finish_reason == "content_filter"
    )


def responses(prompt: str, streamed: bool) -> dict[str, Any]:
    request: Any = {
        "model": model,
        "input": prompt,
        "max_output_tokens": TOKENS,
        "temperature": 0,
    }
    response: Any
    if streamed:
        with gpt.responses.stream(**request) as stream:
            events: list[Any] = list(stream)
        response = events[-1].response
        assert response.output_text == "".join(
            e.delta for e in events if e.type == "response.output_text.delta"
        )
    else:
        response = gpt.responses.create(**request)
    calls = [
        json.loads(item.arguments)
        for item in response.output
        if item.type == "function_call"
    ]
    return said(
        response.output_text,
        calls,
        getattr(response.incomplete_details, "reason", "") == "content_filter",
    )


def messages(prompt: str, streamed: bool) -> dict[str, Any]:
    request: Any = {
        "model": model,
        "messages": [{"role": "user", "content": prompt}],
        "max_tokens": TOKENS,
    }
    message: Any
    if streamed:
        with claude.messages.stream(**request) as stream:
            message = stream.get_final_message()
    else:
        message = claude.messages.create(**request)
    text = "".join(block.text for block in message.content if block.type == "text")
    return said(
        text,
        [block.input for block in message.content if block.type == "tool_use"],
        message.stop_reason == "refusal",
    )


ways: dict[str, Callable[[str, bool], dict[str, Any]]] = {
    "chat": chat,
    "responses": responses,
    "messages": messages,
}
for api in apis.split(","):
    for prompt in prompts:
        for streamed in (False, True):
            try:
                result = ways[api](prompt, streamed)
            except (openai.APIError, anthropic.APIError) as error:
                result = {"error": str(error)}
            print(
                json.dumps(
                    {"api": api, "prompt": prompt, "streamed": streamed, **result}
                )
            )
