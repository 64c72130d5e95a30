import { InputError } from '../../core/errors.ts';
import { fingerprint } from '../../core/io/files.ts';

export const ADDRESS = /^https?:\/\//i;

/** An address without its credentials and query. No other form is ever shown or recorded. */
export function bareAddress(given: string): string {
  const url = URL.parse(given);
  return url ? url.origin + url.pathname : 'an address';
}

export const nameOfAddress = (given: string): string =>
  bareAddress(given).replace(ADDRESS, '').replace(/\/$/, '');

/** promptfoo stores its config, so the command line hands it a whole address in this variable. */
export const variableOf = (given: string): string =>
  `CONTEXT_EVALS_ADDRESS_${fingerprint(bareAddress(given))}`;

export function urlOf(given: string, place: string): URL {
  const url = URL.parse(process.env[variableOf(given)] ?? given);
  // A password with a slash in it can pass for a port and a path.
  if (url && !(url.pathname.includes('@') && /^\w+:\/\/[^/@]*:\d*\/[^/]*@/.test(given))) return url;
  throw new InputError({
    place,
    cause: 'the address of a strategy is not valid.',
    remedy: 'Write it as http://127.0.0.1:8080/trim, and percent-encode a password.',
  });
}
