import { lostBy } from '../../assertions/score.ts';
import { counted } from '../../core/counted.ts';
import { percent } from '../format.ts';
import { clustersIn, questionIds, type SavedRun } from '../saved-run.ts';
import { type Change, differenceOf } from '../stats/paired.ts';
import { groups } from '../stats/rate.ts';
import { type Baseline, gated } from './baseline.ts';
import { at, type Finding } from './check.ts';
import { dropEvidence, exactly, UNSEEN_DROP } from './noise.ts';

type Pair = Change & { preset: string };

function pairsOf(before: Baseline['results'], after: Baseline['results'], run: SavedRun): Pair[] {
  const clusters = clustersIn(run.manifest);
  return Object.entries(before).flatMap(([preset, sessions]) =>
    Object.entries(sessions).flatMap(([session, probes]) =>
      Object.entries(probes).flatMap(([probe, old]) => {
        const now = at(at(at(after, preset), session), probe);
        if (now === undefined) return [];
        const change = (now ?? 0) - (old ?? 0);
        return [{ preset, session, cluster: clusters.get(session), probe, change }];
      }),
    ),
  );
}

function lossLine({ preset, session, probe }: Pair, run: SavedRun): string {
  const own = run.cells.filter(
    (cell) => cell.preset === preset && cell.session === session && cell.probe.id === probe,
  );
  const missed = own.find((cell) => !gated(cell, run.manifest));
  return `${preset} lost ${session}/${probe} (${(missed && lostBy(missed, missed.score.recall)) || (missed?.probe.sources?.length ? 'its source was not found' : 'the answer is wrong')})`;
}

/** Exact for the offline reader, which always gives the same run. A paired test for a model, which does not. */
export function recallFindings(baseline: Baseline, now: Baseline, run: SavedRun): Finding[] {
  // Questions are tested apart, or many steady ones would hide a loss of memory.
  const questions = questionIds(run.manifest);
  const nameOf = ({ preset, session }: Pair): string =>
    questions.has(session) ? `${preset} questions` : preset;
  const sampled = run.manifest.model !== 'reader';
  return groups(pairsOf(baseline.results, now.results, run), nameOf).map((changes) => {
    const lost = changes.filter(({ change }) => change < 0);
    const tally = `${counted(lost.length, 'probe')} lost and ${changes.filter(({ change }) => change > 0).length} gained, of ${changes.length}`;
    const more = differenceOf(changes)?.moreSessions;
    const reading = {
      pass: lost.length > 0 ? ', which is within the noise' : '',
      regression: sampled ? ', which is more than noise' : '',
      inconclusive: `: a drop of ${percent(UNSEEN_DROP)} is not ruled out, but these sessions are too few to prove one${more ? `; about ${counted(more, 'more session')} would settle it` : ''}`,
    };
    return {
      evidence: sampled ? dropEvidence(changes) : exactly(lost.length > 0),
      explain: (verdict) => ({
        name: nameOf(changes[0]),
        verdict,
        message: tally + reading[verdict],
        details: verdict === 'pass' ? [] : lost.map((pair) => lossLine(pair, run)),
        slipped: lost.length > 0,
      }),
    };
  });
}
