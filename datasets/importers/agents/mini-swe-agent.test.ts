import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { billOf, importer, outline } from '../../../test/fixtures/datasets/client-logs.ts';
import { scratch } from '../../../test/fixtures/datasets/scratch.ts';
import { loadDataset } from '../../load.ts';

const { save } = scratch();
const read = importer();
const run = (command) => `THOUGHT: next.\n\n\`\`\`bash\n${command}\n\`\`\``;
const contents = (messages) => messages.map(({ content }) => content);

/** The role in the file, the text, and the role or call that it should have. */
const STEPS = [
  ['system', 'You work in a shell.', 'system'],
  ['user', 'Fix the parser.', 'user'],
  ['assistant', run('ls'), 'bash {}'],
  ['user', '<returncode>0</returncode>\n<output>\n a.py\r\n{{ b }} $&\n</output>', 'tool'],
  ['assistant', `${run('ls')}\n${run('pwd')}`, 'assistant'],
  ['user', 'Please always provide EXACTLY ONE action, found 2 actions.', 'user'],
  ['assistant', run('sleep 99'), 'bash {}'],
  ['user', 'The last command <command>sleep 99</command> timed out.', 'tool'],
  ['assistant', run('rm a.py'), 'assistant'],
  ['user', 'Command not executed. The user rejected your command: keep it.', 'user'],
  ['assistant', run('echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT && git diff'), 'bash {}'],
  ['user', 'diff --git a/a.py b/a.py\n', 'tool'],
];

test('output and the patch become tool results, notices do not, and no text changes', async () => {
  const given = STEPS.map(([role, content]) => ({ role, content }));
  const path = save('a.traj.json', { trajectory_format: 'mini-swe-agent-1', messages: given });
  const { sessions, notes } = await loadDataset(path, { plant: 0 });
  const [{ messages }] = sessions;
  expect(contents(messages)).toEqual(contents(given));
  const kinds = messages.map(({ role, tool_calls: calls }) =>
    calls ? `${calls[0].function.name} ${calls[0].function.arguments}` : role,
  );
  expect(kinds).toEqual(STEPS.map(([, , kind]) => kind));
  expect(notes.join('\n')).toContain('Command outputs made results of a bash call: 3.');
});

test('Responses items, each with its model, and a reply that was refused but billed', async () => {
  const response = (model, input_tokens, call_id) => ({
    object: 'response',
    model,
    created_at: 1767225600,
    output: [
      { type: 'reasoning', summary: [] },
      { type: 'function_call', call_id, name: 'bash', arguments: '{}' },
    ],
    usage: { input_tokens, output_tokens: 2 },
  });
  const messages = [
    { role: 'user', content: 'Go.' },
    response('m', 10, 'a'),
    { type: 'function_call_output', call_id: 'a', output: 'a.py', extra: { returncode: 0 } },
    {
      type: 'message',
      role: 'user',
      content: [{ type: 'input_text', text: 'Call a tool.' }],
      extra: { response: response('m', 20, 'x') },
    },
    response('n', 30, 'b'),
    { role: 'exit', content: 'diff' },
  ];
  const session = await read({ 'a.json': { trajectory_format: 'mini-swe-agent-1.1', messages } });
  expect(outline(session.messages)).toEqual([
    'user|Go.',
    'assistant|bash',
    'tool|a.py',
    'user|Call a tool.',
    'assistant|bash',
    'tool|diff',
  ]);
  expect(billOf(session)).toEqual([10, 30, 'abandoned 20']);
  expect(session.messages.flatMap(({ model }) => model ?? [])).toEqual(['m', 'n']);
  expect(session.messages[1].at).toBe('2026-01-01T00:00:00.000Z');
});

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
test.skipIf(!DATA)('public trajectories (skipped without CONTEXT_EVALS_TEST_DATA)', async () => {
  for (const file of readdirSync(join(DATA, 'mini-swe-agent'))) {
    const path = join(DATA, 'mini-swe-agent', file);
    const [{ messages }] = (await loadDataset(path, { plant: 0 })).sessions;
    expect(contents(messages)).toEqual(contents(JSON.parse(readFileSync(path, 'utf8')).messages));
    for (const { role, content } of messages.slice(2)) {
      if (role === 'assistant') continue;
      expect(role).toBe(content.startsWith('Please always provide') ? 'user' : 'tool');
    }
  }
});
