/** The oldest Node that promptfoo runs on. */
export const OLDEST_NODE = '22.22';

/** @type {(version?: string) => boolean} */
export const isSupported = (version = process.versions.node) =>
  version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;

export const OLD_NODE = `context-evals needs Node ${OLDEST_NODE} or later, and this is ${process.version}.
Install Node 24 from https://nodejs.org.`;
