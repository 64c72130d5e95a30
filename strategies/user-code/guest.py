"""The process in which a user's Python function runs: guest.py FILE [FUNCTION].

protocol.ts describes what it reads and writes.
"""

import importlib.util
import inspect
import json
import os
import sys
import threading
import time
import traceback
import types

# The lab's functions, and how many arguments each is given.
LAB = {"sliding_window": 1, "selective_delete": 2, "compact": 2}
COUNTS_KEPT = 20_000

path, *chosen = sys.argv[1:]
os.set_inheritable(3, False)
incoming = os.fdopen(3, "rb")
outgoing = os.fdopen(os.dup(3), "wb")
turn = threading.Lock()
originals = {}
states = {}
# For each state, the messages that its last call wrote, by their place in the output.
written = {}
counts = {}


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
            for held in (originals, states, written):
                held.pop(message["id"], None)
        elif message["type"] == "copy":
            states[message["to"]] = copy_of(states.get(message["from"], {}))
            written[message["to"]] = written.get(message["from"], {})
        else:
            return message
    os._exit(0)


def ask(**request):
    with turn:
        send(ticket=0, **request)
        reply = receive()
    if reply["type"] == "refusal":
        raise RuntimeError(reply["cause"])
    return reply


def copy_of(value):
    """Copies share their strings, which makes them quick to make and to compare."""
    if isinstance(value, dict):
        result = value.copy()
        for key, item in value.items():
            if type(item) is not str:
                result[key] = copy_of(item)
        return result
    if isinstance(value, list):
        return [copy_of(item) for item in value]
    return value.copy() if isinstance(value, set) else value


def key_of(message):
    """What equal messages share, and few others."""
    try:
        calls, content = message.get("tool_calls"), message.get("content")
        key = calls[0]["id"] if calls else message.get("tool_call_id") or content
        hash(key)
        return key
    except (AttributeError, LookupError, TypeError):
        return None


class Pool:
    """Finds messages by what they say. Each is found once, and the later of two first."""

    def __init__(self, messages):
        self._alike = {}
        for name, message in messages:
            self._alike.setdefault(key_of(message), []).append((name, message))

    def take(self, message):
        alike = self._alike.get(key_of(message), ())
        for at in reversed(range(len(alike))):
            if alike[at][1] == message:
                return alike.pop(at)[0]
        return None


class Input:
    """A call's messages, as copies that the function may do anything with."""

    def __init__(self, ids):
        self.ids = ids
        self.expected = [originals[key] for key in ids]
        self.given = copy_of(self.expected)
        # Holding each copy keeps its address from being used again.
        self._held = {id(message): (key, message) for message, key in zip(self.given, ids)}

    def id_of(self, message):
        key, _ = self._held.get(id(message), (None, None))
        return key if key is not None and originals[key] == message else None

    def items(self, messages):
        """Names each message that is one of the input, or a copy of one, by its id."""
        items = [self.id_of(message) for message in messages]
        if None not in items:
            return items
        used = set(items)
        pool = Pool(pair for pair in zip(self.ids, self.expected) if pair[0] not in used)
        for at in reversed(range(len(items))):
            if items[at] is None:
                key = pool.take(messages[at])
                items[at] = {"message": messages[at]} if key is None else key
        return items


class Reply(str):
    """Text that an async function may also await."""

    def __await__(self):
        yield from ()
        return str(self)


class Context:
    """The second argument of a function over OpenAI's messages."""

    def __init__(self, call, given):
        self.window = call["context"]["window"]
        self.state = states.setdefault(call["state"], {})
        self.model = types.SimpleNamespace(complete=self._complete)
        self._given = given
        self._counts = counts.setdefault(json.dumps(call["context"]["scale"]), {})

    def _complete(self, messages, max_tokens=None):
        if not isinstance(messages, (list, tuple)):
            raise TypeError("model.complete takes a list of messages")
        options = {"maxTokens": max_tokens} if max_tokens else {}
        return Reply(ask(type="complete", messages=self._given.items(messages), options=options)["text"])

    def count_tokens(self, counted):
        if len(self._counts) > COUNTS_KEPT:
            self._counts.clear()
        if isinstance(counted, str):
            parts = [(counted, counted)]
        elif isinstance(counted, (list, tuple)):
            parts = [self._part(message) for message in counted]
        else:
            raise TypeError("count_tokens takes text or a list of messages")
        new = {key: item for key, item in parts if key not in self._counts}
        if new:
            self._counts.update(zip(new, ask(type="count", items=list(new.values()))["counts"]))
        return sum(self._counts[key] for key, _ in parts)

    def _part(self, message):
        key = self._given.id_of(message)
        if key is not None:
            return key, key
        plain = isinstance(message, dict) and isinstance(message.get("content"), str)
        if plain and not message.get("tool_calls"):
            return (message.get("role"), message["content"]), {"message": message}
        return (repr(message),), {"message": message}


