// Refuses every connection that is not to this machine. Loaded by vitest, and with `--import`
// by each process that a test starts, because promptfoo reports usage even when told not to.
import net from 'node:net';

const LOOPBACK = /^(localhost|127\.\d+\.\d+\.\d+|::1|\[::1\])$/;
const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function (...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const host = typeof first === 'object' ? first.host : second;
  if (typeof host !== 'string' || LOOPBACK.test(host)) return connect.apply(this, args);
  process.nextTick(() => this.destroy(new Error(`Tests reach loopback only, not ${host}.`)));
  return this;
};
