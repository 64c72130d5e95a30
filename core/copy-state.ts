/** The method by which a value that is held elsewhere copies itself. */
export const COPY = Symbol('copy');

/** A deep copy of plain data. Class instances are shared, as are the `messages`, which never change. */
export function copyState<T>(state: T, messages: ReadonlySet<unknown>): T {
  const copies = new Map<unknown, unknown>();
  const copyOf = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null || messages.has(value)) return value;
    if (copies.has(value)) return copies.get(value);
    const start = <Copy>(copy: Copy): Copy => {
      copies.set(value, copy);
      return copy;
    };
    if (COPY in value) return start((value[COPY] as () => unknown)());
    if (value instanceof Map) {
      const copy = start(new Map());
      for (const [key, item] of value) copy.set(copyOf(key), copyOf(item));
      return copy;
    }
    if (value instanceof Set) return start(new Set([...value].map(copyOf)));
    const plain = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
    if (!plain) return value;
    const copy = start(Array.isArray(value) ? [] : { ...value });
    for (const [key, item] of Object.entries(value)) Reflect.set(copy, key, copyOf(item));
    return copy;
  };
  return copyOf(state) as T;
}
