import type { Usage } from '../../../../core/message.ts';
import type { OtherCall } from '../../../../core/records/recorded.ts';
import { callIds } from '../../../origins.ts';
import { isFields, scalarText } from '../../../values.ts';
import { fieldsOf, kindOf } from '../../call-facts.ts';
import { isPrompt, isReply, isSpoken, type Line } from './records.ts';

/** One response of the model. The log gives each of its blocks a record. */
export interface Response {
  lines: [Line, ...Line[]];
  model?: string;
  usage?: Usage;
  /** What else the vendor ran and billed to answer this one request. */
  inner: Pick<OtherCall, 'kind' | 'model' | 'usage'>[];
}

/** Anthropic's own ids are unique. A gateway's may be the same for every response. */
const VENDOR_ID = /^msg_([a-z]+_)?01[A-Za-z0-9]{20,}$/;

const messageOf = ({ record }: Line) => fieldsOf(record.message);
const idOf = (line: Line): string => scalarText(messageOf(line).id) ?? '';

/** The response that each of the model's records belongs to. */
export function responsesOf(lines: readonly Line[]): Map<Line, Response> {
  const responses = new Map<Line, Response>();
  const latest = new Map<string, Line>();
  const last = { prompt: -1, user: -1 };
  for (const line of lines) {
    if (!isReply(line.record)) {
      if (isSpoken(line.record)) last.user = line.index;
      if (isPrompt(line.record)) last.prompt = line.index;
      continue;
    }
    const before = latest.get(idOf(line));
    const open = before && continues(before, line, last) ? responses.get(before) : undefined;
    open?.lines.push(line);
    responses.set(line, open ?? { lines: [line], inner: [] });
    if (idOf(line)) latest.set(idOf(line), line);
  }
  for (const response of new Set(responses.values())) bill(response);
  return responses;
}

/** Results may come between the records of one response, but then its prompt has not grown. */
function continues(before: Line, line: Line, last: { prompt: number; user: number }): boolean {
  const [was, is] = [before, line].map(({ record }) => scalarText(record.requestId));
  if (was && is && was !== is) return false;
  if (last.user < before.index) return true;
  const [earlier, later] = [before, line].map((one) => readUsage(messageOf(one).usage)?.input);
  if (earlier && later && earlier !== later) return false;
  if (VENDOR_ID.test(idOf(line))) return true;
  return last.prompt < before.index && Boolean((was && is) || (earlier && later));
}

function bill(response: Response): void {
  const messages = response.lines.map(messageOf);
  const model = messages.map(({ model }) => scalarText(model)).find(Boolean);
  if (model !== '<synthetic>') response.model = model;
  // Each record repeats the usage, and only the last has the final output count.
  const raw = fieldsOf(messages.findLast(({ usage }) => readUsage(usage))?.usage);
  const steps = [raw.iterations].flat().flatMap((step) => {
    const usage = readUsage(step);
    const { type, model: own } = fieldsOf(step);
    return usage ? [{ type: kindOf(type), model: scalarText(own) ?? response.model, usage }] : [];
  });
  // With several iterations, the outer counts add up some of them and are no one prompt's size.
  const own =
    steps.length > 1
      ? (steps.find(({ type }) => type === 'fallback_message') ??
        steps.find(({ type }) => type === 'message'))
      : undefined;
  response.usage = own?.usage ?? readUsage(raw);
  response.inner = steps
    .filter((step) => (own ? step !== own : /^(advisor_message|compaction)$/.test(step.type)))
    .map(({ type, model, usage }) => ({
      kind: type === 'compaction' ? 'compaction' : 'server',
      model,
      usage,
    }));
  const name = nameOf(response.lines[0]);
  for (const [step, { usage }] of [response, ...response.inner].entries())
    if (name && usage) callIds.set(usage, `${name} ${step} ${usage.input}`);
}

/** The same in every file that repeats the response: a fork's, or a sub-agent's own. */
function nameOf(line: Line): string | undefined {
  const id = idOf(line);
  if (VENDOR_ID.test(id)) return id;
  if (id && line.thread.agent) return `${id} ${line.thread.agent}`;
  const { forkedFrom, uuid, timestamp } = line.record;
  const original = scalarText(fieldsOf(forkedFrom).messageUuid ?? uuid);
  return original && `${id} ${original} ${scalarText(timestamp)}`;
}

/** Nothing for a reply that the client made up, whose counts are all 0. */
function readUsage(raw: unknown): Usage | undefined {
  if (!isFields(raw)) return undefined;
  const count = (value: unknown): number => {
    const tokens = Number(scalarText(value));
    return Number.isSafeInteger(tokens) && tokens > 0 ? tokens : 0;
  };
  const cacheRead = count(raw.cache_read_input_tokens);
  const cacheWrite = count(raw.cache_creation_input_tokens);
  const input = count(raw.input_tokens) + cacheRead + cacheWrite;
  if (input === 0) return undefined;
  const long = Math.min(cacheWrite, count(fieldsOf(raw.cache_creation).ephemeral_1h_input_tokens));
  const output = count(raw.output_tokens);
  return { input, output, cacheRead, cacheWrite, ...(long && { cacheWriteLong: long }) };
}
