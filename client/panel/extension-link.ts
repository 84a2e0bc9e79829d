import type { Location } from "vscode-languageclient";
import type { FromPanel, Visit } from "./messages";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  setState(visit: Visit): void;
};

const api = acquireVsCodeApi();

export function send(message: FromPanel): void {
  api.postMessage(message);
}

export function reveal(place: Location | undefined): void {
  if (place) send({ kind: "reveal", place });
}

export function remember(visit: Visit): void {
  api.setState(visit);
}
