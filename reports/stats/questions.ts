import { retrievalOf } from '../../assertions/retrieval.ts';
import { type Cell, rateOver, type SavedRun } from '../saved-run.ts';
import { mean, type Rate, sum } from './rate.ts';

export interface QuestionSummary {
  hit: Rate | null;
  meanReciprocalRank: number | null;
  /** With a language model only, as is `correct`. */
  cited: Rate | null;
  correct: Rate | null;
  meanToolCalls: number;
  meanInputTokens: number;
}

/** One preset's single-turn questions, or nothing where it was asked none. */
export function questionSummary(own: readonly Cell[]): QuestionSummary | null {
  const cells = own.filter(
    ({ probe, status }) => probe.type === 'question' && (status === 'ok' || status === 'overflow'),
  );
  if (cells.length === 0) return null;
  const sourced = cells.filter((cell) => retrievalOf(cell));
  const byModel = cells[0]?.byModel;
  return {
    hit: rateOver(sourced, (cell) => Number(retrievalOf(cell)?.hit)),
    meanReciprocalRank:
      sourced.length > 0
        ? mean(sourced.map((cell) => retrievalOf(cell)?.reciprocalRank ?? 0))
        : null,
    cited: byModel ? rateOver(sourced, (cell) => Number(retrievalOf(cell)?.cited)) : null,
    correct: byModel
      ? rateOver(
          cells.filter(({ score }) => score.recall !== null),
          ({ score }) => Number(score.recall),
        )
      : null,
    meanToolCalls: mean(cells.map(({ answer }) => answer?.toolCalls ?? 0)),
    meanInputTokens: mean(cells.map(({ answer }) => answer?.usage.input ?? 0)),
  };
}

export interface LiveSummary {
  turns: number;
  toolCalls: number;
  repeatedFetches: number;
}

export function liveSummary(replays: SavedRun['replays']): LiveSummary | null {
  const turns = replays.flatMap((replay) => replay.turns ?? []);
  if (turns.length === 0) return null;
  return {
    turns: turns.length,
    toolCalls: sum(turns.map(({ toolCalls }) => toolCalls)),
    repeatedFetches: sum(turns.map(({ repeatedFetches }) => repeatedFetches)),
  };
}
