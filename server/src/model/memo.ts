/** `compute`, run once for each key. */
export function memo<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  return remembering(new Map<Key, Value>(), compute);
}

/** As `memo`, but a result is freed with its key. */
export function weakMemo<Key extends object, Value>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  return remembering(new WeakMap<Key, Value>(), compute);
}

/** What `create` gives, made anew whenever the revision has changed. */
export function untilChanged<Value>(revision: () => number, create: () => Value): () => Value {
  let known: { readonly revision: number; readonly value: Value } | undefined;
  return () => {
    if (known?.revision !== revision()) known = { revision: revision(), value: create() };
    return known.value;
  };
}

interface Store<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

function remembering<Key, Value>(
  store: Store<Key, Value>,
  compute: (key: Key) => Value,
): (key: Key) => Value {
  return (key) => {
    const known = store.get(key);
    if (known !== undefined || store.has(key)) return known as Value;
    const value = compute(key);
    store.set(key, value);
    return value;
  };
}
