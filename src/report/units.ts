const unknown = '-';

/** "0.4s", "42s", "2m 21s". */
export function formatSeconds(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole}s` : `${Math.floor(whole / 60)}m ${String(whole % 60).padStart(2, '0')}s`;
}

/** "950", "5.2k", "52k", "1.3M". */
export function formatTokens(tokens: number | null): string {
  if (tokens === null) return unknown;
  if (tokens < 1000) return String(Math.round(tokens));
  if (tokens < 9950) return `${(tokens / 1000).toFixed(1)}k`;
  return tokens < 999_500 ? `${Math.round(tokens / 1000)}k` : `${(tokens / 1_000_000).toFixed(1)}M`;
}

/** "$1.20". Only what was really free shows as "$0.00". */
export function formatCost(usd: number | null): string {
  if (usd === null) return unknown;
  return usd > 0 && usd < 0.005 ? '<$0.01' : `$${usd.toFixed(2)}`;
}
