// Written by `lessons install opencode`. It passes OpenCode's events to `lessons hook opencode`.

/**
 * @typedef {{ additionalContext?: string, permissionDecisionReason?: string }} Answer
 * @typedef {{ id: string, type: string, text?: string, synthetic?: boolean, sessionID?: string, messageID?: string }} Part
 * @typedef {{ tool: string, sessionID: string, callID: string }} Call
 * @typedef {{ type: string, properties: { sessionID?: string, info?: { id: string, parentID?: string } } }} BusEvent
 */

import { execFile } from "node:child_process";

const TIMEOUT_MS = 10_000;
const UNAVAILABLE = { additionalContext: "Lessons were unavailable. `lessons doctor` says why." };

/** @param {{ directory: string }} project */
export const Lessons = async ({ directory }) => {
  /** @type {Map<string, string>} The session at the top, for each of a subagent. */
  const parents = new Map();
  /** @type {Set<string>} */
  const started = new Set();
  /** @type {Map<string, string>} What to add to each call's result. */
  const reminders = new Map();

  /**
   * @param {string} name
   * @param {string} session
   * @param {object} fields
   * @returns {Promise<Answer>}
   */
  const ask = (name, session, fields) =>
    new Promise((resolve) => {
      const parent = parents.get(session);
      const who = parent ? { session_id: parent, agent_id: session } : { session_id: session };
      const child = execFile("lessons", ["hook", "opencode"], { timeout: TIMEOUT_MS }, (error, stdout) => {
        try {
          resolve(error ? UNAVAILABLE : (JSON.parse(stdout || "{}").hookSpecificOutput ?? {}));
        } catch {
          resolve(UNAVAILABLE);
        }
      });
      // A program that ends without reading is reported through its exit.
      child.stdin?.on("error", () => {});
      child.stdin?.end(JSON.stringify({ hook_event_name: name, cwd: directory, ...who, ...fields }));
    });

  return {
    /** @param {{ event: BusEvent }} input */
    event: async ({ event: { type, properties } }) => {
      const { info, sessionID } = properties;
      if (type === "session.created" && info?.parentID) {
        parents.set(info.id, parents.get(info.parentID) ?? info.parentID);
      }
      if (type === "session.compacted" && sessionID) await ask("PostCompact", sessionID, {});
    },

    /**
     * @param {{ sessionID: string }} input
     * @param {{ message: { id: string }, parts: Part[] }} output
     */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const prompt = parts.map((part) => (part.synthetic ? "" : (part.text ?? ""))).join("\n");
      const answers = [await ask("UserPromptSubmit", sessionID, { prompt })];
      if (!started.has(sessionID) && !parents.has(sessionID)) {
        started.add(sessionID);
        answers.push(await ask("SessionStart", sessionID, {}));
      }
      const text = [...new Set(answers.map((answer) => answer.additionalContext ?? ""))].join("");
      const last = parts.at(-1);
      // Parts are kept in the order of their ids.
      if (text && last) {
        parts.push({ id: `${last.id}l`, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      }
    },

    /**
     * @param {{ sessionID?: string }} input
     * @param {{ env: Record<string, string> }} output
     */
    "shell.env": async ({ sessionID }, { env }) => {
      if (sessionID && !process.env.LESSONS_RUN) env.LESSONS_RUN = parents.get(sessionID) ?? sessionID;
    },

    /**
     * @param {Call} call
     * @param {{ args: object }} output
     */
    "tool.execute.before": async ({ tool, sessionID, callID }, { args }) => {
      const answer = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (answer.permissionDecisionReason) throw new Error(answer.permissionDecisionReason);
      if (answer.additionalContext) reminders.set(callID, answer.additionalContext);
    },

    /**
     * @param {Call} call
     * @param {{ output: string }} result
     */
    "tool.execute.after": async ({ callID }, result) => {
      const reminder = reminders.get(callID);
      if (reminders.delete(callID)) result.output += `\n\n${reminder}`;
    },
  };
};