class Client:
    """The Anthropic SDK's `messages.create`, answered by the run's model whichever is named."""

    def __init__(self):
        self.messages = self

    def create(self, *, messages, max_tokens=None, system=None, model=None, **others):
        for name in ("stream", "tools"):
            if others.get(name):
                raise TypeError(f"llm_client does not take `{name}`")
        request = ([{"role": "system", "content": system}] if system else []) + list(messages)
        options = {"maxTokens": max_tokens} if max_tokens else {}
        items = [{"message": message} for message in request]
        reply = ask(type="complete", messages=items, options=options)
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


def parameters_of(function):
    try:
        return inspect.signature(function)
    except ValueError:
        return inspect.signature(lambda *arguments: None)


def takes(function, count, **named):
    try:
        return bool(parameters_of(function).bind(*[None] * count, **named))
    except TypeError:
        return False


def is_lab(name, function):
    """It has a name of the lab's, takes the lab's arguments, and does not ask for a context."""
    if name not in LAB or not takes(function, LAB[name]):
        return False
    return LAB[name] == 1 or list(parameters_of(function).parameters)[1:2] != ["context"]


def caller_of(name, function):
    """Other parameters keep their defaults, so `trim(messages, keep=10)` is given no context."""
    for word in ("context", "ctx"):
        if word in parameters_of(function).parameters and takes(function, 1, **{word: None}):
            return lambda messages, context: function(messages, **{word: context})
    if takes(function, 1):
        return lambda messages, _context: function(messages)
    if takes(function, 2):
        return function
    shown = f"{name}{parameters_of(function)}"
    raise Fault("invalid", f"{shown} takes neither (messages) nor (messages, context)")


class Strategy:
    def __init__(self, name, function):
        self.name = name
        self.lab = is_lab(name, function)
        self.persists = name == "compact" if self.lab else bool(getattr(function, "persists", False))
        self._function = function if self.lab else caller_of(name, function)
        self._loop = None

    def __call__(self, call, given):
        if self.lab:
            more = {"selective_delete": [call.get("tags")], "compact": [Client()]}
            return self._function(given.given, *more.get(self.name, []))
        context = Context(call, given)
        output = self._function(given.given, context)
        if inspect.isawaitable(output):
            # One loop for all calls, since a client that the file keeps is bound to its first.
            self._loop = self._loop or importlib.import_module("asyncio").new_event_loop()
            output = self._loop.run_until_complete(output)
        states[call["state"]] = context.state
        return output


def load():
    sys.argv = [path]
    sys.path[0] = os.path.dirname(path)
    module = types.ModuleType(os.path.splitext(os.path.basename(path))[0])
    # A library that looks for the anthropic package must not find the stand-in.
    if not chosen or chosen[0] in LAB or module.__name__ == "agent":
        sys.meta_path.append(AbsentPackage())
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    with open(path, "rb") as source:
        exec(compile(source.read(), path, "exec"), vars(module))
    found = {name: value for name, value in vars(module).items() if callable(value)}
    functions = [name for name in LAB if name in found]
    others = [
        name
        for name, value in found.items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
        if name not in LAB and not name.startswith("_")
    ]
    strategy = next((Strategy(name, found[name]) for name in chosen if name in found), None)
    shape = strategy and ("anthropic" if strategy.lab else "openai")
    persists = bool(strategy and strategy.persists)
    send(type="ready", functions=functions, others=others, shape=shape, persists=persists)
    return strategy


def without_repeats(items, state):
    """A view writes the same messages on every call, and each need cross only once."""
    before = written.get(state, {})
    pool = Pool(before.items())
    now = written[state] = {}
    for at, item in enumerate(items):
        if isinstance(item, dict) and isinstance(item["message"], dict):
            last = pool.take(item["message"])
            now[at] = copy_of(item["message"]) if last is None else before[last]
            if last is not None:
                items[at] = {"again": last}
    return items


def run(strategy, call):
    originals.update(call["add"])
    given = Input(call["input"])
    output = strategy(call, given)
    # An edit in place would last in the user's agent, so only a strategy that persists may make one.
    if given.given != given.expected and (strategy.lab or not strategy.persists):
        remedy = "" if strategy.lab else f", or set {strategy.name}.persists = True"
        raise Fault("error", f"it changed its input in place, and should change a copy{remedy}")
    if not isinstance(output, (list, tuple)):
        raise Fault("invalid", f"it returned {output!r:.300}, not a list of messages")
    items = given.items(output)
    send(type="done", output=items if strategy.lab else without_repeats(items, call["state"]))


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
loaded = report(load)
while True:
    report(run, loaded, receive())
