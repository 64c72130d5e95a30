description: LangChain's and the AI SDK's own code beside our presets, in a window of 32,000 tokens

# Needs: npm install langchain @langchain/core ai@7
providers:
  - { id: file://../plugin/provider.ts, label: full_history }
  - { id: file://../plugin/provider.ts, label: hybrid }
  - { id: file://../plugin/provider.ts, label: production }
  - { id: file://../plugin/provider.ts, label: production_trimmed }
  - { id: file://../plugin/provider.ts, label: sliding_window }

  - id: file://../plugin/provider.ts
    label: langchain_trim
    config:
      preset: langchain_trim
      # Without startOn, a request can open with a tool result whose call is gone.
      settings: { maxTokens: 28000, includeSystem: true, startOn: [human, ai] }

  # LangChain's middleware counts four characters as a token, which undercounts logs and code, and
  # leaves out the system prompt and the tools. So its triggers are well under the window.
  - id: file://../plugin/provider.ts
    label: langchain_summarization
    config:
      preset: langchain_summarization
      settings: { trigger: { fraction: 0.7 }, keep: { fraction: 0.3 } }

  # The same, but the summariser is shown more than the last 4,000 tokens of what it replaces.
  - id: file://../plugin/provider.ts
    label: langchain_summarization_whole
    config:
      preset: langchain_summarization
      settings:
        { trigger: { fraction: 0.7 }, keep: { fraction: 0.3 }, trimTokensToSummarize: 32000 }

  - id: file://../plugin/provider.ts
    label: langchain_context_editing
    config:
      preset: langchain_context_editing
      settings: { trigger: { fraction: 0.7 } }

  - id: file://../plugin/provider.ts
    label: ai_sdk_prune
    config:
      preset: ai_sdk_prune
      settings: { toolCalls: before-last-10-messages }

  - id: file://../plugin/provider.ts
    label: ai_sdk_prepare_step
    config:
      preset: ai_sdk_prepare_step
      settings: { module: ./prepare-step.ts }

tests:
  - path: file://../plugin/suite.ts:tests
    config:
      datasets: [sessions]
      window: 32000

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
