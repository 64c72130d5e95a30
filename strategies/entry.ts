import { z } from 'zod';
import { InputError } from '../core/errors.ts';
import type { Step, Strategy } from './strategy.ts';

/** Several are the parts of one strategy, and share their state. */
export type Created = Strategy | Strategy[];

/** A row of the catalogue. */
export interface CatalogueEntry {
  settings: z.ZodObject;
  /** `baseDir` is where a path in the settings starts from. */
  create(settings: Record<string, unknown>, baseDir: string): Created | Promise<Created>;
}

/** Every setting is optional: its default is in the signature of `create`. */
export function entry<Shape extends z.ZodRawShape>(
  create: (
    settings: Partial<z.infer<z.ZodObject<Shape>>>,
    baseDir: string,
  ) => Created | Promise<Created>,
  shape: Shape,
): CatalogueEntry {
  return { settings: z.strictObject(shape).partial(), create: create as CatalogueEntry['create'] };
}

export const count = z.int().min(1);

/** The settings that every summarising strategy takes. */
export const writerSettings = {
  prompt: z.string().regex(/\S/, 'Give it some text'),
  model: z
    .string()
    .regex(/^\S+$/, "Give a model's id, such as anthropic:claude-haiku-4-5")
    .refine((id) => id !== 'reader', 'Leave it out: the reader writes summaries only offline'),
};

export const stepsOf = (name: string, created: Created): Step[] =>
  [created].flat().map((strategy, index) => ({ name, strategy, continues: index > 0 }));

export function checkOrder(steps: Step[], place: string): void {
  const view = steps.findIndex(({ strategy }) => !strategy.persists);
  const late = view < 0 ? undefined : steps.slice(view).find(({ strategy }) => strategy.persists);
  if (!late) return;
  throw new InputError({
    place,
    cause: `"${late.name}" rewrites the history, but comes after "${steps[view]?.name}", which is only a view of it.`,
    remedy: `Put "${late.name}" first.`,
  });
}
