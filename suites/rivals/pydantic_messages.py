"""OpenAI's chat messages to and from Pydantic AI's."""

from pydantic_ai import messages as ai
from pydantic_ai.usage import RequestUsage

OPEN, CLOSE = "<pyai:conversation_summary>", "</pyai:conversation_summary>"


def _request_part(message, tool_names):
    role, text = message["role"], message["content"] or ""
    if role == "system":
        return ai.SystemPromptPart(text)
    if role == "tool":
        call = message["tool_call_id"]
        return ai.ToolReturnPart(tool_names[call], text, call)
    if text.startswith(OPEN) and text.endswith(CLOSE):
        return ai.CompactionPart(text[len(OPEN) : -len(CLOSE)], kind="truncation")
    return ai.UserPromptPart(text)


def to_pydantic(messages, count_tokens):
    """Each response gets the usage that a provider would report, which the library's counts rest on."""
    history, tool_names, used = [], {}, 0
    for message in messages:
        size = count_tokens([message])
        if message["role"] == "assistant":
            parts = [] if message["content"] is None else [ai.TextPart(message["content"])]
            for call in message.get("tool_calls", ()):
                name = tool_names[call["id"]] = call["function"]["name"]
                parts.append(ai.ToolCallPart(name, call["function"]["arguments"], call["id"]))
            usage = RequestUsage(input_tokens=used, output_tokens=size)
            history.append(ai.ModelResponse(parts, usage=usage))
        elif history and isinstance(history[-1], ai.ModelRequest):
            history[-1].parts.append(_request_part(message, tool_names))
        else:
            history.append(ai.ModelRequest([_request_part(message, tool_names)]))
        used += size
    return history


def _reply(parts):
    texts = [part.content for part in parts if isinstance(part, ai.TextPart)]
    calls = [
        {
            "id": part.tool_call_id,
            "type": "function",
            "function": {"name": part.tool_name, "arguments": part.args},
        }
        for part in parts
        if isinstance(part, ai.ToolCallPart)
    ]
    reply = {"role": "assistant", "content": "".join(texts) if texts else None}
    return {**reply, "tool_calls": calls} if calls else reply


def _message(part):
    if isinstance(part, ai.ToolReturnPart):
        return {"role": "tool", "content": part.content, "tool_call_id": part.tool_call_id}
    if isinstance(part, ai.CompactionPart):
        return {"role": "user", "content": OPEN + part.content + CLOSE}
    return {"role": "system" if isinstance(part, ai.SystemPromptPart) else "user", "content": part.content}


def from_pydantic(history):
    messages = []
    for message in history:
        if isinstance(message, ai.ModelResponse):
            messages.append(_reply(message.parts))
        else:
            messages.extend(_message(part) for part in message.parts)
    return messages
