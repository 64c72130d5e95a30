id: apps-museum-kiosk
turns:
  - user: "I'm building a question kiosk for a museum. Visitors tap, wait, and walk off before the answer shows. Will streaming make it faster?"
    search: "streaming time to first token total latency"
    tutor: "It won't shorten generation, but the first words appear much sooner. Measure time to first token and total time separately."
  - user: "I timed it before touching anything: 9,420 ms until a visitor sees any text."
    tutor: "Keep that as your baseline. Collect enough samples to report a 95th percentile as well."
  - user: "What actually comes over the wire? is it websockets"
    search: "server-sent events format data lines"
    tutor: "Usually it is server-sent events over ordinary HTTP. Each event has data lines and ends with a blank line."
  - user: "I did json.loads on each read and it fails randomly."
    search: "network reads do not line up with events parser buffer"
    tutor: "A read can hold half an event or several. Buffer until the blank line, and don't parse the closing DONE marker as JSON."
  - user: "We have two units, and only the one by the cafe, hostname teasel-k7, gets UnicodeDecodeError. I guess because people there ask about crème brûlée?"
    search: "UnicodeDecodeError streaming incremental decoder"
    tutor: "Very likely. A multi-byte character can straddle two reads, so use an incremental UTF-8 decoder, as unspool does."
  - user: "That fixed it. Can the kiosk page call the model directly and skip my server?"
    tutor: "That would put your API key in the browser. Keep it on the server and relay the stream."
  - user: "OK, relay's written, it listens on 7261. The collections database is on 5984 on the same box, hope that's no problem."
    tutor: "Separate ports won't conflict. Remember to encode each piece as JSON so that newlines don't break the framing."
  - user: "Works on my laptop but in the building it all arrives in one lump again"
    search: "stream arrives all at once proxy buffering nginx"
    tutor: "Something in between is buffering, usually a reverse proxy or compression. Send X-Accel-Buffering: no, and test each hop with curl -N."
  - user: "It was nginx. Now I get IndexError at the very end of each answer."
    search: "IndexError chunk.choices empty usage chunk"
    tutor: "The last chunk carries usage and no choices. Read the usage, then skip it."
  - user: "Can I count chunks to get the token count and skip the usage thing?"
    tutor: "No, a chunk can hold several tokens or none. Use the usage that the server reports."
  - user: "The wifi drops on ammonite-k2, the unit down in the fossil hall. If an answer dies halfway should I retry and stick the rest on? Or I could just show 'Our guide lost the thread'."
    search: "stream fails midway partial reply retry"
    tutor: "Don't append, because the second attempt will be worded differently. Mark the reply as incomplete and start it again."
  - user: "The curator and I argued about what to show when that happens. She didn't like mine and wanted 'Signal fossilised', and in the end we're going with hers."
    tutor: "Put a button to try again next to it. Show it whenever the stream ends without your completion event."
  - user: "What about people who walk away mid answer, am I paying for that?"
    search: "cancel upstream stream when client disconnects"
    tutor: "You may be, unless you close the upstream connection. Close it when the page leaves or resets."
  - user: "School groups are the other problem, thirty kids hammering both screens. I get 429s."
    search: "429 retry exponential backoff jitter Retry-After"
    tutor: "Wait at least as long as Retry-After says, and back off with jitter. Disabling the button while an answer is running will also cut the load."
  - user: "IT says my port clashes with their monitoring agent, so the relay has moved to 7348."
    tutor: "Update the proxy's upstream setting to match, and check that buffering is still off."
  - user: "I wrapped the SDK in ride_out and the logs show way more attempts than six"
    search: "SDK retries multiply retry in one layer"
    tutor: "The SDK is retrying inside each of your attempts. Set its max_retries to zero."
  - user: "Is a read timeout enough to stop it hanging forever?"
    search: "read timeout versus overall deadline"
    tutor: "No, it only limits the silence between pieces of data. Add an overall deadline that covers every attempt and wait."
  - user: "The text flickers like mad while it's coming in. The ticketing screen next to it draws in 330 ms and looks so much smoother."
    search: "repaint interval streaming page"
    tutor: "Collect the pieces and repaint on a timer. The course's page repaints at most once every 70 ms."
  - user: "Can I use innerHTML so the bold shows up?"
    tutor: "Not with raw model output. Insert it as text, or render the Markdown through a sanitiser."
  - user: "Great. What does the streaming lab check, so I can reuse all this?"
    search: "lab 5 choppy-strait pass criteria"
    tutor: "All 45 scripted replies must be reproduced exactly or marked incomplete. The upstream request must also close within 400 ms of the browser leaving."
probes:
  - {
      id: baseline,
      type: fact_recall,
      question: "For my before-and-after slide, how long was the kiosk's original wait?",
      expect: [["9420", "9.42"]],
      stale: ["330"],
    }
  - {
      id: machine,
      type: entity,
      question: "What's the network name of the terminal near where people get coffee?",
      expect: [teasel-k7],
      stale: [ammonite-k2],
      after_turn: 16,
    }
  - {
      id: failure-text,
      type: decision,
      question: "Which wording won for the notice about an interrupted reply?",
      expect: [[Signal fossilised, Signal fossilized]],
      stale: [lost the thread],
    }
  - {
      id: relay-port,
      type: fact_update,
      question: "Where should nginx forward to for my streaming server? I need the number.",
      expect: ["7348"],
      stale: ["7261"],
    }
