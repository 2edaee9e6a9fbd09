import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A repository with a copy of the example, in a sealed environment, that lasts as long as `test`. */
export function example(test) {
  const home = mkdtempSync(join(tmpdir(), "lessons-"));
  test.after(() => rmSync(home, { recursive: true }));
  const root = join(home, "shop");
  cpSync(new URL("../../example-repo", import.meta.url), root, { recursive: true });
  const env = {
    PATH: `${process.env.LESSONS_DIR}:${process.env.PATH}`,
    HOME: home,
    GIT_CONFIG_NOSYSTEM: "1",
    LESSONS_NOW: "2026-03-10T12:00:00Z",
  };
  const run = (program, ...args) => execFileSync(program, args, { cwd: root, env, encoding: "utf8", stdio: "pipe" });
  run("git", "init", "-b", "main");
  run("git", "config", "user.name", "Operator");
  run("git", "config", "user.email", "operator@example.com");
  run("git", "add", "--all");
  run("git", "commit", "--message", "Start");
  return { root, env, run, lessons: (...args) => JSON.parse(run("lessons", "--json", ...args)) };
}
