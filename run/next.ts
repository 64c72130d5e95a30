import { existsSync, realpathSync } from 'node:fs';
import { findPackageJSON } from 'node:module';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { quoted } from '../audit/next.ts';
import type { Manifest } from '../core/records/bundle.ts';
import type { Summary } from '../reports/summary.ts';
import { COMBINATIONS } from '../strategies/catalogue.ts';
import { loadPreset } from '../strategies/load-preset.ts';
import { PORTABLE } from '../strategies/portable.ts';
import { promptfooBin } from './promptfoo-bin.ts';

const ROOT = dirname(findPackageJSON(import.meta.url) as string);
const BASELINE = 'evals/baseline.json';
const LOCAL_MODEL = 'qwen3:4b';
/** Holds the lab's full history. Ollama's own default would cut it short. */
const LOCAL_WINDOW = 16_384;

/** A reason, and the commands that follow from it. */
type Step = [string, ...string[]];

/** npx is named only where it finds the program here: elsewhere it would download one. */
function program(name: string, script: string): string {
  const isHere = existsSync(join('node_modules/.bin', name)) || realpathSync('.') === ROOT;
  return isHere ? `npx ${name}` : `node ${quoted(script)}`;
}

/** The built-in name under which `export` gives just what the run measured. */
async function exportable({ presets }: Manifest, name: string | null): Promise<string | undefined> {
  const { builtIn, settings, ownTools } = presets.find((preset) => preset.name === name) ?? {};
  if (
    !builtIn ||
    builtIn === 'full_history' ||
    ownTools ||
    !(builtIn in PORTABLE || builtIn in COMBINATIONS)
  )
    return undefined;
  const { strategies } = await loadPreset({ preset: builtIn });
  return isDeepStrictEqual(strategies, Object(settings).strategies) ? builtIn : undefined;
}

interface Finished {
  /** As the user would type it. */
  dir: string;
  manifest: Manifest;
  summary: Summary;
  isGated: boolean;
  /** The datasets of a lab that no model answered. */
  offlineLab?: string[];
}

async function stepsOf({ dir, manifest, summary, isGated, offlineLab }: Finished): Promise<Step[]> {
  const ours = program('context-evals', join(ROOT, 'bin/context-evals.js'));
  const steps: Step[] = [
    ['See each cell, kept or lost', `${program('promptfoo', promptfooBin())} view`],
  ];
  if (offlineLab) {
    const settings = `--model ollama:${LOCAL_MODEL} --window ${LOCAL_WINDOW}`;
    steps.push([
      'Finish the lab with no key: install Ollama (ollama.com), and serve it in a second terminal',
      `OLLAMA_CONTEXT_LENGTH=${LOCAL_WINDOW} ollama serve`,
      `ollama pull ${LOCAL_MODEL}`,
      `${ours} run ${offlineLab.map(quoted).join(' ')} ${settings}`,
    ]);
    return steps;
  }
  const preset = await exportable(manifest, summary.recommendation.preset);
  if (preset && !existsSync('context'))
    steps.push(['Ship it', `${ours} export ${preset} --out context`]);
  if (!isGated && !existsSync(BASELINE)) {
    const command = `${ours} gate ${quoted(dir)} --baseline ${BASELINE} --update`;
    steps.push(['Make this run the baseline for CI', command]);
  }
  return steps;
}

/** What to type after a healthy run. No command overwrites anything, and none is broken across lines. */
export async function nextSteps(run: Finished): Promise<string> {
  const lines = (await stepsOf(run)).flatMap(([reason, ...commands]) => [
    `${reason}:`,
    ...commands.map((command) => `  ${command}`),
  ]);
  return lines.join('\n');
}
