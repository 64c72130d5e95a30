// One turn of an agent in each library, over HTTP. Each adds the turn to `history`, in its own shape.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import Anthropic from '@anthropic-ai/sdk';
import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAICompletions } from '@langchain/openai';
import { isStepCount, streamText } from 'ai';
import { createAgent, tool } from 'langchain';
import OpenAI from 'openai';
import { z } from 'zod';
import { forAiSdk } from '../../runtime/adapters/ai-sdk.ts';
import { forLangChain } from '../../runtime/adapters/langchain.ts';
import { forAnthropic, forOpenAi } from '../../runtime/index.ts';
import { filler } from './conversations.ts';

export const SYSTEM = 'You inspect parts.';
export const PNG = 'iVBORw0KGgoAAAANSUhEUg==';
const CLAUDE = 'claude-sonnet-5-5';
const GPT = 'gpt-4.1';
const apiKey = 'test';

const look = ({ part }) => `Part ${part} has serial zq-${7100 + part}.\n${filler(1800, part)}`;
const input = z.object({ part: z.number(), why: z.string() });
const parameters = z.toJSONSchema(input);
const run = async (context, name, given) => (await context.runTool(name, given)) ?? look(given);
const said = (text, image) => [...(image ? [image] : []), { type: 'text', text }];
const IMAGE_URL = { type: 'image_url', image_url: { url: `data:image/png;base64,${PNG}` } };

async function openAi({ context, url, history, text, image }) {
  const client = new OpenAI({ baseURL: url, apiKey });
  const tools = [{ type: 'function', function: { name: 'look', parameters } }];
  if (history.length === 0) history.push({ role: 'system', content: SYSTEM });
  history.push({
    role: 'user',
    content: said(text, image && IMAGE_URL),
    at: '2026-01-01T00:00:00Z',
  });
  for (;;) {
    const body = await forOpenAi(context, { model: GPT, tools, messages: history });
    const { role, content, tool_calls } = await client.chat.completions.stream(body).finalMessage();
    history.push({ role, content, tool_calls });
    if (!tool_calls?.length) return;
    for (const { id, function: call } of tool_calls) {
      const content = await run(context, call.name, JSON.parse(call.arguments));
      history.push({ role: 'tool', tool_call_id: id, content });
    }
  }
}

async function anthropic({ context, url, history, text, image }) {
  const client = new Anthropic({ baseURL: url.replace('/v1', ''), apiKey });
  const source = { type: 'base64', media_type: 'image/png', data: PNG };
  history.push({ role: 'user', content: image ? said(text, { type: 'image', source }) : text });
  for (;;) {
    const tools = [{ name: 'look', input_schema: parameters }];
    const body = { model: CLAUDE, max_tokens: 500, system: SYSTEM, tools, messages: history };
    const { content } = await client.messages
      .stream(await forAnthropic(context, body))
      .finalMessage();
    history.push({ role: 'assistant', content });
    const results = [];
    for (const { id, name, input: given } of content.filter(({ type }) => type === 'tool_use'))
      results.push({
        type: 'tool_result',
        tool_use_id: id,
        content: await run(context, name, given),
      });
    if (results.length === 0) return;
    history.push({ role: 'user', content: results });
  }
}

const aiSdk =
  (modelAt) =>
  async ({ context, url, history, text, image }) => {
    history.push({
      role: 'user',
      content: said(text, image && { type: 'file', mediaType: 'image/png', data: PNG }),
    });
    const errors = [];
    const result = streamText({
      model: modelAt(url),
      instructions: SYSTEM,
      messages: history,
      stopWhen: isStepCount(9),
      onError: ({ error }) => errors.push(error),
      ...forAiSdk(context, {
        look: { inputSchema: input, execute: (given) => ({ report: look(given) }) },
      }),
    });
    await result.consumeStream();
    if (errors.length > 0) throw errors[0];
    history.push(...(await result.responseMessages));
  };

const langChain =
  (modelAt) =>
  async ({ context, url, history, text, image }) => {
    const agent = createAgent({
      model: modelAt(url),
      systemPrompt: SYSTEM,
      tools: [tool(look, { name: 'look', description: 'Looks.', schema: input })],
      middleware: [forLangChain(context)],
    });
    const { messages } = await agent.invoke({
      messages: [...history, { role: 'user', content: said(text, image && IMAGE_URL) }],
    });
    history.splice(0, history.length, ...messages);
  };

/** When it streams, it would download a tokenizer to estimate its usage. */
class OfflineChatOpenAI extends ChatOpenAICompletions {
  getNumTokens = async () => 0;
}

export const LOOPS = {
  openai: openAi,
  '@anthropic-ai/sdk': anthropic,
  'AI SDK on Chat Completions': aiSdk((baseURL) =>
    createOpenAICompatible({ name: 'test', baseURL, apiKey })(GPT),
  ),
  'AI SDK on Anthropic': aiSdk((baseURL) => createAnthropic({ baseURL, apiKey })(CLAUDE)),
  'LangChain on Chat Completions': langChain(
    (baseURL) =>
      new OfflineChatOpenAI({
        model: GPT,
        apiKey,
        streaming: true,
        maxRetries: 0,
        configuration: { baseURL },
      }),
  ),
  'LangChain on Anthropic': langChain((url) =>
    new ChatAnthropic({
      model: CLAUDE,
      apiKey,
      streaming: true,
      maxRetries: 0,
      anthropicApiUrl: url.replace('/v1', ''),
    }).withConfig({ tags: ['wrapped'] }),
  ),
};
