import type { Drop } from '../stats/paired.ts';

export interface Check {
  name: string;
  verdict: Drop | 'error';
  message: string;
  details: string[];
}

export function check(name: string, verdict: Check['verdict'], message: string): Check {
  return { name, verdict, message, details: [] };
}
