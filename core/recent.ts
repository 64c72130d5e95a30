const REMEMBERED_CHARS = 4_000_000;

/** The function, with its results for recent texts remembered. They must not be changed. */
export function remembering<Result>(work: (text: string) => Result): (text: string) => Result {
  let results = new Map<string, Result>();
  let chars = 0;
  return (text) => {
    let result = results.get(text);
    if (result !== undefined) return result;
    result = work(text);
    if (chars > REMEMBERED_CHARS) [results, chars] = [new Map(), 0];
    results.set(text, result);
    chars += text.length;
    return result;
  };
}
