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
