toolset: coding
language: typescript
start: 2026-03-02T09:12:00Z
tokens: 56000
system: You are a coding agent in the repository of Tallybook, a billing API written in TypeScript on Fastify and Postgres.
words:
  noun: [invoice, payment, customer, refund, coupon, account, statement, subscription]
  field: [currency, total, period, reference, balance, region, memo]
turns:
  - user: Finance says some invoices are a cent off from the sum of their lines. They filed it as BILL-4827 and want it closed before month end. Can you find where we round?
    steps: |
      grep invoice
      + read src/invoices/totals.ts | middle: Tax is rounded per line here, and again on the subtotal below.
      look 2
    reply: We round twice in `src/invoices/totals.ts`, once on each line's tax and again on the subtotal. With three or more taxed lines the two can drift apart by a cent.
  - user: Makes sense. Reproduce it first. The staging replica is on port 6418 if you need real rows.
    steps: |
      sh npm run audit:totals -- --env staging | checked 18204 invoices, 212 differ from their lines
      edit src/invoices/totals.test.ts | expect(total(threeTaxedLines)).toBe(sumOfLines(threeTaxedLines));
      fail invoices | tail: FAIL invoice totals > equals the sum of its lines: expected 10432 to be 10431
    reply: Reproduced. About one staging invoice in ninety is affected, and I added a failing test with three taxed lines.
  - user: What are the options for fixing it?
    steps: look 2
    reply: The quick way is to dump the remainder on the last line. It is simple, but that line's tax can then look wrong on the PDF. Otherwise we round once and spread the leftover cents by some rule.
  - user: Auditors would hate that. Spread the leftover cents with Sainte-Lague apportionment, since the ledger team's reports already do.
    steps: |
      edit src/invoices/totals.ts | const shares = apportion(taxTotal, lines.map((line) => line.net));
      test invoices
    reply: Done. Tax is now rounded once and shared across the lines, and the new test passes with the rest of the invoice suite.
  - user: Does the nightly PDF job care? It has been flaky anyway, see BILL-4872.
    steps: |
      logs pdf-renderer *5200 | middle: ERROR render aborted: font Halvard-Tabular not found in image | tail: INFO  fallback font Inter-Regular loaded for footer
      look 1
    reply: It only prints the stored amounts, so the fix does not touch it. The flakiness is separate. One render died on a font that is missing from the container image.
  - idle: 70
    user: Back from lunch. Leave the font for now. Do refunds have the same double rounding?
    steps: |
      read src/refunds/prorate.ts
      look 2
      edit src/refunds/prorate.ts | const shares = apportion(refundTax, refundedLines.map((line) => line.net));
      test refunds
    reply: They did, in the proration path. It uses the same helper now and the refund tests pass.
  - user: Ops rebuilt the staging replica over lunch, so it answers on 6953 from now on. Rerun the audit with the new code.
    steps: |
      sh npm run audit:totals -- --env staging --recompute | checked 18204 invoices, 0 differ from their lines
      + config config/staging.yaml | middle: metrics_port: 6935
    reply: With recomputed totals, no invoice differs from its lines.
  - user: Issued invoices must never change, though. Put the new maths behind a flag.
    steps: |
      read src/flags.ts | head: coupon_stack_v2 is fully rolled out and can be removed.
      look 1
      edit src/invoices/totals.ts | if (invoice.issuedAt || !flags.singleRounding) return legacyTotal(invoice);
    reply: Issued invoices keep the legacy calculation. Drafts use the new one when `tax_once_drafts` is switched on, and it is off everywhere for now.
  - user: Check that nothing else reads the per-line tax in a way that would break.
    steps: |
      grep statement
      look 3
    reply: Statements and payment matching only read the stored totals. I found nothing that recomputes tax from a single line.
  - user: Good. Show me the whole change, and run everything.
    steps: |
      diff main
      + test src
    reply: The full suite passes. The change covers invoice totals, refund proration, the shared helper and the flag.
  - user: I'll open the PR after standup. Anything I should call out?
    reply: Say that issued invoices are untouched, that drafts can move by a cent once the flag is on, and that the PDF font failure is a separate problem.
probes:
  - {
      id: ticket,
      type: entity,
      question: "For the PR title, what's the tracker number of the penny mismatch that finance raised?",
      expect: [[BILL-4827, "4827"]],
      stale: [BILL-4872],
    }
  - {
      id: replica,
      type: fact_update,
      question: "I want to psql into the staging copy of the database. Which port do I use?",
      expect: ["6953"],
      stale: ["6418"],
    }
  - {
      id: method,
      type: decision,
      question: "The reviewer asks how we settled on sharing out the remainder. What's the method called?",
      expect: [[Sainte-Lague, Sainte-Laguë, Sainte Lague]],
      decoy: last line,
    }
  - {
      id: font,
      type: tool_fact,
      question: "I'll fix the PDF container now. Which typeface was it missing?",
      expect: [[Halvard-Tabular, Halvard]],
      decoy: Inter-Regular,
    }
  - {
      id: flag,
      type: reference,
      question: "What was that toggle you added called? I need to enable it.",
      expect: [tax_once_drafts],
      decoy: coupon_stack_v2,
      turn: 10,
    }
  - { id: auditor, type: unanswerable, question: "Which audit firm did I say reviews our books?" }
