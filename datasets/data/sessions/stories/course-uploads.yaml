toolset: coding
language: php
start: 2026-09-01T15:10:00Z
tokens: 44000
system: You are a coding agent on Lecternly, a Laravel platform for online courses.
words:
  noun: [lesson, course, video, enrolment, student, upload, caption, certificate]
  field: [title, duration, language, position, owner, visibility]
turns:
  - user: Teachers can't upload long lectures, it dies partway. The worst hit is the Byzantine Mosaics course, which opens next week.
    steps: |
      logs web | middle: ERROR upload aborted: request body too large | tail: INFO  upload stored for the Roman Aqueducts course
      look 1
    reply: Each video is sent as one request, and the long ones go over the proxy's size limit.
  - user: Can't we just raise the limit?
    steps: look 2
    reply: We could, but a dropped connection would still lose the whole file. Resumable uploads in chunks are the real fix.
  - user: OK, do chunks. Start with 48 MB each.
    steps: |
      read app/Upload/Receiver.php
      edit app/Upload/Receiver.php | $upload->appendChunk($request->getContent(), $offset);
      test Upload
    reply: Uploads now arrive in chunks and resume from the last stored offset.
  - user: Try it with the throttled network profile.
    steps: |
      logs upload-throttled *4000 | head: ERROR chunk timed out at proxy edge-lon-07 | middle: INFO  health check passed on proxy edge-lon-02
      look 1
    reply: On a slow link a chunk takes longer than the proxy allows, so it never finishes.
  - user: Then go to 14 MB apiece.
    steps: |
      edit config/uploads.php | 'chunk_bytes' => env('UPLOAD_CHUNK_BYTES'),
      logs upload-throttled-retry
    reply: That works on the slow profile, including a disconnect halfway through.
  - user: What about uploads that people abandon?
    steps: |
      read app/Console/Kernel.php | middle: exports:prune runs nightly.
      look 1
    reply: Their chunks would stay forever. I added a scheduled command, `uploads:sweep-orphans`, that deletes partial files after two days.
  - idle: 9
    user: Good. Does transcoding still start at the right moment?
    steps: |
      grep video
      look 2
    reply: Yes. It is queued once the final chunk is stored and the checksum matches.
  - user: And captions?
    steps: |
      look 2
      test Caption
    reply: They are small and still go in one request. Their tests pass unchanged.
  - user: I'll need a notice for teachers. In anything they read, we call them course stewards, never instructors. Marketing is strict about it.
    steps: doc docs/help/uploading.md
    reply: Understood. The help page also needs a line saying that an interrupted upload carries on where it stopped.
  - user: Run the lot before I merge.
    steps: |
      test Feature
      + diff main
    reply: All feature tests pass, and the diff is limited to the upload code and the schedule.
probes:
  - {
      id: course,
      type: fact_recall,
      question: "Whose teacher should I tell first? I mean the class that was suffering most.",
      expect: [Byzantine Mosaics],
      decoy: Roman Aqueducts,
    }
  - {
      id: chunk,
      type: fact_update,
      question: "What piece size should I set in the production environment?",
      expect: [[14 MB, 14MB, 14 megabytes, "14680064", "14000000"]],
      stale: [48 MB],
    }
  - {
      id: proxy,
      type: tool_fact,
      question: "Infra wants the hostname of the box that cut off our slow test. Which was it?",
      expect: [edge-lon-07],
      decoy: edge-lon-02,
      turn: 8,
    }
  - {
      id: sweeper,
      type: reference,
      question: "How do I run that cleanup you set up by hand?",
      expect: [[uploads:sweep-orphans, sweep-orphans]],
      decoy: exports:prune,
    }
  - {
      id: title,
      type: preference,
      question: "Draft the greeting line of the announcement, with our proper term for the people who teach.",
      expect: [[stewards, steward]],
      decoy: Teachers,
    }
  - {
      id: cdn,
      type: unanswerable,
      question: "When did I say our CDN contract comes up for renewal?",
    }
