"""Other projects' own packages, as strategies over OpenAI's messages. install.py installs them."""

import functools
import logging
import os
import sys

import install

if not install.is_installed():
    raise ImportError(f"the rivals are not installed. Run: python3 {install.__file__}")
PACKAGES = install.folder("purelib")
sys.path.insert(0, str(PACKAGES))

# No telemetry, no downloads, and nothing of the logs in the home folder.
SCRATCH = str(install.HOME / "scratch")
os.environ.update(
    DO_NOT_TRACK="1",
    DISTIL_HOME=SCRATCH,
    DISTIL_NO_TELEMETRY="1",
    DISTIL_NO_UPDATE_CHECK="1",
    HEADROOM_BEACON="off",
    HEADROOM_CCR_BACKEND="memory",
    HEADROOM_OFFLINE="1",
    HEADROOM_STATELESS="1",
    HEADROOM_TELEMETRY="off",
    HEADROOM_WORKSPACE_DIR=SCRATCH,
    HF_HUB_OFFLINE="1",
    LITELLM_LOCAL_MODEL_COST_MAP="True",
    TIKTOKEN_CACHE_DIR=str(PACKAGES / "litellm" / "litellm_core_utils" / "tokenizers"),
)


def headroom(messages, context):
    """`compress` in an agent's own loop, which freezes the previous request as its docs advise."""
    from headroom import compress

    result = compress(
        messages,
        model="gpt-4o",  # for its tokenizer, o200k_base
        model_limit=int(context.window),
        frozen_message_count=context.state.get("sent", 0),
        kompress_model="disabled",
    )
    # It hides a failure by returning its input, uncounted.
    if result.tokens_before == 0:
        raise RuntimeError("Headroom failed to compress, and logged why")
    context.state["sent"] = len(result.messages)
    return result.messages


headroom.persists = True


@functools.cache
def _distil_compressor():
    """It digests the whole history again on every call. Remembering three pure steps changes only the time."""
    from distil.adapters import anthropic, openai
    from distil.compress import refetch

    remembered = functools.lru_cache(maxsize=8192)
    anthropic._tier1_digest = remembered(anthropic._tier1_digest)
    anthropic._tokenizer.count = remembered(anthropic._tokenizer.count)
    refetch.line_keys = remembered(refetch.line_keys)
    return openai.compress_chat_completions


def distil(messages):
    """What its proxy does to a chat request. Unlike `compress_messages`, that spares files read for an edit."""
    return _distil_compressor()(messages, persist=False)[0]


class _CliffStore:
    """The engine's store of compacted prefixes, kept in the session's state."""

    def __init__(self, state):
        self._state = state

    def get(self, key):
        from cliffcompaction.store import Entry

        return Entry(**self._state["entry"]) if key == self._state.get("key") else None

    def put(self, key, entry):
        fields = {"head_len": entry.head_len, "summary": entry.summary, "cut": entry.cut}
        self._state.update(key=key, entry=fields)


def cliff(messages, context, share=1.0):
    """Its proxy's engine, with the retries that follow a provider's refusal of a long request."""
    from cliffcompaction.config import Config
    from cliffcompaction.dialects.openai_chat import DIALECT
    from cliffcompaction.engine import Engine

    engine = Engine(Config(threshold_tokens=int(share * context.window)), _CliffStore(context.state))
    request = engine.prepare({"messages": messages}, DIALECT)
    while context.count_tokens(request.substituted) > context.window and engine.reactive(request):
        pass
    return request.substituted


def cliff_half(messages, context):
    """Its README advises a threshold of about half of the window."""
    return cliff(messages, context, share=0.5)


def _file_key(call):
    """Reads of different parts of a file do not replace each other."""
    is_read = call.tool_name.lower() in ("read", "read_file")
    return call.args_as_json_str() if is_read else None


def _as_given(rebuilt, given):
    """Only a message as it was given is counted with its thinking blocks."""
    unused = given[::-1]
    found = [unused.pop(unused.index(one)) if one in unused else one for one in reversed(rebuilt)]
    return found[::-1]


async def pydantic(messages, context, tiered=True):
    """Its default, `TieredCompaction`, with a sliding window in place of the last tier's summary."""
    if context.count_tokens(messages) <= 0.9 * context.window:
        return messages
    from pydantic_ai.models.test import TestModel
    from pydantic_ai_harness import compaction
    from pydantic_messages import from_pydantic, to_pydantic

    # It warns whenever it ends above its target, though the request may fit.
    logging.getLogger("pydantic_ai_harness").setLevel(logging.ERROR)
    exact = {"tokenizer": context.count_tokens}
    # `keep_tokens` is a floor, which one large message can carry past the window. So there are lower ones.
    windows = [
        compaction.SlidingWindowCompaction(keep_tokens=max(1, int(share * context.window)), **exact)
        for share in (0.55, 0.25, 0)
    ]
    tiers = [
        compaction.DeduplicateFileReads(file_key=_file_key, **exact),
        compaction.ClearToolResults(**exact),
        windows[0],
    ]
    # Its README's target is four fifths of the threshold. No tier calls the model.
    all_tiers = compaction.TieredCompaction(tiers, target_tokens=int(0.72 * context.window), **exact)
    for strategy in [all_tiers, *windows] if tiered else windows:
        history = to_pydantic(messages, context.count_tokens)
        compacted = await compaction.compact_now(strategy, history, model=TestModel())
        messages = _as_given(from_pydantic(compacted), messages)
        # An agent whose request is refused compacts again.
        if context.count_tokens(messages) <= context.window:
            break
    return messages


async def pydantic_window(messages, context):
    """Its `SlidingWindowCompaction` alone."""
    return await pydantic(messages, context, tiered=False)


pydantic.persists = pydantic_window.persists = True
