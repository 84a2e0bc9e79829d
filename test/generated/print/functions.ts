import type { Place } from "./updates";
import { block, camel, pascal, quote } from "./writer";

/** An expression for a function of `state` with this body, declaring whatever it needs. */
export function functionOf(place: Place, stateType: string, body: readonly string[]): string {
  const { writer, state } = place;
  const name = camel(place.name);
  const service = pascal(place.name);
  const declare = (text: string) => writer.declare(`${state.name}/nodes`, text);
  const text = body.join("\n");
  const parameter = `state: ${stateType}`;
  const awaits = /\bawait\b/.test(text);
  const async = awaits || writer.pick("function", `${name} async`, [false, true]) ? "async " : "";
  const returned = body.length === 1 ? /^return (.*);$/s.exec(text)?.[1] : undefined;
  const expression = returned?.startsWith("{") ? `(${returned})` : returned;
  const arrow = `${async}(${parameter}) => ${expression ?? block(body)}`;
  const method = (head: string) => `${async}${head}(${parameter}) ${block(body)}`;
  const instance = (classText: string) => declare(`const ${name} = new ${declare(classText)}();`);
  return writer.spell("function", name, [
    () => arrow,
    () => declare(method(`function ${name}`)),
    () => declare(method(`function ${name}`)),
    () => declare(`const ${name} = ${arrow};`),
    () => `${declare(`function make${service}() ${block([`return ${arrow};`])}`)}()`,
    () => `${writer.share(TIMED)}(${quote(place.name)}, ${declare(method(`function ${name}`))})`,
    () => `${instance(`class ${service} ${block([method("execute")])}`)}.execute.bind(${name})`,
    () =>
      `(${parameter}) => ${instance(`class ${service} ${block([method("execute")])}`)}.execute(state)`,
    () => `${declare(`const ${name} = ${block([`${method("execute")},`])};`)}.execute`,
    () => `RunnableLambda.from(${arrow})`,
    () => `(${parameter}) => Promise.resolve(state).then(${arrow})`,
    () => {
      const base = `${writer.share(STEP)}<${stateType}>`;
      return `${instance(`class ${service} extends ${base} ${block([method("perform")])}`)}.handle`;
    },
  ]);
}

const TIMED = `function timed<S, R>(label: string, step: (state: S) => R) {
  return async (state: S): Promise<Awaited<R>> => {
    const started = Date.now();
    const result = await step(state);
    if (Date.now() - started > 60_000) console.warn(label, "is slow");
    return result;
  };
}`;

const STEP = `abstract class Step<S> {
  abstract perform(state: S): any;
  readonly handle = (state: S) => this.perform(state);
}`;
