import type { Tool } from '../../../core/message.ts';
import { type Fields, isFields, type Path, plain } from '../../values.ts';
import { fieldsOf } from '../call-facts.ts';
import type { ImportLog } from '../importer.ts';
import { camelCased, decoded, listOf } from './json.ts';

const GEMINI_TYPE = /^(OBJECT|ARRAY|STRING|NUMBER|INTEGER|BOOLEAN|NULL)$/;

/** The tools that a request offers, also those that its Responses items add. */
export function readTools(
  body: Fields,
  messages: readonly unknown[],
  path: Path,
  log: ImportLog,
): Tool[] {
  const own = ['tools', 'functions'].flatMap((key) => {
    const given = decoded(body[key]) || [];
    if (Array.isArray(given)) return given;
    // The AI SDK has them by name, and Gemini takes one group without a list.
    if (camelCased(given).functionDeclarations) return [given];
    if (isFields(given) && Object.values(given).every(isFields)) {
      return Object.entries(given).map(([name, tool]) => ({ ...fieldsOf(tool), name }));
    }
    throw log.refuse([...path, key], `\`${key}\` is not a list.`, 'Give a list of tool schemas.');
  });
  const nested = [body.toolConfig, body.config].flatMap((holder) => listOf(fieldsOf(holder).tools));
  const added = messages
    .map(fieldsOf)
    .flatMap(({ type, tools }) => (type === 'additional_tools' ? listOf(tools) : []));
  return [...own, ...nested, ...added].flatMap(membersOf).flatMap((tool) => readTool(tool, log));
}

function membersOf(raw: unknown): unknown[] {
  const tool = decoded(raw);
  const { type, tools, functionDeclarations, cachePoint } = camelCased(tool);
  if (cachePoint) return [];
  return [(type === 'namespace' ? tools : functionDeclarations) ?? tool].flat();
}

function readTool(raw: unknown, log: ImportLog): Tool[] {
  const given = isFields(raw) ? camelCased(raw.function ?? raw.custom ?? raw.toolSpec ?? raw) : {};
  if (typeof given.name !== 'string' || !given.name.trim()) {
    log.count('Tools without a name skipped');
    return [];
  }
  const tool: Tool = { type: 'function', function: { name: given.name } };
  if (typeof given.description === 'string') tool.function.description = given.description;
  const schema = decoded(given.parameters ?? given.inputSchema ?? given.parametersJsonSchema);
  const parameters = decoded(fieldsOf(schema).json ?? fieldsOf(schema).jsonSchema ?? schema);
  if (isFields(parameters)) tool.function.parameters = asJsonSchema(plain(parameters));
  else log.count('Tools without a schema kept by name');
  return [tool];
}

/** Gemini spells types in capitals, which other vendors refuse, and its Python SDK saves unused fields as null. */
function asJsonSchema(schema: Fields): Fields {
  if (typeof schema.type !== 'string' || !GEMINI_TYPE.test(schema.type)) return schema;
  return JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === 'type' && typeof value === 'string' && GEMINI_TYPE.test(value)
      ? value.toLowerCase()
      : (value ?? undefined),
  );
}
