import { expect, it } from 'vitest';
import { smallSession } from '../test/support/conversations.ts';
import { SessionRelease } from './session-release.ts';

it("lets go of a session's messages after its last cell, and keeps an equal session", () => {
  const session = smallSession('s', { turns: 1 });
  const sessions = new Map([['s', session]]);
  const release = new SessionRelease(sessions, [{ session: 's' }, { session: 's' }, {}], 2);
  const held = [1, 2, 3, 4].map(() => {
    release.noteDone('s');
    return sessions.get('s').messages[0] === session.messages[0];
  });
  expect([held, sessions.get('s')]).toEqual([[true, true, true, false], session]);
});
