import { createHash } from 'node:crypto';
import { whole } from '../../reports/format.ts';
import { html, type Markup, type Part, prose, soft } from '../../reports/render/html/markup.ts';
import type { Section } from '../../reports/render/html/shell.ts';
import type { Audit, SessionAudit } from '../audit.ts';
import { card, costOf, counted, listed, tail, under, wrappable } from './cells.ts';
import { timelineChart, timelineKey } from './timeline-chart.ts';

const MAX_ROWS = 100;
const MAX_TIMELINES = 12;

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

  #timeline(session: SessionAudit): Markup {
    const { id, totals, compactions, parent, project, client, file, timeline = [] } = session;
    const facts = [
      dayOf(session),
      client,
      counted(totals.calls, 'call'),
      compactions.length > 0 && counted(compactions.length, 'compaction'),
      parent !== null && `sub-agent of ${nameOf(parent)}`,
    ];
    return html`<article class="card"${this.#address(session)}><h3 class="split"><span>${nameOf(id)}</span> <span>${costOf(totals)}</span></h3>${soft(facts.filter(Boolean).join(' · '))}${timelineChart(timeline)}${under(project && html`Project: ${wrappable(tail(project, 100))}`)}${under(html`Log: ${wrappable(tail(file, 200))}`)}</article>`;
  }

  #table(): Markup | false {
    return listed(
      this.#all,
      { label: 'Sessions', shown: MAX_ROWS, limit: MAX_ROWS },
      {
        Session: (session) =>
          this.#drawn.includes(session)
            ? this.link(session.id)
            : html`<span${this.#address(session)}>${nameOf(session.id)}</span>`,
        '>Cost': ({ totals }) => costOf(totals),
        '>Calls': ({ totals }) => whole(totals.calls),
        '>Compactions': ({ compactions }) => compactions.length,
        Started: (session) => dayOf(session) ?? 'unknown',
        Client: ({ client, parent }) => (parent === null ? client : `${client}, sub-agent`),
        Project: ({ project }) => prose(wrappable(tail(project ?? 'unknown'))),
      },
    );
  }

  section(): Section | undefined {
    const [first] = this.#all;
    if (!first) return undefined;
    const timelines =
      this.#drawn.length > 0 &&
      html`${soft('The context of the costliest sessions, in tokens, each on its own scale. Its height is recorded, and its colours are estimated.')}<div>${timelineKey()}<div class="cards">${this.#drawn.map((session) => this.#timeline(session))}</div></div>`;
    return {
      title: 'Which sessions',
      gist:
        first.totals.cost_usd > 0 &&
        html`<b>${costOf(first.totals)}</b> for the costliest of ${whole(this.#all.length)}`,
      content: html`${timelines}${card('Sessions and sub-agents, costliest first', this.#table())}`,
    };
  }
}
