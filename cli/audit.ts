import { join } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import type { Audit } from '../audit/audit.ts';
import { auditLogs } from '../audit/audit-logs.ts';
import { programOf } from '../audit/next.ts';
import { auditPage } from '../audit/page/page.ts';
import { withoutText } from '../audit/page/without-text.ts';
import { screenOf } from '../audit/screen.ts';
import { writeAtomically } from '../core/io/files.ts';
import { isIsoTime } from '../datasets/values.ts';
import { whole } from '../reports/format.ts';

const DAY_MS = 86_400_000;

interface Options {
  out: string;
  since?: Date;
  text: boolean;
}

export function auditCommand(): Command {
  return new Command('audit')
    .description(
      'show where the money went in recorded sessions, what compaction lost, and what to change',
    )
    .argument(
      '[path...]',
      'logs, traces or folders of them (default: those of Claude Code, Codex, pi, OpenCode and Gemini CLI)',
    )
    .option('--out <dir>', 'the folder for audit.html and audit.json', join('runs', 'audit'))
    .option(
      '--since <when>',
      'count only calls from then on: 2026-03-01, an ISO time, or 7d',
      sinceOf,
    )
    .option('--no-text', "leave the logs' text, names and paths out of both files, for sharing")
    .action(runAudit);
}

function sinceOf(text: string): Date {
  if (/^\d{1,4}d$/.test(text)) return new Date(Date.now() - Number.parseInt(text, 10) * DAY_MS);
  if (!isIsoTime(text))
    throw new InvalidArgumentError(
      'Give a date such as 2026-03-01, an ISO time, or days such as 7d.',
    );
  // A bare date would be read as UTC, and people mean their own midnight.
  return new Date(text.includes(':') ? text : `${text}T00:00`);
}

async function runAudit(paths: string[], { out, since, text }: Options): Promise<void> {
  const { env, argv } = process;
  const progress = progressOn(process.stderr);
  const { audit, warnings } = await auditLogs(paths, {
    since,
    env,
    program: programOf(argv[1] ?? '', env),
    onProgress: progress.show,
  }).finally(progress.clear);
  const saved = text ? audit : withoutText(audit);
  const page = join(out, 'audit.html');
  writeAtomically(join(out, 'audit.json'), jsonOf(saved));
  writeAtomically(page, auditPage(saved));
  console.log(screenOf(audit, { warnings, page }));
}

/** A terminal gets one line, redrawn. Anything else gets a line now and then. */
function progressOn(stream: NodeJS.WriteStream) {
  const [pause, wipe] = stream.isTTY ? [100, '\r\x1b[K'] : [5000, ''];
  let shownAt = performance.now();
  return {
    show(read: number, found: number): void {
      if (performance.now() - shownAt < pause) return;
      shownAt = performance.now();
      stream.write(`${wipe}Reading logs: ${whole(read)} of ${whole(found)}${wipe ? '' : '\n'}`);
    },
    clear: (): void => void stream.write(wipe),
  };
}

/** A session a line, since there may be more of them than one string should hold. */
function* jsonOf({ sessions, ...rest }: Audit): Iterable<string> {
  yield `${JSON.stringify(rest, null, 2).slice(0, -2)},\n  "sessions": [`;
  for (const [index, session] of sessions.entries())
    yield `${index > 0 ? ',' : ''}\n    ${JSON.stringify(session)}`;
  yield '\n  ]\n}\n';
}
