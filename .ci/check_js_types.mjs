// Runs `tsc --checkJs`, and reports on the scripts that Biome checks too.
// tsc can't leave out a file that a checked file imports, so the first release's scripts are filtered from its output.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { includes } = JSON.parse(readFileSync("biome.json", "utf8")).files;
const exempt = includes.filter((pattern) => pattern.startsWith("!")).map((pattern) => `${pattern.slice(1)}(`);

const run = spawnSync("node_modules/.bin/tsc", ["--checkJs", "--pretty", "false"], {
  encoding: "utf8",
  maxBuffer: Number.POSITIVE_INFINITY,
});
if (run.error || run.signal || (run.status && !run.stdout)) throw run.error ?? new Error(`tsc failed: ${run.stderr}`);

const messages = run.stdout.split(/\n(?=\S)/).filter((message) => message.trim());
const faults = messages.filter((message) => !exempt.some((prefix) => message.startsWith(prefix)));
console.log(faults.length ? faults.join("\n") : "tsc found no faults.");
process.exitCode = faults.length ? 1 : 0;
