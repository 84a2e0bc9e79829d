import { CASES } from "../cases/cases";
import { programAt } from "../generated/programs";
import { seededRandom } from "../support/decisions";

/** Consecutive seeds damage the same program, whose other files then stay parsed. */
const SEEDS_PER_PROGRAM = 50;
/** The share of mutants on which the fixes and the editor's features run too. */
const THOROUGH_SHARE = 0.1;
const TOKEN = /\s+|[\p{L}\p{N}_$]+|"[^"\n]*"|'[^'\n]*'|\.\.\.|=>|[=!]==|&&|\|\||\?\?|[^]/gu;

export interface Mutant {
  /** The undamaged program. */
  readonly files: Readonly<Record<string, string>>;
  readonly name: string;
  readonly text: string;
  /** Where the editor's features are asked, if they are. */
  readonly cursor?: number;
}

let program = { number: NaN, files: {} as Mutant["files"] };

/** A case or a generated program, with one file cut off or some of its tokens moved or lost. */
export function mutantAt(seed: number): Mutant {
  const number = Math.floor(seed / SEEDS_PER_PROGRAM);
  if (program.number !== number) {
    const source = number % 3 === 0 && CASES[(number / 3) % CASES.length]?.source;
    program = { number, files: source ? { "graph.ts": source } : programAt(number).files };
  }
  const random = seededRandom(seed);
  const draw = (below: number): number => Math.floor(random() * below);
  const entries = Object.entries(program.files).filter(([name]) => !name.endsWith(".json"));
  const [name, original] = entries[draw(entries.length)]!;
  const text = draw(5) === 0 ? original.slice(0, draw(original.length)) : shuffled(original, draw);
  const cursor = random() < THOROUGH_SHARE ? draw(text.length) : undefined;
  return { files: program.files, name, text, cursor };
}

function shuffled(text: string, draw: (below: number) => number): string {
  const tokens = text.match(TOKEN) ?? [];
  const places = [...tokens.keys()].filter((index) => tokens[index]!.trim());
  for (let count = 1 + draw(4); count > 0; count--) {
    const [here, there] = [places[draw(places.length)]!, places[draw(places.length)]!];
    const kind = draw(4);
    if (kind === 0) tokens.fill("", here, here + 1);
    else if (kind === 1) tokens.fill("", here, here + 1 + draw(12));
    else if (kind === 2) tokens[here] = tokens[there]!;
    else [tokens[here], tokens[there]] = [tokens[there]!, tokens[here]!];
  }
  return tokens.join("");
}
