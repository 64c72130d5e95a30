import { HIT_RATE_RANGE } from '../../core/pricing/fitted.ts';
import { percent } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';

/** Where the ranking's sheet has a best-effort cache: what would be chosen instead, at either end of what logs show. */
export function hitRateDoubt(
  run: SavedRun,
  chosen: string | null,
  choose: (repriced: SavedRun) => string | null,
): string | undefined {
  const [sheet] = run.manifest.prices;
  const assumed = sheet?.cache.hitRate ?? 1;
  if (!sheet || assumed === 1) return undefined;
  const changes = HIT_RATE_RANGE.flatMap((hitRate) => {
    const prices = [{ ...sheet, cache: { ...sheet.cache, hitRate } }];
    const other = choose({ ...run, manifest: { ...run.manifest, prices } });
    return other === chosen ? [] : [`at ${percent(hitRate)} the choice is ${other ?? 'none'}`];
  });
  if (changes.length === 0) return undefined;
  return `This depends on the cache of ${sheet.id} hitting ${percent(assumed)} of the time: ${changes.join(', and ')}. A price file's cache.hitRate sets yours.`;
}
