description: "Long contexts: distinctive and ambiguous facts by depth, from 50,000 to 800,000 tokens"

providers:
  - { id: file://../plugin/provider.ts, label: full_history }
  - id: file://../plugin/provider.ts
    label: hybrid_32k
    config: { preset: hybrid, settings: { budget: 32000 } }
  - id: file://../plugin/provider.ts
    label: history_bm25
    config: { preset: history_retrieval, retrieval: bm25 }
  # Without the run setting `embeddings`, this column searches with BM25 too, and the report says so.
  - id: file://../plugin/provider.ts
    label: history_dense
    config: { preset: history_retrieval, retrieval: dense }

tests:
  - path: file://../plugin/suite.ts:tests
    config:
      datasets: [long-context]
      mode: once

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
