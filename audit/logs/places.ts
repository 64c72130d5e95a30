import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where a client keeps its logs. */
export interface Place {
  client: string;
  path: string;
  /** The client's own variable that moves it. */
  variable: string;
  /** Which files under it are logs, by their path from it. The rest may look like logs, and repeat them. */
  logs: RegExp;
}

const LINES = /\.jsonl(\.gz|\.zst)?$/;

export function defaultPlaces(env: NodeJS.ProcessEnv, home = homedir()): Place[] {
  const given = (variable: string): string | undefined => {
    const path = env[variable]?.trim();
    return path ? resolve(path.replace(/^~(?=$|[\\/])/, () => home)) : undefined;
  };
  const places = (
    client: string,
    variable: string,
    { usual, within, logs = LINES }: { usual: string[]; within: string[]; logs?: RegExp },
  ): Place[] => {
    const root = given(variable);
    return (root ? [root] : usual).flatMap((folder) =>
      within.map((name) => ({ client, path: resolve(home, folder, name), variable, logs })),
    );
  };
  const openCode = join(given('XDG_DATA_HOME') ?? join(home, '.local/share'), 'opencode');
  const database = env.OPENCODE_DB?.trim();
  return [
    ...places('Claude Code', 'CLAUDE_CONFIG_DIR', {
      usual: ['.claude', join(given('XDG_CONFIG_HOME') ?? '.config', 'claude')],
      within: ['projects'],
    }),
    ...places('Codex', 'CODEX_HOME', {
      usual: ['.codex'],
      within: ['sessions', 'archived_sessions'],
      logs: /\.jsonl?(\.gz|\.zst)?$/,
    }),
    ...places('pi', 'PI_CODING_AGENT_DIR', { usual: ['.pi/agent'], within: ['sessions'] }),
    ...places('pi', 'PI_CODING_AGENT_SESSION_DIR', { usual: [], within: [''] }),
    { client: 'OpenCode', path: openCode, variable: 'XDG_DATA_HOME', logs: /^opencode[^/]*\.db$/ },
    ...(database
      ? [
          {
            client: 'OpenCode',
            path: resolve(openCode, database),
            variable: 'OPENCODE_DB',
            logs: /^/,
          },
        ]
      : []),
    ...places('Gemini CLI', 'GEMINI_CLI_HOME', {
      usual: [''],
      within: ['.gemini/tmp'],
      logs: /^[^/]+\/chats\/.*\.jsonl?$/,
    }),
  ];
}
