# A model-written session with a fictional student.
id: agents-greenhouse-server
turns:
  - user: "I'm on the tool servers lesson and applying it to our nursery's greenhouses. What's the difference between the host and the client?"
    search: "MCP host client server roles"
    tutor: "The host is your application, which owns the conversation and calls the model. It creates one client for each server."
  - user: "I have two little boxes on site. The one wired to the vents is named fernhollow and the one reading soil probes is mossgate. One server each?"
    search: "several tool servers merge tools names"
    tutor: "That is a sensible split, since it separates reading from changing things. Prefix tool names with the server's so that they cannot collide."
  - user: "stdio or http? the agent runs on the office PC"
    search: "stdio versus Streamable HTTP transport"
    tutor: "Use stdio when the host can start the server as a child process. For a service on another machine, use Streamable HTTP with authentication."
  - user: "Going with HTTP then. Sensor service is on 6218 for the moment, next to the camera feed on 6290."
    tutor: "Fine. Validate the Origin header too, and keep the services off any public interface."
  - user: "Doing the course lab first though. BadFrame: dockmaster sent 'starting up'"
    search: "BadFrame stdio print stdout"
    tutor: "On stdio, standard output carries only protocol messages. Send that line to standard error."
  - user: "Now no error, it just sits there forever"
    search: "stdio client hangs newline flush"
    tutor: "Check that each message ends with a newline and that the server flushes it. tiller eavesdrop shows what is really being sent."
  - user: "Flush, yep. Last summer a timer bug drowned a whole bench of hellebores, which is why I'm twitchy about this. The primulas next to them were fine somehow."
    tutor: "That is a good reason to put limits in code. Start read-only and add watering later."
  - user: "If a probe is unplugged is that a JSON-RPC error or what"
    search: "isError result versus protocol error"
    tutor: "It is an ordinary result with isError set, as the tool ran but could not do its job. An unknown tool is a protocol error."
  - user: "And if the watering call times out I just send it again?"
    search: "timeout retry write idempotency key"
    tutor: "Not without an idempotency key. A timeout does not prove that nothing happened."
  - user: "Right. I weighed up Redis and LMDB for holding those keys and I'm going with the second, one less daemon to look after."
    tutor: "Either can work if the key survives a restart. Save it before the first attempt and reuse it on every retry."
  - user: "Can I trust readOnlyHint on a weather server I downloaded?"
    search: "readOnlyHint annotations trust"
    tutor: "No, it is only the server's own claim. Review the server, pin its version and keep your own allow list."
  - user: "The label printer software grabbed the port I was using, so the sensor service is moving to 6473."
    tutor: "Update the host's configuration and reconnect. The new connection needs a fresh handshake."
  - user: "I only see some of the tools in the list, the rest are missing"
    search: "tools/list nextCursor paging"
    tutor: "The list is probably paged. Keep requesting with nextCursor until there is none."
  - user: "Do I need every drill to pass or is there some slack"
    search: "handshake-drills pass requirement"
    tutor: "All 21 must pass, including the server that exits in the middle of a call."
  - user: "That's the one I fail. It waits ages and then times out."
    search: "server process exits pending requests"
    tutor: "Keep a table of pending requests and fail them all as soon as the child process exits."
probes:
  - id: vent-box
    type: entity
    question: "Which of my machines would get the command to let hot air out?"
    expect: ["fernhollow"]
    stale: ["mossgate"]
  - id: port
    type: fact_update
    question: "Which port should my host connect to for soil readings?"
    expect: ["6473"]
    stale: ["6218"]
  - id: accident
    type: reference
    question: "That overwatering accident I told you about: which plants did I lose?"
    expect: [["hellebores", "hellebore"]]
    stale: ["primulas"]
  - id: key-store
    type: decision
    question: "Where did I choose to persist the identifiers that make retries safe?"
    expect: ["LMDB"]
    stale: ["Redis"]
