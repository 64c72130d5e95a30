import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { counted } from '../../core/counted.ts';
import type { Probe, Session } from '../../core/dataset.ts';
import { InputError, suggest } from '../../core/errors.ts';
import { readText } from '../../core/io/read-text.ts';
import { PRESET_NAMES } from '../../strategies/catalogue.ts';

interface Row {
  place: string;
  cells: string[];
}

const RULE = /^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$/;
const FOLLOWON = /^(follow_?(on|up)|probe)(_id)?$/;
const CONVERSATION = /^(conversation|conv|session)(_id|_file)?$/;
// A remark may follow in brackets or after punctuation. "pass or fail" and "pass/fail" say neither.
const END = '(?=\\s*($|[(\\[,;:.†—–-]))';
const PASS = new RegExp(`^([✓✔✅☑]|(pass(es)?|yes)${END})`, 'iu');
const FAIL = new RegExp(`^([✗✘❌✕✖×☒]|(fails?|no)${END})`, 'iu');
const BLANK = /^([-–—?]*|n\/a)$/i;

/** `Sliding window` and `sliding-window` both name `sliding_window`. */
const keyOf = (text: string): string => text.toLowerCase().replace(/[\s-]+/g, '_');

function verdictOf(cell = ''): boolean | undefined {
  if (PASS.test(cell)) return true;
  return FAIL.test(cell) ? false : undefined;
}

function cellsOf(line: string): string[] {
  return line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.replace(/[`*]|\uFE0F/g, '').trim());
}

function tablesOf(path: string): { header: string[]; rows: Row[] }[] {
  const lines = readText(path).split(/\r\n?|\n/);
  return lines.flatMap((line, at) => {
    if (!RULE.test(line)) return [];
    const end = lines.findIndex((next, index) => index > at && !next.includes('|'));
    const rows = lines
      .slice(at + 1, end < 0 ? undefined : end)
      .map((row, index) => ({ place: `${path}:${at + index + 2}`, cells: cellsOf(row) }))
      .filter(({ cells }) => cells.some(Boolean));
    return [{ header: cellsOf(lines[at - 1] ?? ''), rows }];
  });
}

function findProbe(
  { place, conversation, id }: { place: string; conversation: string; id: string },
  sessions: readonly Session[],
): Probe {
  const name = conversation.replace(/^.*\/|\.(jsonl?|ya?ml)$/gi, '');
  const within = sessions.filter((session) => !name || keyOf(session.id) === keyOf(name));
  if (within.length === 0) {
    const known = sessions.map((session) => session.id);
    const cause = `there is no conversation "${name}".`;
    throw new InputError({ place, cause, remedy: suggest(name, known) });
  }
  const probes = within.flatMap((session) => session.probes);
  const [probe, another] = probes.filter((one) => keyOf(one.id) === keyOf(id));
  if (!probe) {
    const known = probes.map((one) => one.id);
    const cause = `${name || 'the lab'} has no follow-on "${id}".`;
    throw new InputError({ place, cause, remedy: suggest(id, known) });
  }
  if (!another) return probe;
  const remedy = 'Name its conversation in a "Conversation" column, or rename one.';
  throw new InputError({ place, cause: `several follow-ons have the id "${id}".`, remedy });
}

function predict(
  probe: Probe,
  preset: string,
  { cell, place }: { cell: string; place: string },
): void {
  if (BLANK.test(cell)) return;
  const verdict = verdictOf(cell);
  if (verdict === undefined) {
    const cause = `the expectation for ${preset} cannot be "${cell}".`;
    throw new InputError({ place, cause, remedy: 'Write pass or fail, or leave it blank.' });
  }
  if (probe.predictions?.[preset] === !verdict) {
    const cause = `an earlier row expects the opposite of ${preset} on "${probe.id}".`;
    throw new InputError({ place, cause, remedy: 'Keep one row for each follow-on.' });
  }
  probe.predictions = { ...probe.predictions, [preset]: verdict };
}

/** Sets each probe's `predictions` from the tables of planted_facts.md, and returns notes. */
export function addPredictions(path: string, sessions: readonly Session[]): string[] {
  // Prose is for people, so it may be empty or in any encoding.
  const tables = readFileSync(path).includes('|') ? tablesOf(path) : [];
  for (const { header, rows } of tables) {
    const named = header.findIndex((name) => FOLLOWON.test(keyOf(name)));
    const idAt = named < 0 ? header.map(keyOf).indexOf('id') : named;
    if (idAt < 0) continue;
    const conversationAt = header.findIndex((name) => CONVERSATION.test(keyOf(name)));
    // A teacher's own preset is known by a column that holds nothing but verdicts.
    const names = header.map((name) => PRESET_NAMES.find((known) => known === keyOf(name)) ?? name);
    const presets = [...names.entries()].filter(
      ([at, name]) =>
        PRESET_NAMES.includes(name) ||
        rows.every(
          ({ cells }) => BLANK.test(cells[at] ?? '') || verdictOf(cells[at]) !== undefined,
        ),
    );
    if (presets.length === 0) continue;
    let conversation = '';
    for (const { place, cells } of rows) {
      if (cells.length !== header.length) {
        const cause = `the row has ${counted(cells.length, 'cell')}, and the header ${header.length}.`;
        const remedy = 'Give a cell for each column, and write a | inside a cell as \\|.';
        throw new InputError({ place, cause, remedy });
      }
      // People name a conversation once, and leave the cells below it blank.
      conversation = cells[conversationAt] || conversation;
      const probe = findProbe({ place, conversation, id: cells[idAt] ?? '' }, sessions);
      for (const [at, preset] of presets) predict(probe, preset, { cell: cells[at] ?? '', place });
    }
  }
  const probes = sessions.flatMap((session) => session.probes);
  const lacking = probes.filter(({ predictions }) => !predictions).length;
  if (lacking === 0) return [];
  return [
    lacking < probes.length
      ? `${basename(path)} has no expectation for ${counted(lacking, 'follow-on')}.`
      : `${basename(path)} has no table with a "Follow-on" column and pass or fail under each preset, so no expectations were read.`,
  ];
}
