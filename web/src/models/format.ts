/** Figures as people read them. */

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** A window such as 32,768 is known to everybody as 32K. */
export function tokens(window: number): string {
  const binary = window % 1024 === 0 && window % 1000 !== 0;
  const unit = window % 2 ** 20 === 0 ? 1e6 / 2 ** 20 : 1000 / 1024;
  return `${compact.format(binary ? window * unit : window)} tokens`;
}

export function size(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

export function count(number: number, noun: string): string {
  return `${number || "No"} ${noun}${number === 1 ? "" : "s"}`;
}
