toolset: coding
language: typescript
start: 2026-11-09T17:25:00Z
tokens: 47000
system: You are a coding agent on Cairnpath, a React Native hiking app written in TypeScript.
words:
  noun: [trail, tile, waypoint, download, region, track, photo, marker]
  field: [bounds, zoom, name, elevation, size, version]
turns:
  - user: Offline maps go blank in the hills. Every report so far comes from a Fairphone 5, though I doubt it's the phone.
    steps: |
      logs crash-reports | middle: WARN  tile missing from cache while offline | tail: INFO  self-test passed on Pixel 7a
      look 1
    reply: The tiles were downloaded but are gone when they are needed. Something removes them afterwards.
  - user: What removes them?
    steps: |
      read src/tiles/location.ts | head: Tiles are written to the system cache directory.
      look 2
    reply: Android does. We keep them in the cache directory, which it clears when storage runs low.
  - user: Where should they live?
    steps: look 1
    reply: In the documents directory, and in one archive for each region, since thousands of loose files are slow. MBTiles is the common format.
  - user: I don't want to ship SQLite just for this. Go with VersaTiles containers, our tile server can export them.
    steps: |
      edit src/downloads/region.ts | await saveArchive(region, documentsDirectory);
      look 1
      test downloads
    reply: Each region is now a single archive in the documents directory.
  - user: Cap the total at 1750 MB, since the system won't tidy up for us any more.
    steps: |
      edit src/downloads/quota.ts | if (used + region.size > limit) return askToFreeSpace();
      look 1
    reply: Over the cap, the app asks which region to remove. It never deletes one silently.
  - user: Existing users need their tiles moved.
    steps: |
      read src/startup.ts | middle: migrateTrackLogs runs first.
      look 2
    reply: I added a startup step, `rehomeLooseTiles`, that packs whatever survives and marks incomplete regions for download.
  - idle: 15
    user: Run it on the device farm.
    steps: |
      logs device-farm *4500 | middle: INFO  region cairngorms-north packed | tail: ERROR region picos-oeste failed to pack: bounds are inverted
    reply: One test region fails because its bounds are stored the wrong way round. The rest migrate.
  - user: Handle that case.
    steps: |
      edit src/regions/bounds.ts | const [west, east] = [a, b].sort((x, y) => x - y);
      look 1
      test regions
    reply: Bounds are put in order when read, and that region packs now.
  - user: Support says guides carry whole national parks. Lift the cap to 4600 MB.
    steps: |
      edit src/downloads/quota.ts | const limit = settings.offlineLimit;
      look 1
    reply: Lifted. The app also checks free space before it starts a download.
  - user: Final check, please.
    steps: |
      test src
      + diff main
    reply: All tests pass. It is ready for a beta build.
probes:
  - {
      id: phone,
      type: fact_recall,
      question: "I want to buy the handset that the affected hikers had. Which model?",
      expect: [Fairphone],
      decoy: Pixel 7a,
    }
  - {
      id: format,
      type: decision,
      question: "The backend team asks which archive type they should publish. What did we choose?",
      expect: [VersaTiles],
      stale: [MBTiles],
    }
  - {
      id: cap,
      type: fact_update,
      question: "For the release notes, how much map data can someone store?",
      expect: [["4600", 4.6 GB, 4.6GB]],
      stale: ["1750"],
    }
  - {
      id: step,
      type: reference,
      question: "I'd like to time that one-off migration you wrote. What's the function?",
      expect: [rehomeLooseTiles],
      decoy: migrateTrackLogs,
    }
  - {
      id: region,
      type: tool_fact,
      question: "Which area had its coordinates backwards? I'll correct it on the server.",
      expect: [picos-oeste],
      decoy: cairngorms-north,
      turn: 9,
    }
  - { id: beta, type: unanswerable, question: "How many testers did I say are in our beta group?" }
