import {
  type Config,
  CONFIG_FILE,
  ConfigError,
  DEFAULT_CONFIG,
  parseConfig,
} from "../config/config";
import { memo, weakMemo } from "../model/memo";
import type { Content } from "../source/content";
import type { Layout } from "../source/layout";
import { childOf, parentOf } from "../source/paths";
import type { Sources } from "../source/sources";

/** Finds the nearest `superstep.json`. */
export class Configs {
  constructor(
    private readonly sources: Sources,
    private readonly onError: (error: ConfigError) => void,
  ) {}

  inFolder(folder: string): Config {
    return this.lookUpIn(this.sources.layout)(folder);
  }

  ignores(file: string): boolean {
    return this.inFolder(parentOf(file)).ignores(file);
  }

  private readonly lookUpIn = weakMemo((_layout: Layout) =>
    memo((folder: string): Config => {
      const { files } = this.sources;
      const file = childOf(folder, CONFIG_FILE);
      if (files.kind(file)) return this.read(files.content(file));
      const parent = parentOf(folder);
      return parent === folder ? DEFAULT_CONFIG : this.inFolder(parent);
    }),
  );

  private readonly read = weakMemo((content: Content): Config => {
    const { file } = content;
    try {
      if ("text" in content) return parseConfig(file, content.text);
      throw new ConfigError(`The file ${content.problem}.`, { file, start: 0, end: 0 });
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      this.onError(error);
      return DEFAULT_CONFIG;
    }
  });
}
