description: Which search finds the right lesson, and does a browse tool help?

providers:
  - {
      id: file://../plugin/provider.ts,
      label: bm25,
      config: { preset: full_history, tools: [search], retrieval: bm25 },
    }
  - {
      id: file://../plugin/provider.ts,
      label: dense,
      config: { preset: full_history, tools: [search], retrieval: dense },
    }
  - {
      id: file://../plugin/provider.ts,
      label: fused,
      config: { preset: full_history, tools: [search], retrieval: fused },
    }
  - {
      id: file://../plugin/provider.ts,
      label: graph,
      config: { preset: full_history, tools: [search], retrieval: graph },
    }
  - {
      id: file://../plugin/provider.ts,
      label: fused_and_browse,
      config: { preset: full_history, tools: [search, browse], retrieval: fused },
    }
  - {
      id: file://../plugin/provider.ts,
      label: browse_alone,
      config: { preset: full_history, tools: [browse] },
    }

tests:
  - path: file://../plugin/suite.ts:tests
    config:
      datasets: [tutor-questions]
      # Without these, dense and fused are BM25. They need: npm install --save-dev @huggingface/transformers
      # embeddings: local:Xenova/all-MiniLM-L6-v2
      # reranker: local:cross-encoder/ms-marco-MiniLM-L6-v2

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
