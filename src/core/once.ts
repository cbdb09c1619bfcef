/** Does the work at the first call, if there ever is one, and gives the same result after. */
export function once<T extends object>(work: () => T): () => T {
  let result: T | undefined;
  return () => {
    result ??= work();
    return result;
  };
}
