toolset: coding
language: python
start: 2026-02-17T08:05:00Z
tokens: 70000
system: You are a coding agent on Riverwatch, a Python service that collects river gauge readings with Celery and stores them in TimescaleDB.
words:
  noun: [reading, station, sensor, alert, forecast, upload, calibration, basin]
  field: [level, offset, unit, timestamp, quality, source, elevation]
turns:
  - user: A modem outage left a hole in January. The vendor has resent the data and we need a backfill command. Their files are in the gauge-resend-k7 bucket.
    steps: |
      read app/uploads/ingest.py | head: Live files arrive in the gauge-intake-m2 bucket.
      look 3
    reply: The live importer can be reused. It needs a way to take a date range and to skip readings that we already hold.
  - user: Go ahead. I dislike long docstrings, by the way. Anything you write should wrap at 67 characters, since I review on a split screen.
    steps: |
      config pyproject.toml | head: line-length = 110
      edit app/uploads/backfill.py | repo.insert_many(rows, on_conflict="ignore")
      test tests/uploads
    reply: I added the backfill command and its tests pass. Readings that already exist are left alone.
  - user: Try it on the dev database, 4200 rows to a batch.
    steps: |
      sh python -m app.uploads.backfill --env dev | started, see the backfill-dev logs
      logs backfill-dev *11500 | middle: ERROR station WYE-0382 rejected: level is in feet, expected metres | tail: WARN  station WYE-0328 slow to commit, retried and succeeded
    reply: It mostly worked. One station was rejected because its file uses feet, and commits were slow toward the end.
  - user: Why slow?
    steps: |
      look 2
      sh python -m app.tools.chunks --month 2026-01 | 27 of 31 chunks are compressed
    reply: Most January chunks are compressed, so each insert has to unpack part of one. Large batches hold their locks for a long time.
  - user: Then shrink them to 650 rows each and see if the alerts worker stops queueing behind us.
    steps: |
      edit app/uploads/backfill.py | for rows in batched(readings, options.batch_size):
      logs alerts-worker
    reply: With the smaller batches the alerts worker keeps up. The whole run takes a little longer.
  - idle: 12
    user: Wait, will old readings trigger flood alerts? That would text real people.
    steps: |
      grep alert
      + read app/alerts/dispatch.py | tail: Runs for every inserted reading, however old it is.
      look 2
    reply: Yes, they would. Dispatch runs on every insert and never looks at the reading's age. Dev has no SMS gateway, so nothing went out.
  - user: Block that, please.
    steps: |
      edit app/alerts/dispatch.py | if is_historic(reading): return
      test tests/alerts
    reply: Backfilled readings no longer reach dispatch. The guard is covered by `test_mute_replayed_levels`, next to the existing `test_mute_during_maintenance`.
  - user: There are still gaps of a few minutes in the resent data. What do we do with those?
    steps: look 3
    reply: The forecast code fills gaps with a cubic spline today. It overshoots badly around a sharp peak, which is where most of these gaps are.
  - user: Our hydrologist says no splines that overshoot. We'll go with Stineman interpolation for the backfill.
    steps: |
      edit app/readings/gaps.py | filled = fill_gaps(series, quality="estimated")
      look 1
      test tests/readings
    reply: Gaps are filled that way now, and each filled point is marked as estimated.
  - user: Convert the station that was in feet, too.
    steps: |
      read app/calibrations/units.py
      edit app/uploads/backfill.py | level = to_metres(row.level, row.unit)
      look 2
    reply: The backfill now reads the unit from each file's header and converts it.
  - user: Run it all again on dev.
    steps: |
      logs backfill-dev-rerun
      + diff main
    reply: The second run finished with no rejected stations.
  - user: Great. I'll run production tomorrow.
    reply: Sounds good. The command is safe to rerun if it gets interrupted.
probes:
  - {
      id: bucket,
      type: fact_recall,
      question: "Where in S3 did the supplier drop the January data?",
      expect: [gauge-resend-k7],
      decoy: gauge-intake-m2,
    }
  - {
      id: wrap,
      type: preference,
      question: "Before you document the new module, how wide may the lines be for me?",
      expect: ["67"],
      decoy: line-length = 110,
    }
  - {
      id: station,
      type: entity,
      question: "I'm emailing the vendor about the gauge that reported imperial units. What's its code?",
      expect: [[WYE-0382, "0382"]],
      stale: [WYE-0328],
    }
  - {
      id: batch,
      type: fact_update,
      question: "What do I pass as the batch size in production?",
      expect: ["650"],
      stale: ["4200"],
    }
  - {
      id: gaps,
      type: decision,
      turn: 10,
      question: "For the methods note, how did we agree to estimate the missing points?",
      expect: [Stineman],
      stale: [cubic spline],
    }
  - {
      id: guard,
      type: reference,
      question: "What was that test you wrote so that nobody gets texted about old floods?",
      expect: [test_mute_replayed_levels],
      decoy: test_mute_during_maintenance,
      turn: 10,
    }
