import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { O200K } from '../core/tokens.ts';
import { reader } from '../models/reader/reader.ts';
import { smallSession } from '../test/support/conversations.ts';
import { scripted, sessionOf } from '../test/support/harness.ts';
import { project } from '../test/support/project.ts';
import { Column } from './column.ts';

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const session = sessionOf(smallSession('small', { turns: 2 }));

function columnOf(strategy, model = reader) {
  const preset = { name: 'mine', steps: [{ name: 'mine', strategy }] };
  const run = { model, mode: 'replay', window: 1e6, scale: O200K };
  return new Column({ preset, run, dir: project().dir });
}

it('frees the snapshots of a session once the probes that the run asks are done', async () => {
  let held = null;
  const column = columnOf((messages, { state }) => {
    // Every copy of a state shares an instance of a class.
    state.marker ??= new Date();
    held ??= new WeakRef(state.marker);
    return messages;
  });
  const asked = session.probes.slice(1);
  const alive = [];
  for (const probe of asked) {
    await column.cell({ session, probe, asked, trial: 1 });
    // A pending task or an optimising compile can hold an object for a moment longer.
    for (let tries = 0; tries < 10 && held.deref(); tries++) {
      await setTimeout(10);
      collect();
    }
    alive.push(held.deref() !== undefined);
  }
  expect(alive).toEqual([true, false]);
});

it('answers a cell that is asked twice', async () => {
  const column = columnOf((messages) => messages);
  const ask = () => column.cell({ session, probe: session.probes[0], trial: 1 });
  const [first, second] = [await ask(), await ask()];
  expect([first.bundle.kept, second.bundle]).toEqual([true, first.bundle]);
});

it("replays once for a session's needs and its probes, and charges one cell", async () => {
  let replays = 0;
  const strategy = async (messages, { model, history }) => {
    if (history.length === 2) await model.complete(messages);
    return messages;
  };
  const model = scripted(({ purpose }) => {
    if (purpose === 'summary') replays++;
    return 'Yes.';
  });
  const column = columnOf(strategy, model);
  const request = { session, asked: session.probes.slice(0, 1), hasNeedsRow: true, trial: 1 };
  const cells = [
    await column.cell({ ...request, probe: session.probes[0] }),
    await column.needs(request),
  ];
  expect([replays, ...cells.map(({ spentUsd }) => spentUsd)]).toEqual([1, 0.02, 0]);
});
