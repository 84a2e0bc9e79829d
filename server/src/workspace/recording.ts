import type ts from "typescript";
import type { LibraryVersion } from "../model/version";
import type { Project, SourceProblem } from "../source/project";

interface Exchange {
  readonly ask: (project: Project) => unknown;
  readonly answer: unknown;
}

/**
 * A project that notes every question and its answer. The analysis is a pure function of those
 * answers, so its result stands for as long as they do.
 */
export class Recording implements Project {
  /** The files whose trees were asked for. */
  readonly parsed = new Set<string>();
  /** The files whose trees or texts were asked for. */
  readonly read = new Set<string>();
  readonly problems: SourceProblem[] = [];
  private readonly exchanges = new Map<string, Exchange>();

  constructor(private readonly project: Project) {}

  holdsFor(project: Project): boolean {
    for (const { ask, answer } of this.exchanges.values()) {
      if (!isSameAnswer(answer, ask(project))) return false;
    }
    return true;
  }

  parse(file: string): ts.SourceFile | SourceProblem {
    const tree = this.note(`parse ${file}`, (project) => project.parse(file));
    if ("problem" in tree && !this.parsed.has(file)) this.problems.push(tree);
    this.parsed.add(file);
    this.read.add(file);
    return tree;
  }

  text(file: string): string | undefined {
    this.read.add(file);
    return this.note(`text ${file}`, (project) => project.text(file));
  }

  resolve(specifier: string, from: string): string | undefined {
    return this.note(`resolve ${from}\0${specifier}`, (project) =>
      project.resolve(specifier, from),
    );
  }

  packageBehind(specifier: string, from: string): string | undefined {
    return this.note(`package ${from}\0${specifier}`, (project) =>
      project.packageBehind(specifier, from),
    );
  }

  importersOf(file: string): readonly string[] {
    return this.note(`importers ${file}`, (project) => project.importersOf(file));
  }

  libraryVersion(file: string): LibraryVersion {
    return this.note(`library ${file}`, (project) => project.libraryVersion(file));
  }

  zodMajor(file: string): number | undefined {
    return this.note(`zod ${file}`, (project) => project.zodMajor(file));
  }

  deployedExports(file: string): readonly string[] {
    return this.note(`deployed ${file}`, (project) => project.deployedExports(file));
  }

  private note<Answer>(question: string, ask: (project: Project) => Answer): Answer {
    const answer = ask(this.project);
    if (!this.exchanges.has(question)) this.exchanges.set(question, { ask, answer });
    return answer;
  }
}

function isSameAnswer(left: unknown, right: unknown): boolean {
  if (!Array.isArray(left) || !Array.isArray(right)) return left === right;
  return left.length === right.length && left.every((item, index) => item === right[index]);
}
