import { builtin } from "../../evaluate/natives";
import { argument, type Value } from "../../evaluate/values";
import type { Reading } from "../reading";
import { createAgent } from "./create-agent";
import { deepAgentExport } from "./deep-agent";
import { middlewareExport } from "./library-middleware";
import { createReactAgent, reactAgentAnnotation } from "./react-agent";
import { teamExport } from "./teams";

/** The prebuilt agents, and what their packages export to go with them. */
export function agentExport(reading: Reading, name: string, source: string): Value | undefined {
  switch (name) {
    case "createReactAgent":
      return builtin((call) => createReactAgent(reading, call));
    case "createReactAgentAnnotation":
      return builtin(({ run }) => reactAgentAnnotation(run));
    case "createAgent":
      return builtin((call) => createAgent(reading, call));
    case "toolStrategy":
    case "providerStrategy":
      return builtin((call) => argument(call, 0));
    default:
      return (
        middlewareExport(reading, name) ??
        deepAgentExport(reading, name) ??
        teamExport(reading, name, source)
      );
  }
}
