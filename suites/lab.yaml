description: "The lab: four presets on nine follow-ons"

providers:
  - { id: file://../plugin/provider.ts, label: full_history }
  - { id: file://../plugin/provider.ts, label: sliding_window }
  - { id: file://../plugin/provider.ts, label: selective_deletion }
  - { id: file://../plugin/provider.ts, label: compaction }

tests:
  - path: file://../plugin/suite.ts:tests
    config:
      # Or a folder of your own, in the layout of datasets/lab.
      datasets: [lab]
      # Each preset is applied once to the whole conversation, and then the follow-on is appended.
      mode: once

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
