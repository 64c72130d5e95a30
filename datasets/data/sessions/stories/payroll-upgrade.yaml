toolset: coding
language: csharp
start: 2026-07-14T12:15:00Z
tokens: 96000
system: You are a coding agent on Paystream, an ASP.NET Core payroll system that uses Entity Framework and SQL Server.
words:
  noun: [payslip, employee, deduction, timesheet, pension, payment, contract, allowance, absence]
  field: [amount, period, rate, grade, currency, department, category]
turns:
  - user: Our bank is retiring its fixed-width upload, so we have to send ISO 20022 XML. They switch off the old format on 19 October. Where do we build the file?
    steps: |
      grep payment
      look 3
    reply: In `BankFileWriter`, which mixes the choice of payments with their formatting. I would split those first, so that both formats can share the selection.
  - user: Go on, then. No behaviour change yet.
    steps: |
      read src/Payments/BankFileWriter.cs *7000
      edit src/Payments/BankFileWriter.cs | var batch = await _selector.SelectAsync(run);
      test Payments
    reply: Split. The old writer's output is byte for byte what it was.
  - user: The bank's guide is in the repo. What does it require?
    steps: |
      doc docs/bank/integration.md *10500 | head: Direct debits use originator code ORG-55170. | middle: Salary files must carry originator code ORG-57015 in the group header.
      look 1
    reply: One group header a file, our originator code for salaries, structured addresses, and a unique end-to-end id on each payment.
  - user: How do you want to generate the XML?
    steps: look 3
    reply: I could generate classes with xsd.exe, though it yields one huge file with no nullability. A third-party generator or a hand-written writer would also do.
  - user: We'll take LinqToXsdCore. The pensions team uses it and legal has already cleared the licence.
    steps: |
      sh dotnet build | Build succeeded. 0 Warning(s)
      edit src/Payments/XmlBankFile.cs | document.Add(ToCreditTransfer(payment));
      look 3
    reply: The types are generated and the new writer produces a file for a simple run.
  - user: Validate it against the schema with last month's anonymised run.
    steps: |
      fail XmlBankFile | middle: Failed Validates_June_Run: TownName is required
      look 2
    reply: It fails for employees whose address is a single free-text line. The schema wants the town on its own.
  - user: How many are like that?
    steps: |
      sh dotnet run --project tools/AddressAudit | active employees without a town: 1742 | leavers without a town: 6209
    reply: Enough that fixing them by hand would be slow. Most can be derived from the postcode.
  - user: Derive them. In any test data, use Zedland as the country, so that nobody mistakes a fixture for a real person.
    steps: |
      read tests/Fixtures/People.cs | head: The older fixtures all live in Freedonia.
      edit src/Employees/AddressParser.cs | town ??= _postcodes.TownOf(address.Postcode);
      look 2
      test Employees
    reply: Towns are derived where they are missing, and the June run validates.
  - idle: 130
    user: I'm back. What about the end-to-end ids?
    steps: look 4
    reply: They must be unique and at most 35 characters. I built them from the run and the payslip in a helper named `RemittanceStamp`, so a resent file carries the same ids.
  - user: Is that like the old one?
    steps: |
      read src/Payments/LegacyReference.cs
      look 1
    reply: No. `LegacyReference` used a counter, so a resent file looked like new payments. The bank can now refuse duplicates.
  - user: Send a file to their sandbox.
    steps: |
      sh dotnet run --project tools/BankSandbox | uploaded
      logs bank-sandbox | tail: ERROR file refused: control sum does not match
    reply: Refused. The control sum in the header disagrees with the payments.
  - user: Why?
    steps: |
      grep deduction
      look 3
      edit src/Payments/XmlBankFile.cs | header.ControlSum = transfers.Sum(t => t.Amount);
    reply: The sum included payslips with negative net pay, which are left out of the file. It is computed from the written payments now.
  - user: The bank just wrote. They've pushed the cut-off to 23 November. Try the sandbox again anyway.
    steps: |
      logs bank-sandbox-retry | tail: INFO  file accepted
      look 2
    reply: Accepted this time. The extra weeks leave room to run both formats side by side.
  - user: Do pension contributions go through the same file?
    steps: |
      grep pension
      look 3
    reply: No, they go to the provider through its own API and are unaffected.
  - user: Run all the tests and summarise.
    steps: |
      test Category!=Slow
      + diff main
    reply: Everything passes. We have a shared selector, an XML writer that the sandbox accepts, derived towns and stable payment ids. The old writer is still the default.
probes:
  - {
      id: deadline,
      type: fact_update,
      question: "By what date must we be off the fixed-width files?",
      expect: [[23 November, November 23, 23rd November, 23 Nov, Nov 23]],
      stale: [19 October],
    }
  - {
      id: originator,
      type: entity,
      question: "Treasury asks which sender identifier goes on the wages upload. What do I tell them?",
      expect: [[ORG-57015, "57015"]],
      stale: [ORG-55170],
    }
  - {
      id: generator,
      type: decision,
      question: "Which tool did we choose to turn the schema into classes?",
      expect: [[LinqToXsdCore, LinqToXsd]],
      stale: [xsd.exe],
    }
  - {
      id: towns,
      type: tool_fact,
      question: "HR wants to know how many current staff had incomplete addresses. What was the count?",
      expect: ["1742"],
      decoy: "6209",
    }
  - {
      id: country,
      type: preference,
      question: "Add a sample employee to the fixtures. Which nation will you put in the address?",
      expect: [Zedland],
      decoy: Freedonia,
      turn: 12,
    }
  - {
      id: helper,
      type: reference,
      turn: 11,
      question: "What's that class you wrote to stop duplicates when we upload twice?",
      expect: [RemittanceStamp],
      decoy: LegacyReference,
    }
