import { parse } from 'csv-parse/sync';
import { InputError, messageOf } from '../errors.ts';

export interface CsvRow {
  /** The row's number, as a spreadsheet shows it. */
  number: number;
  /** By column name, in lower case with underscores. */
  cells: Record<string, string>;
}

export interface CsvTable {
  columns: string[];
  rows: CsvRow[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN = 20;

const columnName = (cell: string): string =>
  cell
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_');

function recordsOf(text: string, delimiter: string, to?: number): string[][] {
  const record_delimiter = ['\r\n', '\n', '\r'];
  return parse(text, {
    delimiter,
    record_delimiter,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    to,
  });
}

function findHeader(
  text: string,
  isHeader: (columns: string[]) => boolean,
): { delimiter: string; index: number } | undefined {
  for (let index = 0; index < HEADER_WITHIN; index++) {
    for (const delimiter of DELIMITERS) {
      try {
        if (isHeader(recordsOf(text, delimiter, index + 1)[index]?.map(columnName) ?? []))
          return { delimiter, index };
      } catch {
        // Quotes that do not pair up mean that this is not the delimiter.
      }
    }
  }
  return undefined;
}

/**
 * Reads a table as a spreadsheet saves it: any common delimiter, rows above the header, blank rows.
 * Gives nothing where no row passes `isHeader`.
 */
export function readCsv(
  text: string,
  path: string,
  isHeader: (columns: string[]) => boolean,
): CsvTable | undefined {
  const header = findHeader(text, isHeader);
  if (!header) return undefined;
  let records: string[][];
  try {
    records = recordsOf(text, header.delimiter);
  } catch (error) {
    throw new InputError({
      place: path,
      cause: `${messageOf(error)}.`,
      remedy: 'Save it again as CSV.',
    });
  }
  const columns = records[header.index]?.map(columnName) ?? [];
  const twice = columns.find((name, index) => name && columns.indexOf(name) < index);
  if (twice)
    throw new InputError({
      place: path,
      cause: `two columns are named "${twice}".`,
      remedy: 'Rename or remove one.',
    });
  const rows = records.flatMap((record, index): CsvRow[] => {
    if (index <= header.index || record.every((cell) => !cell.trim())) return [];
    if (record.slice(columns.length).some((cell) => cell.trim())) {
      throw new InputError({
        place: `${path}, row ${index + 1}:`,
        cause: `it has ${record.length} cells, and the header has ${columns.length}.`,
        remedy: `Put quotes around any value that holds ${JSON.stringify(header.delimiter)}.`,
      });
    }
    return [
      {
        number: index + 1,
        cells: Object.fromEntries(columns.map((name, column) => [name, record[column] ?? ''])),
      },
    ];
  });
  return { columns, rows };
}
