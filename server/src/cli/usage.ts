export const USAGE = `Finds concurrent writes and silent state bugs in LangGraph.js graphs, without running them.

Usage
  superstep check [paths…]   Report findings. A file selects every graph that uses it.
      --format pretty|json|github|sarif     Default: pretty
      --fail-on error|warning|info|never    Default: warning
  superstep graph [paths…]   Print each graph: fields, channels, writers and steps.
      --format text|json|mermaid            Default: text
  superstep explain RULE     Print a rule's page.
  superstep --stdio          Start the language server.
  superstep --help, --version

The default path is the working directory. The nearest superstep.json sets rules and ignores files.

Exit codes
  0  Nothing at or above --fail-on
  1  Findings
  2  Bad usage, a bad superstep.json, a missing path or an internal error`;
