import { fingerprint } from '../../../../core/io/files.ts';
import type { Message } from '../../../../core/message.ts';
import type { ClientEdit } from '../../../../core/records/recorded.ts';
import type { Lineage } from '../../../origins.ts';
import type { Fields } from '../../../values.ts';
import { fieldsOf, kindOf, readTime } from '../../call-facts.ts';
import type { Conversation, Importer, ImportLog } from '../../importer.ts';
import { contentText } from '../../shapes/content.ts';
import { readTools } from '../../shapes/tools.ts';
import { nameOf, recordsOf, tokensOf } from '../fields.ts';
import { History } from '../history.ts';
import { withToolCalls } from '../text-commands.ts';
import { answersOf, joined, observedIn, readMetrics, readReply } from './step.ts';

/** How Terminus marks a summary in versions before `context_management`. */
const SUMMARISED = /^Performed context summarization/;

/** Harbor's Agent Trajectory Interchange Format, 1.0 to 1.8: one trajectory, or a list of them. */
export const atif: Importer = {
  name: 'ATIF',
  detect: (value) => [value].flat().some(isTrajectory),
  read: (value, log) =>
    recordsOf(value, log).flatMap((root) => readFamily(root, namesOf(root), log)),
};

function isTrajectory(value: unknown): boolean {
  const { schema_version, agent, steps } = fieldsOf(value);
  if (!Array.isArray(steps)) return false;
  if (kindOf(schema_version).startsWith('atif')) return true;
  return agent != null && steps.map(fieldsOf).some((step) => 'step_id' in step && 'source' in step);
}

interface Names {
  id?: string;
  lineage: Lineage;
}

const listOf = (value: unknown): Fields[] => [value ?? []].flat().map(fieldsOf);
const referencesIn = ({ steps }: Fields): Fields[] =>
  listOf(steps)
    .flatMap(({ observation }) => listOf(fieldsOf(observation).results))
    .flatMap(({ subagent_trajectory_ref }) => listOf(subagent_trajectory_ref));

/** The files of a run that was summarised are RUN, RUN-cont-1 and so on, each resumed from the last. */
function namesOf(root: Fields): Names {
  const extra = fieldsOf(fieldsOf(root.agent).extra);
  const [, run, suffix] = /^(.+?)(?:-cont-(\d+))?$/s.exec(nameOf(root.session_id) ?? '') ?? [];
  const index = tokensOf(extra.continuation_index ?? suffix) || 0;
  const partOf = (at: number): string | undefined => run && (at > 0 ? `${run}-cont-${at}` : run);
  const id = nameOf(root.trajectory_id) ?? partOf(index);
  // Unrelated files may share a `session_id`, so only one that has relatives answers to it.
  const related =
    root.continued_trajectory_ref ?? root.subagent_trajectories ?? referencesIn(root)[0];
  const lineage = {
    id: related ? (partOf(index) ?? id ?? fingerprint(root.steps ?? null)) : undefined,
    parent: nameOf(extra.parent_session_id),
    forkOf: index > 0 ? partOf(index - 1) : undefined,
  };
  return { id, lineage };
}

/** A trajectory, and after it the sub-agents that it embeds, at any depth. */
function readFamily(trajectory: Fields, { id, lineage }: Names, log: ImportLog): Conversation[] {
  const own = { id, ...readTrajectory(trajectory, log), lineage };
  const children = recordsOf(trajectory.subagent_trajectories, log);
  const embedded = new Set(children.map(({ trajectory_id }) => nameOf(trajectory_id)));
  for (const { trajectory_id } of referencesIn(trajectory)) {
    if (!embedded.has(nameOf(trajectory_id))) {
      log.count('Sub-agents whose calls are in a file of their own');
    }
  }
  if (trajectory.continued_trajectory_ref) {
    log.count('Trajectories that go on in another file, which is a session of its own');
  }
  const family = children.flatMap((child, index) => {
    const name = nameOf(child.trajectory_id) ?? String(index + 1);
    const names = { id: `${lineage.id}-${name}`, parent: lineage.id };
    return readFamily(child, { id: id ? `${id}-${name}` : name, lineage: names }, log);
  });
  const billed = [own, ...family]
    .flatMap(({ entries, otherCalls = [] }) => [
      ...entries.map(({ message }) => message),
      ...otherCalls,
    ])
    .reduce((sum, { usage }) => sum + (usage?.input ?? 0), 0);
  if (tokensOf(fieldsOf(trajectory.final_metrics).total_prompt_tokens) > billed) {
    log.count('Trajectories whose totals count more than their steps, which alone are billed');
  }
  return [own, ...family];
}

function readTrajectory(trajectory: Fields, log: ImportLog): Conversation {
  const agent = fieldsOf(trajectory.agent);
  const steps = recordsOf(trajectory.steps, log);
  const history = new History(log);
  for (const [source, step] of steps.entries()) {
    const time = readTime(step.timestamp, log);
    const from = kindOf(step.source);
    const observed = observedIn(step, log);
    const kind = from === 'system' ? editKindOf(step) : undefined;
    let head: Message;
    if (kind) {
      history.edit({ kind, ...time, ...replacementOf(step, joined(observed), history) });
      continue;
    }
    if (from === 'agent') {
      const model = nameOf(step.model_name) ?? nameOf(agent.model_name);
      head = { ...readReply(step, log), ...time, ...(model && { model }) };
      billStep(step, head, history, log);
    } else if (from === 'user' || from === 'system') {
      head = { role: from, content: contentText(step.message, log), ...time };
    } else {
      log.count('Damaged records skipped');
      continue;
    }
    history.add(head, source);
    for (const answer of answersOf(head.tool_calls ?? [], observed)) history.add(answer, source);
  }
  const read = history.conversation({
    partial: steps.some((step) => step.is_copied_context === true),
  });
  return {
    ...read,
    tools: readTools({ tools: [agent.tool_definitions ?? []].flat() }, [], [], log),
    entries: withToolCalls(read.entries, (reply, next) => reply.source === next.source, log),
  };
}

function billStep(step: Fields, reply: Message, history: History, log: ImportLog): void {
  const usage = readMetrics(step.metrics, log);
  if (!usage) return;
  if (step.is_copied_context === true)
    log.count('Usage of steps copied from another file left out');
  else if (tokensOf(step.llm_call_count) > 1) {
    // A sum over several calls is not the size of any one prompt.
    log.count('Steps that add up several calls billed beside the history');
    history.bill('server', { ...reply, usage });
  } else reply.usage = usage;
}

const managementOf = (step: Fields): Fields => fieldsOf(fieldsOf(step.extra).context_management);

function editKindOf(step: Fields): ClientEdit['kind'] | undefined {
  const { type, boundary } = managementOf(step);
  if (kindOf(boundary) === 'append') return undefined;
  if (kindOf(type) === 'compaction' || SUMMARISED.test(nameOf(step.message) ?? '')) {
    return 'compaction';
  }
  return kindOf(type) === 'pruning' || boundary != null ? 'trim' : undefined;
}

/** After a boundary that replaces, the model sees the system prompt and that step's observation. */
function replacementOf(
  step: Fields,
  summary: string,
  history: History,
): { summary?: string; sent?: (number | Message)[] } {
  if (!summary || kindOf(managementOf(step).boundary) !== 'replace') return { summary };
  const opening = history.entries.findIndex(({ message }) => message.role !== 'system');
  const prompt = Array.from({ length: opening < 0 ? history.length : opening }, (_, at) => at);
  return { summary, sent: [...prompt, { role: 'user', content: summary }] };
}
