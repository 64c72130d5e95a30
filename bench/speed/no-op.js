export default class NoOp {
  id() {
    return 'no-op';
  }

  async callApi() {
    return { output: 'ok' };
  }
}
