/** What a model's id says, once its route and its cloud's wrapping are taken off. */
export interface ModelName {
  /** The first service that the id names. Absent for a bare name, as in most logs. */
  route?: string;
  /** Its names with its vendor, most exact first: a snapshot can have a price of its own. */
  names: string[];
  /** Its name in a reseller's list, where the id shows that it is bought there. */
  resold?: string;
}

// Behind any other route (Ollama, an Azure deployment), the user chooses the name, so it proves nothing.
const ROUTE =
  /^(?:promptfoo:)?(?:(anthropic|openai|deepseek|gemini|google|openrouter|bedrock|vertex):|(?:amazon-|google-)?(openrouter|bedrock|vertex)(?:_ai|-anthropic)?\/)?(?:(?:messages|chat|responses|converse)[:/])?/;
const BEDROCK_ARN = /^arn:aws[a-z-]*:bedrock:[^/]*:(inference-profile|foundation-model)\//;
const BEDROCK_REGION = /^(global|us|us-gov|eu|apac|jp|au|ca)\./;
const BEDROCK_CLAUDE = /^anthropic\.(claude-.+?)(-v\d(:\d+)?(:\d+k)?)?$/;
const VERTEX_PATH =
  /^(projects\/[^/]+\/locations\/[^/]+\/)?publishers\/(anthropic|google)\/models\//;
const VERTEX_VERSION = /(-v\d)?@(20\d{6}|default|latest)$/;
const VENDOR = /^(anthropic|openai|deepseek|google|gemini|models)\//;
const SNAPSHOT = /-20\d\d-?\d\d-?\d\d$|(?<=^gemini-.*)-00\d$/;

/** Claude is also written `claude-4.5-haiku`, `claude-sonnet-4-0` and `claude-3-opus-latest`. */
export function plainName(name: string): string {
  if (!name.startsWith('claude-')) return name;
  return name
    .replace(/-latest$/, '')
    .replace('.', '-')
    .replace(/^claude-([4-9](?:-\d)?)-(opus|sonnet|haiku)/, 'claude-$2-$1')
    .replace(/(?<=[a-z]-\d)-0$/, '');
}

export function parseModelName(modelId: string): ModelName {
  const id = modelId.toLowerCase();
  const [prefix = '', withColon, withSlash] = ROUTE.exec(id) ?? [];
  const route = withColon ?? withSlash;
  const routed = id.slice(prefix.length).replace(BEDROCK_ARN, '').replace(BEDROCK_REGION, '');
  const name = plainName(
    routed
      .replace(/\[1m\]$/, '')
      .replace(BEDROCK_CLAUDE, '$1')
      .replace(VERTEX_PATH, '')
      .replace(VERTEX_VERSION, '')
      .replace(VENDOR, ''),
  );
  const onBedrock = route === 'bedrock' || (!route && /^[a-z]+\./.test(routed));
  const reseller = onBedrock ? 'bedrock' : route === 'openrouter' && route;
  return {
    route,
    // A colon that is left marks a local tag, a variant with its own price or another route.
    names: name.includes(':') ? [] : [name, name.replace(SNAPSHOT, '')],
    ...(reseller && { resold: `${reseller}:${routed}` }),
  };
}
