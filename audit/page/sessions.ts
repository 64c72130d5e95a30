import { createHash } from 'node:crypto';
import { whole } from '../../reports/format.ts';
import { html, type Markup, type Part, prose, soft } from '../../reports/render/html/markup.ts';
import type { Audit, SessionAudit } from '../audit.ts';
import { clipped, costOf, counted, listed, tail } from './cells.ts';
import { timelineChart, timelineKey } from './timeline-chart.ts';

const MAX_ROWS = 100;
const MAX_TIMELINES = 20;

/** From the id alone, so that a link outlives a new audit that ranks the session elsewhere. */
const addressOf = (id: string): string =>
  `session-${createHash('sha256').update(id).digest('hex').slice(0, 10)}`;
const nameOf = (id: string): string =>
  tail(
    id.replace(
      /([\da-f]{8})(-[\da-f]{4}){3}-[\da-f]{12}/gi,
      (uuid) => `${uuid.slice(0, 8)}…${uuid.slice(-4)}`,
    ),
    40,
  );
const dayOf = ({ started_at }: SessionAudit): string | undefined => started_at?.slice(0, 10);

/** The sessions that the page has room for. Each has one address: its timeline, or else its row. */
export class ShownSessions {
  readonly #all: SessionAudit[];
  readonly #drawn: SessionAudit[];
  readonly #shown = new Map<string, SessionAudit>();

  constructor({ sessions }: Audit) {
    this.#all = sessions;
    this.#drawn = sessions.filter(({ timeline }) => timeline?.length).slice(0, MAX_TIMELINES);
    for (const session of [...this.#drawn, ...sessions.slice(0, MAX_ROWS)])
      if (!this.#shown.has(session.id)) this.#shown.set(session.id, session);
  }

  link(id: string): Part {
    return this.#shown.has(id) ? html`<a href="#${addressOf(id)}">${nameOf(id)}</a>` : nameOf(id);
  }

  #address(session: SessionAudit): Part {
    return this.#shown.get(session.id) === session && html` id="${addressOf(session.id)}"`;
  }

  timelines(): Markup | false {
    const figures = this.#drawn.map((session) => {
      const { id, totals, compactions, parent, project, client, file, timeline = [] } = session;
      const facts = [
        counted(totals.calls, 'call'),
        compactions.length > 0 && counted(compactions.length, 'compaction'),
        parent !== null && `sub-agent of ${nameOf(parent)}`,
        client,
        project && tail(project),
        dayOf(session),
      ];
      return html`<article${this.#address(session)}><h3>${nameOf(id)}: ${costOf(totals)}</h3>${soft(facts.filter(Boolean).join(' · '))}${timelineChart(timeline)}${soft(clipped(file, 300))}</article>`;
    });
    return figures.length > 0 && html`${timelineKey()}<div class="charts wide">${figures}</div>`;
  }

  table(): Markup | false {
    return listed(
      this.#all,
      { label: 'Sessions', limit: MAX_ROWS },
      {
        Session: (session) =>
          html`<span${!this.#drawn.includes(session) && this.#address(session)}>${this.link(session.id)}</span>`,
        '>cost': ({ totals }) => costOf(totals),
        '>calls': ({ totals }) => whole(totals.calls),
        '>compactions': ({ compactions }) => compactions.length,
        started: (session) => dayOf(session) ?? 'unknown',
        client: ({ client, parent }) => (parent === null ? client : `${client}, sub-agent`),
        project: ({ project }) => prose(tail(project ?? 'unknown')),
      },
    );
  }
}
