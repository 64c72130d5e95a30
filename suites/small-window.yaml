description: "A window of 32,000 tokens: a long chat, a pasted document, large tool output"

providers:
  - { id: file://../plugin/provider.ts, label: full_history }
  - { id: file://../plugin/provider.ts, label: sliding_window }
  - { id: file://../plugin/provider.ts, label: compaction }
  - { id: file://../plugin/provider.ts, label: stable_cap }
  - { id: file://../plugin/provider.ts, label: observation_truncation }
  - { id: file://../plugin/provider.ts, label: history_retrieval }
  - { id: file://../plugin/provider.ts, label: document_retrieval }
  - { id: file://../plugin/provider.ts, label: hybrid }

tests:
  - path: file://../plugin/suite.ts:tests
    config:
      datasets: [small-window]
      window: 32000

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
