// Runs one `lockcheck lsp` for the window. The server finds each file's repository for itself.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { chooseProgram } from "./program.ts";

const pathSetting = "lockcheck.path";
const restartCommand = "lockcheck.restart";

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that two events at once cannot leave two servers. */
let latest = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("lockcheck", { log: true });
  const restart = () => (latest = latest.then(stop).then(() => start(log)));
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand(restartCommand, restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(pathSetting) && restart()),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return latest.then(stop);
}

async function start(log: vscode.LogOutputChannel): Promise<void> {
  const setting = vscode.workspace.getConfiguration().get<unknown>(pathSetting);
  const choice = chooseProgram({
    setting: typeof setting === "string" ? setting : "",
    folders: vscode.workspace.workspaceFolders?.map((folder) => folder.uri.fsPath) ?? [],
    trusted: vscode.workspace.isTrusted,
    platform: process.platform,
    env: process.env,
    home: os.homedir(),
    isProgram,
  });
  if ("problem" in choice) {
    log.error(choice.problem);
    void offerHelp(choice.problem);
    return;
  }
  log.info(`starting ${choice.program}`);
  client = new LanguageClient(
    "lockcheck",
    // The usual directory is the workspace, whose files could tell a version manager's shim what to run.
    { command: choice.program, args: ["lsp"], options: { cwd: path.dirname(choice.program) } },
    // Pins turn up in files of any language.
    { documentSelector: [{ scheme: "file" }], outputChannel: log },
  );
  await client.start().catch(() => undefined); // the client shows why it failed
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  await old?.dispose().catch(() => undefined); // it fails if the server has gone already
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

async function offerHelp(problem: string): Promise<void> {
  const answer = await vscode.window.showErrorMessage(problem, "Open Settings", "Try Again");
  if (answer === "Open Settings") {
    await vscode.commands.executeCommand("workbench.action.openSettings", pathSetting);
  } else if (answer === "Try Again") {
    await vscode.commands.executeCommand(restartCommand);
  }
}
