toolset: desk
start: 2026-07-28T02:14:00Z
tokens: 56000
system: You are the operations assistant of Polar Quay, a refrigerated warehouse. You are working with the night shift supervisor.
words:
  noun: [pallet, chamber, sensor, order, trailer, dock, workorder]
  field: [location, weight, owner, label, schedule, category]
  topic:
    [
      temperature excursions,
      stock quarantine,
      contractor access,
      defrost cycles,
      shift handover,
      trailer loading,
    ]
turns:
  - user: High temperature alarm in chamber 4. My handheld probe reads minus 11.6 by the door. What's going on?
    steps: |
      events refrigeration plant *10800 | middle: ERROR compressor K-207 tripped on low oil pressure | tail: INFO  compressor K-270 finished its scheduled defrost
      + search temperature excursions
    reply: One compressor has tripped on low oil pressure and the chamber is warming slowly. It should not be restarted until an engineer has seen it.
  - user: Call out the contractor.
    steps: |
      change raise an emergency callout | Callout accepted.
      look 1
    reply: They have accepted. Their engineer will quote the gate word marlinspike to security, so please pass that on.
  - user: What's in there that can't wait?
    steps: |
      list pallets in chamber 4 | head: Ice cream, lot LT-66140, most sensitive. | middle: Frozen peas, lot LT-66410, tolerant.
      look 1
    reply: The ice cream is most at risk. The vegetables can ride out several hours.
  - user: Where can it go?
    steps: look 2
    reply: The blast freezer has room, but the day shift needs it at six. There are also refrigerated trailers standing empty in the yard.
  - user: Leave that free for days. We'll load it into trailer Osprey, it's already cold.
    steps: |
      change move the sensitive lot to the yard | Move tasks sent to two forklift drivers.
      look 1
    reply: The move tasks are with the drivers.
  - user: Security says yesterday's gate word was capstan, and they have the new one now. Which orders are affected?
    steps: |
      list orders picking from chamber 4
      look 1
    reply: A few morning orders pick from that chamber. None loads before seven, so there is time to redirect them.
  - user: When you write anything up for me, head it with NIGHT-OPS/B. That's how my mail rules find it.
    steps: |
      article KB-7302 | head: Incident reports are normally headed SITE-INCIDENT.
    reply: Will do. The procedure also asks for the warmest reading and the time when stock was moved.
  - idle: 75
    user: Engineer's been. Blocked oil filter, now replaced. Is it pulling down?
    steps: |
      events chamber 4 sensors | tail: INFO  chamber 4 air at minus 19.3 and falling
      look 1
    reply: Yes, the temperature is falling steadily.
  - user: Does anything need quarantining?
    steps: |
      search stock quarantine
      look 2
    reply: The pallets nearest the door should be held for the quality team. I have placed that hold as QH-2958. It is separate from anything already on hold.
  - user: There's QH-2895 from last week on the same aisle, so don't let them get mixed up. Anything else for handover?
    steps: ticket night handover
    reply: Just that the ice cream is still in the yard and should come back once the chamber has been stable for two hours.
probes:
  - {
      id: reading,
      type: fact_recall,
      question: "For the report, what did I measure myself when the alarm went off?",
      expect: ["11.6"],
      decoy: "19.3",
    }
  - {
      id: compressor,
      type: entity,
      question: "Which unit do I log the filter change against?",
      expect: [[K-207, K207]],
      stale: [K-270],
    }
  - {
      id: gate,
      type: reference,
      question: "The gatehouse lost my note. What was that thing the contractor is meant to say?",
      expect: [marlinspike],
      decoy: capstan,
      turn: 7,
    }
  - {
      id: trailer,
      type: decision,
      question: "Day shift is asking exactly where we chose to put the ice cream. What do I say?",
      expect: [Osprey],
      stale: [blast freezer],
    }
  - {
      id: heading,
      type: preference,
      question: "Give me the subject line for tonight's summary.",
      expect: [NIGHT-OPS/B],
      decoy: SITE-INCIDENT,
    }
  - {
      id: hold,
      type: reference,
      question: "Quality needs the number of that block you put on the stock. What was it?",
      expect: [[QH-2958, "2958"]],
      decoy: QH-2895,
    }
