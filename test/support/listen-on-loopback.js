// promptfoo's viewer would listen on a fixed port of every interface. This gives it a free one on loopback.
import net from 'node:net';

const listen = net.Server.prototype.listen;

net.Server.prototype.listen = function (...args) {
  if (typeof args[0] !== 'number') return listen.apply(this, args);
  this.once('listening', () => console.log(`Listening on http://127.0.0.1:${this.address().port}`));
  return listen.call(
    this,
    0,
    '127.0.0.1',
    args.find((arg) => typeof arg === 'function'),
  );
};
