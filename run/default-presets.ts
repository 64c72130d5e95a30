import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readAnyFile } from '../datasets/files/any-file.ts';
import { readTranscriptFolder } from '../datasets/files/transcript-folder.ts';
import { isBundled, isLab } from '../datasets/load.ts';
import type { Contents } from '../datasets/notes.ts';
import { DEFAULT_PRESETS, LAB_PRESETS } from '../strategies/catalogue.ts';
import { firstEdition } from './first-edition.ts';
import { holdsLog, recordsRequests } from './sessions.ts';
import type { Settings } from './settings.ts';

const LOG_PRESETS = [
  'full_history',
  'working_set',
  'recency',
  'hybrid',
  'clear_tool_outputs',
  'oracle',
];

/** Reads no further than it must, and keeps no session: the run itself is another process. */
async function survey(sources: string[]): Promise<{ isLog: boolean; hasRequests: boolean }> {
  const found = { isLog: false, hasRequests: false };
  const read = async (path: string): Promise<Contents> => {
    if (!found.hasRequests) {
      const contents = await readAnyFile(path);
      found.isLog ||= holdsLog(contents);
      found.hasRequests = contents.sessions.some(recordsRequests);
    }
    return { sessions: [], notes: [] };
  };
  for (const source of sources.filter((name) => !isLab(name))) {
    const path = resolve(source);
    // A pipe can be read only once, and the run reports what is missing.
    const entry = existsSync(path) ? statSync(path) : undefined;
    if (entry?.isFile()) await read(path);
    if (entry?.isDirectory() && !found.hasRequests) await readTranscriptFolder(path, { read });
  }
  return found;
}

/** The presets of a run that names none. */
export async function defaultPresets(sources: string[], settings: Settings): Promise<string[]> {
  if (sources.every((source) => isLab(source))) return LAB_PRESETS;
  const { mode = 'replay', model = 'reader' } = settings;
  // The controls follow the recorded calls, which no other mode makes.
  if (mode !== 'replay' || sources.some(isBundled) || firstEdition(settings))
    return DEFAULT_PRESETS;
  const { isLog, hasRequests } = await survey(sources);
  if (!isLog) return DEFAULT_PRESETS;
  return [
    ...LOG_PRESETS,
    // Offline, a summary would measure our extractor.
    ...(model === 'reader' ? [] : ['compaction']),
    ...(hasRequests ? ['as_recorded'] : []),
  ];
}
