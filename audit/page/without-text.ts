import { findSheet } from '../../core/pricing/prices.ts';
import type { Audit, Carried, Compaction, Share } from '../audit.ts';

/** The clients' own tools. Any other name, such as an MCP server's, was chosen by someone. */
const BUILT_IN_TOOLS = new Set(
  `agent apply_patch askuserquestion bash bashoutput edit enterplanmode exec exec_command exitplanmode find glob
  google_web_search grep grep_search list list_directory ls multiedit notebookedit patch read read_file
  read_many_files replace run_shell_command search_file_content shell shell_command skill task taskcreate taskoutput
  taskupdate todowrite toolsearch update_plan view_image web_fetch web_search webfetch websearch write write_file
  write_stdin`.split(/\s+/),
);

/** Numbers names as they come. A hash would let a reader confirm a guess. */
function standIns(kind: string): (name: string) => string {
  const numbers = new Map<string, number>();
  return (name) => {
    if (!numbers.has(name)) numbers.set(name, numbers.size + 1);
    return `${kind}-${numbers.get(name)}`;
  };
}

function timeOf(text: string | null): string | null {
  const time = Date.parse(text ?? '');
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}

const compaction = (one: Compaction): Compaction => ({
  after_call: one.after_call,
  summary_tokens: one.summary_tokens,
  tokens_before: one.tokens_before,
  tokens_after: one.tokens_after,
  cost_usd: one.cost_usd,
  cost_is_estimate: one.cost_is_estimate,
  values: one.values,
  instructions: one.instructions,
  read_again: one.read_again,
});

/**
 * The audit with no text of the logs, for sharing. Figures and times stay, and a name has the same
 * stand-in everywhere. Records that hold text are built field by field, so a new field is left out
 * until it is named here.
 */
export function withoutText(audit: Audit): Audit {
  const session = standIns('session');
  const project = standIns('project');
  const file = standIns('file');
  const otherTool = standIns('tool');
  const otherModel = standIns('model');
  const tool = (name: string): string =>
    BUILT_IN_TOOLS.has(name.toLowerCase()) ? name : otherTool(name);
  // A cloud's name for a model can hold an account's number.
  const model = (name: string): string => findSheet(name)?.id ?? otherModel(name);
  const shares = (given: Share[], rename: (name: string) => string): Share[] =>
    given.map(({ name, totals }) => ({ name: rename(name), totals }));
  const carried = (one: Carried): Carried => ({
    tool: tool(one.tool),
    results: one.results,
    tokens: one.tokens,
    cost_usd: one.cost_usd,
    ...(one.session !== undefined && { session: session(one.session), call: one.call }),
  });
  for (const { id } of audit.sessions) session(id);

  const notes = audit.notes.length;
  return {
    version: audit.version,
    since: audit.since,
    totals: audit.totals,
    parts: audit.parts,
    by_project: shares(audit.by_project, project),
    by_model: shares(audit.by_model, model),
    by_agent: audit.by_agent,
    tools: audit.tools.map(carried),
    results: audit.results.map(carried),
    breaks: audit.breaks.map(({ session: id, call, tokens, cost_usd, cause }) => ({
      session: session(id),
      call,
      tokens,
      cost_usd,
      cause,
    })),
    advice: audit.advice,
    sweeps: audit.sweeps,
    unpriced_models: audit.unpriced_models.map(model),
    short_output: audit.short_output,
    replies_without_usage: audit.replies_without_usage,
    incomplete_files: audit.incomplete_files,
    notes: [
      'The text of the logs is left out, and numbered names stand in for theirs.',
      ...(notes > 0
        ? [
            `Notes on what was skipped or repaired are left out too (${notes}), as they may quote files.`,
          ]
        : []),
    ],
    next: audit.next && 'context-evals run LOGS',
    sessions: audit.sessions.map((one) => ({
      id: session(one.id),
      parent: one.parent === null ? null : session(one.parent),
      file: file(one.file),
      project: one.project === null ? null : project(one.project),
      client: one.client,
      started_at: timeOf(one.started_at),
      totals: one.totals,
      parts: one.parts,
      compactions: one.compactions.map(compaction),
      ...(one.timeline && { timeline: one.timeline }),
    })),
  };
}
