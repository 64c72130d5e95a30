import type { BaseMessage } from '@langchain/core/messages';
import { schemaMetaRegistry } from '@langchain/langgraph/zod';
import { Halt } from '../../halt.ts';

export type Values = Record<string, unknown>;
export type State = Values & { messages: BaseMessage[] };
export type NodeName = `${'before' | 'after'}${'Agent' | 'Model'}`;

type Hook = (state: State, runtime: object) => Values | undefined | Promise<Values | undefined>;
export type Wrapper = (request: Values, handler: (request: Values) => Promise<unknown>) => unknown;

/** Zod 3 and 4 both have the Standard Schema interface. */
interface Schema {
  '~standard'?: { validate(value: unknown): Checked | Promise<Checked> };
  shape?: Record<string, Schema>;
  fields?: Record<string, Schema>;
}
type Checked = { value?: unknown; issues?: unknown };

interface Given extends Partial<Record<NodeName, Hook | { hook: Hook }>> {
  name: string;
  stateSchema?: Schema;
  contextSchema?: Schema;
  tools?: unknown[];
  wrapModelCall?: Wrapper;
  wrapToolCall?: Wrapper;
}

/** A user's middleware, with the defaults of its state and of its context. */
export interface Middleware {
  hooks: Given;
  initial: Values;
  context: Values;
}

/** Refuses what a recorded conversation cannot give it. */
export async function readMiddleware(given: unknown): Promise<Middleware> {
  const hooks = given as Given;
  const { name, stateSchema, contextSchema, tools } = hooks;
  const refusal = (cause: string): Halt => new Halt('invalid', `middleware "${name}" ${cause}`);
  if (tools?.length) throw refusal('brings tools of its own, which no recorded reply calls');
  const initial: Values = {};
  for (const [key, field] of Object.entries(stateSchema?.fields ?? stateSchema?.shape ?? {})) {
    if (key === 'messages') continue;
    if (!field['~standard'] || schemaMetaRegistry.get(field as never)?.reducer)
      throw refusal(`has a state field "${key}" with a reducer, and only plain fields are kept`);
    const { value, issues } = await field['~standard'].validate(undefined);
    if (issues && !key.startsWith('_')) throw refusal(`has no default for its state's "${key}"`);
    initial[key] = issues ? undefined : value;
  }
  const { value = {}, issues } = (await contextSchema?.['~standard']?.validate({})) ?? {};
  if (issues) throw refusal('has a field without a default in its contextSchema');
  return { hooks, initial, context: value as Values };
}
