import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf } from '../../../../core/errors.ts';
import type { Fields } from '../../../values.ts';

/** One session in OpenCode's own store. */
export interface Stored {
  id: string;
  file: string;
  /** What `opencode export` would print. A damaged record is null, for the importer to count. */
  read(): { info: Fields; messages: unknown[] };
}

function parsed(json: unknown, keys: Fields = {}): Fields | null {
  try {
    return { ...JSON.parse(String(json)), ...keys };
  } catch {
    return null;
  }
}

function query<T>(file: string, ask: (database: DatabaseSync) => T): T {
  let database: DatabaseSync | undefined;
  try {
    const address = pathToFileURL(file);
    // Even a reader makes journal files, unless it is told that nobody is writing.
    if (!existsSync(`${file}-wal`)) address.search = 'immutable=1';
    // Loaded here, since some versions of Node warn of it.
    const sqlite = process.getBuiltinModule('node:sqlite');
    database = new sqlite.DatabaseSync(address, { readOnly: true });
    return ask(database);
  } catch (error) {
    throw new InputError({
      place: file,
      cause: `this cannot be read as OpenCode's database (${messageOf(error)}).`,
      remedy: 'Save its sessions with `opencode export ID > ID.json`, and name those files.',
    });
  } finally {
    database?.close();
  }
}

function exported(database: DatabaseSync, id: string): ReturnType<Stored['read']> {
  const rows = (sql: string): Fields[] => database.prepare(sql).all(id);
  const [{ parent_id, directory, revert } = {}] = rows('SELECT * FROM session WHERE id = ?');
  const parts = Map.groupBy(
    rows('SELECT id, message_id, data FROM part WHERE session_id = ? ORDER BY id'),
    ({ message_id }) => message_id,
  );
  const messages = rows(
    'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id',
  ).map((message) => ({
    info: parsed(message.data, { id: message.id, sessionID: id }),
    parts: (parts.get(message.id) ?? []).map((part) => parsed(part.data, { id: part.id })),
  }));
  return { info: { id, parentID: parent_id, directory, revert: parsed(revert) }, messages };
}

/** The sessions of an `opencode.db`, oldest first. */
export function sessionsInDatabase(file: string): Stored[] {
  const list = 'SELECT id FROM session ORDER BY time_created, id';
  return query(file, (database) => database.prepare(list).all()).map((row) => {
    const id = String(row.id);
    return { id, file, read: () => query(file, (database) => exported(database, id)) };
  });
}

/** Before version 1.2, each session, message and part was a file under `storage`. */
export const isStorage = (folder: string): boolean =>
  ['session', 'message', 'part'].every((name) => existsSync(join(folder, name)));

export function sessionsInStorage(folder: string): Stored[] {
  const namesIn = (path: string): string[] =>
    (existsSync(path) ? readdirSync(path, { recursive: true, encoding: 'utf8' }) : [])
      .filter((name) => name.endsWith('.json'))
      .sort();
  const recordAt = (...path: string[]) => parsed(readFileSync(join(folder, ...path)));
  const idOf = (name: string): string => name.replace(/^.*[\\/]|\.json$/g, '');
  const partsOf = (message: string): unknown[] =>
    namesIn(join(folder, 'part', message)).map((name) => recordAt('part', message, name));
  return namesIn(join(folder, 'session')).map((name) => {
    const id = idOf(name);
    const read: Stored['read'] = () => ({
      info: { ...recordAt('session', name), id },
      messages: namesIn(join(folder, 'message', id)).map((message) => ({
        info: recordAt('message', id, message),
        parts: partsOf(idOf(message)),
      })),
    });
    return { id, file: join(folder, 'session', name), read };
  });
}
