import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const ROOT = join(__dirname, "..", "..");

/** A temporary folder for one editor's run: its projects, settings and logs. */
export class Sandbox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "superstep-editors-")));

  /** So that an editor neither reads nor changes the setup of whoever runs the tests. */
  get env(): NodeJS.ProcessEnv {
    const homes = ["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [
      `XDG_${kind}_HOME`,
      this.path(kind.toLowerCase()),
    ]);
    return { ...process.env, ...Object.fromEntries(homes) };
  }

  path(name: string): string {
    return join(this.root, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  /** Copies `examples/` to `newsroom/`, with the library installed. */
  addExamples(): void {
    cpSync(join(ROOT, "examples"), this.path("newsroom"), { recursive: true });
    const library = "node_modules/@langchain/langgraph";
    mkdirSync(dirname(this.path(`newsroom/${library}`)), { recursive: true });
    symlinkSync(join(ROOT, library), this.path(`newsroom/${library}`));
  }

  remove(): void {
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }
}
