import type { Session } from '../../../core/dataset.ts';
import { buildSession } from './session.ts';
import { readStories } from './sources.ts';

/** The bundled `sessions` dataset: model-written stories, with their tool traffic generated. */
export function buildSessions(): Session[] {
  return readStories().map(buildSession);
}
