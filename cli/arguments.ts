import { type Command, InvalidArgumentError, Option } from 'commander';

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

export function concurrencyOption(): Option {
  return new Option('-j, --max-concurrency <n>', 'model calls at once (default: 4)').argParser(
    positiveInteger,
  );
}

function amount(value: string): number {
  if (!/^\$?\d*\.?\d+$/.test(value)) throw new InvalidArgumentError('Give dollars, such as 0.02.');
  return Number(value.replace('$', ''));
}

function share(value: string): number {
  const number = value.endsWith('%') ? Number(value.slice(0, -1)) / 100 : Number(value);
  if (!value.trim() || !(number >= 0 && number <= 1))
    throw new InvalidArgumentError('Give a share, such as 0.9 or 90%.');
  return number;
}

export function withLimits(command: Command): Command {
  return command
    .option('--max-cost <usd>', 'the most that a turn may cost, on the first price sheet', amount)
    .option('--max-context <tokens>', 'the largest request allowed', positiveInteger);
}

export function withConstraint(command: Command, { floorRequired = false } = {}): Command {
  const floor = new Option(
    '--min-recall <share>',
    'the least recall allowed; offline, the least kept; where sessions have needs, the least served',
  ).argParser(share);
  return withLimits(command.addOption(floor.makeOptionMandatory(floorRequired)));
}
