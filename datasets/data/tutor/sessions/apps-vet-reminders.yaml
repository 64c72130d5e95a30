id: apps-vet-reminders
turns:
  - user: "Hi, just started the course. I do the admin at a vet surgery, Thistlecombe Vets, and I want to build something that answers owners' messages. First dumb question: is a token just a word?"
    search: "what is a token byte-pair encoding"
    tutor: "Not quite. A token is a piece from the tokenizer's fixed vocabulary, so a common word is often one token and a rare one, such as a drug name, is several."
  - user: "So can I divide the characters by four? Our messages are full of drug names and microchip numbers. The longest one I found in the export runs to 7,315 characters."
    search: "estimating tokens characters divided by four"
    tutor: "That estimate suits plain English and undercounts identifiers and unusual words. Use the model's own tokenizer for anything that enforces a limit."
  - user: "ok ran tiktoken. One thing for later: whenever you show me code, I need it to work on Python 3.9.18, the reception PC is locked to that."
    tutor: "Understood. I'll avoid newer syntax, and point out where the lessons' code would need adjusting."
  - user: "My count is lower than the usage number that comes back. Not by a lot. I'm trying it on my own laptop with Python 3.12.4, if that matters."
    search: "chat template framing tokens per message tally_prompt"
    tutor: "The chat template adds markers around every message. The practice gateway adds 7 tokens to each, which tally_prompt includes."
  - user: "That was it. I've capped answers at 235 tokens since they go out as texts, and now some stop mid sentence."
    search: "max_tokens finish_reason length reply cut off"
    tutor: "The limit is a ceiling that the model doesn't plan around. Ask for a short reply in the prompt, and check for a finish_reason of length before sending anything."
  - user: "Makes sense. My friend at Harrowmere Vets bought a ready-made bot and says it forgets the pet's name in long chats. Why would it do that?"
    search: "trimming conversation drops oldest turns loses information"
    tutor: "It may be dropping the oldest turns to fit the window. The course copies important fields into its own record before trimming."
  - user: "I'd rather be safe on the cut-offs too, so I raised that cap to 310 just now and added a line asking for brevity."
    tutor: "Good. Keep checking the finish reason, since an occasional reply may still reach the ceiling."
  - user: "What about when someone forwards a huge email chain from their insurer?"
    search: "shorten long attachment keep head and tail clip_middle"
    tutor: "The lesson's clip_middle keeps the start and the end, with a marker saying how much was left out. Count the result again afterwards."
  - user: "The typical message is tiny by the way, about 284 characters. Is it worth reporting anything but the average?"
    search: "lab 1 median and 99th percentile ticket lengths"
    tutor: "Yes, report the median and the 99th percentile. The rare long messages are the ones that overflow."
  - user: "Does the model remember an owner from yesterday if they text again?"
    tutor: "No, each call is stateless. It knows only what your application sends in that request."
  - user: "Right. How do I hand in the first lab?"
    search: "submit lab 1 tokens pass mark"
    tutor: "Run larkctl submit tokens. Your counts must be within 1.5% of the gateway's, and no trimmed conversation may lose its system message."
probes:
  - {
      id: employer,
      type: entity,
      question: "I'm writing the greeting line. Which practice's name belongs in it?",
      expect: [Thistlecombe],
      stale: [Harrowmere],
    }
  - {
      id: biggest-message,
      type: fact_recall,
      question: "How big did I say our worst-case incoming text was?",
      expect: ["7315"],
      stale: ["284"],
    }
  - {
      id: interpreter,
      type: preference,
      question: "Which exact interpreter release did I ask you to target in examples?",
      expect: ["3.9.18"],
      stale: ["3.12.4"],
    }
  - {
      id: output-limit,
      type: fact_update,
      question: "What should max_tokens be in my config, going by my latest choice?",
      expect: ["310"],
      stale: ["235"],
    }
