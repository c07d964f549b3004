/** A value that outlives a reload of the page, for as long as its tab lives or, in `localStorage`, longer. */
export class Kept<Value> {
  private current: Value | undefined;

  constructor(
    private readonly key: string,
    private readonly storage = sessionStorage,
  ) {
    const stored = storage.getItem(key);
    this.current = stored === null ? undefined : (JSON.parse(stored) as Value);
  }

  get value(): Value | undefined {
    return this.current;
  }

  set value(value: Value | undefined) {
    this.current = value;
    if (value === undefined) this.storage.removeItem(this.key);
    else this.storage.setItem(this.key, JSON.stringify(value));
  }
}
