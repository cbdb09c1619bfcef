/** The sum of the known amounts, or null when none is known. */
export function sumKnown(amounts: readonly (number | null | undefined)[]): number | null {
  return amounts.reduce<number | null>((sum, amount) => (typeof amount === 'number' ? (sum ?? 0) + amount : sum), null);
}
