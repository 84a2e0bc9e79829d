import { expect, test } from "vitest";
import { namesLangGraph } from "../../client/names-langgraph";

test.each([
  `{ "dependencies": { "@langchain/langgraph": "^1.7.5" } }`,
  `import { Topic } from '@langchain/langgraph/channels'`,
  `import { StateGraph } from "npm:@langchain/langgraph@1"`,
  `const { createSwarm } = require("@langchain/langgraph-swarm")`,
  `import { createAgent } from "langchain"`,
  `{ "dependencies": { "deepagents": "^1" } }`,
])("%s starts the server", (text) => {
  expect(namesLangGraph(text)).toBe(true);
});

test.each([
  `{ "dependencies": { "@langchain/openai": "^1", "langchain-helpers": "^1" } }`,
  `class StateGraph {} // unlike the one of langchain`,
])("%s does not", (text) => {
  expect(namesLangGraph(text)).toBe(false);
});
