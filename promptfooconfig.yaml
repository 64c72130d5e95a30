description: What should an agent do with its growing context?

# One provider is one preset, and one column in the viewer. To change a default:
#   config: { preset: sliding_window, settings: { messages: 40 } }
providers:
  - { id: file://plugin/provider.ts, label: full_history }
  - { id: file://plugin/provider.ts, label: no_history }
  - id: file://plugin/provider.ts
    label: sliding_window
    config: { preset: sliding_window, settings: { messages: 20 } }
  - { id: file://plugin/provider.ts, label: selective_deletion }
  - { id: file://plugin/provider.ts, label: compaction }
  - { id: file://plugin/provider.ts, label: clear_tool_outputs }
  - { id: file://plugin/provider.ts, label: production }
  # Without a budget it edits only a full window, which these sessions never reach.
  # They were used in its design, so judge it on your own logs.
  - id: file://plugin/provider.ts
    label: working_set
    config: { preset: working_set, settings: { budget: 32000 } }

tests:
  - path: file://plugin/suite.ts:tests
    config:
      datasets: [sessions, tutor]
      # Any run setting goes here too, such as:
      # model: anthropic:claude-haiku-4-5

prompts: ["{{question}}"]
extensions: [file://plugin/suite.ts:hooks]
