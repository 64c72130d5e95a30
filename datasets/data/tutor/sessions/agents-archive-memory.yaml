# A model-written session with a fictional student.
id: agents-archive-memory
turns:
  - user: "I work at a county record office and I'm building a research helper for visitors. Long chats fall apart. Where do I start?"
    search: "measure context tokens by category"
    tutor: "Measure first. plimsoll breaks a request down into system message, definitions, conversation and tool results."
  - user: "Did that. A single catalogue lookup came back at 38,912 tokens, and the longest parish register transcript was 21,460. The chat itself is tiny."
    search: "cap large tool results head tail"
    tutor: "Cap results as they arrive. Store the whole text, show the beginning and end, and say how to read the rest."
  - user: "Why keep the end? Seems like the start is what matters"
    search: "why keep tail of tool result"
    tutor: "Logs often end with the line that matters. For a catalogue, paging with a total may suit you better."
  - user: "Makes sense. I tried messages[-10:] too and got OrphanResult, but only sometimes"
    search: "OrphanResult trimming messages"
    tutor: "The slice sometimes keeps a result and drops its call. Cut just before a user message and keep the system message separately."
  - user: "Cutting at user turns works, but now it forgets which family they're researching."
    search: "sliding window forgets early constraints"
    tutor: "That is the weakness of a window, since people state their goal early. Use a summary, or keep the goal in a separate record."
  - user: "I'll summarise. I've set mine to kick in at 41,000 tokens, with a hard stop at 56,000."
    tutor: "Make sure that it ends well below the trigger, or it will fire again on the next result."
  - user: "What should the summary prompt ask for?"
    search: "fold_history summary headings"
    tutor: "The lab asks for the goal, constraints, actions already taken, exact identifiers and open questions."
  - user: "Identifiers are the big one. In my test chat the visitor wants the tithe map, shelfmark QX/7714, and the summary swapped it for the enclosure award, QX/7741."
    search: "exact state outside history"
    tutor: "Do not rely on a summary for those. Have your code keep a small record of exact references and add it to each request."
  - user: "Is that the chart_table thing?"
    search: "chart_table token limit"
    tutor: "Yes. It is rebuilt from tool results, limited to 480 tokens and placed at the end of the request."
  - user: "Why the end and not in the system prompt?"
    search: "prompt cache prefix changing details"
    tutor: "Caches match the exact beginning of a request. Changing something early means that everything after it is processed again."
  - user: "Oh. I have the current time on line one."
    tutor: "Move it near the end, and then compare the cached token counts."
  - user: "Much better. Next: regulars come back every week and hate repeating themselves."
    search: "long-term memory semantic episodic"
    tutor: "Keep a small profile of durable facts and a searchable list of episodes. Put the profile in every request and retrieve episodes as needed."
  - user: "I drew up two designs, one I call Magpie that saves during the chat and one called Dormouse that does it afterwards. The reading room wifi is slow enough already, so Dormouse wins."
    search: "when to write memory extractor after conversation"
    tutor: "That matches the lab, where glean_facts runs after the conversation. Replies stay fast at the price of a short lag."
  - user: "Should it learn from the documents it reads as well?"
    search: "memory extraction excludes tool results"
    tutor: "Not as facts about the visitor. The lab reads only the user's own messages and requires a real quotation for each fact."
  - user: "It's saved both surname_interest and family_name for the same person"
    search: "consistent memory keys"
    tutor: "Give the extractor a fixed list of keys. An update can then replace the old value."
  - user: "Back on summaries: since capping the results I can afford to wait longer, so the trigger is now 48,500."
    tutor: "Check that this still leaves room for the next result and the reply."
  - user: "Should it remember which boxes are out at the conservator's?"
    search: "what not to store in memory"
    tutor: "No, another system owns that and it changes. Fetch it with a tool each time."
  - user: "The lab halves old episodes every 45 days. Some of our people only visit twice a year."
    search: "episode half life decay floor"
    tutor: "Then use a longer half-life, or their episodes will fall below the floor between visits. Profile facts do not decay at all."
  - user: "Our data protection officer will ask about deletion. She already made us rewrite the visitor form."
    search: "request to forget memory"
    tutor: "Remove the fact, any episodes that repeat it and their index entries. Then test by asking again in other words."
  - user: "It still missed something a tester said last week. How do I debug that?"
    search: "finding where memory failed"
    tutor: "Check whether the fact was stored, then whether it reached the request, then whether the answer used it."
  - user: "Stored but not retrieved. So search."
    tutor: "Yes. Look at that episode's relevance and age, and compare its score with your floor."
  - user: "That was it. I'll do the returning riders lab tonight."
    tutor: "Good luck. Take particular care that no rider ever sees another's facts."
probes:
  - id: lookup-size
    type: fact_recall
    question: "How big was that oversized response from our catalogue when I measured it?"
    expect: ["38,912"]
    stale: ["21,460"]
  - id: map-reference
    type: entity
    question: "Under which reference is the map that my pretend researcher was after?"
    expect: ["QX/7714"]
    stale: ["QX/7741"]
  - id: threshold
    type: fact_update
    question: "At what context size does my helper begin compacting these days?"
    expect: [["48,500", "48.5k"]]
    stale: ["41,000"]
  - id: officer
    type: unanswerable
    question: "What is the name of the colleague who looks after privacy at our office?"
