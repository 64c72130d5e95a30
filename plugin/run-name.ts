import { basename } from 'node:path';
import { counted } from '../core/counted.ts';
import { printable } from '../core/printable.ts';
import type { Manifest } from '../core/records/bundle.ts';
import { whole } from '../reports/format.ts';

const MOST_NAMES = 2;

const listed = (names: string[], noun: string): string =>
  names.length > MOST_NAMES ? counted(names.length, noun) : names.join(', ');

/** A run's name in the viewer. Its lists cut a name short, so what tells runs apart comes first. */
export function runName(manifest: Manifest, dir: string, description = ''): string {
  if (process.argv.some((word) => /^--description(=|$)/.test(word))) return description;
  const { datasets, model, presets, window, shard } = manifest;
  const names = presets.map(({ name }) => name);
  const parts = [
    listed(datasets, 'dataset'),
    model === 'reader' ? 'offline' : model,
    listed(names, 'preset'),
    `window ${whole(window)}`,
    shard && `shard ${shard.index}/${shard.total}`,
    basename(dir),
    description,
  ];
  return printable(parts.filter(Boolean).join(' · '));
}
