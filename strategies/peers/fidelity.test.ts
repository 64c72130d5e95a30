// Each library's real agent loop runs a scripted conversation. The peer must send the same requests.
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessage } from '@langchain/core/messages';
import { MemorySaver } from '@langchain/langgraph';
import { tool as aiTool, generateText, isStepCount, pruneMessages } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import {
  ClearToolUsesEdit,
  contextEditingMiddleware,
  createAgent,
  summarizationMiddleware,
  tool,
} from 'langchain';
import { describe, expect, it, onTestFinished } from 'vitest';
import { z } from 'zod';
import { O200K } from '../../core/tokens.ts';
import { replay } from '../../providers/replay/replay.ts';
import { prepareStep as example } from '../../suites/prepare-step.ts';
import { filler } from '../../test/support/conversations.ts';
import { scripted, sessionOf } from '../../test/support/harness.ts';
import { project, ROOT } from '../../test/support/project.ts';
import { assistant, call, result, system, user } from '../../test/support/vendor-fixtures.ts';
import { closePreset, loadPreset } from '../load-preset.ts';
import { preparingSteps } from './ai-sdk-step.ts';

const SYSTEM = 'Be exact.';
const TURNS = [0, 1, 2, 3];
const output = ({ part }) => `${filler(part === 21 ? 5000 : 150, part)} $& {{ x }}`;
const step = (said, ...parts) => [
  assistant(said, ...parts.map((part) => call(`c${part}`, 'look', `{"part":${part}}`))),
  ...parts.map((part) => result(`c${part}`, output({ part }))),
];
const MESSAGES = [
  system(SYSTEM),
  ...TURNS.flatMap((turn) => [
    user(`Turn ${turn}.`),
    ...step(null, turn * 10, turn * 10 + 1),
    ...step('Looking further.', turn * 10 + 2),
    ...step(null, turn * 10 + 3),
    assistant('Done.'),
  ]),
];
const replies = () => MESSAGES.filter(({ role }) => role === 'assistant');
const schema = z.object({ part: z.number() });
const summaryOf = (prompt) => `Notes on ${prompt.length} characters.`;

/** Every request that the harness makes under a preset, and every prompt for a summary. */
async function harness(steps) {
  const requests = [];
  const watch = (messages) => {
    requests.push(
      messages.map(({ role, content, tool_calls: calls = [], tool_call_id }) => [
        role,
        content ?? '',
        tool_call_id ?? calls.map(({ id, function: given }) => id + given.arguments).join(),
      ]),
    );
    return messages;
  };
  const model = scripted(({ messages }) => summaryOf(messages[0].content));
  const { record } = await replay({
    run: { model, mode: 'replay', window: 1e6, scale: O200K },
    preset: { name: 'adapter', steps: [...steps, { name: 'watch', strategy: watch }] },
    session: sessionOf({ messages: MESSAGES }),
    trial: 1,
  });
  expect(record).toMatchObject({ status: 'ok', fired: true });
  return { requests, prompts: model.requests.map(({ messages }) => messages[0].content) };
}

const stepsOf = async (...strategies) => (await loadPreset({ strategies })).steps;

describe('createAgent', () => {
  class Scripted extends BaseChatModel {
    constructor(reply) {
      super({});
      this.reply = reply;
    }
    _llmType() {
      return 'scripted';
    }
    bindTools = () => this;
    async _generate(messages) {
      return { generations: [{ text: '', message: new AIMessage(this.reply(messages)) }] };
    }
  }

  async function agentLoop({ summarization, editing, own = () => [] }) {
    const [requests, prompts, script] = [[], [], replies()];
    const model = new Scripted((messages) => {
      requests.push(
        messages.map(({ type, text, tool_calls: calls = [], tool_call_id }) => [
          { human: 'user', ai: 'assistant' }[type] ?? type,
          text,
          tool_call_id ?? calls.map(({ id, args }) => id + JSON.stringify(args)).join(),
        ]),
      );
      const { content, tool_calls: calls = [] } = script.shift();
      const tool_calls = calls.map(({ id, function: { name, arguments: json } }) => ({
        id,
        name,
        args: JSON.parse(json),
        type: 'tool_call',
      }));
      return { content: content ?? '', tool_calls };
    });
    const summariser = new Scripted(([{ text }]) => {
      prompts.push(text);
      return summaryOf(text);
    });
    const agent = createAgent({
      model,
      systemPrompt: SYSTEM,
      tools: [tool(output, { name: 'look', description: 'Looks.', schema })],
      checkpointer: new MemorySaver(),
      middleware: [
        ...own(summariser),
        summarization && summarizationMiddleware({ ...summarization, model: summariser }),
        editing && contextEditingMiddleware({ edits: [new ClearToolUsesEdit(editing)] }),
      ].filter(Boolean),
    });
    for (const turn of TURNS)
      await agent.invoke(
        { messages: [user(`Turn ${turn}.`)] },
        { configurable: { thread_id: 't' } },
      );
    return { requests, prompts };
  }

  const summarization = { trigger: { tokens: 1200 }, keep: { messages: 4 } };
  const editing = { trigger: { tokens: 1000 }, keep: { messages: 2 } };
  it.each([
    { summarization },
    { editing },
    { editing: { ...editing, clearToolInputs: true } },
    { summarization, editing },
  ])('sends the same requests under %j', async (given) => {
    const steps = await stepsOf({
      ...(given.summarization && { langchain_summarization: given.summarization }),
      ...(given.editing && { langchain_context_editing: given.editing }),
    });
    const real = await agentLoop(given);
    expect(real.prompts.length > 0).toBe(!!given.summarization);
    expect(await harness(steps)).toEqual(real);
  });

  it.each([
    ['summarising', 'mts'],
    ['editing', 'cts'],
    ['counting', 'cts'],
    ['everyHook', 'mts'],
    ['summarising editing counting everyHook', 'mts'],
    ['everyHook counting summarising', 'cts'],
  ])("sends the same requests under a user's own %s, from a .%s file", async (names, ending) => {
    const fixture = join(ROOT, 'test/fixtures/middleware.js');
    const list = `[${names.split(' ').map((name) => `${name}('openai:gpt-5-mini')`)}]`;
    const { dir } = project({
      [`mine.${ending}`]: `${readFileSync(fixture, 'utf8')}\nexport default ${list};`,
    });
    symlinkSync(join(ROOT, 'node_modules'), join(dir, 'node_modules'), 'junction');
    const preset = await loadPreset({ preset: `mine.${ending}` }, { baseDir: dir });
    onTestFinished(() => closePreset(preset));
    const made = await import(fixture);
    const real = await agentLoop({
      own: (model) => names.split(' ').map((name) => made[name](model)),
    });
    expect(real.prompts.length > 0).toBe(names.includes('summarising'));
    expect(await harness(preset.steps)).toEqual(real);
  });
});

