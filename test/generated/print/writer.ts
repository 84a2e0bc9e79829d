import { seededRandom } from "../../support/decisions";
import type { Plan } from "../plan";
import type { SPELLING_FAMILIES } from "../sketch";

export type Family = (typeof SPELLING_FAMILIES)[number];

export interface Spelling {
  readonly seed: number;
  /** The families that vary. The others get their plainest spelling. */
  readonly families: readonly (Family | undefined)[];
}

/** A top-level declaration, and the file that holds it when the program has several. */
export interface Declaration {
  readonly name: string;
  readonly text: string;
  readonly file: string;
}

/** Collects the declarations of one program, and chooses among ways to spell a thing. */
export class Writer {
  readonly declarations = new Map<string, Declaration>();

  constructor(
    readonly plan: Plan,
    private readonly spelling: Spelling,
  ) {}

  /** The choice depends on the place alone, so it stays while the rest of the plan shrinks. */
  pick<const T>(family: Family, place: string, options: readonly T[]): T {
    if (!this.spelling.families.includes(family)) return options[0]!;
    const random = seededRandom(`${this.spelling.seed} ${family} ${place}`);
    return options[Math.floor(random() * options.length)]!;
  }

  /** Like `pick`, for spellings that declare something or need not apply. */
  spell<T>(family: Family, place: string, spellings: readonly (false | (() => T))[]): T {
    const applicable = spellings.filter((spelling) => spelling !== false);
    return this.pick(family, place, applicable)();
  }

  /** Adds the declaration unless it is there, and gives its name. */
  declare(file: string, text: string): string {
    const name = /(?:const|function|class|type|interface|enum) (\w+)/.exec(text)![1]!;
    if (!this.declarations.has(name)) this.declarations.set(name, { name, text, file });
    return name;
  }

  /** Declares something that any graph of the program may use. */
  share(text: string): string {
    return this.declare("shared/helpers", text);
  }
}

export function camel(words: string): string {
  return words.replace(/[\W_]+(\w)/g, (_, letter: string) => letter.toUpperCase());
}

export function pascal(words: string): string {
  return camel(` ${words}`);
}

export function quote(text: string): string {
  return JSON.stringify(text);
}

export function block(lines: readonly string[]): string {
  return lines.length === 0 ? "{}" : `{\n${indent(lines)}\n}`;
}

export function indent(lines: readonly string[]): string {
  return lines.join("\n").replace(/^/gm, "  ");
}

export function object(members: readonly string[]): string {
  return members.length === 0 ? "{}" : `{ ${members.join(", ")} }`;
}

/** An object with a line for each member. */
export function table(members: readonly string[]): string {
  return block(members.map((member) => `${member},`));
}
