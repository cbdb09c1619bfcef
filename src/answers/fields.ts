/** An object's values by normalised key, so that `end_line`, `endLine` and `End Line` are one name. */
export type Fields = Map<string, unknown>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function normalName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

/** Empty for anything but an object. Nulls are left out. */
export function fieldsOf(value: unknown): Fields {
  const entries = isObject(value) ? Object.entries(value) : [];
  return new Map(entries.filter(([, held]) => held !== null).map(([name, held]) => [normalName(name), held]));
}

/** What lies at a path of normalised names. */
export function dig(value: unknown, ...path: string[]): unknown {
  return path.reduce((held, name) => fieldsOf(held).get(name), value);
}

export function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string {
  if (Array.isArray(value)) return value.filter((line) => typeof line === 'string').join('\n');
  return typeof value === 'string' ? value : '';
}

/** The texts that are not blank, in the order of the names. */
export function textsAt(fields: Fields, names: readonly string[]): string[] {
  return names.map((name) => asText(fields.get(name))).filter((text) => text.trim() !== '');
}

export function textAt(fields: Fields, names: readonly string[]): string {
  return textsAt(fields, names)[0] ?? '';
}