describe('generateText', () => {
  const generated = (content, unified) => ({
    content,
    finishReason: { unified },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  });
  const textIn = (parts) => parts.map(({ text = '' }) => text).join('');
  const rowsOf = ({ role, content }) => {
    if (role === 'system') return [[role, content, '']];
    if (role === 'tool') return content.map((part) => [role, part.output.value, part.toolCallId]);
    const calls = content.filter(({ type }) => type === 'tool-call');
    const ids = calls.map(({ toolCallId, input }) => toolCallId + JSON.stringify(input));
    return [[role, textIn(content), ids.join()]];
  };

  async function textLoop(prepareStep) {
    const [requests, prompts, script, messages] = [[], [], replies(), []];
    const model = new MockLanguageModelV4({
      doGenerate: async ({ prompt, tools }) => {
        if (!tools) {
          prompts.push(textIn(prompt[0].content));
          return generated([{ type: 'text', text: summaryOf(prompts.at(-1)) }], 'stop');
        }
        requests.push(prompt.flatMap(rowsOf));
        const { content: text, tool_calls: calls = [] } = script.shift();
        const parts = calls.map(({ id, function: given }) => ({
          type: 'tool-call',
          toolCallId: id,
          toolName: given.name,
          input: given.arguments,
        }));
        const said = text ? [{ type: 'text', text }] : [];
        return generated([...said, ...parts], calls.length ? 'tool-calls' : 'stop');
      },
    });
    const tools = { look: aiTool({ inputSchema: schema, execute: output }) };
    for (const turn of TURNS) {
      messages.push(user(`Turn ${turn}.`));
      const options = { model, instructions: SYSTEM, tools, prepareStep, stopWhen: isStepCount(9) };
      const { responseMessages } = await generateText({ ...options, messages: [...messages] });
      messages.push(...responseMessages);
    }
    return { requests, prompts };
  }

  it.each(['before-last-message', 'before-last-3-messages'])(
    'sends the same requests when it prunes %s',
    async (toolCalls) => {
      const real = await textLoop(({ messages }) => ({
        messages: pruneMessages({ messages, toolCalls }),
      }));
      expect(await harness(await stepsOf({ ai_sdk_prune: { toolCalls } }))).toEqual(real);
    },
  );

  it('sends the same requests under the example module', async () => {
    const module = `${import.meta.dirname}/../../suites/prepare-step.ts`;
    const steps = await stepsOf({ ai_sdk_prepare_step: { module } });
    expect(await harness(steps)).toEqual(await textLoop(example));
  });

  it('sends the same requests under a function that summarises and keeps state', async () => {
    const prepareStep = async ({ model, steps, stepNumber, messages, ...given }) => {
      if (stepNumber === 2) return { instructions: `Seen: ${given.runtimeContext.seen}.` };
      if (stepNumber !== 1) return undefined;
      const [{ toolCalls, toolResults }] = steps;
      const prompt = `${toolCalls[1].input.part}: ${toolResults[0].output}`;
      const { text } = await generateText({ model, prompt });
      return {
        messages: [user(text), ...messages.slice(-2)],
        runtimeContext: { seen: [given.initialMessages.length, given.responseMessages.length] },
      };
    };
    const steps = [{ name: 'mine', strategy: preparingSteps(prepareStep) }];
    expect(await harness(steps)).toEqual(await textLoop(prepareStep));
  });
});
