import type { Message } from '../../core/message.ts';
import { transcriptOf } from '../../core/transcript.ts';
import { systemLength } from '../cuts.ts';
import { memoOf, retrieving, type Strategy, stateOf, summarising } from '../strategy.ts';
import { type SummarySettings, writeSummary } from './summary-call.ts';

const HEADING = 'What is known about the user, oldest first:';
const EXTRACT = `List what this message shows that will still hold later: who the user is, their set-up, their preferences, their rules and decisions. One short line each. If there is nothing, write NONE.`;
const CONDENSE =
  'These are notes about a user, oldest first. Merge them into a shorter list, one line each.';

/** A store of durable facts about the user. The model writes to it after each turn, and it is put back in each request. */
export function userProfile({
  max_tokens: most = 800,
  prompt,
  model,
}: SummarySettings<'max_tokens'> = {}): Strategy {
  const remember = retrieving(async (messages, context) => {
    const { history, question, countTokens } = context;
    const state = stateOf(context, { read: 0, facts: [] as string[] });
    const finished =
      question === undefined
        ? history.findLastIndex(({ role }) => role === 'user')
        : history.length;
    for (; state.read < finished; state.read++) {
      const message = history[state.read] as Message;
      if (message.role !== 'user') continue;
      const reply = await writeSummary(transcriptOf([message]), context, {
        task: { ask: EXTRACT },
        tokens: 200,
        prompt,
        model,
      });
      const lines = reply.split('\n').map((line) => line.trim());
      state.facts = [
        ...new Set([...state.facts, ...lines.filter((line) => !/^\W*(none)?\W*$/i.test(line))]),
      ];
      if (countTokens(state.facts.join('\n')) <= most) continue;
      state.facts = [
        await writeSummary(state.facts.join('\n'), context, {
          task: { ask: CONDENSE },
          tokens: Math.ceil(most / 2),
          model,
        }),
      ];
    }
    const facts = state.facts.join('\n');
    const memo = memoOf(context, { facts: '', profile: [] as Message[] });
    if (facts !== memo.facts) memo.profile = [{ role: 'user', content: `${HEADING}\n${facts}` }];
    memo.facts = facts;
    return messages.toSpliced(systemLength(messages), 0, ...memo.profile);
  });
  return summarising(remember, model);
}
