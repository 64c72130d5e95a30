import { readFileSync } from 'node:fs';
import type { AssertionValueFunctionContext } from 'promptfoo';
import * as checks from '../assertions/checks.ts';
import type { Bundle } from '../core/bundle.ts';

type Assertion = (output: string, context: AssertionValueFunctionContext) => checks.Verdict;

function onBundle(check: (bundle: Bundle) => checks.Verdict): Assertion {
  return (_output, { providerResponse }) => {
    const path = providerResponse?.metadata?.bundle;
    if (typeof path !== 'string')
      return { pass: false, score: 0, reason: 'This provider is not a context-evals preset.' };
    return check(JSON.parse(readFileSync(path, 'utf8')));
  };
}

export const validity = onBundle(checks.validity);
export const trigger = onBundle(checks.trigger);
export const kept = onBundle(checks.kept);
export const recall = onBundle(checks.recall);
export const outcome = onBundle(checks.outcome);
