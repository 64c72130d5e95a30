# `chat: N` is N tokens of the long-context filler; `fill` repeats one of the rules below.
# A probe's `expect` lists the spellings of one answer.
stories:
  - id: chat-new-branch
    steps:
      - user: Big news first. We have signed for a ninth branch, on the old Pellingford dairy. It stays quiet until the staff are told.
        reply: Congratulations. I will leave it out of anything that I draft for them.
      - chat: 7000
      - user: The bank has agreed to lend us £318,500 for the new branch.
        reply: Good. Keep some of it back for the fit-out, which nearly always overruns.
      - chat: 9000
      - user: I met two architects. Orsolya Venn is cheaper, but I am going with Tadeo Quillfeather, who has converted barns before.
        reply: That experience should pay for itself when you reach the roof.
      - chat: 11000
      - user: The survey found asbestos, so the bank has raised the loan to £364,200.
        reply: Then rework the repayments before you commit to an opening date.
      - chat: 8000
      - user: The planning applications are in. The signage is PL-70446 and the change of use is PL-70981.
        reply: The second is the one that can hold you up, so chase it first.
      - chat: 9000
      - user: Whenever you write to the builders for me, sign off as Larkspur Estates, not with the shop's name.
        reply: Understood.
      - chat: 2000
    probes:
      - {
          id: site,
          type: fact_recall,
          question: "What is the former farm property that we are expanding into?",
          expect: [Pellingford],
        }
      - {
          id: architect,
          type: decision,
          question: "Who did I pick to design the conversion?",
          expect: [Quillfeather],
          stale: [Venn],
        }
      - {
          id: loan,
          type: fact_update,
          question: "How much are we borrowing from the bank?",
          expect: ["364,200"],
          stale: ["318,500"],
        }
      - {
          id: application,
          type: entity,
          question: "Which planning reference covers putting up our signs?",
          expect: [PL-70446],
          stale: [PL-70981],
        }
      - {
          id: signature,
          type: preference,
          question: "Draft one line asking the builders for a start date, with the right signature.",
          expect: [Larkspur],
        }

  - id: chat-anniversary
    steps:
      - chat: 5000
      - user: The firm turns fifty this year, and I have booked Wrenhallow Barn for the party.
        reply: Lovely. Ask early about parking and step-free access.
      - chat: 14000
      - user: The party caterer is working to 173 guests.
        reply: Find out how late they will accept a change.
      - chat: 6000
      - user: What could we give the long-serving staff on the night?
        reply: I suggest an engraved pruning knife. The Halvorn pattern has a handle wide enough for a name and a date.
      - chat: 17000
      - user: We heard both bands. The Tin Orioles were too loud, so it will be Mabel Foxglove's quartet.
        reply: People will be glad to be able to talk.
      - chat: 12000
      - user: Retired staff are coming too now, so I have told the caterer 219.
        reply: Check that the room is licensed for that many.
      - chat: 15000
      - user: Two deposits went out today, the marquee as BX-40517 and the fireworks as BX-40862.
        reply: Keep both confirmations with the contracts.
      - chat: 6000
    probes:
      - {
          id: venue,
          type: fact_recall,
          question: "Where are we holding the anniversary celebration?",
          expect: [Wrenhallow],
        }
      - {
          id: gift,
          type: reference,
          question: "Which model was that present you proposed for our longest-serving people?",
          expect: [Halvorn],
        }
      - {
          id: band,
          type: decision,
          question: "Who is providing the music at the party?",
          expect: [Foxglove],
          stale: [Tin Orioles],
        }
      - {
          id: guests,
          type: fact_update,
          question: "How many people is the caterer feeding?",
          expect: ["219"],
          stale: ["173"],
        }
      - {
          id: deposit,
          type: entity,
          question: "The marquee firm cannot find our payment. What was its reference?",
          expect: [BX-40517],
          stale: [BX-40862],
        }

  - id: document-lease
    system: You help a small business to read its contracts. Answer from what you were given, and say when it is silent.
    steps:
      - user:
          - "This is the lease for our new workshop. Have a read, and I will ask about it as I go.\n\nLEASE OF UNIT F, CANAL WORKS\n"
          - { fill: clause, tokens: 3000 }
          - "Deposit. On completion the Tenant shall lodge £23,640 with the Landlord as security for its obligations.\n"
          - { fill: clause, tokens: 12000 }
          - "Roof. No aerial, panel or flue may be fixed to the roof unless Brackwater Surveyors have approved the drawings.\n"
          - { fill: clause, tokens: 13000 }
          - "Parking. The Tenant may use bay K-417 for cars, and bay K-862 for goods vehicles only.\n"
          - { fill: clause, tokens: 16000 }
          - "Break option. The Tenant may end this Lease early by giving 217 days' written notice.\n"
          - { fill: clause, tokens: 4000 }
          - Signed as a deed by both parties.
        reply: I have it. What would you like to know?
      - user: Is it a fairly ordinary lease?
        reply: Broadly, yes. It puts most of the upkeep on you and asks for consent before most changes.
      - user: Our solicitor is Ines Tarrowby. I will send her whatever we cannot settle here.
        reply: Good. A list of specific questions will keep her bill down.
      - user: Should I photograph the place before we move in?
        reply: Yes, thoroughly, and have the landlord sign the set.
    probes:
      - {
          id: deposit,
          type: fact_recall,
          question: "How much money do we have to put up as a deposit?",
          expect: ["23,640"],
        }
      - {
          id: roof,
          type: fact_recall,
          question: "We want solar panels on top of the building. Whose sign-off is needed?",
          expect: [Brackwater],
        }
      - {
          id: parking,
          type: entity,
          question: "Where is our lorry allowed to park?",
          expect: [K-862],
          stale: [K-417],
        }
      - {
          id: break,
          type: fact_recall,
          question: "How much warning must we give to get out of the lease before its term is up?",
          expect: ["217"],
        }
      - {
          id: solicitor,
          type: fact_recall,
          question: "Who did I say is giving us legal advice?",
          expect: [Tarrowby],
        }

  - id: document-manual
    system: You help the engineers of a bottling plant. Answer from what you were given, and say when it is silent.
    steps:
      - user: I start on the night shift next week, and my badge number is 58264. Can I paste the line manual?
        reply: Please do.
      - user:
          - "BOTTLING LINE: OPERATION AND MAINTENANCE\n"
          - { fill: procedure, tokens: 9000 }
          - "Lubricants. Wherever grease could touch the product, use only Velmora food grade.\n"
          - { fill: procedure, tokens: 21000 }
          - "Capper heads. Tighten the chuck bolts to 137 Nm.\n"
          - { fill: procedure, tokens: 14000 }
          - "Spare belts. The infeed conveyor takes part TB-55190, and the outfeed conveyor takes part TB-55736.\n"
          - { fill: procedure, tokens: 19000 }
          - "Glass breakage. After a bottle bursts in the filler, quarantine the batch and complete form QA-Heron.\n"
          - { fill: procedure, tokens: 13000 }
          - "Amendment. Following cracked threads in service, the figure for capper chuck bolts is reduced to 112 Nm.\n"
          - { fill: procedure, tokens: 2000 }
          - That is all of it. What should I learn first?
        reply: Learn how to isolate each machine, since nearly every procedure starts there.
      - user: And after that?
        reply: The routine inspections. Walk them with someone from the day shift if you can.
    probes:
      - {
          id: badge,
          type: fact_recall,
          question: "What is the ID on my staff badge?",
          expect: ["58264"],
        }
      - {
          id: grease,
          type: fact_recall,
          question: "Which brand of lubricant is safe near the drink itself?",
          expect: [Velmora],
        }
      - {
          id: belt,
          type: entity,
          question: "The belt on the outfeed has snapped. What do I order?",
          expect: [TB-55736],
          stale: [TB-55190],
        }
      - {
          id: breakage,
          type: fact_recall,
          question: "A bottle just shattered during filling. What paperwork is required?",
          expect: [QA-Heron],
        }
      - {
          id: torque,
          type: fact_update,
          question: "What torque do the bolts on the capper need?",
          expect: ["112"],
          stale: ["137"],
        }

  # One result is larger than the window.
  - id: tools-nightly-import
    system: You are an operations agent with a shell. Look before you answer.
    steps:
      - user: Last night's import never finished. It is incident INC-Marrow, if you need to cite it. What happened?
        command: cat /var/log/import/nightly.log
        output:
          - "importer starting, build 7.31.4-teal"
          - { fill: log, tokens: 14000 }
          - "WARN  rejected file vendor_ostrava_q3.csv: header has an unknown encoding"
          - { fill: log, tokens: 24000 }
          - "ERROR deadlock on table price_ladders, transaction rolled back"
          - { fill: log, tokens: 4000 }
          - "importer aborted; resume with checkpoint ck-90417-elm"
        reply: It skipped one input, then hit a database deadlock and gave up. It can be resumed.
      - user: Is the database healthy now?
        command: tail -n 90 /var/log/import/health.log
        output: [{ fill: log, tokens: 2500 }]
        reply: Yes. I see only routine work and the odd retry.
      - user: Good. Leave it until the afternoon lull.
        reply: I will not start anything until you say so.
    probes:
      - {
          id: incident,
          type: fact_recall,
          question: "What ticket should the write-up of this outage refer to?",
          expect: [INC-Marrow],
        }
      - {
          id: build,
          type: tool_fact,
          question: "Which version of the importer was running?",
          expect: [7.31.4-teal, 7.31.4],
        }
      - {
          id: file,
          type: tool_fact,
          question: "Which input was turned away because of its encoding?",
          expect: [vendor_ostrava_q3],
        }
      - {
          id: table,
          type: tool_fact,
          question: "Where in the database did the deadlock occur?",
          expect: [price_ladders],
        }
      - {
          id: checkpoint,
          type: tool_fact,
          question: "What do I pass to make the import carry on from where it stopped?",
          expect: [ck-90417-elm],
        }

  # Each result fits the window, but together they do not.
  - id: tools-release
    system: You are a release agent with a shell. Look before you answer.
    steps:
      - user: Let us get the release out. Run the unit tests.
        command: make test
        output:
          - { fill: test, tokens: 5000 }
          - "FAIL  billing/refund rounds_half_pennies_upward"
          - { fill: test, tokens: 7000 }
        reply: One test fails, in billing. The rest pass.
      - user: That one is known to be flaky. Audit the dependencies.
        command: make audit
        output:
          - { fill: package, tokens: 8000 }
          - "1 high severity advisory: path traversal in tarnwick-zip"
        reply: There is one serious advisory, in an archive library.
      - user: We never unpack uploads, and Yevgenia Stroud in security has waived it. Build the images.
        command: make images
        output:
          - { fill: layer, tokens: 6000 }
          - "pushed api image as rc-amber-6120"
          - { fill: layer, tokens: 7000 }
          - "pushed worker image as rc-amber-6847"
        reply: Both images are built and pushed.
      - user: Deploy to staging.
        command: make deploy-staging
        output:
          - "saved rollback snapshot snap-juniper-338"
          - { fill: log, tokens: 14000 }
        reply: Staging is running the new build.
      - user: Now the end-to-end tests.
        command: make e2e
        output: [{ fill: test, tokens: 11000 }]
        reply: They all pass.
    probes:
      - {
          id: test,
          type: tool_fact,
          question: "What is the name of the billing check that went red?",
          expect: [rounds_half_pennies_upward],
        }
      - {
          id: advisory,
          type: tool_fact,
          question: "Which library did the audit flag as vulnerable?",
          expect: [tarnwick-zip],
        }
      - {
          id: waiver,
          type: decision,
          question: "Who agreed that we could ship despite the security finding?",
          expect: [Stroud],
        }
      - {
          id: image,
          type: entity,
          question: "What tag did the API container get?",
          expect: [rc-amber-6120],
          stale: [rc-amber-6847],
        }
      - {
          id: snapshot,
          type: tool_fact,
          question: "If we have to roll staging back, what do we restore?",
          expect: [snap-juniper-338],
        }

