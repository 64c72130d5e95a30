import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { smallSession } from './support/conversations.ts';
import { project, ROOT } from './support/project.ts';

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const README = read('README.md');

it("the README's offline commands work, and its table is what they print", async () => {
  const { cli } = project({
    'my-chats.jsonl': `${JSON.stringify({ messages: smallSession().messages })}\n`,
    'promptfooconfig.yaml': read('promptfooconfig.yaml').replaceAll('file://', `file://${ROOT}/`),
    'baselines/default.json': read('baselines/default.json'),
  });
  // `npm start` is the last of these without its baseline.
  expect(JSON.parse(read('package.json')).scripts.start).toBe('node bin/context-evals.js run');
  const commands = [...README.matchAll(/^npx context-evals ([^#\n]+)/gm)].map(([, args]) =>
    args.trim().split(' '),
  );
  expect(commands).toHaveLength(4);
  let printed = '';
  for (const args of commands) {
    const { code, output } = await cli(args);
    expect(code, output).toBe(0);
    printed = output;
  }
  expect(printed).toContain(/```\n(\d+ sessions,.*?)\n```/s.exec(README)[1]);
}, 400_000);

it('every link between the docs leads to a page and a heading', () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w\s-]/g, '')
      .trim()
      .replace(/\s/g, '-');
  const pages = [
    'README.md',
    ...readdirSync(join(ROOT, 'docs'))
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ];
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(
      ([link, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        if (!existsSync(join(ROOT, target))) return [`${page}: ${link}`];
        const anchors = anchor
          ? [...read(target).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => slug(heading))
          : [''];
        return anchors.includes(anchor) ? [] : [`${page}: ${link}`];
      },
    ),
  );
  expect(broken).toEqual([]);
});
