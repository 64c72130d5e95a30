import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { TraceRecorder } from '../pricing/trace-recorder.ts';
import { packTrace, unpackTrace } from './packed-trace.ts';

it('gives back any trace whole, through JSON', async () => {
  const node = fc.record({
    back: fc.constantFrom(1, 1, 1, 1, 1, 1, 2, 9),
    rest: fc.constantFrom(['user', 5], ['user', 5], ['tool', 5], ['user', 5, 2], ['user', 40_000]),
  });
  let runs = 0;
  await fc.assert(
    fc.property(fc.array(node, { maxLength: 200, size: 'max' }), (list) => {
      const nodes = list.map(({ back, rest }, at) => [at < back ? null : at - back, ...rest]);
      const packed = JSON.parse(JSON.stringify(packTrace({ nodes, calls: [] })));
      runs += packed.nodes.filter((entry) => !Array.isArray(entry)).length;
      expect(unpackTrace(packed)).toEqual({ nodes, calls: [] });
    }),
    { seed: 1 },
  );
  expect(runs).toBeGreaterThan(20);
});

it('does not store the history again each time that its head changes', () => {
  const recorder = new TraceRecorder();
  const history = [];
  for (let turn = 1; turn <= 200; turn++) {
    history.push({ role: 'user', content: 'word '.repeat(turn) });
    const reply = { role: 'assistant', content: 'Noted.' };
    const messages = [{ role: 'system', content: `Turn ${turn}` }, ...history];
    recorder.record({ purpose: 'agent', turn, seconds: 0, tools: [], messages, reply });
    history.push(reply);
  }
  expect(recorder.trace.nodes.length).toBeGreaterThan(40_000);
  expect(packTrace(recorder.trace).nodes.length).toBeLessThan(1000);
});

it('opens a run as version 1 stores it', () => {
  const saved =
    '[[null,"tools",0],[0,"user",7],[1,"assistant",9,4],[0,"system",3],{"parent":3,"like":1,"count":2}]';
  expect(unpackTrace({ nodes: JSON.parse(saved), calls: [] }).nodes.slice(4)).toEqual([
    [3, 'user', 7],
    [4, 'assistant', 9, 4],
  ]);
});
