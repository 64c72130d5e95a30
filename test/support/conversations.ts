import { seededRandom } from '../../core/random.ts';
import { assistant, call, result, system, user } from './vendor-fixtures.ts';

const WORDS =
  'alpha build cache deploy error fetch graph handler index job kernel lock merge node order patch queue route shard table'.split(
    ' ',
  );

/** About `tokens` tokens of text that holds no fact. */
export function filler(tokens, seed = 0) {
  const random = seededRandom(seed);
  return Array.from(
    { length: tokens },
    (_, index) => random.pick(WORDS) + (index % 12 === 11 ? '.\n' : ' '),
  ).join('');
}

/** `count` turns of four messages: a request, a call, its result and a reply. */
export function toolTurns(count, { resultTokens = 300, from = 0 } = {}) {
  return Array.from({ length: count }, (_, index) => from + index).flatMap((turn) => [
    user(`Look at part ${turn}.`),
    assistant(null, call(`c${turn}`, 'look', `{"part":${turn}}`)),
    result(`c${turn}`, filler(resultTokens, turn)),
    assistant(`Part ${turn} is fine.`),
  ]);
}

export const probe = (id, question, expect, rest = {}) => ({ id, question, expect, ...rest });

/** A dataset file's session, with an early fact from the user, an early one from a tool, and a late one. */
export function smallSession(id = 'small', { turns = 10, resultTokens = 900 } = {}) {
  return {
    id,
    messages: [
      system('You help with deployments.'),
      user('The staging gateway listens on port 9431.'),
      assistant(null, call('first')),
      result('first', 'The release manifest has checksum zq-77120.'),
      assistant('Noted.'),
      ...toolTurns(turns, { resultTokens }),
      user('The rollback owner is the Tamarind squad.'),
      assistant('Understood.'),
    ],
    probes: [
      probe('port', 'Which port does the staging gateway use?', ['9431']),
      probe('checksum', 'What checksum did the release manifest have?', ['zq-77120'], {
        type: 'tool_fact',
      }),
      probe('owner', 'Which squad is the rollback owner?', ['Tamarind']),
    ],
  };
}

export const dataset = (...sessions) => ({ version: 1, sessions });
