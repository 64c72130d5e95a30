// Small logs, as the coding agents write them.
export const lines = (records) => `${records.map((one) => JSON.stringify(one)).join('\n')}\n`;
export const minute = (count) => new Date(Date.UTC(2026, 2, 2, 10, count)).toISOString();

/** Builds a Claude Code session. Its calls are on a model at $3, $3.75, $0.30 and $15 a million tokens. */
export function claudeLog(sessionId, { from, ...marks } = {}) {
  const records = structuredClone(from?.records ?? []);
  const add = (type, at, more) => {
    const [uuid, parentUuid] = [
      `${marks.agentId ?? sessionId}-${records.length}`,
      records.at(-1)?.uuid ?? null,
    ];
    records.push({
      type,
      uuid,
      parentUuid,
      sessionId,
      cwd: '/src/shop',
      timestamp: minute(at),
      ...marks,
      ...more,
    });
    return log;
  };
  const log = {
    records,
    add,
    text: () => lines(records),
    user: (at, content, more) => add('user', at, { message: { role: 'user', content }, ...more }),
    result: (at, id, content) => log.user(at, [{ type: 'tool_result', tool_use_id: id, content }]),
    reply(
      at,
      { input = 0, write = 0, read = 0, output = 10, model = 'claude-sonnet-4-5', tool, ...rest },
    ) {
      const id = `msg_01${`${marks.agentId ?? sessionId}x${records.length}`.padEnd(22, 'y')}`;
      const usage = {
        input_tokens: input,
        cache_creation_input_tokens: write,
        cache_read_input_tokens: read,
        output_tokens: output,
        ...rest,
      };
      const content = [tool ? { type: 'tool_use', ...tool } : { type: 'text', text: 'Done.' }];
      return add('assistant', at, { message: { id, role: 'assistant', model, content, usage } });
    },
    compact: (at, summary) =>
      add('system', at, { subtype: 'compact_boundary' }).user(at, summary, {
        isCompactSummary: true,
      }),
  };
  return log;
}

/** Each turn is one call, of that many input tokens. A fork copies its parent's turns under new times. */
export function codexLog(id, turns, { forkOf, at = 0 } = {}) {
  const line = (type, payload) => ({ timestamp: minute(at), type, payload });
  const said = (role, type) =>
    line('response_item', { type: 'message', role, content: [{ type, text: 'Go on.' }] });
  return lines([
    line('session_meta', { id, cwd: '/src/api', forked_from_id: forkOf }),
    ...turns.flatMap((input_tokens) => [
      line('turn_context', {
        model: 'gpt-5',
        turn_id: `00000000-0000-0000-0000-${String(input_tokens).padStart(12, '0')}`,
      }),
      said('user', 'input_text'),
      said('assistant', 'output_text'),
      line('event_msg', {
        type: 'token_count',
        info: { last_token_usage: { input_tokens, output_tokens: 5 } },
      }),
    ]),
  ]);
}

export const piLog = () =>
  lines([
    { type: 'session', id: 'pi-1', cwd: '/src/site' },
    { type: 'message', timestamp: minute(0), message: { role: 'user', content: 'Hello.' } },
    {
      type: 'message',
      timestamp: minute(1),
      message: {
        role: 'assistant',
        model: 'claude-sonnet-4-5',
        content: 'Hi.',
        usage: { input: 300, output: 5 },
      },
    },
  ]);

export const geminiLog = () => ({
  sessionId: 'gemini-1',
  projectHash: 'abc',
  messages: [
    { id: 'a', timestamp: minute(0), type: 'user', content: 'Hello.' },
    {
      id: 'b',
      timestamp: minute(1),
      type: 'gemini',
      content: 'Hi.',
      model: 'gemini-2.5-pro',
      tokens: { input: 400, output: 5, cached: 0, total: 405 },
    },
  ],
});

/** The messages of an OpenCode session, each with its one part. */
export const openCodeMessages = (session, input) =>
  [
    { role: 'user' },
    {
      role: 'assistant',
      modelID: 'claude-sonnet-4-5',
      tokens: { input, output: 5, reasoning: 0, cache: { read: 0, write: 0 } },
    },
  ].map((info, index) => ({
    id: `msg_${session}_${index}`,
    info: { ...info, time: { created: Date.parse(minute(index)) + input } },
    part: { type: 'text', text: 'Hello.' },
  }));
