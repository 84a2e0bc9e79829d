import { analyse, type Mismatch } from "./compare";
import { observe } from "./observe";
import { type Program, programOf, sketchAt } from "./programs";

type Path = readonly string[];

/** The plainest value of each part of a sketch, by its key. `undefined` leaves the part out. */
const PLAINEST = new Map<string, unknown>([
  ...`agent alsoWrites branches checkpointed defer handler input loop onFailure orWrites output
    route secondLink send spread subgraph subgraphs tools toParent when
    optionalEdges testsOption handsOff routeKeepsNewest`
    .split(/\s+/)
    .map((key) => [key, undefined] as const),
  ...Object.entries({ version: "1.7.5", style: "annotation", evidence: "invoke", families: [] }),
  ...Object.entries({ channel: "last", initial: "none", origin: "state", call: "node" }),
  ...Object.entries({ writes: [], entryTests: [], routerTests: [] }),
]);

/**
 * The smallest form of the seed's program, found in the time given, that goes wrong alike. Each
 * try takes many runs on the library, so the largest parts are dropped first, and each only once.
 */
export async function shrink(seed: number, mismatch: Mismatch, seconds: number): Promise<Program> {
  const deadline = Date.now() + seconds * 1000;
  let sketch = sketchAt(seed);
  let smallest = programOf(sketch);
  const paths: Path[] = [[]];
  for (const path of paths) {
    if (Date.now() > deadline) break;
    const plainer = simplified(sketch, path);
    const program = plainer && programOf(plainer);
    if (program && (isSame(program, smallest) || (await goesWrong(program, mismatch)))) {
      [sketch, smallest] = [plainer, program];
    }
    const part = partAt(sketch, path);
    if (typeof part === "object")
      paths.push(
        ...Object.keys(part)
          .toReversed()
          .map((key) => [...path, key]),
      );
  }
  return smallest;
}

function simplified<T>(sketch: T, path: Path): T | undefined {
  const [key, listKey] = path.toReversed();
  if (key === undefined || partAt(sketch, path) === undefined) return undefined;
  const copy = structuredClone(sketch);
  const parent = partAt(copy, path.slice(0, -1));
  if (listKey === "others" || listKey === "families") parent[key] = undefined;
  else if (listKey === "writes") parent.splice(Number(key), 1);
  else if (path.length === 2 && listKey === "agent") return undefined;
  else if (PLAINEST.has(key)) parent[key] = PLAINEST.get(key);
  else if (key === "kind" && /link$/i.test(listKey!)) parent[key] = "edge";
  else return undefined;
  return copy;
}

function partAt(sketch: unknown, path: Path): any {
  return path.reduce((part: any, key) => part?.[key], sketch);
}

function isSame(left: Program, right: Program): boolean {
  return JSON.stringify(left.files) === JSON.stringify(right.files);
}

/** The analyser is far quicker than the library, so it is asked first. */
async function goesWrong(program: Program, { kind, detail }: Mismatch): Promise<boolean> {
  if (kind === "broken") return (await observe(program)).errors.length > 0;
  const { reported, problems } = analyse(program);
  if (kind === "incomplete" || kind === "crash") return problems.some((it) => it.kind === kind);
  if (reported.includes(detail) === (kind === "miss")) return false;
  const seen = await observe(program, { runs: 0, wanted: [detail], searchRuns: 60 });
  if (kind === "miss") return seen.conflicts.has(detail);
  return !seen.conflicts.has(detail) && !seen.conflictsAlone.has(detail);
}
