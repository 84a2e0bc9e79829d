import { DidChangeConfigurationNotification } from "vscode-languageserver/node";
import { valueAt } from "../source/manifests";
import { DEFAULT_SETTINGS, type Settings, SETTINGS_SECTION } from "./protocol";
import type { Session } from "./session";

/** Asks for the settings where the client can be asked, and else takes what it sends. */
export function followSettings(session: Session): void {
  const { client, connection } = session;
  const update = async (sent?: unknown): Promise<void> => {
    const asked: unknown =
      client.workspace?.configuration &&
      (await connection.workspace.getConfiguration(SETTINGS_SECTION));
    session.settings = settingsFrom(asked || valueAt(sent, SETTINGS_SECTION));
    session.announceChange();
  };
  connection.onDidChangeConfiguration(({ settings }) => void update(settings));
  if (client.workspace?.didChangeConfiguration?.dynamicRegistration) {
    void connection.client.register(DidChangeConfigurationNotification.type, {
      section: SETTINGS_SECTION,
    });
  }
  if (client.workspace?.configuration) void update();
}

function settingsFrom(section: unknown): Settings {
  const flag = (name: keyof Settings): boolean => {
    const value = valueAt(section, name);
    return typeof value === "boolean" ? value : DEFAULT_SETTINGS[name];
  };
  return {
    inlayHints: flag("inlayHints"),
    codeLens: flag("codeLens"),
    workspaceDiagnostics: flag("workspaceDiagnostics"),
  };
}
