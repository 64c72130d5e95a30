import { dirname, join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The end-to-end files are the long ones. With those first, the workers finish together. */
class EndToEndFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isUnit = ({ moduleId }: TestSpecification): number =>
      Number(join(dirname(moduleId)) !== join(import.meta.dirname, 'test'));
    return (await super.sort(files)).toSorted((a, b) => isUnit(a) - isUnit(b));
  }
}

export default defineConfig({
  test: {
    include: ['**/*.test.ts'],
    exclude: ['**/node_modules/**', '.tools/**', 'dist/**', 'test/live/**', 'test/install/**'],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/setup.ts'],
    maxWorkers: '100%',
    // The files of a worker share their modules, so the tokenizer and the SDKs load once.
    isolate: false,
    sequence: { sequencer: EndToEndFirst },
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
