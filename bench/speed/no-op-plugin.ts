// What promptfoo charges for a hook and an assertion, whatever they do, set up as ours are.
import type { TestSuite } from 'promptfoo';

export function beforeAll({ suite }: { suite: TestSuite }): void {
  suite.extensions = [`file://${import.meta.filename}:afterAll`];
  suite.defaultTest = { assert: [{ type: 'javascript', value: () => true }] };
}

export function afterAll(): void {}
