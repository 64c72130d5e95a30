import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRESET_NAMES } from '../../strategies/catalogue.ts';
import { VENDOR_STRATEGIES } from '../../strategies/vendor/index.ts';
import { sessionOf, stretches } from './long-session.ts';
import { type Figure, fresh, ratio, SCRATCH, TooSlow } from './measure.ts';

type Cost = Record<'ms' | 'megabytes' | 'kilobytes', number>;

/** For the presets that would not act in a window that holds the whole session. */
const SETTINGS: Record<string, object> = {
  working_set: { budget: 32_000 },
  hybrid: { budget: 32_000 },
  langchain_trim: { maxTokens: 28_000, includeSystem: true, startOn: ['human', 'ai'] },
  langchain_summarization: { trigger: { tokens: 22_000 } },
  langchain_context_editing: { trigger: { tokens: 22_000 } },
  ai_sdk_prune: { toolCalls: 'before-last-10-messages' },
  ai_sdk_prepare_step: { module: 'suites/prepare-step.ts' },
};

/** Of three runs, the one of the median time. */
function costOf(config: string, file: string): Cost {
  const costs = [1, 2, 3].map(() => fresh<Cost>('scale-one.ts', config, file));
  return costs.toSorted((a, b) => a.ms - b.ms)[1] as Cost;
}

function growthOf(preset: string, files: string[]): Pick<Figure, 'measured' | 'met'> {
  const config = JSON.stringify({ preset, settings: SETTINGS[preset] });
  try {
    const [short, long] = files.map((file) => costOf(config, file)) as [Cost, Cost];
    const ratios = [
      ratio('ms', [long.ms, short.ms], { most: 15 }),
      ratio('MB', [long.megabytes, short.megabytes], { most: 10 }),
      ratio('KB on disk', [long.kilobytes, short.kilobytes], { most: 12 }),
    ];
    return {
      measured: ratios.map(({ work, measured }) => `${measured} ${work}`).join('; '),
      met: ratios.every(({ met }) => met),
    };
  } catch (error) {
    if (error instanceof TooSlow) return { measured: error.message, met: false };
    throw error;
  }
}

/** The long session is ten short ones joined, and is set against their mean. */
export function* scaling(only: string[]): Generator<Figure> {
  const [warmUp = [], ...parts] = stretches(11, { messages: 198 });
  const files = [parts, [parts.flat()]].map((bodies, index) => {
    const path = join(SCRATCH, `scaling-${index}.json`);
    writeFileSync(path, JSON.stringify([warmUp, ...bodies].map(sessionOf)));
    return path;
  });
  const offline = PRESET_NAMES.filter((name) => !(name in VENDOR_STRATEGIES));
  for (const preset of only.length > 0 ? only : offline) {
    const work = `${preset}, 2,000 messages against 200`;
    yield { work, target: 'at most 15×; 10×; 12×', ...growthOf(preset, files) };
  }
}
