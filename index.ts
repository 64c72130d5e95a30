// No default export: promptfoo would see it alone, and none of these names.
export type { Message } from './core/message.ts';
export { default as Provider } from './plugin/provider.ts';
export { hooks, tests } from './plugin/suite.ts';
export type { Strategy, StrategyContext } from './strategies/strategy.ts';
