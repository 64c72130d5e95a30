/** Turns an o200k_base count into an estimate of a vendor's own. */
export interface TokenScale {
  factor: number;
  /** Framing around every message. */
  perMessage: number;
  /** Further framing around a tool result and the call that it answers. */
  perToolResult: number;
}

export const O200K: TokenScale = { factor: 1, perMessage: 4, perToolResult: 0 };
