import { extname, join } from 'node:path';
import type { TestCase } from 'promptfoo';
import { RUBRIC_NAMES, RUBRICS } from '../graders/rubrics.ts';
import type { CellKey } from './current.ts';
import type { Plan } from './plan.ts';

/** The path of one of this folder's modules, as source or compiled. */
export const pluginFile = (name: string): string =>
  `file://${join(import.meta.dirname, name + extname(import.meta.filename))}`;

/** A copy for the viewer, with an invisible mark wherever promptfoo would render or load the text. */
function forDisplay(text: string): string {
  return text.replace(/\{(?=[{%#])/g, '{\u2060').replace(/^(?=file:|package:)/, '\u2060');
}

export function testCases({ sessions, settings, judge }: Plan): TestCase[] {
  const trials = Array.from({ length: settings.repeat ?? 1 }, (_, index) => index + 1);
  return [...sessions.values()].flatMap((session) =>
    trials.flatMap((trial) =>
      session.probes.map((probe) => {
        const rubrics = RUBRIC_NAMES.filter((name) =>
          RUBRICS[name].applies({ probe, kept: false }),
        );
        const metadata: CellKey = { session: session.id, probe: probe.id, type: probe.type, trial };
        return {
          description: forDisplay(`${session.id} / ${probe.id} (${probe.type})`),
          vars: { question: forDisplay(probe.question) },
          metadata: { ...metadata },
          assert: ['code', ...(judge ? rubrics : [])].map((name) => ({
            type: 'javascript' as const,
            value: `${pluginFile('assertions')}:${name}`,
          })),
        };
      }),
    ),
  );
}
