id: apps-lettings-bill
turns:
  - user: "Our tenant help bot went live last month and the model bill came to £2,683. My manager is not happy. Where do I even begin?"
    search: "reduce LLM cost order of steps ledger"
    tutor: "Begin by measuring. Log input, cache writes, cache reads and output for every attempt, labelled by feature."
  - user: "Hosting was only £97, so it's not that. We only log total tokens. Is that not enough?"
    search: "four kinds of token priced separately"
    tutor: "No, the four kinds have very different prices. The same total can be cheap or expensive depending on the mix."
  - user: "I've added a table for it, named burrow_spend. Not to be confused with rent_ledger, which is actual tenants' money and I'm not allowed near."
    tutor: "Good. Store the counts as well as the cost, so that you can reprice later, and leave tenants' text out of it."
  - user: "First results: nearly all of it is input. We send the whole tenancy handbook every time."
    search: "prompt caching repeated prefix"
    tutor: "That is a good fit for prompt caching. If the handbook is an identical prefix, the server can reuse its work at a lower price."
  - user: "Won't everyone get the same answer if it's cached?"
    tutor: "No, only the work on the prompt is reused. Each reply is still generated afresh."
  - user: "Caching's supposedly on but cached tokens is basically zero. I suspected our branch_banner variable but that never changes."
    search: "cache miss prefix diverged timestamp system message"
    tutor: "Something near the start probably changes on each request. Compare two consecutive prompts with first_drift."
  - user: "Found it. A variable called visit_nonce gets printed on line two of the system message."
    tutor: "Move it to the final message, or remove it if the model doesn't need it. Everything after a changed token has to be recomputed."
  - user: "Better, but still patchy between our workers."
    search: "cache breakers unordered set JSON key order"
    tutor: "Look for tools collected from a set, or JSON with varying key order. Sort both so that every worker renders the same text."
  - user: "It was a set. How should I report the hit rate, percent of requests with a hit?"
    search: "warmth_ratio cached tokens over prompt tokens"
    tutor: "Weight it by tokens: cached tokens divided by all prompt tokens. Counting requests makes small hits look better than they are."
  - user: "Manager has now given me a hard ceiling of £1,150 a month for the model."
    search: "spending guard reserve before call PurseString"
    tutor: "Enforce it before each call by reserving the worst-case cost, then release what wasn't used. An alert alone comes too late."
  - user: "To save more I was going to keep only the last few messages of each chat. Good idea?"
    search: "sliding window breaks prompt cache"
    tutor: "It can cost more, since dropping a turn on every call changes the prefix. If you must trim, do it rarely and in large steps."
  - user: "huh. What about summarising the old part instead"
    tutor: "That also changes the prefix, and you pay for the summary. Price whole conversations both ways before choosing."
  - user: "We've got two offices on it. Pellingford handles student lets and is busy all day; Ashbycombe does the retirement flats and gets maybe a message an hour. They have different handbooks."
    search: "cache lifetime quiet traffic write premium"
    tutor: "The quiet office's entry will probably expire between messages. If your provider charges extra for writes, caching could cost more there."
  - user: "How many hits do I need before a write pays for itself?"
    search: "cache write break even calculation"
    tutor: "On the practice gateway, one: two uses cost 1.45 times the prefix instead of 2. Repeat the sum with your provider's prices."
  - user: "Could I store whole answers for common questions like bin day?"
    search: "response caching key similarity risk"
    tutor: "Yes, for answers that aren't personal, with a key covering the whole request. Bin day may not need a model at all if it is in a database."
  - user: "My forecast from one typical call came out at a third of the real bill. Why?"
    search: "conversation cost grows quadratically forecast"
    tutor: "Each turn resends the earlier ones, so long chats cost far more than their length suggests. Forecast from the mean cost of whole conversations."
  - user: "Can I use the median chat? There are a few monsters about damp."
    tutor: "Use the mean. You pay for those long conversations too, and the median leaves them out."
  - user: "Finance reviewed things and cut my allowance to £935. Marketing's image tool gets £1,480, go figure."
    tutor: "Update the guard, and add a limit for each user so that one long conversation can't take everyone's share."
  - user: "Would a small model first and a big one as backup help?"
    search: "cascade small model escalation expected cost"
    tutor: "Often. The expected cost is the small call plus the escalation rate times the large one, but allow for the large model's cache being cold more often."
  - user: "We also summarise the day's repair requests every night."
    search: "batch queue discount work that can wait"
    tutor: "That suits a batch queue. The practice gateway takes 35% off such jobs; check what your own provider offers."
  - user: "My guard says the budget's gone but the table shows we've barely spent anything"
    search: "BudgetExceeded reservations leaking finally"
    tutor: "Reservations are probably leaking when a call raises an exception. Settle them in a finally block."
  - user: "Yes, timeouts. Do I log those as zero cost?"
    tutor: "No, the server may have done the work and billed it. Record an estimate and mark it as one."
  - user: "How do I stop someone breaking the cache again next sprint?"
    search: "test that prompt prefix is stable keel_hash"
    tutor: "Add a test that builds two different requests and checks that everything before the last message is equal. Log a hash of the stable part too."
  - user: "Writing the report now. What single number should lead it?"
    tutor: "Cost for each resolved request, with quality before and after on the same cases."
probes:
  - {
      id: first-invoice,
      type: fact_recall,
      question: "What did the LLM provider charge us before I'd optimised anything?",
      expect: ["2683"],
      stale: ["97"],
    }
  - {
      id: cache-breaker,
      type: reference,
      question: "What was the name of that first culprit I tracked down, the one spoiling the prefix?",
      expect: [visit_nonce],
      stale: [branch_banner],
      after_turn: 20,
    }
  - {
      id: monthly-limit,
      type: fact_update,
      question: "How much am I currently permitted to spend on the bot each month?",
      expect: ["935"],
      stale: ["1150"],
    }
  - {
      id: manager-name,
      type: unanswerable,
      question: "The report needs addressing to my boss. What did I say their surname was?",
    }
