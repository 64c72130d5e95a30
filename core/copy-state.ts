/** The method by which a value that is held elsewhere copies itself. */
export const COPY = Symbol('copy');

function isMessage(value: object): boolean {
  return 'role' in value && 'content' in value;
}

/** A deep copy of plain data. Messages never change, so they are shared, as are class instances. */
export function copyState<T>(value: T, copies = new Map<unknown, unknown>()): T {
  if (typeof value !== 'object' || value === null || isMessage(value)) return value;
  if (copies.has(value)) return copies.get(value) as T;
  const start = <Copy>(copy: Copy): Copy & T => {
    copies.set(value, copy);
    return copy as Copy & T;
  };
  if (COPY in value) return start((value[COPY] as () => unknown)());
  if (value instanceof Map) {
    const copy = start(new Map());
    for (const [key, item] of value) copy.set(key, copyState(item, copies));
    return copy;
  }
  if (value instanceof Set) return start(new Set(value));
  const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  if (!plain) return value;
  const copy = start(Array.isArray(value) ? [] : {});
  for (const [key, item] of Object.entries(value)) Reflect.set(copy, key, copyState(item, copies));
  return copy;
}
