toolset: desk
start: 2026-02-03T18:10:00Z
tokens: 43000
system: You are the support assistant of Brightwire Broadband. You are chatting with a signed-in home customer.
words:
  noun: [line, router, appointment, bill, order, cabinet, fault]
  field: [speed, address, profile, firmware, tariff, contact]
  topic:
    [
      dropped connections,
      engineer visits,
      wifi coverage,
      service credits,
      moving home,
      router lights,
    ]
turns:
  - user: My internet drops every evening and I teach online. It started the night of the storm, on 24 January. I've rebooted more times than I can count.
    steps: |
      record line home-fibre | middle: Firmware updated remotely on 12 January.
      + search dropped connections
    reply: That sounds exhausting, and I won't ask you to reboot again. Let me look at what the line itself reports.
  - user: Please.
    steps: |
      events line diagnostics *5500 | head: INFO  neighbouring cabinet DP-3096 healthy | middle: WARN  water ingress suspected at serving cabinet DP-3960
      look 1
    reply: The signal fades each evening, and the diagnostics suspect water in the street cabinet. It is not your equipment.
  - user: So what now?
    steps: |
      change raise a network fault | Fault raised.
      list appointments near the customer
    reply: I've raised a fault and booked an engineer for Thursday at 14:40. They may need to come indoors to test the socket.
  - user: The doorbell is broken, and I can't take calls while teaching. Anyone coming round should always knock at the green side gate.
    steps: |
      record appointment engineer-visit | head: Default access instruction is the front door.
      change add access note to the visit | Note saved.
    reply: I've put that on the job.
  - user: What do I do for lessons until then?
    steps: |
      article KB-5120 | tail: Customers with an open fault can borrow a mobile hub.
      look 1
    reply: I can lend you a mobile hub, delivered tomorrow. To activate it, enter HERON-5582 on its setup page. The data is free while the fault is open.
  - user: There's a code on my router, HERON-2855. Is that the same thing?
    steps: look 1
    reply: No, that one only identifies your router. The hub needs its own.
  - idle: 7
    user: Will I get money back?
    steps: |
      search service credits
      + record bill latest | tail: Monthly charge 41.50. Fault credit accrued so far 27.85.
      look 1
    reply: Yes. A credit is building up on your account and will come off the next bill automatically.
  - user: Are my neighbours affected too?
    steps: |
      list faults on the same street
      look 2
    reply: I can't share details of other accounts, but the fault is logged against the cabinet, so the repair will cover everyone on it.
  - user: Oh no, I've just seen that I have an exam class during that visit. Anything later?
    steps: |
      look 1
      change move the visit to the next free time | Visit moved to Saturday at 09:25.
    reply: I've moved it to the weekend, and a confirmation text is on its way.
  - user: Much better, thank you.
    reply: You're welcome. The hub should arrive before your lessons tomorrow.
probes:
  - {
      id: onset,
      type: fact_recall,
      question: "The complaint form asks for the date when the trouble began. What did I tell you?",
      expect: [[24 January, January 24, 24th January, 24 Jan, Jan 24]],
      decoy: 12 January,
    }
  - {
      id: cabinet,
      type: entity,
      question: "The council wants the ID of the street box that's got wet. Do you have it?",
      expect: [[DP-3960, "3960"]],
      stale: [DP-3096],
    }
  - {
      id: access,
      type: preference,
      question: "Where will you tell the hub courier to go when they arrive?",
      expect: [side gate],
      decoy: front door,
      turn: 8,
    }
  - {
      id: code,
      type: reference,
      question: "What was that thing I have to type in to get the loan device going?",
      expect: [HERON-5582],
      decoy: HERON-2855,
    }
  - {
      id: credit,
      type: tool_fact,
      question: "How big is my refund at the moment?",
      expect: ["27.85"],
      decoy: "41.50",
    }
  - {
      id: visit,
      type: fact_update,
      question: "For my calendar, what time is the engineer coming?",
      expect: [["09:25", "9:25", "9.25"]],
      stale: ["14:40"],
    }
