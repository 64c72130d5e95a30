import type { Session } from '../../core/dataset.ts';
import type { Model } from '../../core/model.ts';
import { O200K } from '../../core/tokens.ts';
import { loadDataset } from '../../datasets/load.ts';
import { reader } from '../../models/reader/reader.ts';
import { Column } from '../../providers/column.ts';
import { loadPreset } from '../../strategies/load-preset.ts';
import { type Figure, SCRATCH } from './measure.ts';

const TURNS = 36;

const turnsIn = ({ messages }: Session): number =>
  messages.filter(({ role }) => role === 'user').length;

/** Everything that reaches the model: turns, summaries and probes. */
async function sent(session: Session, name: string, mode: 'replay' | 'live'): Promise<string> {
  const total = { tokens: 0, calls: 0 };
  const model: Model = {
    id: reader.id,
    async complete(request) {
      const reply = await reader.complete(request);
      total.tokens += reply.usage.input;
      total.calls++;
      return reply;
    },
  };
  const run = { model, mode, window: 1_000_000, scale: O200K };
  const column = new Column({ preset: await loadPreset({ preset: name }), run, dir: SCRATCH });
  for (const probe of session.probes) await column.cell({ session, probe, trial: 1 });
  return `${mode} ${total.tokens.toLocaleString('en-US')} in ${total.calls} calls`;
}

export async function modes(): Promise<Figure[]> {
  const { sessions } = await loadDataset('tutor');
  const distance = (session: Session): number => Math.abs(turnsIn(session) - TURNS);
  const session = sessions.reduce((best, next) => (distance(next) < distance(best) ? next : best));
  const figures = [];
  for (const name of ['full_history', 'production']) {
    figures.push({
      work: `Tokens sent by ${name}: ${turnsIn(session)} turns, ${session.probes.length} probes`,
      measured: `${await sent(session, name, 'replay')}; ${await sent(session, name, 'live')}`,
    });
  }
  return figures;
}
