import type { Finding } from "../rules/finding";
import type { Fix, FixContext } from "./fix";

/** The menu for a finding, best first. It ends with the fixes that suppress it. */
export function fixesFor(_finding: Finding, _context: FixContext): Fix[] {
  return [];
}
