import { channelFacts } from "../model/channel-facts";
import { type Field, refusesSecondWrite } from "../model/field";
import type { Graph } from "../model/graph";
import type { Write } from "../model/task";

/** Which writes to one key get in each other's way when they are made in one step. */
export interface Contest {
  readonly key: string;
  readonly takesPart: (write: Write) => boolean;
  /** Missing when any two do. */
  readonly differ?: (left: Write, right: Write) => boolean;
  /** They do so only if the field holds a value. The first write of a step can give it one. */
  readonly needsValue?: boolean;
}

/** The writes that make the library throw. */
export function refusalsIn({ fields }: Graph): Contest[] {
  return fields.flatMap((field) => refusal(field) ?? []);
}

/** The writes of which one is dropped in silence. Equal ones lose nothing. */
export function lossesIn(graph: Graph): Contest[] {
  return graph.fields.flatMap((field) => loss(field, graph) ?? []);
}

function refusal(field: Field): Contest | undefined {
  const { name: key, channel } = field;
  if (refusesSecondWrite(channel)) return anyTwoWrites(key);
  if (channel.class !== "BinaryOperatorAggregate" && channel.class !== "DeltaChannel")
    return undefined;
  return {
    key,
    takesPart: ({ value }) => value.overwrite === true,
    needsValue: channel.class === "BinaryOperatorAggregate",
  };
}

function loss({ name: key, channel }: Field, { version }: Graph): Contest | undefined {
  const keepsNewest = channel.reducer?.kind === "newest";
  if (!keepsNewest && channelFacts(channel, version)?.twoWrites !== "last-wins") return undefined;
  return {
    key,
    // A keep-newest reducer is often `next ?? current`, for which `undefined` means "no change".
    takesPart: ({ value: { constant } }) =>
      !keepsNewest || !constant || constant.value !== undefined,
    differ: (first, second) => {
      const [left, right] = [first.value, second.value];
      if (left.constant && right.constant) return left.constant.value !== right.constant.value;
      const areAlike = (isEcho(first) && isEcho(second)) || (left.empty && right.empty);
      return !areAlike && !(keepsNewest && left.overwrite && right.overwrite);
    },
  };
}

/** It only passes back what its task was given. */
function isEcho({ value, carrier }: Write): boolean {
  return value.unchanged === true || (carrier?.kind === "subgraph" ? !carrier.changes : !!carrier);
}

export function anyTwoWrites(key: string): Contest {
  return { key, takesPart: () => true };
}
