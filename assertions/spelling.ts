const SMALL = `two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
  sixteen seventeen eighteen nineteen`.split(/\s+/);
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const UNITS = ['one', ...SMALL.slice(0, 8)];

// A lone "one" is left alone, since it is as often a pronoun.
const NUMBER = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[- ](${UNITS.join('|')}))?|(${SMALL.join('|')}))\\b`,
  'gi',
);

/** Text without accents, and with numbers under a hundred and "percent" as digits and a sign. */
export function plainSpelling(text: string): string {
  return text
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .replace(NUMBER, (_found, tens?: string, unit = '', small = '') =>
      String(
        tens
          ? 10 * (TENS.indexOf(tens.toLowerCase()) + 2) + UNITS.indexOf(unit.toLowerCase()) + 1
          : SMALL.indexOf(small.toLowerCase()) + 2,
      ),
    )
    .replace(/(?<=\d) ?per ?cent\b/gi, '%');
}
