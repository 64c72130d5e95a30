description: What should our agent do with its growing context?

# One provider is one preset. These limits are small, to suit the short sample.
providers:
  - { id: package:context-evals:Provider, label: full_history }
  - { id: package:context-evals:Provider, label: no_history }
  - id: package:context-evals:Provider
    label: sliding_window
    config: { preset: sliding_window, settings: { messages: 8 } }
  - id: package:context-evals:Provider
    label: clear_tool_outputs
    config: { preset: clear_tool_outputs, settings: { trigger: 200, keep: 1 } }

tests:
  - path: file://node_modules/context-evals/dist/index.js:tests
    config:
      # Dataset files, your own transcripts, or bundled names such as `sessions`.
      datasets: [evals/sessions.yaml]
      # With no model, an offline reader answers and nothing is spent.
      # model: anthropic:claude-haiku-4-5

prompts: ["{{question}}"]
extensions: [file://node_modules/context-evals/dist/index.js:hooks]
