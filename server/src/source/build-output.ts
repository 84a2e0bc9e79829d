import type { Files } from "./files";
import { isWithin, joinPath, pathBelow, withoutExtension } from "./paths";
import type { Tsconfig } from "./tsconfigs";

const OUTPUT_NAME = /\.(?:d\.[cm]?ts|[cm]?js)$/;
const OUTPUT_FOLDER = /^(?:dist|build|lib|out|es|esm|cjs|commonjs|types)\//;
const TYPESCRIPT = [".ts", ".tsx", ".mts", ".cts"];
const JAVASCRIPT = [".js", ".jsx", ".mjs", ".cjs"];

/** The source from which a build makes, or would make, a file that a `package.json` points at. */
export function sourceOfOutput(
  files: Files,
  output: string,
  folder: string,
  configs: readonly Tsconfig[],
): string | undefined {
  if (!OUTPUT_NAME.test(output) || !isWithin(output, folder)) return undefined;
  const stem = withoutExtension(output);
  const outDirs = configs.flatMap(({ options }) => [options.outDir, options.declarationDir]);
  const stems = [
    ...outDirs.flatMap((outDir) =>
      outDir && isWithin(stem, outDir) ? pathBelow(outDir, stem) : [],
    ),
    ...withoutOutputFolders(pathBelow(folder, stem)),
  ];
  const roots = [
    ...configs.flatMap(({ options }) => options.rootDir ?? []),
    joinPath(folder, "src"),
    ...configs.flatMap(({ includes }) => includes.filter((root) => isWithin(root, folder))),
    folder,
  ];
  const candidates = stems.flatMap((relative) =>
    roots.flatMap((root) => {
      // JavaScript beside the manifest is more likely a shim for the build than its source.
      const extensions = root === folder ? TYPESCRIPT : [...TYPESCRIPT, ...JAVASCRIPT];
      const source = joinPath(root, relative);
      return extensions.flatMap((extension) => [source + extension, `${source}/index${extension}`]);
    }),
  );
  return candidates.find((candidate) => files.kind(candidate) === "file");
}

/** `dist/esm/a`, then `esm/a`, then `a`. */
function withoutOutputFolders(stem: string): string[] {
  const rest = stem.replace(OUTPUT_FOLDER, "");
  return rest === stem ? [stem] : [stem, ...withoutOutputFolders(rest)];
}
