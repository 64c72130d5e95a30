import type { Message } from '../../core/message.ts';
import { splitRecent } from '../cuts.ts';
import {
  persisting,
  type Strategy,
  type StrategyContext,
  type StrategyTool,
  stateOf,
} from '../strategy.ts';
import { type Chunk, chunksOf, listing, read } from './offload-store.ts';

const HEADING =
  'Earlier parts of this conversation were moved out. Call read_chunk with an id to read one:';

const storeOf = (context: StrategyContext): { chunks: readonly Chunk[] } =>
  stateOf(context, { chunks: [] as Chunk[] });
const isIndex = ({ content }: Message): boolean => !!content?.startsWith(HEADING);

const readChunk: StrategyTool = {
  definition: {
    type: 'function',
    function: {
      name: 'read_chunk',
      description: 'Reads an earlier part of this conversation that was moved out of the context.',
      parameters: {
        type: 'object',
        properties: {
          id: { type: 'string', description: 'An id in brackets, such as 3, 5-8 or 3/raw' },
        },
        required: ['id'],
      },
    },
  },
  run: ({ id }, context) => read(storeOf(context).chunks, String(id)),
};

/** From `trigger` tokens, older messages move to linked chunks. The model sees their index, and can read them. */
export function offload({ trigger = 15_000, keep = 10 } = {}): Strategy {
  const move = persisting((messages, context) => {
    if (context.countTokens(messages) < trigger) return messages;
    const { system, older, recent } = splitRecent(messages, keep);
    const moved = older.filter((message) => !isIndex(message));
    if (context.countTokens(moved) < trigger / 4) return messages;
    const store = storeOf(context);
    store.chunks = [...store.chunks, ...chunksOf(moved)];
    return [
      ...system,
      { role: 'user', content: `${HEADING}\n${listing(store.chunks)}` },
      ...recent,
    ];
  });
  return Object.assign(move, { tools: [readChunk] });
}
