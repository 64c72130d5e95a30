import { z } from 'zod';
import type { Strategy } from './strategy.ts';

/** Several are the parts of one strategy, and share their state. */
type Created = Strategy | Strategy[];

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
