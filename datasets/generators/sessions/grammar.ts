import type { Random } from '../../../core/random.ts';
import { named, type Rules } from './sources.ts';

/** Slots with a fixed value, so that one function or record stays on one subject. */
export type Scope = Record<string, string>;

/** Fills each `~slot~` from the scope, a number range or a rule. `~Slot~` adds a capital. */
export type Expand = (template: string, scope?: Scope) => string;

type Part = (scope: Scope) => string;

export function createExpander(rules: Rules, random: Random): Expand {
  const compiled = new Map<string, Part[]>();

  function compileSlot(name: string): Part {
    const range = /^(\d+)-(\d+)$/.exec(name);
    if (range) {
      const [low, high] = [Number(range[1]), Number(range[2])];
      return () => String(random.int(low, high));
    }
    if (name === 'hex') return () => random.int(0x1000000, 0xfffffff).toString(16);
    if (name === name.toLowerCase()) {
      return (scope) => scope[name] ?? expand(random.pick(named(rules, name, 'template')), scope);
    }
    const lower = compileSlot(name.toLowerCase());
    return (scope) => {
      const text = lower(scope);
      return text.charAt(0).toUpperCase() + text.slice(1);
    };
  }

  function expand(template: string, scope: Scope = {}): string {
    let parts = compiled.get(template);
    if (!parts) {
      parts = template.split('~').map((piece, at) => (at % 2 ? compileSlot(piece) : () => piece));
      compiled.set(template, parts);
    }
    let text = '';
    for (const part of parts) text += part(scope);
    return text;
  }

  return expand;
}
