import type { ProviderResponse } from 'promptfoo';
import { type Served, servedText } from '../../assertions/served.ts';
import { counted } from '../../core/counted.ts';
import type { Replay } from '../../core/records/bundle.ts';
import { type Miss, servedCalls } from '../../core/records/needs.ts';

const SHOWN = { misses: 5, chars: 120 };

function missText({ call, text, source, tool, age, lostBy }: Miss): string {
  const start = text.length > SHOWN.chars ? `${text.slice(0, SHOWN.chars).toWellFormed()}…` : text;
  const origin = `from ${tool ?? `the ${source}`}, ${counted(age, 'call')} before`;
  return `call ${call} lacked "${start}" (${origin}; ${lostBy})`.replace(/\p{Cc}/gu, ' ');
}

/** A cell in a session's row of needs. `path` is where the replay is saved. */
export function needsResponse({ status, fault, needs }: Replay, path: string): ProviderResponse {
  const counts: Served = {
    status,
    fault,
    calls_with_needs: needs?.calls.length ?? 0,
    calls_served: needs ? servedCalls(needs).length : 0,
  };
  const metadata = { ...counts, replay: path };
  if (status === 'error') return { error: fault, metadata };
  if (status === 'invalid') return { output: `(${status}: ${fault})`, metadata };
  const misses = needs?.misses ?? [];
  const lines = [
    servedText(counts),
    ...(status === 'ok' ? [] : [`(${status}: ${fault})`]),
    ...misses.slice(0, SHOWN.misses).map(missText),
    ...(misses.length > SHOWN.misses
      ? [`and ${misses.length - SHOWN.misses} more in misses.csv`]
      : []),
  ];
  return { output: lines.join('\n'), metadata };
}
