"""How each real client is pointed at the scripted model and started, and what it calls its tools."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import assert_never

from model import Call, Json, Reply, Say


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class Read:
    path: str


@dataclass(frozen=True)
class Write:
    """Creates a file."""

    path: str
    text: str


@dataclass(frozen=True)
class Edit:
    """Replaces one whole line. Most clients want a `Read` of the file first."""

    path: str
    old: str
    new: str


FileStep = Read | Write | Edit
Step = Shell | FileStep | Reply


def merge_json(path: Path, settings: Json) -> None:
    """Sets top-level keys, and keeps what `lessons install -g` wrote there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Copilot writes comment lines into its own file.
    lines = path.read_text().splitlines() if path.exists() else ["{}"]
    before = json.loads("".join(line for line in lines if not line.startswith("//")))
    path.write_text(json.dumps(before | settings, indent=2))


class Client(ABC):
    name: str
    """As `lessons install` and the shell know it."""

    program: str
    """A glob under `node_modules/`."""

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def configure(self, home: Path, project: Path, url: str) -> dict[str, str]:
        """Writes the user's settings, with all that would call home turned off, and gives the variables."""

    @abstractmethod
    def arguments(self, prompt: str, allow_all: bool) -> list[str]:
        """Without `allow_all`, whatever would ask the user for approval is refused."""

    @abstractmethod
    def shell(self, command: str) -> Call: ...

    @abstractmethod
    def file_call(self, step: FileStep, path: str) -> Call: ...

    def reply(self, step: Step, project: Path) -> Reply:
        if isinstance(step, Say | Call):
            return step
        if isinstance(step, Shell):
            return self.shell(step.command)
        return self.file_call(step, str(project / step.path))


class Claude(Client):
    name = "claude"
    program = "@anthropic-ai/claude-code-linux-*/claude"

    def configure(self, home: Path, project: Path, url: str) -> dict[str, str]:
        # As after a yes to "Do you trust this folder?". Until then a project's permissions are ignored.
        merge_json(home / ".claude.json", {"projects": {str(project): {"hasTrustDialogAccepted": True}}})
        off = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY"]
        off += ["DISABLE_ERROR_REPORTING", "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL"]
        return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"} | dict.fromkeys(off, "1")

    def arguments(self, prompt: str, allow_all: bool) -> list[str]:
        allowed = ["--allowedTools", "Bash,Read,Write,Edit,mcp__lessons"] if allow_all else []
        return ["-p", prompt, "--permission-mode", "default", *allowed]

    def shell(self, command: str) -> Call:
        return Call("Bash", {"command": command})

    def file_call(self, step: FileStep, path: str) -> Call:
        match step:
            case Read():
                return Call("Read", {"file_path": path})
            case Write():
                return Call("Write", {"file_path": path, "content": step.text})
            case Edit():
                return Call("Edit", {"file_path": path, "old_string": step.old, "new_string": step.new})
        assert_never(step)


CODEX_SETTINGS = """\
# A model that Codex knows, or it offers no tool for patches.
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = {{ exporter = "none", metrics_exporter = "none" }}
# Without this, a project in the temporary folder is writable from anywhere.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
wire_api = "responses"
env_key = "MOCK_API_KEY"

[features]
plugins = false
apps = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false

[projects."{project}"]
trust_level = "trusted"
"""


class Codex(Client):
    name = "codex"
    program = "@openai/codex-linux-*/vendor/*/bin/codex"

    def configure(self, home: Path, project: Path, url: str) -> dict[str, str]:
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex/config.toml").write_text(CODEX_SETTINGS.format(url=url, project=project))
        return {"MOCK_API_KEY": "dummy"}

    def arguments(self, prompt: str, allow_all: bool) -> list[str]:
        # The flag stands for the user's yes under `/hooks`, which `exec` cannot ask for.
        return ["exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", prompt]

    def shell(self, command: str) -> Call:
        return Call("exec_command", {"cmd": command, "login": False})

    def file_call(self, step: FileStep, path: str) -> Call:
        match step:
            case Read():
                return self.shell(f"cat {path}")
            case Write():
                change = f"*** Add File: {path}\n" + "".join(f"+{line}\n" for line in step.text.splitlines())
            case Edit():
                change = f"*** Update File: {path}\n@@\n-{step.old}\n+{step.new}\n"
        return Call("apply_patch", f"*** Begin Patch\n{change}*** End Patch\n")


class Gemini(Client):
    name = "gemini"
    program = ".bin/gemini"

    def configure(self, home: Path, project: Path, url: str) -> dict[str, str]:
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "model": {"name": "gemini-2.5-pro"},
        }
        merge_json(home / ".gemini/settings.json", settings)
        return {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def arguments(self, prompt: str, allow_all: bool) -> list[str]:
        return ["--approval-mode", "yolo" if allow_all else "default", "-p", prompt]

    def shell(self, command: str) -> Call:
        return Call("run_shell_command", {"command": command})

    def file_call(self, step: FileStep, path: str) -> Call:
        match step:
            case Read():
                return Call("read_file", {"file_path": path})
            case Write():
                return Call("write_file", {"file_path": path, "content": step.text})
            case Edit():
                change = {"old_string": step.old, "new_string": step.new, "instruction": "Change the line"}
                return Call("replace", {"file_path": path} | change)
        assert_never(step)


class Copilot(Client):
    name = "copilot"
    program = "@github/copilot-linux-*/copilot"

    def configure(self, home: Path, project: Path, url: str) -> dict[str, str]:
        merge_json(home / ".copilot/config.json", {"trustedFolders": [str(project)]})
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "gpt-4.1",
        }

    def arguments(self, prompt: str, allow_all: bool) -> list[str]:
        return ["-p", prompt, *(["--allow-all-tools", "--allow-all-paths"] if allow_all else [])]

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run it"})

    def file_call(self, step: FileStep, path: str) -> Call:
        match step:
            case Read():
                return Call("view", {"path": path})
            case Write():
                return Call("create", {"path": path, "file_text": step.text})
            case Edit():
                return Call("edit", {"path": path, "old_str": step.old, "new_str": step.new})
        assert_never(step)


class OpenCode(Client):
    name = "opencode"
    program = "opencode-linux-*/bin/opencode"

    def configure(self, home: Path, project: Path, url: str) -> dict[str, str]:
        options = {"baseURL": f"{url}/v1", "apiKey": "dummy"}
        provider = {"npm": "@ai-sdk/openai-compatible", "options": options, "models": {"m": {}}}
        settings = {"autoupdate": False, "share": "disabled", "enabled_providers": ["mock"]}
        settings |= {"model": "mock/m", "provider": {"mock": provider}}
        merge_json(home / ".config/opencode/opencode.json", settings)
        off = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
        return {f"OPENCODE_DISABLE_{name}": "1" for name in off} | {"npm_config_offline": "true"}

    def arguments(self, prompt: str, allow_all: bool) -> list[str]:
        return ["run", prompt]

    def shell(self, command: str) -> Call:
        return Call("bash", {"command": command, "description": "Run it"})

    def file_call(self, step: FileStep, path: str) -> Call:
        match step:
            case Read():
                return Call("read", {"filePath": path})
            case Write():
                return Call("write", {"filePath": path, "content": step.text})
            case Edit():
                return Call("edit", {"filePath": path, "oldString": step.old, "newString": step.new})
        assert_never(step)


CLAUDE, CODEX, GEMINI, COPILOT, OPENCODE = Claude(), Codex(), Gemini(), Copilot(), OpenCode()
CODING_CLIENTS = [CLAUDE, CODEX, GEMINI, COPILOT, OPENCODE]
