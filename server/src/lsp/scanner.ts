import type { WorkDoneProgressServerReporter } from "vscode-languageserver/node";
import { type Pause, yieldToMessages } from "./debouncer";
import type { Session } from "./session";

/** How long a request can wait behind the scan, besides the time of one file. */
const SLICE_MS = 10;

/** Analyses the whole workspace in slices, with progress until that has been done once. */
export class Scanner {
  private progress: Promise<WorkDoneProgressServerReporter | undefined> | undefined;

  constructor(private readonly session: Session) {}

  /** What is to have diagnostics. */
  get paths(): string[] {
    const { documents, settings } = this.session;
    return [...(settings.workspaceDiagnostics ? documents.folders : []), ...documents.openFiles];
  }

  /** Tells whether it got to the end. */
  async prepare(pause: Pause = yieldToMessages): Promise<boolean> {
    // The work does not wait for the client to agree to show it.
    const progress = (this.progress ??= this.beginProgress());
    let sliceEnd = performance.now() + SLICE_MS;
    for (const share of this.session.workspace.prepare(this.paths)) {
      if (performance.now() < sliceEnd) continue;
      void progress.then((reporter) => reporter?.report(Math.round(share * 100)));
      if (!(await pause())) return false;
      sliceEnd = performance.now() + SLICE_MS;
    }
    void this.progress.then((reporter) => reporter?.done());
    this.progress = Promise.resolve(undefined);
    return pause();
  }

  private async beginProgress(): Promise<WorkDoneProgressServerReporter | undefined> {
    try {
      const progress = await this.session.connection.window.createWorkDoneProgress();
      progress.begin("Superstep", 0, "Reading graphs");
      return progress;
    } catch {
      return undefined;
    }
  }
}
