import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { jsonSchemas } from './json-schemas.ts';

const schemas = JSON.parse(JSON.stringify(jsonSchemas()));
const faults = (name, yaml) => {
  const check = new Ajv({ allowUnionTypes: true }).compile(schemas[name]);
  return check(parse(yaml)) ? [] : check.errors;
};

const DATASET = `
version: 1
corpus: ./docs
sessions:
  - id: staging-move
    tools: []
    messages:
      - { role: system, content: You help with deployments. }
      - { role: user, content: Staging listens on 8117., tag: preserve, at: 2026-03-02T10:00:00Z }
      - { role: user, content: [{ type: text, text: Hello }] }
      - { role: assistant, content: null }
    probes:
      - id: port
        type: fact_update
        question: Where should the smoke test connect?
        expect: ["9431", [TLS, HTTPS]]
        stale: ["8117"]
        evidence: [1, 37]
        after: 52
      - { id: 2, question: Which port?, expect: 9431, evidence: 1, inferred: true }
questions:
  - { id: q1, question: "...", sources: [lesson-04], expect: ["..."], key_points: ["..."], behavior: grounded }
`;
const PRESET = `
version: 1
strategies: [compaction, ./mine.ts, { sliding_window: { messages: 8 } }, { ./a.py: { timeout: 5 } }]
`;

test('the dataset schema accepts what the loader accepts', () => {
  expect(faults('dataset', DATASET)).toEqual([]);
  for (const path of ['../test/fixtures/datasets/staging.yaml', '../cli/templates/sessions.yaml'])
    expect(faults('dataset', readFileSync(new URL(path, import.meta.url), 'utf8'))).toEqual([]);
});

test.each([
  ['corpus:', 'corpos:'],
  ['probes:', 'probs:'],
  ['stale:', 'stael:'],
  ['tag:', 'tga:'],
  ['sources:', 'source:'],
  ['fact_update', 'fact_updat'],
  ['question: Which port?, ', ''],
  ['after: 52', 'after: -1'],
  ['expect: 9431', 'expect: { a: 1 }'],
])('the dataset schema rejects %j turned into %j', (right, wrong) => {
  expect(faults('dataset', DATASET.replace(right, wrong))).not.toEqual([]);
});

test('the preset schema knows each strategy and its settings', () => {
  expect(faults('preset', PRESET)).toEqual([]);
  for (const word of ['strategies', 'compaction', 'sliding_window', 'messages', 'timeout'])
    expect(faults('preset', PRESET.replace(word, `${word}x`)), word).not.toEqual([]);
});
