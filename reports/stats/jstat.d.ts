declare module 'jstat' {
  const jStat: {
    beta: { inv(probability: number, alpha: number, beta: number): number };
    studentt: {
      inv(probability: number, degrees: number): number;
      cdf(value: number, degrees: number): number;
    };
  };
  export default jStat;
}
