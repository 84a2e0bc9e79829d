const PACKAGE_NAME = /["'`](?:npm:)?(?:@langchain\/langgraph[\w-]*|langchain|deepagents)["'`/@]/;

/** Whether a manifest or a source file names LangGraph, or a package whose agents are built on it. */
export function namesLangGraph(text: string): boolean {
  return PACKAGE_NAME.test(text);
}
