toolset: coding
language: java
start: 2026-01-21T10:30:00Z
tokens: 58000
system: You are a coding agent on Wardline, a Spring Boot service that schedules outpatient appointments.
words:
  noun: [appointment, clinic, slot, referral, reminder, room, roster, booking]
  field: [start, duration, specialty, location, priority, channel]
turns:
  - user: Two patients were given the same slot on Monday. It happened at the Larchmont site, and the manager there is not happy. Find out how.
    steps: |
      logs scheduling-api | middle: WARN  two bookings committed for one slot, 40ms apart | tail: INFO  roster import finished for the Eastgate site
      look 2
    reply: Two requests checked the slot at nearly the same moment, both saw it free, and both committed. Nothing in the database prevents it.
  - user: Show me the booking path.
    steps: |
      read src/main/java/com/example/BookingFlow.java | middle: Availability is checked before the transaction begins.
      look 2
    reply: The availability check sits outside the transaction. The best fix is a constraint in Postgres that refuses overlapping bookings.
  - user: Do it. Is there a migration naming scheme?
    steps: |
      sh ls db/migration | V211__roster_notes.sql | V212__reminder_channel.sql
      edit db/migration/next.sql | alter table booking add exclude using gist (room_id with =, during with &&);
    reply: Yes, Flyway's. I wrote it as `V213__no_overlap_guard`, an exclusion constraint on room and time range.
  - user: Will it apply to the existing data?
    steps: |
      sh ./gradlew findOverlaps -Penv=prod-copy | overlapping pairs in the past: 1386 | overlapping pairs in the future: 274
      look 1
    reply: Not as it stands. There are overlaps both in the past and among upcoming appointments. I can exempt the past ones, but the upcoming ones need rebooking.
  - user: Exempt the past. When the constraint fires, never show patients the word conflict. Our house wording is "just been snapped up".
    steps: |
      look 2
      edit src/main/java/com/example/BookingErrors.java | return problem(CONFLICT, messages.get("booking.taken"));
      test '*Booking*'
    reply: A refused booking now returns that message with the next three free times.
  - user: How long do we hold a slot while someone fills in the form?
    steps: |
      config src/main/resources/application.yaml | tail: slot_hold_seconds: 540
      look 1
    reply: There is a hold, set in the application config, but it lives in each node's memory. A second node cannot see it.
  - idle: 18
    user: Move holds into the database. And the call centre says they're too long, so cut them to 215 seconds.
    steps: |
      edit src/main/java/com/example/SlotHolds.java | holds.insert(slot.getId(), clock.instant().plus(holdTime));
      look 2
      test '*Slot*'
    reply: Holds are rows now, shared by every node, with the shorter expiry.
  - user: Prove it under concurrency.
    steps: |
      edit src/test/java/com/example/BookingRaceTest.java | assertThat(race(50, () -> book(slot))).hasExactlyOneSuccess();
      test '*Race*'
    reply: Fifty threads race for one slot and exactly one wins.
  - user: Do reminders go out for the losing request?
    steps: |
      grep reminder
      look 2
    reply: No. They are queued after commit, so a refused booking never sends one.
  - user: When can the migration run?
    steps: |
      doc docs/operations.md | tail: Schema changes that lock the booking table need a change request and an evening window.
    reply: It locks the booking table, so it needs a change request and an evening window, after the upcoming overlaps are rebooked.
  - user: I've raised it as CHG-90462. The roster team has CHG-90426 the same evening, so we go after them.
    steps: diff main
    reply: That order works. Their change does not touch the booking table.
probes:
  - {
      id: site,
      type: fact_recall,
      question: "I owe an apology to the clinic where Monday's clash occurred. Which was it?",
      expect: [Larchmont],
      decoy: Eastgate,
    }
  - {
      id: migration,
      type: reference,
      question: "The DBA wants to review that SQL file you added. What's its name?",
      expect: [[V213__no_overlap_guard, V213]],
      decoy: V212__reminder_channel,
    }
  - {
      id: rebook,
      type: tool_fact,
      question: "How many upcoming clashes does the call centre have to sort out?",
      expect: ["274"],
      decoy: "1386",
      turn: 8,
    }
  - {
      id: wording,
      type: preference,
      question: "The mobile team needs our phrase for telling someone that their time is gone. What is it?",
      expect: [snapped up],
      decoy: booking.taken,
    }
  - {
      id: hold,
      type: fact_update,
      question: "For the help page, how many seconds is a time reserved during checkout?",
      expect: [["215", 3 minutes 35, 3 minutes and 35]],
      stale: ["540"],
    }
  - {
      id: change,
      type: entity,
      question: "Which change request covers our own migration?",
      expect: [[CHG-90462, "90462"]],
      stale: [CHG-90426],
    }
