"""A scripted model on loopback, which keeps every request. What is in a request is what a model would see."""

import gzip
import json
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

Json = dict[str, Any]


@dataclass(frozen=True)
class Say:
    """The model answers in words, which ends its turn."""

    text: str


@dataclass(frozen=True)
class Call:
    """The model calls a tool by the client's own name for it. Text as `arguments` is a free-form call."""

    name: str
    arguments: Json | str = field(default_factory=dict)
    namespace: str | None = None


Reply = Say | Call


@dataclass(frozen=True)
class Request:
    path: str
    body: Json

    @property
    def text(self) -> str:
        """Every string in it, so that a test need not know the client's protocol."""
        return "\n".join(_strings(self.body))

    @property
    def tools(self) -> list[str]:
        """The names of the tools that it offers."""
        items = [item for item in self.body.get("input", []) if isinstance(item, dict)]
        late = [tool for item in items if item.get("type") == "additional_tools" for tool in item["tools"]]
        return list(_tool_names([*(self.body.get("tools") or []), *late]))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _strings(part)


def _tool_names(tools: list[Json]) -> Iterator[str]:
    for tool in tools:
        group = tool.get("functionDeclarations", tool.get("tools"))
        if group is None:
            yield tool.get("function", tool).get("name") or tool["type"]
        else:
            yield from _tool_names(group)


def scripted(replies: Sequence[Reply]) -> Callable[[Request], Reply]:
    """Gives `replies` in turn. A request without tools is the client's own, and takes none."""
    left = list(replies)
    return lambda request: left.pop(0) if left and request.tools else Say("Done.")


class Model:
    """Speaks the protocols of Anthropic, OpenAI (both) and Gemini. Use it in a `with` statement."""

    def __init__(self, respond: Callable[[Request], Reply]) -> None:
        self.requests: list[Request] = []
        self._respond = respond
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self._answer))
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, request: Request) -> Json | list[Json]:
        """One object, or the events of a stream."""
        if "count" in request.path:
            return {"input_tokens": 1, "totalTokens": 1}
        with self._lock:
            self.requests.append(request)
            reply = self._respond(request)
        if "/messages" in request.path:
            return _anthropic(request, reply)
        if "/responses" in request.path:
            return _responses(reply)
        if "/chat/completions" in request.path:
            return _chat(request, reply)
        return _gemini(request, reply)


def _handler(answer: Callable[[Request], Json | list[Json]]) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
            if self.headers["Content-Encoding"] == "gzip":
                sent = gzip.decompress(sent)
            result = answer(Request(self.path, json.loads(sent or "{}")))
            if isinstance(result, dict):
                self._send(200, "application/json", json.dumps(result))
            else:
                end = "data: [DONE]\n\n" if "/chat/" in self.path else ""
                self._send(200, "text/event-stream", "".join(map(_event, result)) + end)

        def do_GET(self) -> None:
            self._send(404, "application/json", "{}")

        def _send(self, status: int, kind: str, text: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(text.encode())))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, format: str, *args: object) -> None:
            """Requests are kept, and not printed."""

    return Handler


def _event(data: Json) -> str:
    name = f"event: {data['type']}\n" if "type" in data else ""
    return f"{name}data: {json.dumps(data)}\n\n"


def _new_id() -> str:
    return f"id_{uuid.uuid4().hex[:20]}"


def _anthropic(request: Request, reply: Reply) -> Json | list[Json]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": _new_id(), "type": "message", "role": "assistant", "usage": usage}
    message["model"] = request.body["model"]
    block: Json
    if isinstance(reply, Say):
        block, empty, stop = {"type": "text", "text": reply.text}, {"text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": reply.text}
    else:
        block = {"type": "tool_use", "id": _new_id(), "name": reply.name, "input": reply.arguments}
        empty, stop = {}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
    if not request.body.get("stream"):
        return {**message, "content": [block], "stop_reason": stop}
    opened: Json = {**block, **(empty or {"input": {}})}
    return [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": opened},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(reply: Reply) -> list[Json]:
    item: Json
    if isinstance(reply, Say):
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "id": _new_id(), "role": "assistant", "content": content}
    elif isinstance(reply.arguments, str):
        item = {
            "type": "custom_tool_call",
            "call_id": _new_id(),
            "name": reply.name,
            "input": reply.arguments,
        }
    else:
        item = {"type": "function_call", "call_id": _new_id(), "name": reply.name}
        item["arguments"] = json.dumps(reply.arguments)
        if reply.namespace:
            item["namespace"] = reply.namespace
    response = {"id": _new_id(), "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
    return [
        {"type": "response.created", "response": {"id": response["id"]}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _chat(request: Request, reply: Reply) -> Json | list[Json]:
    message: Json
    if isinstance(reply, Say):
        message, stop = {"role": "assistant", "content": reply.text}, "stop"
    else:
        function = {"name": reply.name, "arguments": json.dumps(reply.arguments)}
        calls = [{"index": 0, "id": _new_id(), "type": "function", "function": function}]
        message, stop = {"role": "assistant", "tool_calls": calls}, "tool_calls"
    head = {"id": _new_id(), "created": 1, "model": request.body["model"]}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    if not request.body.get("stream"):
        choice = {"index": 0, "message": message, "finish_reason": stop}
        return {**head, "object": "chat.completion", "choices": [choice], "usage": usage}
    head["object"] = "chat.completion.chunk"
    return [
        {**head, "choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    ]


def _gemini(request: Request, reply: Reply) -> Json | list[Json]:
    part: Json
    if isinstance(reply, Say):
        part = {"text": reply.text}
    else:
        part = {"functionCall": {"name": reply.name, "args": reply.arguments}}
    response = {
        "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
    }
    return [response] if "stream" in request.path.lower() else response
