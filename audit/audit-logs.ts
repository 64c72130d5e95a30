import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.ts';
import { NoTranscript } from '../datasets/importers/index.ts';
import type { Audit } from './audit.ts';
import { Auditor } from './auditor.ts';
import { Notes } from './logs/notes.ts';
import { defaultPlaces, type Place } from './logs/places.ts';
import { readInOrder } from './logs/reading.ts';
import { Sources } from './logs/sources.ts';
import { nextCommand } from './next.ts';

interface Options {
  since?: Date;
  env: NodeJS.ProcessEnv;
  /** How this program is typed. */
  program: string;
  onProgress?(read: number, found: number): void;
}

/** Audits the logs at these paths, or with none, those of the coding agents. `warnings` open its notes. */
export async function auditLogs(
  paths: readonly string[],
  { since, env, program, onProgress }: Options,
): Promise<{ audit: Audit; warnings: string[] }> {
  const places = paths.length > 0 ? [] : defaultPlaces(env);
  const sources = new Sources();
  const notes = new Notes();
  for (const path of paths) sources.add(path);
  for (const { path, logs } of places) {
    try {
      if (existsSync(path)) sources.add(path, logs);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      notes.fail(path, error);
    }
  }

  const auditor = new Auditor({ since, notes });
  let [tried, read] = [0, 0];
  for await (const reading of readInOrder(sources.all, since?.getTime())) {
    const { file } = reading.source;
    if ('error' in reading) {
      if (paths.length === 1 && sources.all.length === 1) throw reading.error;
      if (reading.error instanceof NoTranscript) notes.skip(file);
      else notes.fail(file, reading.error);
    } else if (reading.contents) {
      read++;
      notes.read(file, reading.contents);
      auditor.add(file, reading.contents);
    } else notes.skip(file);
    onProgress?.(++tried, sources.all.length);
  }

  const warnings = notes.warnings();
  const all = [...warnings, ...notes.others(sources.links)];
  if (read === 0 && tried === sources.all.length) throw noLogs({ paths, places, program }, all);
  const { sessions, ...figures } = auditor.result();
  const next = nextCommand(sessions, { sources: sources.all, program });
  return {
    audit: { ...figures, incomplete_files: notes.incomplete, notes: all, next, sessions },
    warnings,
  };
}

function noLogs(
  { paths, places, program }: { paths: readonly string[]; places: Place[]; program: string },
  notes: string[],
): InputError {
  const looked = [
    ...paths,
    ...places.map(({ client, path, variable }) => `${client.padEnd(12)} ${path}  (${variable})`),
  ];
  const lines = ['found no logs. It looked in:', ...looked.map((line) => `  ${line}`), ...notes];
  return new InputError({
    place: 'audit',
    cause: lines.map((line) => line.replace(/\p{C}/gu, ' ')).join('\n'),
    remedy: `Name a log or a folder of them, or try the bundled sessions: ${program} run sessions`,
  });
}
