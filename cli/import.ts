import { existsSync } from 'node:fs';
import { Command } from 'commander';
import type { Session } from '../core/dataset.ts';
import { InputError } from '../core/errors.ts';
import { loadDataset } from '../datasets/load.ts';
import { withUniqueIds } from '../datasets/unique-ids.ts';
import { counted } from '../datasets/values.ts';
import { writeDataset } from '../datasets/write.ts';

interface ImportOptions {
  out: string;
  plant?: number;
  seed?: number;
  force?: boolean;
}

export function importCommand(): Command {
  return new Command('import')
    .description('turn transcripts into a dataset file, planting facts and probes')
    .argument('<file...>', 'OpenAI chat or Anthropic Messages transcripts, or dataset files')
    .requiredOption('--out <file>', 'the dataset to write: .yaml, .json or .jsonl')
    .option(
      '--plant <n>',
      'facts to plant in each session without probes (default: about 6)',
      wholeNumber('--plant'),
    )
    .option('--seed <n>', 'seed for the planted facts (default: 1)', wholeNumber('--seed'))
    .option('--force', 'replace the output file if it exists')
    .action(importFiles);
}

function wholeNumber(flag: string): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text)) return Number(text);
    const cause = `"${text}" is not a whole number.`;
    throw new InputError({ place: flag, cause, remedy: `Give one such as \`${flag} 10\`.` });
  };
}

async function importFiles(
  files: string[],
  { out, plant, seed, force }: ImportOptions,
): Promise<void> {
  if (!force && existsSync(out)) {
    const remedy = 'Choose another --out, or add --force to replace it.';
    throw new InputError({ place: out, cause: 'this already exists.', remedy });
  }
  const loaded: Session[] = [];
  const lines: string[] = [];
  for (const file of files) {
    const { sessions, notes } = await loadDataset(file, { plant, seed });
    loaded.push(...sessions);
    lines.push(`${file}: ${sizeOf(sessions)}`, ...notes.map((note) => `  ${note}`));
  }
  const { sessions, notes } = withUniqueIds(loaded);
  writeDataset(out, { sessions });
  console.log([...lines, ...notes, `Wrote ${out}: ${sizeOf(sessions)}`].join('\n'));
}

function sizeOf(sessions: readonly Session[]): string {
  return [
    counted(sessions.length, 'session'),
    counted(sessions.flatMap(({ messages }) => messages).length, 'message'),
    counted(sessions.flatMap(({ probes }) => probes).length, 'probe'),
  ].join(', ');
}
