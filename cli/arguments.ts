import { InvalidArgumentError, Option } from 'commander';

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

export function concurrencyOption(): Option {
  return new Option('-j, --max-concurrency <n>', 'model calls at once (default: 4)').argParser(
    positiveInteger,
  );
}
