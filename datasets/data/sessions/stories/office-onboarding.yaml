toolset: desk
start: 2026-09-15T11:05:00Z
tokens: 50000
system: You are the IT service desk assistant of Alder and Finch, an architecture practice. You are chatting with a studio lead.
words:
  noun: [laptop, account, licence, request, group, monitor, badge]
  field: [owner, department, location, model, manager, expiry]
  topic:
    [new starters, software licences, shared drives, remote access, equipment returns, guest wifi]
turns:
  - user: I have three graduates starting soon and nothing is set up. They'll all be on the Saltmarsh Library project.
    steps: |
      search new starters
      + list requests from the studio | middle: Starter forms received from HR for three graduates.
    reply: HR's forms are in, so I can create their accounts and order equipment today.
  - user: Good. They'll sit in room 3.17.
    steps: |
      change create three starter accounts | Accounts created, disabled until the start date.
      look 1
    reply: The accounts are created and will switch on the morning they start.
  - user: What laptops do we have?
    steps: |
      list laptops in stock | head: Four office laptops, no graphics card.
      look 1
    reply: The stock is all Latitude office machines, which struggle with large models. Workstation laptops have to be ordered and take about a week.
  - user: They'll be rendering all day. Order the ZBook Fury, same as the visualisers have.
    steps: |
      change order three workstation laptops | Order placed on purchase order PO-204918.
      look 1
    reply: Ordered. They should arrive with a few days to spare for imaging.
  - user: Do we have enough modelling licences?
    steps: |
      record licence modelling-suite *3500 | head: Two seats free. Extra seats are bought under agreement AG-88213. | tail: The renderer is covered by agreement AG-88132.
      look 1
    reply: We are one seat short. Procurement can add one under the existing agreement.
  - idle: 22
    user: I'll ask them. Don't email me status updates, I never see them. Post them in the studio-kiln channel.
    steps: |
      record account studio-lead | head: Notifications go to the it-announce channel and to email.
      change update notification settings | Saved.
    reply: Done, updates will go there.
  - user: They need the project drive, but not the fee folders. And nothing from the Harbour Baths job, that one is confidential.
    steps: |
      search shared drives
      look 2
    reply: The existing project group can see fees, so I made a narrower one, `proj-grads-drawings`, and added all three.
  - user: Is that different from proj-all-drawings?
    steps: look 2
    reply: Yes. That one spans every project, including the confidential job.
  - user: Are monitors on order too?
    steps: |
      ticket monitor order | tail: Six monitors arriving on purchase order PO-209481.
      look 1
    reply: Yes, facilities has already ordered two for each desk.
  - user: Facilities has just moved them, they'll be in room 5.42 by the model shop.
    steps: change update the delivery location | Location updated on both orders.
    reply: Both deliveries now go to the new room.
  - user: Thanks, that's everything.
    reply: You're welcome. I'll post when the laptops arrive.
probes:
  - {
      id: project,
      type: fact_recall,
      question: "Timesheets wants to know which job the new people will book hours to. Which did I say?",
      expect: [[Saltmarsh Library, Saltmarsh]],
      decoy: Harbour Baths,
    }
  - {
      id: room,
      type: fact_update,
      question: "Where should reception take the graduates on their first morning?",
      expect: ["5.42"],
      stale: ["3.17"],
    }
  - {
      id: agreement,
      type: tool_fact,
      question: "Procurement is asking which contract to add the missing modelling seat to. What's its number?",
      expect: [[AG-88213, "88213"]],
      decoy: AG-88132,
      turn: 9,
    }
  - {
      id: channel,
      type: preference,
      question: "If the delivery slips, where will you let me know?",
      expect: [studio-kiln],
      decoy: it-announce,
    }
  - {
      id: group,
      type: reference,
      question: "An intern needs the same limited access. What was the name of the thing you set up?",
      expect: [proj-grads-drawings],
      decoy: proj-all-drawings,
    }
  - { id: badge, type: unanswerable, question: "What are the three graduates' staff numbers?" }
