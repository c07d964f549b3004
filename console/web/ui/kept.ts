/** A value that outlives a reload of the page, for as long as its tab lives. */
export class Kept<Value> {
  private current: Value | undefined;

  constructor(private readonly key: string) {
    const stored = sessionStorage.getItem(key);
    this.current = stored === null ? undefined : (JSON.parse(stored) as Value);
  }

  get value(): Value | undefined {
    return this.current;
  }

  set value(value: Value | undefined) {
    this.current = value;
    if (value === undefined) sessionStorage.removeItem(this.key);
    else sessionStorage.setItem(this.key, JSON.stringify(value));
  }
}
