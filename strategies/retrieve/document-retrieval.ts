import { passagesOf } from '../../core/matching/passages.ts';
import type { Message } from '../../core/message.ts';
import { Bm25Index, searchBm25 } from '../../retrieval/bm25.ts';
import { queryOf, retrieving, type Strategy } from '../strategy.ts';

const CHUNK_CHARS = 1000;
const EDGE_CHARS = 400;

interface Document {
  chunks: string[];
  index: Bm25Index<number>;
  /** By query, so that the calls of one turn get the same message. */
  views: Map<string, Message>;
}

/** Replaces a pasted document of over `trigger` tokens with its chunks that best match the question. */
export function documentRetrieval({ trigger = 4000, chunks: count = 6 } = {}): Strategy {
  const documents = new WeakMap<Message, Document>();

  function excerpt(message: Message, question: string): Message {
    const text = message.content ?? '';
    let document = documents.get(message);
    if (!document) {
      const chunks = passagesOf(text, CHUNK_CHARS);
      document = {
        chunks,
        index: new Bm25Index([...chunks.keys()], (number) => chunks[number] ?? ''),
        views: new Map(),
      };
      documents.set(message, document);
    }
    const known = document.views.get(question);
    if (known) return known;
    // People write their request just before or after what they paste, so both ends always stay.
    const [head, tail] = [text.slice(0, EDGE_CHARS), text.slice(-EDGE_CHARS)].map((edge) =>
      edge.toWellFormed(),
    );
    const query =
      question.length > 4 * EDGE_CHARS
        ? `${question.slice(0, EDGE_CHARS)} ${question.slice(-EDGE_CHARS)}`
        : question;
    const found = searchBm25([document.index], query, count).map(({ item }) => item);
    const passages = found.sort((a, b) => a - b).map((number) => document.chunks[number]);
    const content = [head, ...passages, tail].join('\n[…]\n');
    const view = content.length < text.length ? { ...message, content } : message;
    document.views.set(question, view);
    return view;
  }

  return retrieving((messages, context) => {
    const question = queryOf(messages, context);
    return messages.map((message) =>
      message.role === 'user' && context.countTokens([message]) > trigger
        ? excerpt(message, question)
        : message,
    );
  });
}
