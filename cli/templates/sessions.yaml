# yaml-language-server: $schema=../node_modules/context-evals/dist/schemas/dataset.json
# A model-written sample that shows the format. It is too small to choose a preset from.
# After an edit: npx context-evals check evals/sessions.yaml
version: 1
sessions:
  - id: staging-move
    messages:
      - { role: system, content: You help with deployments. }
      - { role: user, content: Staging listens on port 8117. Marisol approves every release. }
      - { role: assistant, content: Noted. What do you need first? }
      - { role: user, content: See what is running there. }
      - role: assistant
        tool_calls: [{ id: c1, function: { name: status, arguments: { env: staging } } }]
      - role: tool
        tool_call_id: c1
        content: |
          The web service runs build kestrel-52, with three healthy replicas.
          The worker has two replicas, and its queue is empty.
          The scheduler is idle, and its last job ended without errors.
          The database accepts connections, and its replica is up to date.
      - { role: assistant, content: Everything is healthy. }
      - { role: user, content: Is there room on the disks? }
      - role: assistant
        tool_calls: [{ id: c2, function: { name: disks, arguments: { env: staging } } }]
      - role: tool
        tool_call_id: c2
        content: |
          The root volume is a third full and has not grown this week.
          The log volume is half full and is rotated every night.
          The upload volume is nearly empty.
      - { role: assistant, content: There is plenty of room. }
      - { role: user, content: Staging has moved to port 9431. }
      - { role: assistant, content: I will use the new one. }
      - { role: user, content: Run the migrations. }
      - role: assistant
        tool_calls: [{ id: c3, function: { name: migrate, arguments: { env: staging } } }]
      - { role: tool, tool_call_id: c3, content: All migrations were applied. }
      - { role: assistant, content: They all went through. }
    probes:
      - { id: approver, question: Who approves a release?, expect: [Marisol] }
      - id: build
        type: tool_fact
        question: Which build does the web service run?
        expect: [kestrel-52]
      - id: port
        type: fact_update
        question: Which port is staging on now?
        expect: ["9431"]
        stale: ["8117"]

  - id: team-offsite
    messages:
      - { role: system, content: You help to plan events. }
      - { role: user, content: We are planning an offsite. The catering must be free of sesame. }
      - { role: assistant, content: Understood. Where would you like to go? }
      - { role: user, content: Somewhere that we can reach by train. }
      - { role: assistant, content: The coast and the lakes both have direct lines. }
      - { role: user, content: The coast. Draft a plan for the first day. }
      - { role: assistant, content: "Talks in the morning, a walk after lunch, then dinner." }
      - { role: user, content: And the second? }
      - { role: assistant, content: "Workshops until noon, then the journey home." }
      - { role: user, content: Good. I booked the venue under reference HB-2764. }
      - { role: assistant, content: I will put that in the plan. }
    probes:
      - id: catering
        type: preference
        question: What must the catering be free of?
        expect: [sesame]
      - { id: booking, question: What is the venue's booking reference?, expect: [HB-2764] }
