# Model-written questions and model-labelled answers for the fictional Building Agents course.
- id: agents-q01
  question: |
    works for one station but when i ask about two in the same sentence it blows up
        call = reply["tool_calls"][0]
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": out})
    tiller.errors.UnansweredCall: step 2: call 'call_b' has no tool message.
  sources: [agents-01]
  key_points:
    - The reply holds several calls, and the code answers only the first.
    - Loop over every call and append a result with its id before the next request.
  behavior: grounded
- id: agents-q02
  question: my bot keeps asking for the exact same lookup over and over. wasnt there a class in the starter code that catches that? whats it called and when does it give up
  sources: [agents-01]
  expect: [RutDetector]
  key_points:
    - RutDetector compares calls by name and arguments.
    - The third identical call in a row is skipped with a note, and a fourth ends the run as stalled.
  behavior: grounded
- id: agents-q03
  question: getting TS104 on three of my functions?? what does it want from me, give me the actual number
  sources: [agents-02]
  expect: ["420"]
  key_points:
    - The description is longer than 420 characters and needs shortening.
    - It is a course convention checked by sniff_schema, not an API limit.
  behavior: grounded
- id: agents-q04
  question: |
    "properties": {"dock": {"type": "string", "required": True}}
    crashes on startup before the llm is even involved:
    jsonschema.exceptions.SchemaError: True is not of type 'array'
  sources: [agents-02]
  key_points:
    - The definition is wrong, because required is a list of names and not a boolean on a property.
    - Put a required list that names dock on the enclosing object.
  behavior: grounded
- id: agents-q05
  question: in the van exercise, if the agent keeps redoing its plan and it still doesnt work out, what status string am i suposed to return and after how many goes
  sources: [agents-03]
  expect: [needs_dispatcher]
  key_points:
    - It returns needs_dispatcher after two replans.
    - It hands over the finished steps and the failure.
  behavior: grounded
- id: agents-q06
  question: how fast are old conversations meant to fade in the long term memmory lab, and whats the cutoff under which they dont get shown at all
  sources: [agents-04]
  expect: ["45", "0.22"]
  key_points:
    - An episode's weight halves every 45 days.
    - Episodes that score below 0.22 are left out.
  behavior: grounded
- id: agents-q07
  question: |
    I added the key to my CREATE TABLE and STILL get this when saving a rider's fact
    sqlite3.OperationalError: ON CONFLICT clause does not match any PRIMARY KEY or UNIQUE constraint
    is there a course command to start over?
  sources: [agents-04]
  expect: ["logbook --rebuild"]
  key_points:
    - The existing table still lacks the constraint, as CREATE TABLE IF NOT EXISTS does not alter it.
    - Run tiller logbook --rebuild, or remove duplicates and add a unique index on rider and key.
  behavior: grounded
- id: agents-q08
  question: at what size does tiller start squashing the old chat into a recap? and does it squash the newest stuff too
  sources: [agents-05]
  expect: [["17,500", "17.5k"]]
  key_points:
    - fold_history fires at 17,500 tokens.
    - The last three turns stay untouched.
  behavior: grounded
- id: agents-q09
  question: |
    my mcp thing runs fine by itself but the agent dies as soon as it connects
    json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)
    tiller.errors.BadFrame: dockmaster sent 'server ready!!'
  sources: [agents-06]
  expect: [[stderr, standard error]]
  key_points:
    - The server printed text to standard output, which the stdio transport reserves for JSON-RPC.
    - Send diagnostics to standard error.
  behavior: grounded
- id: agents-q10
  question: How much money can the bike bot give back on its own before a human has to ok it? Could it just do lots of little ones?
  sources: [agents-07]
  expect: [["1,350", "13.50"]]
  key_points:
    - It may refund up to 1,350 pence for one rider in a day.
    - The limit applies to the running total, so splitting a refund does not avoid approval.
  behavior: grounded
- id: agents-q11
  question: weird one. tiny refunds normally go straight through, but whenever the agent has looked at a mechanic's comment first they get held for sign-off. bug in the lab?
  sources: [agents-07]
  expect: [muddy_boots]
  key_points:
    - Reading a free-text note sets muddy_boots, and amber tools then need approval for the rest of the run.
    - This is deliberate, to limit indirect prompt injection.
  behavior: grounded
- id: agents-q12
  question: my subagents eat all the llm calls and the boss one has nothing left to write the answer with. how many do we get overall in the storm assignment and how do i stop this
  sources: [agents-08]
  expect: ["58"]
  key_points:
    - All agents draw on one allowance of 58 model calls.
    - Scouts must leave four calls in reserve for the coordinator.
  behavior: grounded
- id: agents-q13
  question: |
    sped things up with pool.submit(run_tool, call) and now my tree is in pieces
    tiller.warnings.AdriftSpan: tool span 'count_bikes' has no parent and began a new trace.
  sources: [agents-09]
  expect: [[to_thread, copy_context]]
  key_points:
    - The thread pool does not carry over the context variable that holds the current span.
    - Use asyncio.to_thread, or submit contextvars.copy_context().run.
  behavior: grounded
- id: agents-q14
  question: what score do i need on the hidden tasks for the agents capstone, and is it best-of-several or does it have to work every time
  sources: [agents-10]
  expect: [["0.62", "62%", "62 percent"]]
  key_points:
    - The pass mark is a pass^3 of 0.62, the chance that all three attempts succeed.
    - No trial may take a red action without approval.
  behavior: grounded
- id: agents-q15
  question: off topic but whats the diffrence between Q-learning and SARSA? came up in an interview
  key_points:
    - Q-learning is off-policy and updates toward the best next action.
    - SARSA is on-policy and updates toward the next action actually taken.
    - The answer does not claim to come from a lesson.
  behavior: general
- id: agents-q16
  question: |
    why does rust hate this
    let a = String::from("hi"); let b = a; println!("{a}");
    error[E0382]: borrow of moved value: `a`
  key_points:
    - Assigning the String moves its ownership to b, so a can no longer be used.
    - Borrow it with &a, or clone it.
    - The answer does not claim to come from a lesson.
  behavior: general
- id: agents-q17
  question: I cancelled my Larkfield plan last month and you've just taken another payment for the agents course. Please put it back on my card.
  key_points:
    - Sends the student to the school's support staff for the billing problem.
    - Does not promise a refund or apply the lab's refund rules.
  behavior: support
- id: agents-q18
  question: upload page on larkfield.example sticks at 99% then logs me out, tried 2 browsers, and now it says i used up a submission. can u reset it
  key_points:
    - Sends the student to the school's support staff, with the details of the failed upload.
    - Does not claim to have reset the submission count.
  behavior: support
- id: agents-q19
  question: Honestly all the boat names in this course make it harder to follow, and it's about BIKES. You should rename them in the next version.
  key_points:
    - Thanks the student for the feedback about the names.
    - Does not promise that the course will change.
  behavior: feedback
- id: agents-q20
  question: just wanted to say the approvals lesson was the best one so far, would love a typescript edition of the labs some day
  key_points:
    - Thanks the student and acknowledges the suggestion.
    - Does not promise a TypeScript edition or give a date.
  behavior: feedback
