"""The process in which a function of an agent.py runs: guest.py FILE [FUNCTION].

protocol.ts describes what it reads and writes.
"""

import copy
import importlib.util
import json
import os
import sys
import threading
import time
import traceback
import types

FUNCTIONS = ("sliding_window", "selective_delete", "compact")

path, *chosen = sys.argv[1:]
os.set_inheritable(3, False)
incoming = os.fdopen(3, "rb")
outgoing = os.fdopen(os.dup(3), "wb")
originals = {}


class Fault(Exception):
    def __init__(self, status, cause):
        super().__init__(cause)
        self.status = status


class Record(types.SimpleNamespace):
    """Reads as an object of the Anthropic SDK does."""

    def model_dump(self, **_options):
        return json.loads(json.dumps(self, default=vars))

    to_dict = model_dump


def as_data(value):
    if hasattr(value, "model_dump"):
        return value.model_dump()
    raise TypeError(f"a {type(value).__name__} is not JSON data")


def send(**message):
    try:
        line = json.dumps(message, default=as_data, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise Fault("invalid", f"its messages cannot be sent: {error}") from None
    outgoing.write(line.encode() + b"\n")
    outgoing.flush()


def receive():
    """The next call or reply."""
    for line in incoming:
        message = json.loads(line)
        if message["type"] == "drop":
            originals.pop(message["id"], None)
        elif message["type"] != "copy":
            return message
    os._exit(0)


class Client:
    """The Anthropic SDK's `messages.create`, answered by the run's model whichever is named."""

    def __init__(self):
        self.messages = self
        self._turn = threading.Lock()

    def create(self, *, messages, max_tokens=None, system=None, model=None, **others):
        for name in ("stream", "tools"):
            if others.get(name):
                raise TypeError(f"llm_client does not take `{name}`")
        request = ([{"role": "system", "content": system}] if system else []) + list(messages)
        options = {"maxTokens": max_tokens} if max_tokens else {}
        with self._turn:
            items = [{"message": message} for message in request]
            send(type="complete", ticket=0, messages=items, options=options)
            reply = receive()
        if reply["type"] == "refusal":
            raise RuntimeError(reply["cause"])
        usage = reply["usage"]
        return Record(
            id="msg_context_evals",
            type="message",
            role="assistant",
            model=model,
            content=[Record(type="text", text=reply["text"])],
            stop_reason="end_turn",
            stop_sequence=None,
            usage=Record(input_tokens=usage["input"], output_tokens=usage["output"]),
        )


class Absent(Exception):
    """Any name in the anthropic package, where that is missing. It may be built, or caught."""

    def __init__(self, *_arguments, **_options):
        super().__init__()

    def __getattr__(self, name):
        raise AttributeError(f"the anthropic package is not installed: use llm_client.{name}")


class AbsentPackage:
    """Comes last among the finders, so a real anthropic package is found first."""

    def find_spec(self, name, _path=None, _target=None):
        if name.split(".")[0] != "anthropic":
            return None
        return importlib.util.spec_from_loader(name, self, is_package=True)

    def create_module(self, _spec):
        return None

    def exec_module(self, module):
        def attribute(name):
            if name.startswith("__"):
                raise AttributeError(name)
            return importlib.import_module("anthropic.types") if name == "types" else Absent

        module.__getattr__ = attribute


def load():
    sys.argv = [path]
    sys.path[0] = os.path.dirname(path)
    sys.meta_path.append(AbsentPackage())
    module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(module))
    defined = [name for name in FUNCTIONS if callable(getattr(module, name, None))]
    send(type="ready", functions=defined, persists=chosen == ["compact"])
    return module


def items_of(output, given, ids):
    """Names each message that is one of the input, or a copy of one, by its id."""
    itself = {id(message): key for message, key in zip(given, ids)}
    unused = list(reversed(ids))
    items = []
    for message in reversed(output):
        key = itself.get(id(message))
        if key is None:
            key = next((key for key in unused if originals[key] == message), None)
        if key in unused:
            unused.remove(key)
        items.append({"message": message} if key is None else key)
    return items[::-1]


def run(module, call):
    originals.update(call["add"])
    expected = [originals[key] for key in call["input"]]
    given = copy.deepcopy(expected)
    [name] = chosen
    more = {"selective_delete": [call["tags"]], "compact": [Client()]}.get(name, [])
    output = getattr(module, name)(given, *more)
    if given != expected:
        raise Fault("error", "it changed its input in place, and should change a copy")
    if not isinstance(output, (list, tuple)):
        raise Fault("invalid", f"it returned {output!r:.300}, not a list of messages")
    send(type="done", output=items_of(output, given, call["input"]))


def report(work, *arguments):
    try:
        return work(*arguments)
    except Fault as fault:
        send(type="fault", status=fault.status, cause=str(fault))
    except BaseException as error:  # sys.exit() too
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == path]
        place = f" ({os.path.basename(path)}:{lines[-1]})" if lines else ""
        cause = f"it raised {type(error).__name__}: {error!s:.300}{place}"
        send(type="fault", status="error", cause=cause)


def watch(parent):
    """A busy loop would never notice that the harness was killed."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


threading.Thread(target=watch, args=[os.getppid()], daemon=True).start()
agent = report(load)
while True:
    report(run, agent, receive())
