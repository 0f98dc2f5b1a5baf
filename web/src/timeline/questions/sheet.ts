/** What a person has chosen and typed on a question card so far. */

import type { Schemas } from "../../api/types";

export type Question = Schemas["Question"];
/** `typed` is kept while Other is not chosen, in case it is chosen again. */
export type Pick = { options: string[]; other: boolean; typed: string };
export type Sheet = { tab: number; picks: Record<number, Pick>; extra: string };

export const NO_PICK: Pick = { options: [], other: false, typed: "" };
export const BLANK_SHEET: Sheet = { tab: 0, picks: {}, extra: "" };

export function answerTo({ options }: Question, pick = NO_PICK): string[] {
  const own = pick.other ? pick.typed.trim() : "";
  return [...options.filter((each) => pick.options.includes(each)), own].filter(Boolean);
}

export function withOption({ multiple }: Question, pick: Pick, option: string): Pick {
  if (!multiple) return { ...pick, options: [option], other: false };
  const rest = pick.options.filter((each) => each !== option);
  return { ...pick, options: pick.options.includes(option) ? rest : [...rest, option] };
}

export function withOther({ multiple }: Question, pick: Pick, other: boolean): Pick {
  return { ...pick, other, options: multiple ? pick.options : [] };
}
