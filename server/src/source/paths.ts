/** Paths are absolute and use `/`, also on Windows, where they start with `C:/` or `//host/`. */
import { posix } from "node:path";

const WINDOWS_ROOT = /^(?:[A-Z]:\/|\/\/[^/]+\/[^/]+\/?)/;
const SOURCE_NAME = /\.(?:[cm]?[jt]s|[jt]sx)$/;
const DECLARATION_NAME = /\.d\.[cm]?ts$/;

/** The form in which every layer holds an absolute path of the operating system. */
export function normalizePath(path: string): string {
  const isWindows = /^(?:[a-z]:|\\\\)/i.test(path);
  const slashed = isWindows ? path.replaceAll("\\", "/") : path;
  return joinPath(
    slashed.replace(/^[a-z]:/, (drive) => drive.toUpperCase()),
    ".",
  );
}

export function joinPath(folder: string, relative: string): string {
  const root = rootOf(folder);
  const rest = posix.join("/", folder.slice(root.length), relative).slice(1);
  return rest ? childOf(root, rest.replace(/\/$/, "")) : root;
}

export function childOf(folder: string, name: string): string {
  return folder.endsWith("/") ? folder + name : `${folder}/${name}`;
}

/** The root is its own parent. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), rootOf(path).length));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The folder itself, then each one above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = parentOf(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(childOf(folder, ""));
}

/** The part of `path` after a folder that it is in. */
export function pathBelow(folder: string, path: string): string {
  return path.slice(childOf(folder, "").length);
}

export function isInstalled(path: string): boolean {
  return `${path}/`.includes("/node_modules/");
}

/** TypeScript or JavaScript that can run, so not a declaration file. */
export function isSource(path: string): boolean {
  return SOURCE_NAME.test(path) && !isDeclaration(path);
}

export function isDeclaration(path: string): boolean {
  return DECLARATION_NAME.test(path);
}

export function withoutExtension(path: string): string {
  return path.replace(/(?:\.d)?\.(?:[cm]?[jt]s|[jt]sx|json)$/, "");
}

function rootOf(path: string): string {
  if (path[0] === "/" && path[1] !== "/") return "/";
  return WINDOWS_ROOT.exec(path)?.[0] ?? "";
}
