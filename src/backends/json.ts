/** Undefined for anything but a JSON object: programs print warnings between their JSON. */
export function jsonObject<T>(text: string): T | undefined {
  try {
    return text.trimStart().startsWith('{') ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

export function jsonLines<T>(text: string): T[] {
  return text.split('\n').flatMap((line) => jsonObject<T>(line) ?? []);
}
