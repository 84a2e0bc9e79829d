// Canned answers, so that the example runs without keys or a network.

export async function search(source: string, query: string): Promise<string[]> {
  return [`What ${source} has on ${query}`];
}

export async function ask(prompt: string): Promise<string> {
  return `An answer to "${prompt}"`;
}
