- id: llm-apps-q01
  question: |-
    getting this and i dont get it, 11904 is LESS than 12288??
    400 context_length_exceeded: prompt (11904) + max_tokens (640) exceeds window (12288)
    what size is the course app meant to trim down to
  sources: [llm-apps-01]
  expect: ["11552"]
  key_points:
    - The window has to hold the prompt and the output allowance together.
    - The course's prompt budget is 11,552 tokens, after 640 for the reply and 96 spare.
    - Shorten the prompt or lower max_tokens; sending it again will not help.
  behavior: grounded
- id: llm-apps-q02
  question: |-
    My number is always a bit under what the server bills, and it gets worse in long chats.
    n = sum(len(enc.encode(m["content"])) for m in msgs)
    What am I missing, and wasn't there a function in the first lab for this?
  sources: [llm-apps-01]
  expect: [tally_prompt]
  key_points:
    - The chat template adds role markers and separators, 7 tokens a message on the practice gateway.
    - The lab's tally_prompt adds that framing to each message's count.
  behavior: grounded
- id: llm-apps-q03
  question: "my clasifier keeps shoving spam and random junk into refunds. where is that stuff suposed to go in the ferry project"
  sources: [llm-apps-02]
  expect: [purser_review]
  key_points:
    - Tickets that fit nowhere go to purser_review, which a person reads.
    - The prompt must define that way out, or the model is forced to pick an ordinary queue.
  behavior: grounded
- id: llm-apps-q04
  question: "Got 91% on the hidden set for the sorting assignment and it STILL says failed. How high do I have to go??"
  sources: [llm-apps-02]
  expect: [["87%", 87 percent], accessibility]
  key_points:
    - The pass mark is 87% on triage-sealed, so the overall score is enough.
    - Missing more than two accessibility tickets fails the lab whatever the overall score.
  behavior: grounded
- id: llm-apps-q05
  question: "what temprature and top p are we meant to use when its writing back to customers (not the labelling bit)"
  sources: [llm-apps-03]
  expect: ["0.45", "0.92"]
  key_points:
    - Replies use the cruise profile, with temperature 0.45 and top-p 0.92.
    - These are choices for the practice model, not universal values.
  behavior: grounded
- id: llm-apps-q06
  question: |-
    kept = order[:count]
    return rng.choice(kept, p=probs[kept])

    ValueError: probabilities do not sum to 1

    why? also how close do my frequencies need to be for the grader to accept them
  sources: [llm-apps-03]
  expect: ["0.025"]
  key_points:
    - After the tail is removed, the kept probabilities must be divided by their sum.
    - The total variation distance from the reference must be below 0.025 for every distribution.
  behavior: grounded
- id: llm-apps-q07
  question: "If the model keeps handing back a bad refund object even after I tell it what's wrong, can I just return an empty one with amount 0? What does the course do with those?"
  sources: [llm-apps-04]
  expect: [unmoored.jsonl]
  key_points:
    - Never substitute a default object, since an invented zero looks like a real value.
    - After two failed repairs, the ticket and the error go to unmoored.jsonl for a person to review.
  behavior: grounded
- id: llm-apps-q08
  question: |-
    whole answer prints fine and then right at the end it blows up
      File "relay.py", line 31, in read
        piece = chunk.choices[0].delta.content
    IndexError: list index out of range
    only started after I added include_usage
  sources: [llm-apps-05]
  key_points:
    - The last chunk carries the usage and an empty list of choices.
    - Read the usage first, then skip any chunk that has no choices.
  behavior: grounded
- id: llm-apps-q09
  question: "how does the web page in our project tell that the answer actually finished vs the connection just dying half way"
  sources: [llm-apps-05]
  expect: [docked]
  key_points:
    - The server sends a final docked event, and only then does the page treat the reply as complete.
    - A reply that stops without it is marked incomplete, and a retry starts again instead of being appended.
  behavior: grounded
