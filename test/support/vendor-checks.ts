/** Throws what the server sends as a 400. */
export function demand(condition, message, code = null) {
  if (!condition) throw Object.assign(new Error(message), { code });
}

export function onlyFields(value, allowed, place) {
  const extra = Object.keys(value).find((field) => !allowed.split(' ').includes(field));
  demand(!extra, `${place}.${extra}: Extra inputs are not permitted`);
}

export const isObject = (value) =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function checkName(name) {
  demand(/^[a-zA-Z0-9_-]{1,64}$/.test(name ?? ''), `name: String should match pattern`);
}

export function checkTools(tools, schemaField) {
  if (!tools) return;
  demand(tools.length > 0, "Invalid 'tools': empty array", 'empty_array');
  demand(
    new Set(tools.map((tool) => tool.name)).size === tools.length,
    'Tool names must be unique',
  );
  for (const tool of tools) {
    checkName(tool.name);
    demand(tool[schemaField]?.type === 'object', `${schemaField}.type: Input should be 'object'`);
  }
}
