import { testsMemory } from '../core/dataset.ts';
import type { Bundle } from '../core/records/bundle.ts';
import { retrievalOf } from './retrieval.ts';
import { lostBy, scoreOf } from './score.ts';

function ofQuestion(bundle: Bundle): string {
  const found = retrievalOf(bundle);
  if (!found) return 'This question has no source to find.';
  return found.hit ? 'Found: a tool returned the source.' : 'Missed: no tool returned the source.';
}

/** What became of a cell's fact. It never quotes the fact, which a user's assertion may look for. */
export function headline(bundle: Bundle): string {
  const { probe, status, kept, fired, byModel, retrieved } = bundle;
  if (status === 'invalid') return 'Not sent: the request was invalid.';
  if (status === 'overflow')
    return `${testsMemory(probe) ? 'Lost' : 'Not sent'}: the request did not fit the window.`;
  if (probe.type === 'question') return ofQuestion(bundle);
  if (!testsMemory(probe)) {
    const test = byModel ? 'a good answer admits that' : 'only a model can be scored on it';
    return `No fact to keep: the conversation never says this, so ${test}.`;
  }
  if (kept) return `Kept: the fact reached the model${fired ? '' : ', with the whole history'}.`;
  const lines = [`${kept === null ? 'Unknown' : 'Lost'}: ${lostBy(bundle, null)}.`];
  if (retrieved) lines.push('A tool then fetched it.');
  else if (byModel && scoreOf(bundle).recall) lines.push('The answer gives it all the same.');
  return lines.join(' ');
}
