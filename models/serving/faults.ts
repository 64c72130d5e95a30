import { messageOf } from '../../core/errors.ts';
import { ModelError, type ModelFault } from '../../core/model.ts';
import { redact } from './secrets.ts';

export interface Fault {
  kind: ModelFault;
  cause: string;
  /** Another attempt may succeed. */
  passing: boolean;
  retryAfterMs?: number;
}

/** The fields that both SDKs put on their errors. */
interface SdkError {
  status?: number;
  code?: unknown;
  type?: unknown;
  headers?: Headers;
  cause?: unknown;
}

const OVERFLOW =
  /context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|exceeds? (the )?(available )?context (window|size|length|limit)|exceed the configured limit|input token count.{0,40}exceeds|model takes at most|longer than the (maximum )?(context|model) length/i;

/** A bad key or an empty account, where the vendor does not say so in the status. */
const DENIED =
  /insufficient_quota|credit balance is too low|API key (is )?not (valid|set)|pass a valid API key|authentication_error/i;

const LONGEST_CAUSE = 500;

export function faultOf(error: unknown): Fault {
  if (error instanceof ModelError)
    return { kind: error.kind, cause: error.message, passing: false };
  const { status, code, type, headers } = Object(error) as SdkError;
  const text = describe(error);
  const cause = redact(text).slice(0, LONGEST_CAUSE);
  const evidence = `${code} ${type} ${text}`;
  if (status === 401 || status === 402 || status === 403 || DENIED.test(evidence)) {
    return { kind: 'denied', cause, passing: false };
  }
  if (status === 413 || (status !== 429 && OVERFLOW.test(evidence))) {
    return { kind: 'overflow', cause, passing: false };
  }
  // With no status, the connection or the stream broke.
  const passing = status === undefined || status >= 500 || [408, 409, 429].includes(status);
  return { kind: 'failed', cause, passing, retryAfterMs: retryAfterMs(headers) };
}

/** The SDKs say only "Connection error." and leave the reason at the end of a chain of causes. */
function describe(error: unknown): string {
  let root = error;
  for (let depth = 0; depth < 5 && root instanceof Error && root.cause; depth++) root = root.cause;
  return root === error ? messageOf(error) : `${messageOf(error)} (${messageOf(root)})`;
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const header = (name: string): number => Number(headers?.get?.(name));
  return header('retry-after-ms') || header('retry-after') * 1000 || undefined;
}
