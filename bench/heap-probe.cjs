// Loaded into the server, which passes its console on to the client as log messages.
process.on("SIGUSR2", () => {
  globalThis.gc();
  console.log(String(process.memoryUsage().heapUsed));
});