- id: llm-apps-q10
  question: "I'm only sending like 40 reqs a min, about 1800 tokens each, and the school api keeps 429ing me. I thought we were allowed 90?"
  sources: [llm-apps-06]
  expect: [["54000", 54k]]
  key_points:
    - A student key is also limited to 54,000 tokens a minute, which is about 30 such requests.
    - The gateway reserves the prompt plus max_tokens, so lower max_tokens and pace requests with a token bucket.
  behavior: grounded
- id: llm-apps-q11
  question: "cached_tokens is 0 on every call. my system prompt is ~700 tokens, byte for byte the same, and the calls are seconds apart. is cacheing broken on the practise gateway"
  sources: [llm-apps-07]
  expect: ["896"]
  key_points:
    - The practice gateway caches only prefixes of at least 896 tokens.
    - A shared prefix of 700 tokens is too short, so the misses are expected.
  behavior: grounded
- id: llm-apps-q12
  question: |-
    LoraConfig(r=8, lora_alpha=16, target_modules=["q_proj", "v_proj"])
    copied this off a blog. what r, alpha and dropout does our house style assignment use, and does it matter if I only change r?
  sources: [llm-apps-08]
  expect: ["12", "36", "0.08"]
  key_points:
    - The lab uses rank 12, alpha 36 and dropout 0.08.
    - The update is scaled by alpha divided by rank, so changing only the rank changes that scale too.
  behavior: grounded
- id: llm-apps-q13
  question: |-
    vllm dies on startup
    ValueError: The model's max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (18432).
    which flag do i need and what value did the class use
  sources: [llm-apps-09]
  expect: [max-model-len, "6144"]
  key_points:
    - The KV cache has no room for even one sequence of the model's default maximum length.
    - Set --max-model-len; the lab uses 6144.
  behavior: grounded
- id: llm-apps-q14
  question: "for the last project how cheap does it have to be to pass, and do i get anything off for stuff that can run later"
  sources: [llm-apps-10]
  expect: ["0.29", ["35%", 35 percent]]
  key_points:
    - The limit is 0.29 credits for each resolved ticket, while still meeting the quality marks of labs 2 and 4.
    - The practice gateway takes 35% off batch jobs that can wait up to six hours.
  behavior: grounded
- id: llm-apps-q15
  question: "off topic but whats the diffrence between git merge and git rebase, my teammate keeps telling me to rebase"
  key_points:
    - A merge joins two histories and keeps existing commits; a rebase replays commits on a new base and gives them new ids.
    - Avoid rebasing commits that other people have already built on.
    - Answers from general knowledge, without citing a lesson.
  behavior: general
- id: llm-apps-q16
  question: "Interview tomorrow and they might ask about random forests vs gradient boosting. Can you give me the short version?"
  key_points:
    - A random forest averages trees trained independently on resampled data, which mainly lowers variance.
    - Boosting adds trees one after another, each correcting the errors so far.
    - Answers from general knowledge, without citing a lesson.
  behavior: general
- id: llm-apps-q17
  question: "You've taken this month's payment from my card twice. I want one of them refunded please."
  key_points:
    - Sends the student to the academy's support staff for the billing problem.
    - Does not promise or claim to make a refund, or apply the ferry project's refund rules.
  behavior: support
- id: llm-apps-q18
  question: "cant log in to larkfield.example since changing my email, reset link never shows up and my lab is due tonight. can u unlock it"
  key_points:
    - Says that it cannot change accounts and sends the student to support staff.
    - Does not ask for a password or promise an extension.
  behavior: support
- id: llm-apps-q19
  question: "Just wanted to say the caching lesson was the first time any of this clicked for me. You should do a video version!"
  key_points:
    - Thanks the student for the comment and the suggestion.
    - Does not promise that a video will be made.
  behavior: feedback
- id: llm-apps-q20
  question: "honestly the LoRA week is way too rushed and all the boat names for functions just make it harder to follow. pls change that for the next cohort"
  key_points:
    - Thanks the student and acknowledges both the pace and the naming without arguing.
    - Does not promise a change or claim to have passed the comment on.
  behavior: feedback
