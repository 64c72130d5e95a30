import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../core/errors.ts';
import { TOOLS, Unavailable } from './install.ts';

const HUB = process.env.HF_ENDPOINT || 'https://huggingface.co';

async function request(repo: string, file: string): Promise<ReadableStream<Uint8Array>> {
  const response = await fetch(`${HUB}/${repo}/resolve/main/${file}`).catch((error: Error) => {
    throw new Unavailable(`the hub is out of reach (${messageOf(error.cause ?? error)})`);
  });
  if (response.ok && response.body) return response.body;
  await response.body?.cancel();
  throw new Unavailable(`the hub answered ${response.status}`);
}

/** Rejects unless the hub offers the model, so that PyTorch is not installed for nothing. */
export async function checkOffered(repo: string): Promise<void> {
  await (await request(repo, 'config.json')).cancel();
}

/** The path of a local copy of one file of a model, fetched on first use. */
export async function download(repo: string, file: string): Promise<string> {
  const path = join(TOOLS, 'models', repo, file);
  if (existsSync(path)) return path;
  const body = await request(repo, file);
  console.log(`Downloading ${file} from ${repo}`);
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.partial`;
  try {
    await pipeline(body, createWriteStream(partial));
  } catch (error) {
    await rm(partial, { force: true });
    throw new Unavailable(`the download broke off (${messageOf(error)})`);
  }
  await rename(partial, path);
  return path;
}
