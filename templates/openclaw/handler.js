/**
 * @typedef {object} BootstrapFile
 * @property {string} name
 * @property {string} path
 * @property {string} [content]
 * @property {boolean} missing
 *
 * @typedef {object} HookEvent
 * @property {string} type
 * @property {string} action
 * @property {string} [sessionKey]
 * @property {{ workspaceDir?: string, sessionId?: string, bootstrapFiles?: BootstrapFile[] }} [context]
 */

import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

const TIMEOUT_MS = 10_000;
const UNAVAILABLE = "Lessons were unavailable for this turn. `lessons doctor` says why.\n";

/**
 * The packet's text, or nothing if there is nothing to say.
 *
 * @param {string} workspace
 * @param {string | undefined} run
 * @returns {Promise<string>}
 */
async function packet(workspace, run) {
  const args = ["-C", workspace, "--json", "inject", "--via=openclaw", ...(run ? [`--run=${run}`] : [])];
  try {
    const { stdout } = await promisify(execFile)("lessons", args, { timeout: TIMEOUT_MS });
    /** @type {{ text: string }} */
    const { text } = JSON.parse(stdout);
    return text;
  } catch {
    return UNAVAILABLE;
  }
}

/**
 * OpenClaw builds the context anew for each turn, so the packet is added each time.
 *
 * @param {HookEvent} event
 * @returns {Promise<void>}
 */
export default async function handler(event) {
  const { context } = event;
  if (event.type !== "agent" || event.action !== "bootstrap" || !context?.workspaceDir) return;
  const workspace = context.workspaceDir;
  if (!Array.isArray(context.bootstrapFiles)) return;
  const content = await packet(workspace, context.sessionId ?? event.sessionKey);
  if (!content) return;
  // Sub-agents keep only the files named AGENTS.md, and a second file with the same path is dropped.
  const file = { name: "AGENTS.md", path: join(workspace, ".lessons", "packet.md"), content, missing: false };
  context.bootstrapFiles = [...context.bootstrapFiles, file];
}
