import type { ToolCall } from '../../../core/message.ts';
import type { Random } from '../../../core/random.ts';
import type { Expand, Scope } from './grammar.ts';
import type { Story } from './sources.ts';
import type { Step } from './steps.ts';

/** Filler that repeats itself this many times running has used up its templates. */
const MAX_REPEATS = 30;

export type WriteTraffic = (
  step: Step,
  options: { tokens: number; now: number },
) => { call: ToolCall; result: string };

/** Matches whatever could be taken for one of the story's answers, right or wrong. */
function reservedValues(story: Story): RegExp {
  const values = story.probes.flatMap(({ expect, stale }) => [...expect.flat(), ...stale]);
  const escaped = values.map((value) => value.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  return new RegExp(escaped.join('|'), 'i');
}

/** Makes the writer of a story's tool calls and results. */
export function createTraffic(story: Story, expand: Expand, random: Random): WriteTraffic {
  const reserved = reservedValues(story);
  const nouns = story.rules.noun ?? [];

  function subject(target: string, noun = random.pick(nouns)): Scope {
    let other = random.pick(nouns);
    while (other === noun) other = random.pick(nouns);
    return { target, noun, other, field: expand('~field~'), verb: expand('~verb~') };
  }

  return ({ action, target, lines }, { tokens, now }) => {
    const noun = nouns.find((word) => target.toLowerCase().includes(word));
    const size = tokens * action.charsPerToken;
    const scopeAt = (depth: number): Scope => {
      const scope = subject(target, noun);
      if (action.hours) {
        const time = now - (1 - depth) * action.hours * 3_600_000;
        scope.time = `${new Date(time).toISOString().slice(0, 19)}Z`;
      }
      return scope;
    };

    const blocks = new Set<string>();
    const pending = [...lines];
    const supply = (depth: number): void => {
      while (pending[0] && pending[0].depth <= depth) {
        const { text } = pending[0];
        blocks.add(expand(action.line, { ...scopeAt(depth), text, json: JSON.stringify(text) }));
        pending.shift();
      }
    };
    let written = 0;
    for (let repeats = 0; action.body && written < size && repeats < MAX_REPEATS; ) {
      supply(written / size);
      const block = expand(action.body, scopeAt(written / size));
      if (blocks.has(block)) {
        repeats++;
        continue;
      }
      // A dropped block still counts, so that the clock moves past a reserved time of day.
      if (!reserved.test(block)) blocks.add(block);
      written += block.length + 1;
      repeats = 0;
    }
    supply(1);

    const text = lines.map((line) => line.text).join('\n');
    const scope = { ...scopeAt(1), text, count: String(blocks.size - lines.length) };
    const [open, close] = [action.open, action.close].map((edge) =>
      edge === undefined ? [] : [expand(edge, scope)],
    );
    const args = Object.entries(action.args).map(([name, value]) => [name, expand(value, scope)]);
    return {
      call: {
        id: expand('call_~hex~~hex~'),
        type: 'function',
        function: { name: action.tool, arguments: JSON.stringify(Object.fromEntries(args)) },
      },
      result: [open, [...blocks], close].flat().join('\n'),
    };
  };
}
