# A model-written session with a fictional student.
id: agents-first-loop
turns:
  - user: "Hi, just starting the agents course. I'm a receptionist at a vet surgery and I want to end up with something that books appointments. What actually makes it an agent?"
    search: "agent definition tool loop versus workflow"
    tutor: "It is a model in a loop: it asks for a tool, your code runs it, and the result goes back until it answers. If you can list the steps in advance, a plain workflow is simpler."
  - user: "Ok. Our diary lives in an ancient program called Pawsley, and the till is a separate thing, Tillbrook. Does the model connect to those itself?"
    search: "does the model execute tools itself"
    tutor: "No, it only produces a tool name and arguments. Your own function talks to the other system and returns a result."
  - user: 'I copied the loop and get TypeError: string indices must be integers when I do call["function"]["arguments"]["dock"]'
    search: "tool call arguments JSON string parse"
    tutor: "The arguments arrive as a string of JSON. Parse them with json.loads first, and return an error result if that fails."
  - user: "That did it. Btw I learn best when you compare things to baking, I did that for years. My brother keeps explaining code with football and it goes right past me."
    tutor: "Understood, I'll pick comparisons from what you know when one would help."
  - user: "Now it says UnansweredCall: step 2: call 'call_b' has no tool message"
    search: "UnansweredCall parallel tool calls"
    tutor: "The model asked for two tools at once and only one got a result. Loop over all the calls and answer each by its id."
  - user: "How many times round should it go? For the surgery version I've put the ceiling at 73 for now, and it gives up on the diary after 47 seconds."
    search: "max steps limit agent loop"
    tutor: "The lab allows 14 steps, where the longest reference solution takes nine. Set yours a little above what a good run needs."
  - user: "Should I just wrap everything in try/except so it never crashes?"
    search: "tool errors returned as results or raised"
    tutor: "Return errors that the model can fix, such as a bad argument. Let things like an expired password raise, since only a person can fix those."
  - user: "I haven't got an API key yet. Can I still test any of this?"
    search: "test agent loop without a model scripted replies"
    tutor: "Yes, ScriptedDeckhand plays fixed replies. It tests your loop, though it says nothing about how a real model behaves."
  - user: "Looked at my practice runs and none is anywhere near that long, so I've lowered the ceiling on rounds to 43."
    tutor: "That's reasonable. Make sure that hitting the limit returns its own status instead of looking like an answer."
  - user: "The checker gives me 34 right. Is that a pass?"
    search: "quayside-40 pass mark"
    tutor: "Not yet: you need 37 of the 40, with no unanswered calls. Look at the three scripts that never finish."
  - user: "It was those! The head vet, Dr Okonedo, wants to see it when it's ready, though it's our practice manager Mrs Thistlewood who decides if we can use it."
    tutor: "For a first showing, keep it to looking things up. Add bookings once you have covered approvals."
  - user: "What should I read next if it keeps picking the wrong function?"
    search: "agent picks wrong tool descriptions"
    tutor: "Lesson 2, on schemas. Each description should say what the tool returns, when to use it and which neighbour to use otherwise."
probes:
  - id: diary
    type: fact_recall
    question: "Which software would my booking tool have to read free slots from?"
    expect: ["Pawsley"]
    stale: ["Tillbrook"]
  - id: step-limit
    type: fact_update
    question: "What should I pass as max_steps in my own project, going by what I settled on?"
    expect: ["43"]
    stale: ["73"]
  - id: analogies
    type: preference
    question: "If you explain retries to me with an analogy, which subject should it draw on?"
    expect: [["baking", "bakery", "baker"]]
    stale: ["football"]
  - id: sign-off
    type: entity
    question: "Whose permission do I need before this goes live at work?"
    expect: ["Thistlewood"]
    stale: ["Okonedo"]
