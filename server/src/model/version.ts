/** The project's `@langchain/langgraph`, as major, minor and patch. */
export type LibraryVersion = readonly [number, number, number];

/** Assumed where a project neither installs nor declares the library. */
export const NEWEST_VERSION: LibraryVersion = [1, 7, 5];

const FIRST_VERSIONS = {
  defer: [0, 3, 0],
  agentHooks: [0, 3, 0],
  zod4: [0, 4, 0],
  channelsImport: [1, 0, 0],
  lastValueDefault: [1, 0, 0],
  stateSchema: [1, 1, 0],
  stateOption: [1, 1, 2],
  sharedReducerFunction: [1, 1, 2],
  overwrite: [1, 2, 0],
  deltaChannel: [1, 4, 0],
  errorHandler: [1, 4, 0],
  parsedWrites: [1, 4, 1],
} as const satisfies Record<string, LibraryVersion>;

export type Feature = keyof typeof FIRST_VERSIONS;

export function supports(version: LibraryVersion, feature: Feature): boolean {
  return isAtLeast(version, FIRST_VERSIONS[feature]);
}

export function isAtLeast(version: LibraryVersion, first: LibraryVersion): boolean {
  return (version[0] - first[0] || version[1] - first[1] || version[2] - first[2]) >= 0;
}
