export type Agent = 'main' | 'sub-agent';

/** A client's own settings, as they are typed. What a client is not known to have is absent. */
export interface Settings {
  cache?(lifetime: '5m' | '1h', agent: Agent): string;
  threshold?(tokens: number): string;
  /** The setting allows nothing lower. */
  leastThreshold?: number;
  cap?(characters: number): string;
  /** The one tool that `cap` applies to, where it is not all. */
  cappedTool?: string;
  model?(id: string): string;
}

/** Claude Code compacts this many tokens short of its window, which is 100,000 at least. */
const CLAUDE_CODE_RESERVE = 33_000;
/** Codex counts a result's tokens as its bytes over four. */
const CODEX_BYTES_A_TOKEN = 4;

const SETTINGS = new Map<string, Settings>(
  Object.entries({
    'Claude Code': {
      cache: (lifetime, agent) =>
        `CLAUDE_CODE_${agent === 'main' ? '' : 'SUBAGENT_'}PROMPT_CACHE_TTL=${lifetime}`,
      threshold: (tokens) => `CLAUDE_CODE_AUTO_COMPACT_WINDOW=${tokens + CLAUDE_CODE_RESERVE}`,
      leastThreshold: 100_000 - CLAUDE_CODE_RESERVE,
      cap: (characters) => `BASH_MAX_OUTPUT_LENGTH=${characters}`,
      cappedTool: 'Bash',
      model: (id) => `claude --model ${id}`,
    },
    Codex: {
      threshold: (tokens) => `model_auto_compact_token_limit = ${tokens}`,
      cap: (characters) => `tool_output_token_limit = ${characters / CODEX_BYTES_A_TOKEN}`,
      model: (id) => `model = "${id}"`,
    },
    'Gemini CLI': {
      cap: (characters) => `"tools": { "truncateToolOutputThreshold": ${characters} }`,
      cappedTool: 'run_shell_command',
      model: (id) => `gemini --model ${id}`,
    },
    pi: { cache: (lifetime) => `PI_CACHE_RETENTION=${lifetime === '1h' ? 'long' : 'short'}` },
  } satisfies Record<string, Settings>),
);

export const settingsOf = (client: string): Settings => SETTINGS.get(client) ?? {};
