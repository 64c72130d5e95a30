import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { messageOf } from '../../core/errors.ts';
import { Halt } from '../halt.ts';
import { onLines } from './lines.ts';
import type { Completion, Count, FromGuest, Outcome, ToGuest } from './protocol.ts';

const TICK_MS = 50;

export interface Wait {
  seconds: number;
  /** Answers a request for the model or for a count. A rejection fails the call. */
  answer?(request: Completion | Count): Promise<void>;
}

const running = new Set<GuestProcess>();
process.once('exit', () => {
  for (const guest of running) guest.end('the run ended');
});

/** A process that runs the user's code, one call at a time. It never keeps ours alive. */
export class GuestProcess {
  /** Why it is gone. */
  ended: string | undefined;
  readonly #child: ChildProcess;
  readonly #socket: Socket | undefined;
  #listener: ((message: FromGuest | Halt) => void) | undefined;

  constructor(command: string, args: string[], variables: NodeJS.ProcessEnv = {}) {
    // What it prints goes to our standard error. In a group of its own, its children end with it.
    const detached = process.platform !== 'win32';
    const env = { ...process.env, ...variables };
    this.#child = spawn(command, args, { stdio: ['ignore', 2, 2, 'pipe'], detached, env });
    this.#socket = this.#child.stdio?.[3] as Socket | undefined;
    running.add(this);
    this.#child.on('error', (error) => this.end(`its process did not start (${messageOf(error)})`));
    this.#child.on('exit', (code, signal) =>
      this.end(`its process ended ${signal ? `on ${signal}` : `with exit code ${code}`}`),
    );
    this.#child.unref();
    if (!this.#socket) return;
    // A broken pipe means that the process is ending, and its exit says more.
    this.#socket.on('error', () => {}).unref();
    onLines(this.#socket, (line) => {
      try {
        this.#listener?.(JSON.parse(line));
      } catch {
        this.end('it wrote to file descriptor 3, which context-evals uses');
      }
    });
  }

  send(message: ToGuest): void {
    if (!this.ended) this.#socket?.write(`${JSON.stringify(message)}\n`);
  }

  /** The outcome of the load or the call that is under way, once its model calls are over too. */
  async outcome({ seconds, answer }: Wait): Promise<Outcome> {
    const pending = new Set<Promise<void>>();
    const { promise, resolve, reject } = Promise.withResolvers<Outcome>();
    let failure: unknown;
    this.#listener = (message) => {
      if (message instanceof Halt) reject(message);
      else if (message.type === 'fault') reject(new Halt(message.status, message.cause));
      else if (message.type === 'ready' || message.type === 'done') resolve(message);
      else if (answer) {
        const answered: Promise<void> = answer(message)
          .catch((error: unknown) => {
            failure ??= error;
            this.send({ type: 'refusal', ticket: message.ticket, cause: messageOf(error) });
          })
          .finally(() => pending.delete(answered));
        pending.add(answered);
      }
    };
    // Ticks are counted, not the clock, so that a busy spell of ours is not held against it.
    let left = seconds * 1000;
    const timer = setInterval(() => {
      if (pending.size === 0) left -= TICK_MS;
      if (left <= 0) this.end(`it did not finish within ${seconds} s`);
    }, TICK_MS);
    await Promise.allSettled([promise]);
    clearInterval(timer);
    this.#listener = undefined;
    await Promise.all(pending);
    if (failure && !this.ended) throw failure;
    return promise;
  }

  end(cause: string): void {
    if (this.ended) return;
    this.ended = cause;
    running.delete(this);
    this.#listener?.(new Halt('error', cause, { fatal: true }));
    this.#socket?.destroy();
    try {
      if (this.#child.pid) process.kill(-this.#child.pid, 'SIGKILL');
    } catch {
      // Windows has no groups, and elsewhere the group may be gone already.
      this.#child.kill('SIGKILL');
    }
  }
}
