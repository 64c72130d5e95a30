// What promptfoo charges for a hook and an assertion in TypeScript, whatever they do.
export function hooks(): void {}

export const passes = (): boolean => true;
