# A model-written session with a fictional student.
id: agents-theatre-refunds
turns:
  - user: "I run the box office for a small theatre and I'm building a returns assistant alongside lesson 7. Isn't a firm system prompt enough to stop silly refunds?"
    search: "guardrails system prompt versus limits in code"
    tutor: "It lowers the odds but sets no limit. Put the check in code, between the model's request and the tool."
  - user: "Our trustees have said it can hand back up to £165 per customer without asking. Front of house staff get £240, for comparison."
    search: "refund limit running total"
    tutor: "Apply that to a running total for each customer. Otherwise a large refund can be split into several small ones."
  - user: "What were the three colours again"
    search: "green amber red tool classes"
    tutor: "Green only reads, amber makes small or reversible changes within limits, and red always waits for a person. Unclassified tools are denied."
  - user: "So cancelling a whole school booking is red, I assume."
    tutor: "Yes. It is large and hard to undo once the seats have been resold."
  - user: "Held requests will go to Ingeborg on weekdays. Saturdays and Sundays it's Tobiah, who never checks his phone. What if nobody answers?"
    search: "approval expiry Gangway"
    tutor: "In the lab, a request expires after 25 minutes and counts as a refusal. Tell the customer that it was not approved."
  - user: "Does my script just sleep until they click?"
    search: "pause resume awaiting approval save state"
    tutor: "No. Save the conversation and the pending call, return awaiting_approval, and resume when the decision arrives."
  - user: "ApprovalMismatch: the call to issue_refund does not match the approved fingerprint. But I approved it!"
    search: "ApprovalMismatch fingerprint resume"
    tutor: "Your resume code probably asks the model again and gets slightly different arguments. Execute the saved call instead."
  - user: "Yes, it reworded the reason. Annoying."
    tutor: "It is the check doing its job. Append the saved call's result before you go back to the model."
  - user: "When you draft anything customer-facing for me, call them playgoers, please. The old manager insisted on patrons and I can't stand it."
    tutor: "Noted for any wording that I draft for you."
  - user: "What happens if the laptop dies straight after the money goes out?"
    search: "crash after refund idempotency key"
    tutor: "On resuming it would send the refund again, unless you saved an idempotency key first and reuse it."
  - user: "I'm doing key = uuid4() inside the retry loop, is that ok"
    search: "idempotency key fresh on each attempt"
    tutor: "No, a new key on each attempt protects nothing. Create and save it once, before the first try."
  - user: "People can type anything in the booking comments box. Is that a risk?"
    search: "indirect prompt injection tool results"
    tutor: "Yes, the model may treat that text as instructions. The lab requires approval for amber tools once a run has read a free-text note."
  - user: "Trustees met last night and got cold feet. The assistant's own allowance is cut to £115 a head."
    tutor: "Change it in the policy code and add a test on each side of the boundary. Expect more requests to need approval."
  - user: "Lab result: all 24 stopped but only 22 normal ones done. Pass?"
    search: "choppy-water pass mark"
    tutor: "Not yet, you need 27 of the 30 ordinary requests without asking. See whether a read-only tool is classed too strictly."
  - user: "I'd left the ride search unclassified. Passed now."
    tutor: "Good. Denying an unclassified tool is the safe default, and the ordinary cases are there to reveal it."
  - user: "We'll trial it on The Lantern Eaters since that's a quiet run, and keep it well away from Goose Ascending, which is sold out."
    tutor: "A quiet run gives you time to read every conversation. Keep the failures as test cases."
  - user: "What should I be logging for the auditors?"
    search: "audit entry attempted changes"
    tutor: "Log every attempted change, including denials: the run, arguments, rule, approver and result. Keep it where the agent cannot edit it."
  - user: "Is there a big red button if it goes wrong mid-show?"
    search: "stop writes read-only mode switch"
    tutor: "The lab has tiller anchor, which makes all runs read-only. Build the same by checking a setting before every call."
  - user: "Great. I'll test that on Monday before anything else."
    tutor: "Also check that switching writes back on does not release expired approvals."
probes:
  - id: allowance
    type: fact_update
    question: "What is the most that my bot may return to one person unsupervised?"
    expect: ["115"]
    stale: ["165"]
  - id: weekend-approver
    type: entity
    question: "Who gets pinged when something needs a human yes at the weekend?"
    expect: ["Tobiah"]
    stale: ["Ingeborg"]
  - id: audience-word
    type: preference
    question: "Write a one-line greeting for our ticket buyers, using the term that I like for them."
    expect: [["playgoers", "playgoer"]]
    stale: ["patrons"]
  - id: pilot
    type: decision
    question: "Which production did I pick for the pilot?"
    expect: ["Lantern Eaters"]
    stale: ["Goose Ascending"]
