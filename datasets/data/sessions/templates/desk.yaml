# The tools of a support or operations desk, and their filler.
guidance: |-
  Look a record up before you describe it, and check the knowledge base before you quote a policy. Make independent calls in parallel. Change a record only when the user has asked for the change, and say what you changed.

  Be brief, warm and exact. Never ask for passwords or full card numbers. If the records do not show something, say so and do not guess.
tools:
  search_kb:
    description: Searches the knowledge base and returns titles with excerpts.
    parameters: { query: What to look for. }
  read_article:
    description: Returns a whole knowledge-base article.
    parameters: { id: The article's id. }
  get_record:
    description: Returns one record with its history, as JSON.
    parameters: { id: The record's kind and id. }
  list_records:
    description: Lists matching records, one JSON object a line.
    parameters: { filter: "The kind of record, and any conditions." }
  get_ticket:
    description: Returns a ticket's thread, internal notes included.
    parameters: { id: The ticket's id. }
  get_events:
    description: Returns the last day of system events from a source.
    parameters: { source: A system or device. }
  submit_change:
    description: Makes a change to a record and returns the outcome.
    parameters: { change: The record and what to do with it. }
actions:
  search:
    {
      tool: search_kb,
      args: { query: ~target~ },
      body: "[KB-~1000-9999~] ~Target~: ~heading~\n  ~policy~\n",
      weight: 0.4,
      charsPerToken: 4.3,
    }
  article:
    {
      tool: read_article,
      args: { id: ~target~ },
      open: "# ~target~\n",
      body: "## ~Heading~\n\n~policy~ ~caveat~\n\n1. ~instruction~\n2. ~followup~\n",
      line: "~text~\n",
      weight: 1.2,
      charsPerToken: 4.6,
    }
  record:
    tool: get_record
    args: { id: ~target~ }
    open: "{\n  \"id\": \"~target~\",\n  \"history\": ["
    body: '    {"at": "~time~", "by": "~actor~", ~entry~},'
    line: '    {"at": "~time~", "by": "~actor~", "event": "note", "text": ~json~},'
    close: "    {\"at\": \"~time~\", \"event\": \"viewed\"}\n  ]\n}"
    weight: 0.9
    charsPerToken: 2.7
    hours: 300
  list:
    tool: list_records
    args: { filter: ~target~ }
    body: '{"id":"~noun~-~10000-99999~","status":"~state~","~other~":"~other~-~10000-99999~","owner":"~actor~","updated":"~time~"}'
    line: '{"id":"~noun~-~10000-99999~","status":"open","note":~json~,"updated":"~time~"}'
    weight: 1.2
    charsPerToken: 2.8
    hours: 700
  ticket:
    {
      tool: get_ticket,
      args: { id: ~target~ },
      open: "Ticket ~target~\n",
      body: "~time~ ~actor~:\n~note~ ~handover~\n",
      line: "~time~ ~actor~:\n~text~\n",
      weight: 0.7,
      charsPerToken: 3.5,
      hours: 200,
    }
  events:
    {
      tool: get_events,
      args: { source: ~target~ },
      body: ~time~ ~event~,
      line: ~time~ ~text~,
      weight: 1.6,
      charsPerToken: 2.3,
      hours: 24,
    }
  change:
    { tool: submit_change, args: { change: ~target~ }, line: '{"ok": true, "result": ~json~}' }
rules:
  browse:
    [
      search ~topic~,
      article KB-~1000-9999~,
      article KB-~1000-9999~,
      list ~noun~s order_by=updated,
      record ~noun~-~10000-99999~,
      ticket T-~10000-99999~,
    ]
  opener:
    [Let me look that up., One moment while I check., I'll pull up the details., Checking now.]
  aside: [I want to confirm one more thing., Checking the related records too., Nearly there.]
  verb: [review, confirm, update, reopen, verify, transfer, approve, correct]
  state: [open, pending, closed, approved, queued, suspended, completed]
  actor: [tier1-desk, tier2-desk, back-office, duty-lead, night-desk, quality-team]
  heading: |
    how to ~verb~ the ~field~ on any ~state~ ~noun~
    when the ~noun~ and the ~other~ disagree
    who may ~verb~ the ~noun~ ~field~
    common questions about the ~noun~ ~field~
    before you ~verb~ the ~other~
  policy: |
    The ~field~ shown on the ~noun~ is copied from the ~other~ when it is created, and later edits do not carry over.
    While the ~noun~ is ~state~, only ~actor~ can ~verb~ its ~field~.
    Questions about ~topic~ usually start from the ~noun~, so open that before the ~other~.
    If the requester disputes the ~field~, compare it with the ~other~ history and record what you find.
    Each ~noun~ is linked to one ~other~, and the link stays in place after it is ~state~.
    A change to the ~field~ may not show on the ~other~ until the next sync has run.
  caveat: |
    Terms agreed on the account take precedence over this article.
    For ~topic~, see KB-~1000-9999~.
    Do not promise an outcome before ~actor~ has replied.
    Older records may show the ~field~ as blank, which is expected.
    A second request for the same ~noun~ is merged into the first.
  instruction: |
    Open the ~noun~ and check that its status is ~state~.
    Ask the requester to confirm the ~field~.
    Search for another ~noun~ on the same ~other~.
    Choose ~Verb~ from the ~noun~ menu and give a reason.
  followup: |
    Add a note that names the ~other~ and the ~field~.
    Pass the case to ~actor~ if the ~field~ still looks wrong.
    Tell the requester what will happen next.
    Set the ~other~ to ~state~ and save.
  entry: |
    "event": "~field~_checked", "~other~": "~other~-~10000-99999~"
    "event": "~other~_linked", "ref": "~hex~", "status": "~state~"
    "event": "notice_sent", "template": "~verb~-~other~", "delivered": true
    "event": "~verb~_requested", "field": "~field~", "ticket": "T-~10000-99999~"
  note: |
    Checked the ~field~ against ~other~-~10000-99999~ and it matches.
    The linked ~other~ is ~state~, so I could not ~verb~ it yet.
    Requester asked about ~topic~; sent KB-~1000-9999~.
    Looks similar to T-~10000-99999~, but that one concerned a different ~noun~.
  handover: |
    Passing to ~actor~.
    No action needed from our side for now.
    Will ~verb~ the ~field~ after the next sync.
    Waiting for a reply.
  event: |
    INFO  ~noun~.sync ok id=~hex~ took=~5-900~ms
    INFO  ~noun~.~verb~ by=~actor~ ref=~other~-~10000-99999~
    INFO  ~noun~.status now=~state~ id=~hex~
    WARN  ~noun~.sync ~field~ lagging, will retry id=~hex~
