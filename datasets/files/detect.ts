import { distance } from 'fastest-levenshtein';
import { type Fields, isFields } from '../values.ts';

/** Whether the content is in our own format. Near misses count, so that they get a did-you-mean. */
export function isDatasetFile(value: unknown): boolean {
  return (Array.isArray(value) ? value : [value]).filter(isFields).some((record) => {
    const lists = Object.keys(record).filter((key) => Array.isArray(record[key]));
    const listNear = (name: string): boolean =>
      lists.some((key) => distance(key.toLowerCase(), name) <= 2);
    if ('probes' in record || listNear('probes')) return true;
    if ('messages' in record || 'role' in record) return false;
    if (['sessions', 'questions', 'corpus'].some((key) => key in record)) return true;
    return listNear('sessions') || isHeader(record) || ('question' in record && 'id' in record);
  });
}

function isHeader(record: Fields): boolean {
  return 'version' in record && Object.keys(record).length === 1;
}

export function isSquad(value: unknown): boolean {
  return (
    isFields(value) &&
    Array.isArray(value.data) &&
    value.data.some((article) => isFields(article) && 'paragraphs' in article)
  );
}
