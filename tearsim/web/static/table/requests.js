// Requests that take several steps: a sheet with its parts, and a job on the server.
import { _, formatNumber } from "../common/language.js";
import { ask } from "../common/page.js";
import { siteUrl } from "../common/site.js";
import { insist } from "./link.js";
import { call } from "./typed.js";

const SHEET_SECONDS = 120;

/**
 * Fetch a sheet, or an answer with one under `sheet`. Its art has addresses of its own, which the browser caches.
 * @param {string} path @param {Record<string, unknown>} query @param {() => boolean} [isWanted]
 */
export function fetchSheet(path, query = {}, isWanted = undefined) {
  /** @param {Response} response */
  async function read(response) {
    const answer = await response.json();
    const sheet = answer.sheet ?? answer;
    const parts = Object.entries(sheet.parts).map(async ([key, url]) => [key, await ask(siteUrl(url))]);
    Object.assign(sheet, Object.fromEntries(await Promise.all(parts)));
    return answer;
  }
  return insist(path, { query, read, seconds: SHEET_SECONDS }, isWanted);
}

/**
 * Start a job and wait for its result. Once it is not wanted, it is stopped and the result is null.
 * @param {string} path @param {unknown} body
 * @param {(progress: string) => void} onProgress Hears how far it is, or its place in the queue, in words.
 * @param {() => boolean} isWanted
 */
export async function runJob(path, body, onProgress, isWanted) {
  const started = await insist(path, { body }, isWanted);
  while (started && isWanted()) {
    const job = await insist(`jobs/${started.job}`, {}, isWanted);
    if (job?.state === "done") return job.result;
    if (job?.state === "running") onProgress(formatNumber(job.fraction, { style: "percent" }));
    else if (job?.ahead) onProgress(_("Place in the queue: {place}", { place: job.ahead + 1 }));
  }
  if (started) call(`jobs/${started.job}/stop`, { body: {} }).catch(() => {});
  return null;
}
