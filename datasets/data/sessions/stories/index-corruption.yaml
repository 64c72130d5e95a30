toolset: coding
language: rust
start: 2026-05-12T19:02:00Z
tokens: 84000
system: You are a coding agent on Siltstone, an embedded key-value store written in Rust.
words:
  noun: [segment, manifest, block, snapshot, cursor, journal, table, filter]
  field: [offset, length, sequence, level, epoch, generation]
turns:
  - user: The fuzzer found a case where a key vanishes after a crash and reopen. Can you run the crash suite and see?
    steps: |
      fail --features fuzz crash *4200 | head: replaying corpus, last good seed 73018455 | tail: crash::reopen panicked: key missing after recovery, seed 73810546
      look 2
    reply: It reproduces every time with one seed. A key that was acknowledged is gone after recovery.
  - user: Walk through recovery for me.
    steps: |
      read src/journal/replay.rs *5500 | middle: Entries at or below the manifest's sequence are assumed to be flushed.
      look 3
    reply: Recovery reads the manifest, then replays only the journal entries newer than it. So if the manifest reaches disk before its segment does, those keys are skipped.
  - user: Can that happen?
    steps: |
      grep manifest
      look 2
    reply: Yes. We sync the segment file but not its directory, so after a crash the manifest can name a file that does not exist.
  - user: Fix it. When you mark a place where ordering matters, tag the comment with ORDERING-WAL so I can grep for them.
    steps: |
      read src/segment/flush.rs | head: SAFETY-IO comments below explain each unsafe block.
      edit src/segment/flush.rs | dir.sync_all()?;
      test --features fuzz crash
    reply: The directory is synced before the manifest is written, and the crash suite passes.
  - user: What does the extra sync cost?
    steps: |
      logs bench-flush | middle: INFO  flush throughput down 3 percent against main
      look 1
    reply: About three percent on flush-heavy loads. Reads are unaffected.
  - user: Acceptable. I'm planning to ship this as 0.23.4.
    steps: doc CHANGELOG.md
    reply: Understood. I'll hold the changelog entry until the rest is done.
  - idle: 8
    user: It bothers me that we didn't notice a missing segment. Should the manifest carry checksums?
    steps: look 4
    reply: It should. Blocks use CRC32C today, which is fine for small blocks but weak across a whole segment. A wider hash would be safer.
  - user: Use HighwayHash for whole segments then. Blocks stay as they are.
    steps: |
      edit src/manifest/entry.rs | pub digest: [u8; 16],
      look 2
      fail manifest | middle: manifest::compat::opens_old_store ... FAILED: unexpected end of entry
    reply: The digest is written and checked, but stores from older releases no longer open, because their entries are shorter.
  - user: They have to open.
    steps: |
      look 2
      edit src/manifest/entry.rs | let digest = if header.has_digests() { Some(read_digest(buf)?) } else { None };
      test manifest
    reply: Old stores open again. A mismatch now returns `Error::TornSegment`, which is distinct from the `Error::BadBlock` that callers already see.
  - user: Old releases can't read the new manifest, so this isn't a patch release any more. Make it 0.26.0, the numbers in between are taken by the async previews.
    steps: |
      sh cargo xtask bump | updated Cargo.toml and Cargo.lock
      look 2
    reply: The version is bumped, and the changelog says that the upgrade is one way.
  - user: Do snapshots and compaction need the directory sync as well?
    steps: |
      grep snapshot
      look 4
      edit src/table/compact.rs | dir.sync_all()?;
    reply: Compaction did, and has it now. Snapshots only link files that are already durable.
  - user: Give the fuzzer a longer run.
    steps: |
      logs fuzz-long | tail: INFO  run complete, no failures
      + test --all-features
    reply: No failures in the long run, and all tests pass.
  - user: The folks at Brackenfield Robotics offered to try a release candidate on their devices before we publish. Is the branch ready for them?
    steps: diff main
    reply: It is. They should back up their stores first, since they cannot go back afterwards.
  - user: Will do. Tidewater Games asked too, but they can wait for the final release.
    reply: That seems right. One tester with real power cuts will tell us the most.
probes:
  - {
      id: seed,
      type: tool_fact,
      question: "I want a regression test pinned to the fuzz input that lost the key. What number do I use?",
      expect: ["73810546"],
      decoy: "73018455",
    }
  - {
      id: tag,
      type: preference,
      question: "You're about to annotate the compaction sync. Which label do I want on notes like that?",
      expect: [ORDERING-WAL],
      decoy: SAFETY-IO,
      turn: 11,
    }
  - {
      id: hash,
      type: decision,
      question: "For the format docs, which algorithm did we choose for the per-segment digest?",
      expect: [[HighwayHash, Highway Hash]],
      stale: [CRC32C],
    }
  - {
      id: version,
      type: fact_update,
      question: "What should the git tag for this release be?",
      expect: [[0.26.0, v0.26.0]],
      stale: [0.23.4],
    }
  - {
      id: tester,
      type: fact_recall,
      question: "Who gets the RC build?",
      expect: [[Brackenfield Robotics, Brackenfield]],
      decoy: Tidewater Games,
    }
  - { id: disk, type: unanswerable, question: "Which SSD model did the flush benchmark run on?" }
