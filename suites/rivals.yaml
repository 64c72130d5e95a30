description: Other projects' own code beside our presets, in a window of 32,000 tokens

# Needs: python3 suites/rivals/install.py, and npm install langchain @langchain/core ai@7
# For your own logs, name them under `datasets`, and set a window that holds their prompt too.
providers:
  - { id: file://../plugin/provider.ts, label: working_set }
  - { id: file://../plugin/provider.ts, label: recency }
  - { id: file://../plugin/provider.ts, label: hybrid }

  - id: file://../plugin/provider.ts
    label: headroom
    config:
      preset: ./rivals/rivals.py:headroom
      settings: { timeout: 120 }

  - id: file://../plugin/provider.ts
    label: distil
    config:
      preset: ./rivals/rivals.py:distil
      settings: { timeout: 120 }

  - id: file://../plugin/provider.ts
    label: cliff
    config:
      preset: ./rivals/rivals.py:cliff
      settings: { timeout: 120 }

  - id: file://../plugin/provider.ts
    label: cliff_half
    config:
      preset: ./rivals/rivals.py:cliff_half
      settings: { timeout: 120 }

  - id: file://../plugin/provider.ts
    label: pydantic
    config:
      preset: ./rivals/rivals.py:pydantic
      settings: { timeout: 120 }

  - id: file://../plugin/provider.ts
    label: pydantic_window
    config:
      preset: ./rivals/rivals.py:pydantic_window
      settings: { timeout: 120 }

  - id: file://../plugin/provider.ts
    label: masking
    config:
      preset: ./rivals/masking.ts

  - id: file://../plugin/provider.ts
    label: langchain_trim
    config:
      preset: langchain_trim
      settings: { includeSystem: true, startOn: [human, ai] }

  - id: file://../plugin/provider.ts
    label: langchain_context_editing
    config:
      preset: langchain_context_editing
      settings: { trigger: { fraction: 0.8 }, keep: { fraction: 0.3 }, tokenCountMethod: model }

  - id: file://../plugin/provider.ts
    label: ai_sdk_prune
    config:
      preset: ai_sdk_prune
      settings: { toolCalls: before-last-10-messages }

tests:
  - path: file://../plugin/suite.ts:tests
    config:
      datasets: [sessions]
      window: 32000

prompts: ["{{question}}"]
extensions: [file://../plugin/suite.ts:hooks]
