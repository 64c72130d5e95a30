import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isNamed } from '../../core/corpus.ts';
import { searchCorpus } from '../../retrieval/search.ts';
import { isSquad } from './detect.ts';
import { readSourceFile } from './document.ts';
import { readSquad } from './squad.ts';

const read = (data) =>
  readSquad({ path: 'x.json', value: { data }, placeOf: (path) => path.join('.') });
const answer = (text) => ({ text, answer_start: 999 });

test('only a list of articles with paragraphs is SQuAD', () => {
  expect(isSquad({ data: [{ paragraphs: [] }] })).toBe(true);
  for (const value of [null, [], { data: [] }, { data: [{ messages: [] }] }, { questions: [] }])
    expect(isSquad(value)).toBe(false);
});

test('SQuAD 1 and 2: every context is a document, and what is changed or left out is noted', () => {
  const qas = [
    { id: 7, question: 'When? ', answers: [answer(' 1902 '), answer('1902'), answer('in 1902')] },
    { id: 7, question: 'Who?', answers: [answer('Ada')], is_impossible: false },
    { id: 'no', question: 'Why?', answers: [], is_impossible: true },
    { question: 'Where?' },
  ];
  const { corpus, questions, notes } = read([
    {
      title: 'St._Anne/Pier',
      paragraphs: [{ context: 'Built in 1902.', qas }, { context: 'Two.' }],
    },
    { title: 'Tides', paragraphs: [{ context: 'Three.' }] },
    { title: 'Tides', paragraphs: [{ context: 'Four.' }] },
    { paragraphs: [{ document_id: 630, context: 'A study\n\nIts text.', qas: [] }] },
  ]);
  const [first, , ...rest] = corpus.documents;
  expect(first.title).toBe('St. Anne/Pier');
  expect(rest.map(({ id, title }) => [id, title])).toEqual([
    ['tides/p1', 'Tides'],
    ['tides/p1-2', 'Tides'],
    ['doc-630', 'A study'],
  ]);
  expect(corpus.documents.filter((one) => isNamed(one, first.id))).toEqual([first]);
  const sources = [first.id];
  expect(questions).toEqual([
    { id: '7', question: 'When?', sources, expect: [['1902', 'in 1902']] },
    { id: '7-2', question: 'Who?', sources, expect: [['Ada']] },
    { id: 'q3', question: 'Where?', sources, expect: [] },
  ]);
  expect(notes.join('\n')).toMatch(
    /^1 .*impossible.*\n1 .*no answer.*\n1 .*not in its.*\n1 .*id was/,
  );
});

test.each([
  [{ paragraphs: 'text' }, 'data.0.paragraphs '],
  [{ paragraphs: [{ qas: [] }] }, 'data.0.paragraphs.0.context '],
  [{ paragraphs: [{ context: 'a', qas: [{ id: 1 }] }] }, 'data.0.paragraphs.0.qas.0.question '],
])('a malformed article is refused at its place: %j', (article, place) => {
  expect(() => read([article])).toThrow(place);
});

const DATA = process.env.CONTEXT_EVALS_TEST_DATA;
test.skipIf(!DATA)('BM25 on COVID-QA (skipped without CONTEXT_EVALS_TEST_DATA)', async () => {
  const file = readSourceFile(join(DATA, 'retrieval/covid-qa.squad.json'));
  const { corpus, questions } = readSquad(file);
  expect([corpus.documents.length, questions.length]).toEqual([46, 504]);
  let hits = 0;
  for (const { question, sources } of questions) {
    const chunks = await searchCorpus(corpus, question, { retrieval: 'bm25' });
    if (chunks.some(({ document }) => isNamed(document, sources[0]))) hits++;
  }
  expect(hits / questions.length).toBeGreaterThanOrEqual(0.89);
});
