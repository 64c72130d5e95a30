import { HIT_RATE_RANGE } from '../../core/pricing/fitted.ts';
import { percent } from '../format.ts';
import type { SavedRun } from '../saved-run.ts';

/** Where the ranking's sheet has a best-effort cache: what would be chosen instead, at either end of what logs show. */
export function hitRateCaveats(
  run: SavedRun,
  chosen: string | null,
  choose: (repriced: SavedRun) => string | null,
): string[] {
  const [sheet] = run.manifest.prices;
  const assumed = sheet?.cache.hitRate ?? 1;
  if (!sheet || assumed === 1) return [];
  const changes = HIT_RATE_RANGE.flatMap((hitRate) => {
    const prices = [{ ...sheet, cache: { ...sheet.cache, hitRate } }];
    const other = choose({ ...run, manifest: { ...run.manifest, prices } });
    return other === chosen ? [] : [`at ${percent(hitRate)} the choice is ${other ?? 'none'}`];
  });
  if (changes.length === 0) return [];
  return [
    `This depends on the cache of ${sheet.id} hitting ${percent(assumed)} of the time: ${changes.join(', and ')}. Set your own cache.hitRate in a price file.`,
  ];
}
