import { extname } from 'node:path';
import { Document, visit } from 'yaml';
import type { Probe, Session } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { writeAtomically } from '../core/files.ts';
import { VERSION } from './dataset-file.ts';
import { origins } from './origins.ts';

const FORMATS = new Map<string, (sessions: object[]) => string>([
  ['.yaml', toYaml],
  ['.yml', toYaml],
  ['.json', (sessions) => `${JSON.stringify({ version: VERSION, sessions }, null, 2)}\n`],
  ['.jsonl', (sessions) => sessions.map((session) => `${JSON.stringify(session)}\n`).join('')],
]);

/** Writes a dataset file in the format that the path's extension names. */
export function writeDataset(path: string, { sessions }: { sessions: readonly Session[] }): void {
  const format = FORMATS.get(extname(path).toLowerCase());
  if (!format) {
    const remedy = `End it with one of: ${[...FORMATS.keys()].join(', ')}.`;
    throw new InputError({
      place: path,
      cause: 'the name does not say which format to write.',
      remedy,
    });
  }
  const text = format(
    sessions.map(({ id, tools, messages, probes }) => ({
      id,
      ...(tools.length > 0 && { tools }),
      messages,
      probes: probes.map(probeEntry),
    })),
  );
  writeAtomically(path, text);
}

function probeEntry(probe: Probe): object {
  const { id, type, question, expect, stale, evidence, after, inferred } = probe;
  // Writing out evidence that was only found would pass a leak off as meant.
  const stated = evidence.length > 0 && !origins.get(probe)?.evidenceFound;
  return {
    id,
    type,
    question,
    ...(expect.length > 0 && { expect: expect.map((all) => (all.length === 1 ? all[0] : all)) }),
    ...(stale.length > 0 && { stale }),
    ...(stated && { evidence }),
    after,
    ...(inferred && { inferred }),
    key_points: probe.keyPoints,
    behavior: probe.behavior,
  };
}

/** Text that YAML's plain and block styles do not carry exactly. */
const NEEDS_ESCAPES = /^\s|^<<$|[^\S\n]\n*$|\n\n$|(?![\n\t])[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\uFEFF]/u;

function toYaml(sessions: object[]): string {
  const document = new Document({ version: VERSION, sessions }, { aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && NEEDS_ESCAPES.test(node.value))
        node.type = 'QUOTE_DOUBLE';
    },
    Seq(_key, node) {
      node.flow = node.items.every(
        (item) => typeof (item as { value?: unknown }).value === 'number',
      );
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal', doubleQuotedAsJSON: true });
}
