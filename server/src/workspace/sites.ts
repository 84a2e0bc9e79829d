import { groupBySite, type Site } from "../ide/sites";
import { type Graph, isComplete } from "../model/graph";

export interface CheckedSite extends Site {
  /** Whether every variant is. */
  readonly complete: boolean;
}

/** In the order of files and positions. */
export function sitesOf(graphs: readonly Graph[]): CheckedSite[] {
  const sorted = graphs.toSorted(({ site: left }, { site: right }) =>
    left.file === right.file ? left.start - right.start : left.file < right.file ? -1 : 1,
  );
  return groupBySite(sorted).map((site) => ({
    ...site,
    complete: site.variants.every(isComplete),
  }));
}
