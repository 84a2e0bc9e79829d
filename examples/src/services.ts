// Canned answers, so that the example runs without keys or a network.

export async function search(source: string, query: string): Promise<string[]> {
  const keywords = query.split(" ").filter((word) => word.length > 3);
  return keywords.map((word) => `What ${source} has on ${word}`);
}

export async function ask(prompt: string): Promise<string> {
  return `An answer to "${prompt}"`;
}
