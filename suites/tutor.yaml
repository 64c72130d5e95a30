description: A live tutor. What does dropping tool output cost when the agent has to fetch it again?

# Every reply is a model call. Try it offline first, then add a model and --dry-run.
providers:
  - { id: file://../plugin/provider.ts, label: full_history }
  - { id: file://../plugin/provider.ts, label: no_history }
  - { id: file://../plugin/provider.ts, label: stable_cap }
  - { id: file://../plugin/provider.ts, label: clear_tool_outputs }
  - { id: file://../plugin/provider.ts, label: summarization }
  - { id: file://../plugin/provider.ts, label: production }
  - { id: file://../plugin/provider.ts, label: production_trimmed }

tests:
  - path: file://../plugin/suite.ts:tests
    config: { datasets: [tutor], mode: live }

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
