import type { TestCase } from 'promptfoo';
import type { CellKey } from '../providers/trial.ts';
import type { Plan } from '../run/plan.ts';

/** A copy for the viewer, with an invisible mark wherever promptfoo would render or load the text. */
function forDisplay(text: string): string {
  return text.replace(/\{(?=[{%#])/g, '{\u2060').replace(/^(?=file:|package:)/, '\u2060');
}

/** They have no assertions yet: promptfoo stores these tests, and ours are functions. */
export function testCases({ sessions, settings }: Plan): TestCase[] {
  const trials = Array.from({ length: settings.repeat ?? 1 }, (_, index) => index + 1);
  return [...sessions.values()].flatMap((session) =>
    trials.flatMap((trial) =>
      session.probes.map((probe) => {
        const metadata: CellKey = { session: session.id, probe: probe.id, type: probe.type, trial };
        return {
          description: forDisplay(`${session.id} / ${probe.id} (${probe.type})`),
          vars: { question: forDisplay(probe.question) },
          metadata: { ...metadata },
        };
      }),
    ),
  );
}
