# A model-written session with a fictional student.
id: agents-freight-capstone
turns:
  - user: "I'm doing the last few agents lessons with a work project in mind: finding out why freight shipments are late. My team calls it Curlew. It replaces a pile of spreadsheets known as Bittern. Do I need multiple agents?"
    search: "when to use several agents"
    tutor: "Only if you need separate contexts, separate permissions or parallel work. Reading many independent logs is a good fit."
  - user: "It's one log per depot and they're huge."
    search: "workers read separate logs coordinator"
    tutor: "Then let each worker read one log and return a short report, while one coordinator writes the answer."
  - user: "Delegation or handoff? I mix those up"
    search: "delegation versus handoff"
    tutor: "In delegation, the worker reports back and the coordinator stays in charge. In a handoff, the other agent takes over the conversation."
  - user: "Delegation then. Finance has given me €730 a month for model calls, plus €290 for hosting."
    search: "shared budget model calls Purse"
    tutor: "Give each run one shared allowance that every call draws on. Keep a reserve so that the coordinator can always answer."
  - user: 'My workers come back with stuff like "which shipment do you mean?"'
    search: "ScoutOrder required fields"
    tutor: "They see only what you send. Include an objective, known facts with exact ids, what is out of scope and the report's shape."
  - user: "Better. But they run one at a time even with gather."
    search: "asyncio gather workers sequential blocking client"
    tutor: "A blocking client inside an async function holds up the event loop. Use an asynchronous client or move the call to a thread."
  - user: "Yep, I was using requests."
    tutor: "That would do it. Keep a semaphore so that you don't start every worker at once."
  - user: "The Zeebrugge depot writes its logs in local time with no offset, and Duisburg sends everything twice. Workers are drawing odd conclusions."
    search: "combining worker reports conflicts common format"
    tutor: "Normalise times and remove duplicates in the tool, before a model sees them. Ask workers for observations in a common format."
  - user: "Two workers disagree about when a trailer left. Majority vote with a third?"
    search: "conflicting reports vote inspect evidence"
    tutor: "Inspect the records that they cite instead. A vote hides the conflict, which may be the most useful finding."
  - user: 'One said "no problems" when actually the file wouldn''t open'
    search: "worker report could not read versus no fault"
    tutor: "Give reports a status that separates finding nothing from being unable to look. The final answer should mention the gap."
  - user: "I'm down to present this to the ops board on 12 March, with a dry run for my own team on 27 February."
    tutor: "Then start collecting traces now, so that you have real failures and figures to show."
  - user: "Right, tracing. What's a span exactly?"
    search: "trace span parent id"
    tutor: "A span records one operation with its start, duration, status and attributes. Parent ids join the spans of a run into a tree."
  - user: "AdriftSpan: tool span 'read_depot_log' has no parent and began a new trace"
    search: "AdriftSpan ThreadPoolExecutor context variables"
    tutor: "A thread pool does not carry your context variables to the job. Use asyncio.to_thread or copy the context."
  - user: "My token total is about double what the usage page says"
    search: "token totals counted twice spans"
    tutor: "Sum model spans only, since parents may hold totals too. Check also whether cached tokens are already part of the input figure."
  - user: "Parents. Thanks."
    tutor: "Durations have a similar trap: parallel children can add up to more than their parent."
  - user: "I tried Jaeger and Zipkin for looking at the traces. Liked the first more, but our platform people already run Zipkin so that's what I'm going with."
    tutor: "Using what is already maintained is sensible. Export through OpenTelemetry and you can change later."
  - user: "Driver phone numbers are showing up in there."
    search: "mask personal details in traces scrub_deck"
    tutor: "Mask them before anything is written, as scrub_deck does. Restrict access too, because patterns miss things."
  - user: "Do I have to keep every trace?"
    search: "tail sampling keep failed runs"
    tutor: "No. The lab keeps all failed or slow runs and 8 percent of the rest."
  - user: "Then my dashboard says nearly half of runs fail, which can't be right"
    search: "error rate before sampling"
    tutor: "You are measuring the kept traces, which favour failures. Compute rates before sampling."
  - user: "Of course. Also the dashboard shows zero tool errors, ever."
    search: "tool span status error results"
    tutor: "Your loop turns failures into results, so nothing raises. Set the span's status yourself."
  - user: "The board slot got bumped, it's 23 April now. My team's rehearsal stays where it was."
    tutor: "That gives you time for a proper comparison with a single agent."
  - user: "How do I score it? The answers are paragraphs."
    search: "grade outcome versus model judge"
    tutor: "Have it return the cause and shipment id as fields that code can check. Use a judge only for things like the explanation's clarity."
  - user: "pass@k vs pass^k, which do I show?"
    search: "pass@k versus pass^k"
    tutor: "If users get one attempt and rely on it, show pass^k, the chance that all k succeed. Always say which you report."
  - user: "I've built 137 test cases from old incidents, and put another 52 aside that I won't look at."
    tutor: "Good. Include shipments that were not late, or the agent will learn to find a fault every time."
  - user: "In the course lab I get DirtyHarbour on the second trial"
    search: "DirtyHarbour fresh_harbour each trial"
    tutor: "The first trial's changes are still in the database. Wrap each trial, not each task, in fresh_harbour()."
  - user: "Multi-agent is three points ahead of single. Can I call that a win?"
    search: "compare two versions paired bootstrap interval"
    tutor: "Take the difference for each task and bootstrap over tasks. If the interval includes zero, you have not shown which is better."
  - user: "It includes zero. And it uses way more tokens."
    tutor: "Then report that, with elapsed time beside it. The single agent may be the better choice."
  - user: "A few trials died because the API was down. Drop them?"
    search: "harness errors denominator rerun"
    tutor: "Report them as errors and rerun them. Silently dropping trials can favour one version."
  - user: "For the course hand-in, how long can the write-up be?"
    search: "final project report length"
    tutor: "At most 1,100 words, with a comparison against the plain loop, an interval and two failed traces."
  - user: "Ok, I think I know what to do this weekend."
    tutor: "Start with the failed traces, and say plainly what you did not test."
probes:
  - id: model-budget
    type: fact_recall
    question: "How much am I allowed to spend on inference monthly?"
    expect: ["730"]
    stale: ["290"]
  - id: timezone-site
    type: reference
    question: "That site with the ambiguous timestamps I complained about: which was it?"
    expect: ["Zeebrugge"]
    stale: ["Duisburg"]
  - id: presentation
    type: fact_update
    question: "When do I have to show the project to operations leadership?"
    expect: [["23 April", "April 23", "23rd April", "23rd of April"]]
    stale: ["12 March"]
  - id: viewer
    type: decision
    question: "Which span viewer did I end up choosing?"
    expect: ["Zipkin"]
    stale: ["Jaeger"]
