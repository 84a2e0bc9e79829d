import { basename, resolve } from "node:path";
import { Places } from "../../server/src/cli/places";
import { gapsOf } from "../../server/src/ide/sites";
import { Workspace } from "../../server/src/workspace/workspace";

/** What the checker made of one project. It is saved as JSON. */
export interface Survey {
  readonly project: string;
  readonly milliseconds: number;
  readonly graphs: readonly SurveyedGraph[];
  readonly findings: readonly SurveyedFinding[];
  /** What the checker threw, if it did. */
  readonly failure?: string;
}

export interface SurveyedGraph {
  readonly place: string;
  /** A `new StateGraph` outside tests, as opposed to a prebuilt agent or a test's graph. */
  readonly own: boolean;
  /** Empty for a complete graph. */
  readonly gaps: readonly { readonly reason: string; readonly place: string }[];
}

export interface SurveyedFinding {
  readonly place: string;
  readonly severity: string;
  readonly rule: string;
  readonly message: string;
}

const TEST_PATH = /(^|\/)(tests?|__tests__|specs?)\/|\.(test|spec)\.[^/]*$/;

export function survey(folder: string): Survey {
  const project = basename(folder);
  const started = performance.now();
  try {
    const results = check(resolve(folder));
    return { project, milliseconds: performance.now() - started, ...results };
  } catch (error) {
    const failure = error instanceof Error ? error.stack : String(error);
    return {
      project,
      milliseconds: performance.now() - started,
      graphs: [],
      findings: [],
      failure,
    };
  }
}

function check(folder: string): Pick<Survey, "graphs" | "findings"> {
  const workspace = new Workspace({ folders: [folder] });
  const { sites, findings } = workspace.check([folder]);
  const places = new Places(workspace.project, workspace.pathOf(folder));
  return {
    graphs: sites.map((site) => ({
      place: places.label(site.graph.site),
      own: !site.graph.prebuilt && !TEST_PATH.test(places.of(site.graph.site).file),
      gaps: gapsOf(site).map(({ reason, span }) => ({ reason, place: places.label(span) })),
    })),
    findings: findings.map(({ span, severity, rule, message }) => ({
      place: places.label(span),
      severity,
      rule,
      message,
    })),
  };
}