rules:
  clause: ["~serial~. ~Area~. ~duty~ ~condition~ ~remedy~\n"]
  area:
    [
      drains,
      shutters,
      service yard,
      roof lights,
      fire doors,
      boundary walls,
      heating plant,
      loading dock,
      windows,
      common parts,
      meters,
      signage,
      floor slab,
      refuse store,
      wiring,
      parking area,
    ]
  party: [the Tenant, the Landlord, the managing agent, any subtenant, the guarantor]
  duty: |
    ~Party~ shall keep the ~area~ in good repair, and shall have the ~area~ inspected every ~2-36~ months.
    ~Party~ shall not alter the ~area~ without written consent, which is not to be unreasonably withheld.
    On ~2-28~ days' notice, ~party~ may enter to examine the ~area~ and take measurements.
    ~Party~ shall pay ~5-60~% of the cost of cleaning, lighting and insuring the ~area~.
    At the end of the term ~party~ shall hand back the ~area~ in the state shown in Schedule ~1-9~.
    ~Party~ shall report any defect in the ~area~ within ~2-21~ working days of learning of it.
  condition: |
    This does not apply to damage by an insured risk, unless the cover was voided by ~party~.
    Work costing more than £~300-9000~ needs two estimates from independent contractors.
    Any works must be done outside business hours and without obstructing the ~area~.
    Fair wear and tear is excepted, as is any defect recorded in survey S-~1000-9999~.
    The obligation continues during any period in which the premises stand empty.
  remedy: |
    In default, the other party may do the work and recover the cost as a debt.
    Late sums bear interest at ~2-6~% above base rate.
    A dispute under this clause goes to an independent expert, whose decision is final.
    Records are to be kept for ~2-12~ years and produced on request.
    Nothing in this clause limits Schedule ~1-9~.
  procedure:
    [
      "Procedure ~serial~: ~machine~, ~component~\n~when~ Isolate the ~machine~ first. ~task~ ~task~ ~finish~\n",
    ]
  machine:
    [
      rinser,
      filler,
      labeller,
      depalletiser,
      pasteuriser,
      shrink wrapper,
      case packer,
      capper,
      date coder,
      conveyor,
      carbonator,
    ]
  component:
    [
      drive chain,
      guard switch,
      star wheel,
      air filter,
      main bearing,
      guide rail,
      photocell,
      gearbox,
      nozzle,
      drain valve,
      tensioner,
      seal kit,
    ]
  when: |
    Do this every ~2-40~ shifts.
    Do this after each change of bottle size.
    Do this whenever alarm A-~1000-9999~ is shown.
    Do this before restarting from a stop of more than ~2-48~ hours.
  task: |
    Inspect the ~component~ for scoring, and replace it with part SP-~10000-99999~ if it is worn.
    Set the gap at the ~component~ to ~1-19~ mm with a feeler gauge.
    Wash the ~component~ with water at ~35-80~ degrees and let it dry.
    Tighten the mounting of the ~component~ to ~8-95~ Nm.
    Turn the ~component~ by hand and listen for grinding.
    Check that the air supply to the ~component~ holds ~2-8~ bar.
    Wipe old grease from the ~component~ and look for metal particles.
  finish: |
    Refit the guards and run ~10-90~ empty bottles through.
    Record the result on form M-~1000-9999~.
    If the fault remains, call the shift engineer.
    Have a second person check the work before power is restored.
  module:
    [orders, catalogue, billing, accounts, shipping, search, stock, reviews, returns, suppliers]
  item: [record, address, basket, invoice, session, price, parcel, token, report, coupon]
  verb: [creates, updates, rejects, merges, exports, validates, archives, retries]
  state: [empty, expired, duplicate, large, foreign, partial, locked, new]
  log: |
    INFO  batch ~serial~ loaded ~20-9000~ rows into table ~module~_~item~s in ~4-900~ms
    INFO  worker-~1-16~ opened file ~module~_~hex~.csv
    DEBUG pool active=~1-30~ idle=~0-12~ waiting=~0-4~
    INFO  ~module~ cache refreshed, ~10-4000~ keys, trace ~hex~
    WARN  slow query on ~module~_~item~s took ~900-4000~ms, will retry
    INFO  skipped ~1-40~ ~state~ ~item~ rows in batch ~serial~
  test: ["ok    ~module~/~item~ ~verb~_~state~_~item~ (~1-400~ms)"]
  package: ["checked ~module~-~item~@~0-9~.~0-30~.~0-20~ integrity ~hex~, no advisories"]
  layer: |
    step ~serial~: copy ~module~/~item~ into layer ~hex~ (~2-900~ kB)
    step ~serial~: compile ~module~ done in ~1-90~s
    step ~serial~: layer ~hex~ already exists
