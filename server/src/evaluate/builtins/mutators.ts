/** The methods that change an array, a set or a map in place. */
export const builtinMutators: ReadonlySet<string> = new Set(
  "push unshift pop shift splice sort reverse fill add set delete clear".split(" "),
);
