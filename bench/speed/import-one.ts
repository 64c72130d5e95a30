// Prints the milliseconds that a module takes to import.
const start = performance.now();
await import(process.argv[2] as string);
console.log(performance.now() - start);
process.exit(0);
