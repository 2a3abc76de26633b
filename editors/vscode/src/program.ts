// Decides which lockcheck to run. The answer is always an absolute path, since the system would
// look for a bare name in the current directory too: on Windows, or with a relative entry in PATH.
import path from "node:path";

/** What the choice depends on. */
export interface Surroundings {
  /** The value of `lockcheck.path`. VS Code leaves out that of a workspace which is not trusted. */
  setting: string;
  folders: readonly string[];
  trusted: boolean;
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  home: string;
  isProgram: (file: string) => boolean;
}

export type Choice = { program: string } | { problem: string };

export function chooseProgram(around: Surroundings): Choice {
  const paths = pathsOf(around);
  const setting = around.setting.trim();
  const named = setting.replace(/^~(?=[/\\])/, () => around.home) || "lockcheck";
  // Windows runs a .cmd or .bat only through a shell.
  const file = around.platform === "win32" && !/\.exe$/i.test(named) ? `${named}.exe` : named;
  const absolute = paths.isAbsolute(file);
  const bases = paths.basename(file) === file ? searchPath(around) : around.folders;
  const found = (absolute ? [file] : bases.map((base) => paths.join(base, file))).filter(around.isProgram);

  // An absolute path is the user's own word. Anything else must not end at what a stranger supplies.
  const permitted = (program: string) =>
    around.trusted || absolute || (bases !== around.folders && !around.folders.some((folder) => isInside(paths, folder, program)));
  const program = found.find(permitted);
  if (program !== undefined) {
    return { program };
  }
  if (found.length > 0) {
    return { problem: "The lockcheck that was found belongs to this workspace, and is not run until you trust it." };
  }
  if (setting !== "") {
    return { problem: `lockcheck.path is "${setting}", which is not a program. Correct it, or clear it to search the PATH.` };
  }
  return { problem: "lockcheck was not found. Install it, with `go install ./cmd/lockcheck` in its source, or say where it is in lockcheck.path." };
}

function pathsOf({ platform }: Surroundings): path.PlatformPath {
  return platform === "win32" ? path.win32 : path.posix;
}

/** The PATH, and then where `go install` writes, which an editor that a desktop started often lacks. */
function searchPath(around: Surroundings): string[] {
  const paths = pathsOf(around);
  const { PATH = "", GOBIN = "", GOPATH = "" } = around.env;
  const goRoots = [...GOPATH.split(paths.delimiter), paths.join(around.home, "go")];
  return [...PATH.split(paths.delimiter), GOBIN, ...goRoots.map((root) => paths.join(root, "bin"))]
    .map((dir) => dir.replace(/^"(.*)"$/, "$1"))
    .filter((dir) => paths.isAbsolute(dir));
}

function isInside(paths: path.PlatformPath, folder: string, file: string): boolean {
  const way = paths.relative(folder, file);
  return way.split(paths.sep)[0] !== ".." && !paths.isAbsolute(way);
}
