toolset: coding
language: sql
start: 2026-10-05T09:00:00Z
tokens: 62000
system: You are an analytics engineering agent in the dbt project of Pedalpost, a bike rental company.
words:
  noun: [ride, rider, dock, charge, refund, voucher, membership, bike]
  field: [amount, duration, region, channel, tier, distance]
turns:
  - user: The dashboard shows more September revenue than the books do. Accounting closed the month at 918,460 and that is the number to match.
    steps: |
      sh dbt show --select rpt_revenue | september: 951,220
      look 2
    reply: We are a few percent over. An excess like that usually means that a join is duplicating rows.
  - user: Find it.
    steps: |
      read models/marts/revenue.sql *4500 | middle: Vouchers are joined on rider, so a rider with two vouchers appears twice.
      look 2
    reply: Vouchers are joined by rider and not by charge, so anyone with two vouchers is counted twice.
  - user: Fix the join and rebuild.
    steps: |
      edit models/marts/revenue.sql | left join vouchers using (charge_id)
      logs dbt-build
      fail revenue+ | head: FAIL unique_charge_id: duplicates loaded by connector paylink_eu_v3
    reply: That closes most of the gap. The rest is duplicate charges that arrive that way from one of the loaders.
  - user: Are the other loaders clean?
    steps: |
      config models/sources.yml | tail: loader: paylink_uk_v1
      look 2
    reply: Yes, only that one repeats rows. It resends a charge whenever the status changes.
  - user: Dedupe in staging. And whenever you add a scratch model, end its name with _sbx so that the nightly cleanup drops it.
    steps: |
      sh dbt ls --select tag:scratch | dock_usage_tmp
      look 1
      test staging
    reply: I wrote a macro, `keep_final_state`, that keeps the newest row for each charge, and applied it in staging. The uniqueness test passes.
  - user: Don't we have a macro for that already?
    steps: |
      read macros/dedupe_exact.sql
      look 1
    reply: We have `dedupe_exact`, but it only removes identical rows. These differ in their status.
  - idle: 65
    user: Which timezone should a revenue day use? Rides near midnight land on different days in different reports.
    steps: |
      grep ride
      look 2
    reply: The marts disagree. Some cut days in UTC and others use each dock's local time. One zone for all of finance would be easiest to reconcile.
  - user: The legal entity is registered in Latvia, so let's settle on Europe/Riga for all finance models.
    steps: |
      edit models/marts/revenue.sql | {{ finance_date('charged_at') }} as revenue_date,
      look 2
      test marts
    reply: Every finance model now takes its date from one macro with that zone.
  - user: Do refunds land in the month of the charge or of the refund?
    steps: |
      grep refund
      look 2
    reply: In the month of the refund, which is how accounting treats them too.
  - user: Rebuild and compare.
    steps: |
      logs dbt-build-full | tail: INFO  reconciliation for september: difference 0
      + diff main
    reply: September now matches the books exactly.
  - user: Will the backfill of earlier months be expensive?
    steps: |
      sh dbt run-operation estimate_backfill | full history: 143 credits | current year only: 58 credits
    reply: It is modest either way. I would rebuild the full history so that year-on-year charts stay comparable.
probes:
  - {
      id: books,
      type: fact_recall,
      question: "What total did the finance team sign off for September?",
      expect: ["918460"],
      decoy: "951220",
    }
  - {
      id: loader,
      type: entity,
      question: "I'm opening a vendor ticket about the feed that sends repeats. What's its exact name?",
      expect: [paylink_eu_v3],
      stale: [paylink_uk_v1],
    }
  - {
      id: suffix,
      type: preference,
      question: "Make me a throwaway table for voucher checks. What will you call it?",
      expect: [sbx],
      decoy: dock_usage_tmp,
    }
  - {
      id: macro,
      type: reference,
      question: "Memberships have the same resend problem. What was that thing you wrote for it earlier?",
      expect: [keep_final_state],
      decoy: dedupe_exact,
      turn: 9,
    }
  - {
      id: zone,
      type: decision,
      question: "Which timezone did we pick for cutting days?",
      expect: [Riga],
      stale: [UTC],
    }
  - {
      id: credits,
      type: tool_fact,
      question: "What will reprocessing every past month cost in the warehouse?",
      expect: ["143"],
      decoy: 58 credits,
    }
