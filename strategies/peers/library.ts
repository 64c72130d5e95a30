import { InputError } from '../../core/errors.ts';

/** Loads an optional peer dependency. `packages` is what `npm install` needs to supply it. */
export async function loadLibrary<Library>(
  load: () => Promise<Library>,
  packages: string,
): Promise<Library> {
  try {
    return await load();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new InputError({
      place: 'presets:',
      cause: `a peer's library is not installed (${(error as Error).message}).`,
      remedy: `Run: npm install ${packages}`,
    });
  }
}
